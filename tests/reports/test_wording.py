"""What a report says, read as a referee would read it."""

from dataclasses import replace

import pytest

from workbench.analyses.running import prepared
from workbench.data.mapping import table_from_mapping
from workbench.inference.job import Job
from workbench.project.document import Analysis, Document
from workbench.project.settled import Settled
from workbench.project.sheet import Sheet
from workbench.reports.choices import Choices
from workbench.reports.composing import compose
from workbench.reports.description import Paragraph, Table
from workbench.reports.findings import Sources
from workbench.results.grids import answer_grid

CELLS = table_from_mapping(
    {
        "y": [2.0, 3.0, float("nan"), 5.0, 4.123456789, 1.0123456789],
        "x": [1.0, float("nan"), 2.0, 3.0, 4.0, 5.0],
        "site": [7, 7, 7, 9, 9, 9],
        "city": ["חיפה", "Oslo"] * 3,
    }
)
MEAN = "mu ~ Normal(0, 5)\ny ~ Normal(mu, 1)"
TWO_MODES = "m ~ Normal(0, 5)\ny ~ Normal(m^2, 0.1)\nother ~ Normal(0, 1)"


def sources(analysis, **sheet):
    return Sources(Document("Project", Sheet(CELLS, **sheet), (analysis,)), "Project", Settled())


def says(section, analysis, **sheet):
    analysis = Analysis("Typed", analysis) if isinstance(analysis, str) else analysis
    texts = []
    for block in compose(sources(analysis, **sheet), Choices(sections=(section,)), Job()).blocks:
        if isinstance(block, Table):
            texts += [block.caption, *map(" ".join, block.grid.rows), block.note]
        elif isinstance(block, Paragraph):
            texts.append(str(block.words))
    return " ".join(texts)


def test_the_methods_name_the_filter_the_outcome_and_each_argument():
    model = "z = log(y)\nmu ~ Normal(0, variance=4)\nz ~ Normal(mu, 1)\nlater = 2 * mu"
    text = says("methods", model, filter="site > 8")
    assert "(3 rows used, 3 left out). A filter kept the rows where site > 8." in text
    assert "The model defined z = log(y)." in text and "later" not in text
    assert "The notation is Normal(mean, sd) and Normal(mean, variance)." in text


def test_the_methods_say_which_priors_saw_the_data_and_what_the_bayes_factor_rests_on():
    filled = prepared("one-mean", {"outcome": "y"}, CELLS, {})
    analysis = Analysis("Mean", filled.text, form=filled.form)
    text = says("methods", analysis)
    assert "The priors for mu and sigma were the software's defaults, scaled to the data." in text
    assert "the hypothesis that the mean is exactly 0" in text and "Cauchy(0, 0.707)" in text
    own = replace(analysis, text=filled.text.replace(filled.form.supplied[0].default, "Normal(1.5, 7)"))
    assert "The prior for sigma was the software's default" in says("methods", own)


def test_the_methods_count_only_the_rows_that_were_played_in():
    assert "(3 used, from only the first 4 of 6 rows)" in says("methods", Analysis("Part", MEAN, rows_seen=4))


def test_no_estimates_are_promised_or_copied_bare_from_an_unreliable_fit():
    analysis = Analysis("Modes", TWO_MODES)
    text = says("methods", analysis)
    assert "could not be relied on" in text and "credible intervals" not in text
    scene = sources(analysis).finding(analysis, Job()).scene
    assert ("Problem", "The chains are stuck in different modes") in answer_grid(scene).rows


def test_a_prior_is_not_called_a_posterior_and_a_gap_has_its_reason():
    assert "The prior was computed in closed form" in says("methods", Analysis("None", MEAN, rows_seen=0))
    assert "Prior of μ." in says("answer", Analysis("None", MEAN, rows_seen=0))
    assert "The evidence does not exist under a flat prior." in says("answer", MEAN.replace("Normal(0, 5)", "Flat()"))


@pytest.mark.parametrize(
    ("mean", "expected"),
    [
        ("b ~ Normal(0, 5)\nm = b * x", "4 rows used, 2 left out. Rows 2 and 3 have a missing value in y or x."),
        ("b ~ Normal(0, 5)\nm = b", "from 1.012 to 5"),
        ("b[site] ~ Normal(0, 5)\nm = b[site]", "site 5 7 (2) and 9 (3)"),
        ("b[city] ~ Normal(0, 5)\nm = b[city]", "חיפה\N{LEFT-TO-RIGHT MARK} (2) and Oslo (3)"),
    ],
)
def test_the_data_are_described_as_the_model_reads_them(mean, expected):
    assert expected in says("data", f"{mean}\ny ~ Normal(m, 1)")
