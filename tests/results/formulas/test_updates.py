"""The formulas are read back from their LaTeX, as a student would read them, and compared with SciPy."""

import re
from decimal import Decimal

import numpy as np
import pytest
from scipy import special, stats

import workbench
from workbench.results.formulas.updates import update_sections
from workbench.results.typesetting import jointed

WINGS = np.array([1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08])
SDS = np.linspace(0.1, 0.3, 9)
COUNTS = {"y": [6, 2, 2, 1], "t": [1.5, 2, 0.25, 3], "g": ["a$", "b_{", "a$", "b_{"]}
NUMBER = r"-?[\d.]+(?:e-?\d+)?"


def plain(latex):
    return re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", latex)


def evaluated(latex):
    text = re.sub(r"[\d.]+(?:e-?\d+)?", r"D('\g<0>')", latex).replace(r"\left", "").replace(r"\right", "")
    inner = r"\{([^{}]*)\}"
    rules = {rf"\^{inner}": r"**(\1)", rf"\\sqrt{inner}": r"(\1).sqrt()", rf"\\frac{inner}{inner}": r"((\1)/(\2))"}
    while "{" in text:
        for pattern, python in rules.items():
            text = re.sub(pattern, python, text)
    return eval(text.replace(r"\times", "*").replace(r"\,", "*"), {"D": Decimal})


def checked(model, data, sums):
    """The formulas by section, once so many sums have been seen to give their results, to the last digit shown."""
    sections, found = update_sections(workbench.fit(model, data).posterior), 0
    for formula in (each for section in sections for each in section.formulas):
        assert jointed(formula).clauses
        sides = plain(formula).split(" = ")
        if len(sides) == 4:
            if "quad" not in formula:
                result, found = Decimal(sides[3]), found + 1
                assert abs(evaluated(sides[2]) - result) <= Decimal(5).scaleb(result.as_tuple().exponent - 1), formula
    assert found == sums
    return {section.title: [plain(each) for each in section.formulas] for section in sections}


def agrees(formula, family, *expected):
    """To half a unit in the last digit shown, and to four digits."""
    shown = re.findall(NUMBER, formula.rpartition(f"{{{family}}}(")[2])
    assert family in formula
    for text, value in zip(shown, expected, strict=True):
        assert abs(float(text) - value) <= 0.5 * 10.0 ** Decimal(text).as_tuple().exponent + 4 * np.spacing(abs(value))
        assert float(text) == pytest.approx(value, rel=5e-4, abs=0)


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-9), (-1e9, 1e3), (-1.8, 1), (0, 1e20)])
@pytest.mark.parametrize("width", [1e-7, 0.08, 1 / 3, 1e8])
def test_a_normal_mean_at_any_scale(shift, unit, width):
    y, centre, sd, sigma = shift + unit * WINGS, shift + unit * 1.95, unit * width, unit * 0.13
    found = checked(f"mu ~ Normal({centre!r}, {sd!r})\ny ~ Normal(mu, {sigma!r})", {"y": y}, 4)
    precision = 1 / sd**2 + 9 / sigma**2
    mean = centre + (y - centre).sum() / sigma**2 / precision
    agrees(found["Posterior"][0], "Normal", mean, precision**-0.5)
    agrees(found["Prediction"][-1], "Normal", mean, (1 / precision + sigma**2) ** 0.5)


SQUARES = ((WINGS - 1.8) ** 2).sum()
TOTAL = (SDS**-2).sum()
CASES = [
    ("p ~ Flat()\ny ~ Normal(p, 0.13)", {"y": WINGS}, 2, "Normal", (WINGS.mean(), 0.13 / 3)),
    ("p ~ Flat()\ny ~ Normal(p, s)", {"y": WINGS, "s": SDS}, 1, "Normal", (WINGS @ SDS**-2 / TOTAL, TOTAL**-0.5)),
    (
        "p ~ Normal(0, precision=3)\ny ~ Normal(p, s)",
        {"y": WINGS, "s": SDS},
        3,
        "Normal",
        (WINGS @ SDS**-2 / (TOTAL + 3), (TOTAL + 3) ** -0.5),
    ),
    ("p ~ Normal(0, variance=2)\nsummary(n=7, mean=3, sd=1) ~ Normal(p, 1)", {}, 4, "Normal", (21 / 7.5, 7.5**-0.5)),
    ("p ~ Beta(45, 55)\n30 ~ Binomial(50, p)", {}, 3, "Beta", (75, 75)),
    ("p ~ Uniform(0, 1)\ny ~ Bernoulli(p)", {"y": [1, 0, 1]}, 3, "Beta", (3, 2)),
    (
        "p ~ Beta(mean=1/3, size=7)\n123456789 ~ Binomial(1e9, p)",
        {},
        3,
        "Beta",
        (7 / 3 + 123456789, 14 / 3 + 876543211),
    ),
    ("p ~ Gamma(10, 2)\ny ~ Poisson(p)", COUNTS, 3, "Gamma", (21, 6)),
    ("p ~ Gamma(10, scale=3)\ny ~ Poisson(p * t)", COUNTS, 3, "Gamma", (21, 1 / 3 + 6.75)),
    ("p ~ Flat(lower=0)\ny ~ Poisson(p)", COUNTS, 3, "Gamma", (12, 4)),
    ("p ~ Exponential(mean=4)\nt ~ Exponential(p)", COUNTS, 2, "Gamma", (5, 7)),
    ("p ~ InverseGamma(2, 1)\nt ~ Exponential(mean=p)", COUNTS, 2, "InverseGamma", (6, 7.75)),
    ("p ~ InverseGamma(2, 1)\ny ~ Poisson(t / p)", COUNTS, 2, "InverseGamma", (13, 7.75)),
    ("p ~ InverseGamma(2, 1)\ny ~ Normal(1.8, variance=p)", {"y": WINGS}, 3, "InverseGamma", (6.5, 1 + SQUARES / 2)),
    ("p ~ Gamma(2, 1)\ny ~ Normal(1.8, precision=4 * p)", {"y": WINGS}, 2, "Gamma", (6.5, 1 + 2 * SQUARES)),
    ("p ~ Gamma(2, 1)\ny ~ Poisson(p)\nt ~ Exponential(p)", COUNTS, 2, "Gamma", (17, 11.75)),
    ("p ~ Normal(1.95, 0.08)\ny ~ Normal(p, 0.13)", {"y": []}, 1, "Normal", (1.95, 0.08)),
    ("p ~ Beta(2, 3)\ny ~ Bernoulli(p)", {"y": []}, 1, "Beta", (2, 3)),
    ("p ~ LogNormal(2, 3)\ny ~ Poisson(p)", {"y": []}, 0, "LogNormal", (2, 3)),
    ("p ~ Known(1.95)\ny ~ Normal(p, 0.13)", {"y": WINGS}, 0, "Known", (1.95,)),
]


@pytest.mark.parametrize(("model", "data", "sums", "family", "expected"), CASES)
def test_each_closed_form_of_one_parameter(model, data, sums, family, expected):
    agrees(checked(model, data, sums)["Posterior"][0], family, *expected)


def test_predictions():
    counts = checked("p ~ Gamma(10, 2)\ny ~ Poisson(2 * p)", COUNTS, 3)["Prediction"]
    agrees(counts[-1], "NegativeBinomial", stats.nbinom.mean(21, 10 / 12), 21)
    waits = checked("p ~ Gamma(2, 1)\nt ~ Exponential(p)", COUNTS, 2)["Prediction"][0]
    tail = evaluated(waits.split(" = ")[-1].replace("t /", "2 /"))
    assert float(tail) == pytest.approx(stats.gamma.expect(lambda rate: np.exp(-2 * rate), (6,), scale=1 / 7.75))
    spread = checked("p ~ Gamma(2, 1)\ny ~ Normal(1.8, precision=p)", {"y": WINGS}, 3)["Prediction"]
    agrees(spread[-1], "StudentT", 13, 1.8, ((1 + SQUARES / 2) / 6.5) ** 0.5)


def test_the_weights_of_a_mixture():
    found = checked("p ~ Mixture(0.3, Known(0.5), 0.7, Beta(2, 3))\n7 ~ Binomial(10, p)", {}, 5)
    weights = special.softmax(np.log([0.3 * stats.binom.pmf(7, 10, 0.5), 0.7 * stats.betabinom.pmf(7, 10, 2, 3)]))
    assert re.findall(rf"({NUMBER})\\;", found["Posterior"][0]) == [f"{each:.4f}" for each in weights]
    agrees(found["Posterior"][0], "Beta", 9, 6)
    checked("m ~ Mixture(0.5, Normal(0, 0.001), 0.5, Normal(2, 1))\ny ~ Normal(m, 0.01)", {"y": WINGS}, 9)
    checked("m ~ Mixture(0.5, Known(1), 0.5, Known(2))\ny ~ Cauchy(m, 1)", {"y": WINGS}, 3)


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-9)])
@pytest.mark.parametrize("worth", [0, 1, 0.05])
@pytest.mark.parametrize("form", ["variance", "precision"])
def test_an_unknown_mean_and_variance(shift, unit, worth, form):
    y, centre, scale = shift + unit * WINGS, shift + unit * 1.9, 0.005 * unit**2
    family, sign = ("InverseGamma", "/") if form == "variance" else ("Gamma", "*")
    prior = f"Normal({centre!r}, {form}=v {sign} {worth})" if worth else "Flat()"
    model = f"mu ~ {prior}\nv ~ {family}(0.5, {scale!r})\ny ~ Normal(mu, {form}=v)"
    found, gaps = checked(model, {"y": y}, 6 if worth else 4), y - centre
    a, b = 0.5 + (9 - (not worth)) / 2, scale + (gaps @ gaps - gaps.sum() ** 2 / (9 + worth)) / 2
    mean = centre + gaps.sum() / (9 + worth)
    agrees(found["Posterior"][0], "StudentT", 2 * a, mean, (b / a / (9 + worth)) ** 0.5)
    agrees(found["Posterior"][1], family, a, b)
    agrees(found["Prediction"][-1], "StudentT", 2 * a, mean, (b / a * (1 + 1 / (9 + worth))) ** 0.5)


def test_an_unknown_variance_with_weights_or_no_rows():
    model = "mu ~ Normal(2, variance=v)\nv ~ InverseGamma(2, 1)\ny ~ Normal(mu, s * sqrt(v))"
    found = checked(model, {"y": WINGS, "s": SDS}, 5)
    marginal = np.diag(SDS**2) + 1
    agrees(found["Posterior"][1], "InverseGamma", 6.5, 1 + (WINGS - 2) @ np.linalg.solve(marginal, WINGS - 2) / 2)
    found = checked(model.replace("s * ", "2 * "), {"y": []}, 6)
    agrees(found["Prediction"][-1], "StudentT", 4, 2, 2.5**0.5)


def test_independent_groups():
    found = checked("r[g] ~ Gamma(2, 1)\ny ~ Poisson(r[g] * t)", COUNTS, 6)
    agrees(found["a$"][4], "Gamma", 10, 2.75)
    agrees(found["b_{"][4], "Gamma", 5, 6)
    found = checked("p[g] ~ Beta(1, 2)\ny ~ Binomial(n, p[g])", COUNTS | {"n": [7] * 4}, 6)
    agrees(found["a$"][4], "Beta", 9, 8)


def test_the_group_in_focus_is_always_shown():
    result = workbench.fit("r[g] ~ Gamma(2, 1)\ny ~ Poisson(r[g])", {"y": range(20), "g": [f"g{n}" for n in range(20)]})
    sections = update_sections(result.posterior, "r[g17]")
    agrees(sections[5].formulas[4], "Gamma", 19, 2)
    assert sections[6].note.startswith("6 of 20 groups")


def test_other_models_show_themselves_and_bayes_rule():
    found = checked("mu ~ Cauchy(0, 1)\ny ~ Normal(mu, 2)", {"y": WINGS}, 0)
    assert found["Model"] == [r"\mu \sim \mathrm{Cauchy}(0, 1)", r"y \sim \mathrm{Normal}(\mu, \text{sd}\;2)"]
    assert "Bayes' rule" in found
