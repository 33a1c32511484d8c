"""The demonstrations of samplers on awkward models."""

import math

import numpy as np
import pytest
from scipy import stats

from tests.inference.helpers import fit
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.lessons.demonstrations import demonstration
from workbench.lessons.walks.moves import from_log
from workbench.results.figures.marks import Label
from workbench.results.view import View

COIN = "p ~ Beta(1, 1); 14 ~ Binomial(20, p)"
MODELS = {
    "poles": ("p ~ Beta(0.5, 0.5)", None),
    "no rows": ("m ~ Normal(0, 1); s ~ Known(2); y ~ Normal(m, s)", {"y": np.empty(0)}),
    "large": (
        "`a <b>` ~ Flat(); s ~ HalfNormal(3); y ~ Normal(`a <b>`, s)",
        {"y": np.random.default_rng(0).normal(1e9, 1, 100_000)},
    ),
    "ordered": ("b[1:3] ~ Ordered(Normal(0, 1))", None),
    "funnel": ("m ~ Normal(0, 5); t ~ HalfCauchy(5); g[1:3] ~ Normal(m, t); y ~ Normal(g, 9)", {"y": [1, 2, 8]}),
}
SETTINGS = [
    *({"method": method, **up} for method in ("metropolis", "gibbs", "hamiltonian", "nuts") for up in ({}, {"up": ""})),
    {"method": "hamiltonian", "size": 5},
    {"method": "nuts", "size": 5},
]


def begun(name, result, **settings):
    return demonstration(name)(settings, result, View(), Job())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", MODELS)
def test_every_frame_can_be_drawn(model):
    result = fit(*MODELS[model])
    for name, settings in [*(("sampler", each) for each in SETTINGS), ("widths", {}), ("averaging", {})]:
        shown, ranges = begun(name, result, **settings), set()
        for steps in (0, 1, 1, 1, 10, 1, 300):
            shown.advance(steps, Job())
            frame = shown.frame()
            ranges.add(tuple((each.x_range, each.y_range) for each in frame.figures))
            assert "undefined" not in f"{frame.words} {frame.facts}"
            for mark in (mark for figure in frame.figures for mark in figure.marks.values()):
                assert np.isfinite([mark.x, mark.y]).all()
                assert isinstance(mark, Label) or len(mark.x) < 5000
        assert len(ranges) == 1


def test_a_shadow_is_called_one():
    result = fit(*MODELS["funnel"])
    assert "3 other unknowns. The contours are marginal" in begun("sampler", result).frame().figures[0].caption
    assert "4 other unknowns. The curve is the marginal" in begun("sampler", result, up="").frame().figures[0].caption


def test_the_contours_hold_what_they_should():
    shown = begun("sampler", fit("a ~ Normal(0, 1); b ~ Normal(a, 0.02)"))
    line = shown.frame().figures[0].marks["contours"]
    held = stats.chi2.cdf(line.x**2 + ((line.y - line.x) / 0.02) ** 2, 2)
    assert np.abs(held[:, None] - [0.2, 0.5, 0.8, 0.95]).min(axis=1).max() < 0.04


def test_a_start_past_a_bound_is_kept_inside():
    result = fit(COIN)
    settings = begun("sampler", result).frame().drag(1.04, 0)
    assert 0.99 < begun("sampler", result, **settings).frame().figures[0].marks["here"].x[0] < 1


def test_a_chain_ends_when_its_memory_is_full():
    shown = begun("sampler", fit(COIN))
    shown.advance(250_000, Job())
    assert shown.frame().finished
    assert dict(shown.frame().facts)["Draws"] == "200,000"


def test_a_stuck_chain_is_called_untrustworthy():
    shown = begun("averaging", fit(COIN), width=1e-4)
    shown.advance(5000, Job())
    assert shown.frame().alarm
    assert "explored too little" in shown.frame().words


def test_unsuitable_models_are_refused():
    with pytest.raises(InputError, match="tails too heavy"):
        begun("averaging", fit("m ~ Cauchy(0, 1)"))
    with pytest.raises(InputError, match="only one unknown"):
        begun("constant", fit(*MODELS["ordered"]))


def test_densities_are_written_at_any_size():
    logs = (math.log(0.5), math.log(123.4), math.log(999.9), math.log(9.999e-7), -5000 * math.log(10) + math.log(2))
    assert list(map(from_log, logs)) == ["0.500", "123", "1000", "1.00e-6", "2.00e-5000"]
