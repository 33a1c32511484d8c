"""The samplers that can be watched must draw from the right distribution, and a wrong one must be caught."""

import math

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal, stats

from tests.inference.helpers import fit
from workbench.errors import InputError, Stopped
from workbench.inference.job import Job
from workbench.inference.plane import Plane, unknowns
from workbench.inference.walkers import gibbs, hamiltonian
from workbench.inference.walkers.free import FreeAxis
from workbench.inference.walkers.gibbs import Gibbs
from workbench.inference.walkers.hamiltonian import Hamiltonian
from workbench.inference.walkers.metropolis import Metropolis
from workbench.inference.walkers.tally import Tally

SAMPLERS = {
    "metropolis": (lambda plane: Metropolis(plane, plane.centre, 1, 1.5 * plane.widths[0]), 60_000),
    "gibbs": (lambda plane: Gibbs(plane, plane.centre, 1), 4000),
    "hamiltonian": (lambda plane: Hamiltonian(plane, plane.centre, 1, 0.4, 4), 60_000),
    "nuts": (lambda plane: Hamiltonian(plane, plane.centre, 1, 0.4, None), 20_000),
}
COIN = "p ~ Beta(1, 1); 14 ~ Binomial(20, p)"
# Each model, with the true distribution of its first and its last unknown.
CASES = {
    "two bounds": (COIN, stats.beta(15, 7), stats.beta(15, 7)),
    "a skewed rate": ("r ~ Gamma(1, 1); 1 ~ Poisson(r)", stats.gamma(2, scale=0.5), stats.gamma(2, scale=0.5)),
    "a wall from the data": ("t ~ Flat(lower=0); y = [1, 2, 3, 2]; y ~ Uniform(0, t)", *[stats.pareto(3, scale=3)] * 2),
    "an upper bound": ("u ~ Truncated(Normal(0, 1), upper=0.5)", *[stats.truncnorm(-np.inf, 0.5)] * 2),
    "a ridge near 1e9": ("a ~ Normal(1e9, 1); b ~ Normal(a, 0.75)", stats.norm(1e9, 1), stats.norm(1e9, 1.25)),
    "a moving bound": ("a ~ Gamma(2, 1); b ~ Uniform(0, a)", stats.gamma(2), stats.expon()),
    "a hidden unknown": (
        "w ~ Gamma(3, 3); c ~ Logistic(0, 1); m ~ Normal(0, precision=w)",
        stats.gamma(3, scale=1 / 3),
        stats.t(6),
    ),
}


def plane_of(text, data=None):
    posterior = fit(text, data).posterior
    return Plane(posterior, unknowns(posterior.structure)[:2])


def worst_miss(sampler, case):
    """In Monte Carlo errors, over the shares of draws below five true quantiles. A stuck chain misses by any amount."""
    (make, steps), (text, first, last) = SAMPLERS[sampler], CASES[case]
    draws, misses = make(plane_of(text)).advance(steps, Job()), []
    for values, truth in ((draws[:, 0], first), (draws[:, -1], last)):
        for chance in (0.05, 0.25, 0.5, 0.75, 0.95):
            below = (values < truth.ppf(chance)).astype(float)
            size = float(array_stats.ess(below[None], method="mean"))
            if not size > 50:
                return math.inf
            misses.append(abs(below.mean() - chance) / math.sqrt(chance * (1 - chance) / size))
    return max(misses)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_draws_follow_the_posterior(sampler, case):
    assert worst_miss(sampler, case) < 4


def test_a_metropolis_that_does_not_repeat_rejected_draws_is_caught(monkeypatch):
    advance = Metropolis.advance

    def forgetful(*arguments):
        draws = advance(*arguments)
        return draws[1:][np.diff(draws[:, 0]) != 0]

    monkeypatch.setattr(Metropolis, "advance", forgetful)
    assert worst_miss("metropolis", "a skewed rate") > 4


@pytest.mark.parametrize("sampler", ["gibbs", "hamiltonian", "nuts"])
def test_a_missing_jacobian_is_caught(monkeypatch, sampler):
    value = FreeAxis.value
    monkeypatch.setattr(FreeAxis, "value", lambda axis, at: (value(axis, at)[0], 1.0, 0.0))
    assert worst_miss(sampler, "a skewed rate" if sampler == "gibbs" else "an upper bound") > 4


def test_a_nuts_that_always_takes_its_last_point_is_caught(monkeypatch):
    doubled = Hamiltonian._doubled

    def greedy(*arguments):
        path = doubled(*arguments)
        path.picked = path.kept - 1
        return path

    monkeypatch.setattr(Hamiltonian, "_doubled", greedy)
    monkeypatch.setitem(SAMPLERS, "nuts", (lambda plane: Hamiltonian(plane, plane.centre, 1, 1.5, None), 20_000))
    assert worst_miss("nuts", "two bounds") > 4


def test_gibbs_is_right_however_poor_its_grid(monkeypatch):
    monkeypatch.setattr(gibbs, "_FIRST_KNOTS", np.array([-9.0, -3, 0, 3, 9]))
    monkeypatch.setattr(gibbs, "_MOST_REFINEMENTS", 0)
    assert worst_miss("gibbs", "two bounds") < 4


@pytest.mark.parametrize("sampler", ["hamiltonian", "nuts"])
def test_long_leapfrog_steps_are_corrected_for(monkeypatch, sampler):
    length = 3 if sampler == "hamiltonian" else None
    monkeypatch.setitem(SAMPLERS, sampler, (lambda plane: Hamiltonian(plane, plane.centre, 1, 1.5, length), 20_000))
    assert worst_miss(sampler, "two bounds") < 4


def test_gibbs_traces_the_true_conditional_and_copes_with_poles():
    plane = plane_of("a ~ Normal(0, 1); b ~ Normal(a, 0.01)")
    (walker := Gibbs(plane, np.array([0.0, 0.5]), 1)).advance(1, Job())
    near = walker.latest.heights > walker.latest.heights.max() - 8
    values = walker.latest.values[near]
    assert len(values) > 30
    assert np.ptp(walker.latest.heights[near] - stats.norm.logpdf(values) - stats.norm.logpdf(0.5, values, 0.01)) < 1e-6

    plane = plane_of("p ~ Beta(0.5, 0.5)")
    assert (
        stats.kstest(Gibbs(plane, plane.centre, 1).advance(2000, Job())[:, 0], stats.beta(0.5, 0.5).cdf).pvalue > 0.01
    )


def test_leapfrog_steps_diverge_past_two_sds_and_nuts_stops_near_half_an_orbit():
    plane = plane_of("m ~ Normal(3, 2)")
    for size, diverges in ((1.8, False), (2.3, True)):
        (walker := Hamiltonian(plane, plane.centre, 1, size, 30)).advance(1000, Job())
        assert (walker.divergences > 0) == diverges
    walker = Hamiltonian(plane, plane.centre, 1, 0.1, None)
    for _ in range(2000):
        walker.advance(1, Job())
        assert walker.latest.kept in (1, 2, 4, 8, 16, 32, 64)
    (walker := Hamiltonian(plane, plane.centre, 1, 1e-5, None)).advance(1, Job())
    assert walker.latest.kept <= 2**hamiltonian.MOST_DOUBLINGS


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_chain_does_not_depend_on_its_batches_and_can_be_stopped(sampler):
    plane, make = plane_of(CASES["a hidden unknown"][0]), SAMPLERS[sampler][0]
    walker, job = make(plane), Job()
    pieces = np.vstack([walker.advance(steps, job) for steps in (1, 7, 0, 92)])
    assert np.array_equal(pieces, make(plane).advance(100, job))
    job.stop()
    with pytest.raises(Stopped):
        walker.advance(10, job)


@pytest.mark.parametrize("memory", [-0.3, 0, 0.9])
def test_the_tally_finds_the_effective_size_of_a_known_series(memory):
    draws = 1e9 + signal.lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=100_000))
    tally = Tally(1e9)
    for piece in np.array_split(draws, 7):
        tally.add(piece)
    assert tally.mean == pytest.approx(math.fsum(draws) / len(draws), abs=1e-6)
    assert tally.dependence.correlations[1] == pytest.approx(memory, abs=0.01)
    assert tally.effective_size == pytest.approx(len(draws) * (1 - memory) / (1 + memory), rel=0.1)


def test_the_plane_gives_the_prior_and_the_likelihood_apart():
    y = np.array([1.0, 2.5, 4])
    plane = plane_of("m ~ Normal(1, 2); s ~ Exponential(3); y ~ Normal(m, s)", {"y": y})
    parts = plane.parts(plane.placed(2.0, 1.5))
    assert parts.log_prior == pytest.approx(stats.norm.logpdf(2, 1, 2) + stats.expon.logpdf(1.5, scale=1 / 3))
    assert parts.log_likelihood == pytest.approx(stats.norm.logpdf(y, 2, 1.5).sum())
    assert parts.prior_gradient == pytest.approx([-0.25, -3])
    assert parts.likelihood_gradient == pytest.approx([(y - 2).sum() / 1.5**2, ((y - 2) ** 2).sum() / 1.5**3 - 2])
    assert plane.heights(plane.placed(2.0, np.array([-1.0, 0])), Job()).tolist() == [-np.inf] * 2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("m ~ Known(1)", "Every value"),
        ("p[1:3] ~ Dirichlet(1)", "add up to 1"),
        ("m ~ Mixture(0.5, Known(0), 0.5, Normal(0, 1))", "single values"),
        ("b[1:300] ~ Normal(0, 1)", "300 unknowns"),
    ],
)
def test_a_model_that_cannot_be_walked_through_says_why(text, reason):
    with pytest.raises(InputError, match=reason):
        plane_of(text)
