import json

import pytest

from tests.shared import CASES, needs_shared
from tests.ui.test_importing import open_file
from workbench.results.wording import symbol_of


def test_a_bad_cell_is_named_and_the_last_result_stays_marked_out_of_date(open_window):
    user = open_window()
    before = user.table
    user.type_cells(["1.7x"], row=2)
    assert all(part in user.read("data problem") for part in ("row 3", "wing length (mm)", "1.7x"))
    assert user.table == before
    plots = {"posterior", "predictive", "trace", "histogram"}
    assert user.veiled() == plots | {"answer", "checks", "questions", "formula"}
    assert "out of date" in user.read("status")
    user.type_cells(["NA"], row=2)
    assert not user.veiled()
    assert user.read("row count") == "8 rows used, 1 left out"
    assert "Row 3 has a missing value" in user.read("check list")


def test_pasted_cells_extend_the_column(open_window):
    user = open_window()
    user.paste("2,0\n2,5\n", row=9)
    assert user.table["Data alone (MLE)"] == f"{(16.24 + 4.5) / 11:.5f}"


def test_a_pasted_table_replaces_the_example_and_gets_a_first_model(open_window):
    user = open_window()
    user.paste("id\theight\n1\t170\n2\t180\n3\t175\n4\t171\n")
    assert "height ~ Normal(" in user.text
    assert float(user.table["Data alone (MLE)"]) == pytest.approx(174, abs=0.06)


def test_the_users_own_model_is_never_replaced(open_window, tmp_path):
    user, text = open_window(), "m ~ Normal(0, 9)\nweight ~ Normal(m, 1)"
    user.write_model(text)
    (tmp_path / "other.csv").write_text("height\n1\n2\n")
    open_file(user, tmp_path / "other.csv", lambda preview: preview.press("Replace this project's data"))
    assert user.text == text
    assert "height" in user.read("problem")


def test_the_model_follows_a_renamed_column(open_window):
    user = open_window()
    user.prompts.answers.append("span")
    user.command("Rename the column")
    user.settle()
    assert "span ~ Normal(mu, sigma)" in user.text
    assert user.table["Mean (Bayes estimate)"] == "1.83746"


@needs_shared
@pytest.mark.parametrize("case", ["kidiq", "wells", "radon", "eight-schools", "robust-two-groups"])
def test_a_case_opens_and_can_be_explored(open_window, case):
    user = open_window()
    open_file(user, CASES / case / "data.csv")
    expected = json.loads((CASES / case / "expected.json").read_text())["parameters"]
    for name in [*expected][:: max(1, len(expected) // 3)]:
        user.choose("quantity", symbol_of(name))
        assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(
            expected[name]["mean"], abs=0.12 * expected[name]["sd"]
        )
    for control, text, panel, mark in [
        ("kind of plot", "Forest", "posterior", "medians"),
        ("kind of plot", "Joint", "posterior", "contours"),
        ("view of the chains", "Ranks", "trace", "ranks 3"),
        ("view of the chains", "Autocorrelation", "trace", "lags 3"),
    ]:
        user.choose(control, text)
        assert len(user.marks(panel)[mark].x)
    assert "The chains agree" in user.read("check list")
