"""Is the rate under the limit? The figures are those of the beta distributions, from SciPy."""

import pytest
from scipy import stats

from tests.reports.reading import export, pdf_pages
from tests.steps import ask, numbers


def check_answers(user, yes, no):
    expected = stats.beta(2 + yes, 10 + no)
    assert user.read("row count") == f"{yes + no} rows used, 0 left out"
    assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(expected.mean(), abs=5e-6)
    assert numbers(user.table["90% interval"]) == pytest.approx(expected.interval(0.9), abs=5e-6)
    assert f"below 0.2 is {expected.cdf(0.2):.2%}" in user.read("reply 1")

    user.follow("check list", "Other priors")
    figure = user.panel("posterior").plot.figure
    shown = {words: figure.marks[f"chance {place}"].text for place, (_, words) in enumerate(figure.y_ticks)}
    assert len(shown) == 7 and "Yours: Beta(2, 10)" in shown
    for words, chance in shown.items():
        a, b = numbers(words)
        assert float(chance.rstrip("%")) == pytest.approx(100 * stats.beta(a + yes, b + no).cdf(0.2), abs=0.006)
    pinned = user.exhibit("Pinned priors")["Beta(1, 1)"]
    assert pinned["P(p < 0.2)"] == f"{stats.beta(1 + yes, 1 + no).cdf(0.2):.2%}"


def test_is_the_rate_under_the_limit(open_window, tmp_path):
    rows = "late\n" + "no\n" * 230 + "yes\n" * 44
    (path := tmp_path / "late.csv").write_text(rows)
    user = open_window()
    user.open("Open", path)
    user.start("proportion", success="yes")
    user.command("Pin prior")
    user.enter("p a", 2)
    user.enter("p b", 10)
    user.enter("level", 90)
    user.choose("question", "is below")
    user.enter("value", 0.2)
    assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(0.1608, abs=5e-5)
    assert numbers(user.table["90% interval"]) == pytest.approx([0.1266, 0.1978], abs=5e-5)
    assert user.read("chance").startswith("95.86%")
    ask(user, "above, below", about="p", relation="below", value="20%")
    check_answers(user, 44, 230)
    export(user, tmp_path / "late.pdf", "Export one page")
    (page,) = pdf_pages(tmp_path / "late.pdf")
    after = stats.beta(46, 240)
    assert f"is about {after.mean():.3f}, with 90% probability between 0.127 and 0.198" in page
    assert f"below 0.2 is {after.cdf(0.2):.2%}" in page and f"{stats.beta(45, 231).cdf(0.2):.2%}" in page
    assert "Beta(2, 10)" in page and "274 rows used" in page and "Figure 1." in page
    user.save(tmp_path / "late.bayes")

    path.write_text(rows + "yes\n" * 12 + "no\n" * 28)
    later = open_window()
    later.open("Open", tmp_path / "late.bayes")
    assert later.read("row count") == "274 rows used, 0 left out"
    later.open("Reload from the file")
    check_answers(later, 56, 258)
