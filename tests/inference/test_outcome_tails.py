"""A predictive moment is reported exactly where its integral converges. Each case gives the reason."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from tests.inference.helpers import fit
from workbench.results.answer import prediction_text

TIMES = np.random.default_rng(0).weibull(2, 2000) * 3
WEIBULL = "s ~ LogNormal(0, 2); y ~ Weibull(k, s)"
STUDENT = "m ~ Normal(0, 10); y ~ StudentT(df, m, 1)"
CASES = {
    # Gamma(1 + 1/k) outgrows every power of 1/k, and exp(b/k) too.
    "weibull": (f"k ~ Gamma(2, 1); {WEIBULL}", 30, 0),
    "weibull, many rows": (f"k ~ LogNormal(0, 1); {WEIBULL}", 2000, 0),
    "weibull by quadrature": ("k ~ Gamma(2, 1); y ~ Weibull(k, 3)", 200, 0),
    "weibull through a log": (f"a ~ Normal(0, 1); k = exp(a); {WEIBULL}", 30, 0),
    "weibull in a mixture": ("k ~ Gamma(2, 1); y ~ Mixture(0.5, Weibull(k, 3), 0.5, Exponential(1))", 30, 0),
    "weibull cut below": ("k ~ Gamma(2, 1); y ~ Truncated(Weibull(k, 3), lower=0.01)", 30, 0),
    "weibull cut above": ("k ~ Gamma(2, 1); y ~ Truncated(Weibull(k, 3), upper=20)", 30, 2),
    "weibull, shape kept from 0": (f"k ~ Uniform(0.5, 10); {WEIBULL}", 30, 2),
    "weibull, known shape": (f"k ~ Known(2); {WEIBULL}", 30, 2),
    # The moments go as exp(s^2 / 2) and exp(2 s^2), against the prior's exp(-s^2 / (2 c^2)).
    "log-normal, wide": ("m ~ Normal(0, 5); s ~ HalfNormal(2); y ~ LogNormal(m, s)", 100, 0),
    "log-normal, on the edge": ("m ~ Normal(0, 5); s ~ HalfNormal(1); y ~ LogNormal(m, s)", 100, 1),
    "log-normal, narrow": ("m ~ Normal(0, 5); s ~ HalfNormal(0.4); y ~ LogNormal(m, s)", 100, 2),
    # A t has a mean above 1 degree of freedom, and a variance of df / (df - 2) above 2.
    "t, any df": (f"df ~ Gamma(2, 0.1); {STUDENT}", 300, 0),
    "t, df over 1": (f"e ~ Exponential(0.03); df = 1 + e; {STUDENT}", 300, 1),
    "t, df at 2": (f"e ~ Exponential(0.03); df = 2 + e; {STUDENT}", 300, 1),
    "t, df shy of 2": (f"e ~ Gamma(2, 0.1); df = 2 + e; {STUDENT}", 300, 2),
    "normal": ("m ~ Normal(0, 10); s ~ HalfCauchy(1); y ~ Normal(m, s)", 30, 2),
    "gamma": ("a ~ Gamma(2, 1); b ~ Gamma(2, 1); y ~ Gamma(a, b)", 30, 2),
    "exponential through a log": ("a ~ Normal(0, 10); y ~ Exponential(exp(a))", 30, 2),
}


@pytest.mark.parametrize(("text", "rows", "moments"), CASES.values(), ids=CASES)
def test_only_moments_that_exist_are_given(text, rows, moments):
    result = fit(text, {"y": TIMES[:rows]})
    assert [result.predictive.mean is not None, result.predictive.sd is not None] == [moments > 0, moments > 1]
    said = prediction_text(result.predictive_marginal, 0.95, result.posterior)
    assert ["no mean" in said, "no sd" in said] == [moments < 1, moments < 2]


def test_a_mean_that_exists_keeps_its_value():
    def likelihood(shape):
        return stats.weibull_min.pdf(TIMES[:10], shape, scale=3).prod()

    total = integrate.quad(likelihood, 0.5, 10, epsabs=0)[0]
    mean = integrate.quad(lambda k: 3 * special.gamma(1 + 1 / k) * likelihood(k), 0.5, 10, epsabs=0)[0] / total
    assert fit("k ~ Uniform(0.5, 10); y ~ Weibull(k, 3)", {"y": TIMES[:10]}).predictive.mean == pytest.approx(mean)


@pytest.mark.parametrize(("prior", "exists"), [("Gamma(2, 1)", False), ("Uniform(0.5, 10)", True)])
def test_predictions_at_new_rows_follow_the_same_rule(prior, exists):
    text = f"k ~ {prior}; a ~ Normal(0, 2); b ~ Normal(0, 2); y ~ Weibull(k, exp(a + b * x))"
    result = fit(text, {"y": TIMES[:60], "x": np.linspace(-1, 1, 60)})
    one, several = (result.ask(each).figures() for each in ("predict at x=0.5", "next 5 at x=0.5"))
    assert [each["mean"] is not None for each in (one["average"], one["new"], several["new"])] == [exists] * 3
