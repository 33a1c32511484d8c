"""The diagnostic test and the handful of hypotheses, against SciPy and other programs, and through the window."""

import json

import numpy as np
import pytest
from scipy import stats

from tests.inference.helpers import fit
from tests.shared import CASES, needs_shared
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.lessons.bayes_table import from_log
from workbench.lessons.demonstrations import demonstration
from workbench.lessons.script import bundled_lesson
from workbench.results.view import View

LESSON = "01-bayes-theorem"


def made(name, result=None, **settings):
    return demonstration(name)(settings, result, View(), Job())


def step(number, **changes):
    """The demonstration of a step, and all that the step says."""
    found = bundled_lesson(LESSON).steps[number - 1]
    showing = found.document.analysis.showing
    return made(showing.name, **{**showing.settings, **changes}), " ".join([found.text, *found.formulas])


def cases(*kinds):
    return [each for each in json.loads((CASES / "other-programs.json").read_text()) if each["kind"] in kinds]


def ill(test):
    return test.table(test.results).posteriors[0]


def column(user, header):
    (grid,) = [plot.figure.grid for plot in user.window.demonstration.plots if plot.figure.grid]
    return [float(row[grid.headers.index(header)]) for row in grid.rows if row[0] != "Sum"]


def enter(user, **settings):
    for name, value in settings.items():
        user.enter(f"demonstration {name}", value)
        user.watch()
    return user.watch()


def test_the_steps_about_the_test():
    test, said = step(1)
    marks = test.frame().figures[0].marks
    crowds = [len(marks[f"{who}, {result}"].x) for who in ("ill", "healthy") for result in "+−"]
    assert crowds == [9, 1, 99, 891]
    assert ill(test) == pytest.approx(9 / 108) and "Of 108 people" in said and f"{9 / 108:.0%}" in said
    assert ill(step(1, specificity=0.99)[0]) > ill(step(1, sensitivity=0.99)[0])
    test, said = step(2)
    assert test.frame().figures[1].grid.rows[-1][3] == "0.108" and "0.108" in said
    test, said = step(3)
    assert ill(test) == pytest.approx(18 / 26) and f"{18 / 26:.0%}" in said and f"{18 / 26:.2f}" in said
    assert ill(step(3, prevalence=0.1)[0]) == pytest.approx(0.5)
    test, said = step(4)
    assert ill(test) == pytest.approx(81 / 180) == ill(step(1, prevalence=9 / 108)[0]) and "45%" in said
    assert ill(step(4, results="+-")[0]) == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("number", "products"),
    [
        (5, stats.binom.pmf(6, 9, [0.25, 0.5, 0.75]) / 3),
        (6, stats.binom.pmf(6, 9, [0.25, 0.5, 0.75]) * [0.1, 0.8, 0.1]),
        (7, stats.poisson.pmf([[2], [0], [3]], [1, 2, 4]).prod(axis=0) / 3),
        (8, stats.binom.pmf(6, 9, np.linspace(0.05, 0.95, 10)) / 10),
    ],
)
def test_the_steps_about_hypotheses(number, products):
    shown, said = step(number)
    assert np.exp(shown.table.log_products) == pytest.approx(products)
    assert shown.table.posteriors == pytest.approx(products / products.sum())
    assert number == 8 or f"{products.max() / products.sum():.0%}" in said
    assert number in (6, 7) or f"{products.sum():.4g}" in said


def test_the_tasks_about_hypotheses():
    assert step(6, successes=60, failures=20)[0].table.posteriors[2] > 0.99
    assert step(6, successes=60, failures=20, weights="1, 8, 0")[0].table.posteriors[2] == 0
    rivals = step(8, proportions="0.5, Beta(1, 1)")[0].table
    assert np.exp(rivals.log_likelihoods) == pytest.approx([84 / 512, 1 / 10])


def test_a_prediction_of_counts():
    shown, _ = step(7, ahead=2)
    outcomes, chances = shown.prediction()
    assert chances == pytest.approx(stats.poisson.pmf(outcomes[:, None], [2, 4, 8]) @ shown.table.posteriors)


@pytest.mark.parametrize("results", ["+", "-", "++", "+-", "--"])
def test_everyone_is_drawn_at_any_setting(results):
    for prevalence in (1e-6, 1 / 3, 1):
        for sensitivity, specificity in ((0, 0), (0, 1), (1, 1), (0.77, 0.13)):
            settings = {"prevalence": prevalence, "sensitivity": sensitivity, "specificity": specificity}
            frame = made("diagnosis", results=results, **settings).frame()
            marks = frame.figures[0].marks
            assert sum(len(marks[name].x) for name in marks if not name.endswith(("key", "label"))) == 1000
            assert "nan" not in f"{frame.words}{frame.facts}{frame.figures[1].grid}"


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"proportions": "0.5"}, "from 2 to"),
        ({"proportions": "0.5, 2"}, "cannot be 2"),
        ({"proportions": "0.5, half"}, '"half" is not a number'),
        ({"proportions": "0.5, Gamma(1, 1)"}, "Beta(2, 3)"),
        ({"proportions": "0, 1"}, "impossible"),
        ({"weights": "1, 2"}, "3 hypotheses and 2 weights"),
        ({"weights": "0 0 0"}, "above 0"),
        ({"weights": "1, -1, 1"}, '"-1"'),
        ({"data": "poisson", "counts": "1.5"}, "whole"),
    ],
)
def test_a_slip_is_named(settings, said):
    assert said in made("hypotheses", **settings).frame().figures[0].message


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"successes": 0, "failures": 0, "weights": "1, 1, 2"}, [0.25, 0.25, 0.5]),
        ({"proportions": "0, 1/2, 1", "successes": 2, "failures": 0}, [0, 0.2, 0.8]),
        ({"proportions": "1e-9, 2e-9", "successes": 1, "failures": 0}, [1 / 3, 2 / 3]),
        ({"data": "poisson", "rates": "0, 1", "counts": "0"}, np.array([np.e, 1]) / (np.e + 1)),
        ({"data": "poisson", "rates": "1e9, 2e9", "counts": "1000000000"}, [1, 0]),
    ],
)
def test_edges(settings, expected):
    shown = made("hypotheses", ahead=3, **settings)
    assert shown.table.posteriors == pytest.approx(expected)
    assert np.isfinite(shown.frame().figures[0].y_range).all()


def test_numbers_beyond_a_double_are_written():
    assert [from_log(each) for each in (-1000 * np.log(10), np.log(9.99996e-7), 0)] == ["1e-1000", "1e-6", "1"]


def test_the_users_own_prior():
    data = 1e9 + np.random.default_rng(0).normal(0.5, 300, 100_000)
    result = fit("m ~ Mixture(0.3, Known(1e9), 0.7, Known(1000000001)); y ~ Normal(m, 300)", {"y": data})
    logs = stats.norm.logpdf(data[:, None] - 1e9, [0, 1], 300).sum(axis=0) + np.log([0.3, 0.7])
    table = made("own-hypotheses", result).table
    assert table.posteriors == pytest.approx(np.exp(logs - np.logaddexp(*logs)))
    assert table.posteriors == pytest.approx([chance for _, chance in result.summary("m").atoms])
    assert table.log_evidence == pytest.approx(result.log_evidence)
    for text in ("m ~ Normal(0, 1)", "m ~ Known(1)", "m ~ Flat()", "a ~ Normal(0, 1); m ~ Normal(a, 1)"):
        with pytest.raises(InputError, match="whose prior is a mixture"):
            made("own-hypotheses", fit(f"{text}; y ~ Normal(m, 1)", {"y": [1.0]}))


@needs_shared
def test_the_diagnostic_test_of_other_programs(open_window):
    user = open_window()
    user.lesson(LESSON)
    for case in cases("diag"):
        test, expected = made("diagnosis", **case["inputs"]), [case["expected"][k] for k in ("ppv", "npv", "accuracy")]
        found = [test.table("+").posteriors[0], test.table("-").posteriors[1], test.accuracy]
        assert found == pytest.approx(expected, **case["tolerance"])
        assert list(enter(user, **case["inputs"]).values()) == [f"{each:.4g}" for each in expected]


def _typed(inputs):
    def joined(items):
        return ", ".join(map(str, items))

    if "y" in inputs:
        return {
            "rates": joined(inputs["values"]),
            "rate weights": joined(inputs["prior"]),
            "counts": joined(inputs["y"]),
        }
    parts = inputs.get("values") or [
        each.get("point") or f"Beta({each['a']}, {each['b']})" for each in inputs["hypotheses"]
    ]
    counts = {name: inputs[name] for name in ("successes", "failures")}
    return {"proportions": joined(parts), "weights": joined(inputs.get("prior", [])), **counts}


@needs_shared
def test_the_hypotheses_of_other_programs(open_window):
    user = open_window()
    for case in cases("disc_binom", "disc_pois", "hyp"):
        inputs, expected = case["inputs"], case["expected"]
        kind, ahead = "poisson" if "y" in inputs else "binomial", inputs.get("future_n", 1)
        shown = made("hypotheses", data=kind, ahead=ahead, **_typed(inputs))
        found = {
            "posterior": shown.table.posteriors,
            "predictive": shown.prediction()[1],
            "marginal_likelihood": np.exp(shown.table.log_evidence),
            "log_marginal": shown.table.log_likelihoods,
            "averaged_mean": shown.posterior.belief.moments()[0],
        }
        for name, value in expected.items():
            assert found[name] == pytest.approx(value, abs=0, **case["tolerance"]), (case["id"], name)

        user.lesson(LESSON, 7 if kind == "poisson" else 5)
        enter(user, **_typed(inputs))
        assert column(user, "Posterior") == [float(f"{each:.4g}") for each in expected["posterior"]]
        if "predictive" in expected:
            enter(user, ahead=ahead)
            assert column(user, "Chance") == [float(f"{each:.4g}") for each in expected["predictive"]]
