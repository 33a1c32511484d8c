"""Reports from the command line and from Python."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

import workbench
from tests.reports.reading import pdf_pages, text_of
from workbench.cli.main import main
from workbench.data.mapping import table_from_mapping
from workbench.inference import solve
from workbench.inference.options import FitOptions
from workbench.project.document import Analysis, Document
from workbench.project.file import save_project
from workbench.project.sheet import Sheet

MODEL = "mu ~ Normal(0, 10)\ny ~ Normal(mu, 1)"
SHEET = Sheet(table_from_mapping({"y": [1.0, 2.0, 3.0, 2.5, 1.5]}))


@pytest.fixture
def reported(qapp, tmp_path):
    def report(text=MODEL, sheet=SHEET, **changes):
        save_project(tmp_path / "a.bayes", Document("A", sheet, (Analysis("First", text, **changes),)), [])
        workbench.report(tmp_path / "a.bayes", tmp_path / "a.html")
        return text_of(tmp_path / "a.html")

    return report


@pytest.mark.parametrize(
    ("method", "said", "unsaid"),
    [
        ("exact", "computed in closed form", ("chain", "seed", "warm-up", "R-hat")),
        ("quadrature", "by numerical integration", ("chain", "seed", "closed form")),
        ("nuts", "2014), with 3 chains of 600 draws after", ("Metropolis", "closed form")),
        ("metropolis", "Metropolis, with 3 chains of 600 draws after", ("U-Turn", "diverged")),
    ],
)
def test_the_methods_say_only_what_was_done(reported, method, said, unsaid):
    methods = reported(options=FitOptions(method, 3, 600, 77)).rpartition("Methods")[2]
    assert said in methods and workbench.__version__ in methods and "mu ~ Normal(0, 10)" in methods
    assert not any(each in methods for each in unsaid)
    assert ("(seed 77)" in methods) == ("seed" not in unsaid)


def test_rows_that_are_not_used_are_accounted_for(reported):
    text = reported(sheet=replace(SHEET, filter="y < 3", switched_off=frozenset({0})))
    for words in ("kept the rows where y < 3", "Row 1 is switched off", "Row 3 is left out by the filter"):
        assert words in text
    assert "y 3 mean 2.000, sd 0.500, from 1.5 to 2.5" in text
    text = reported(rows_seen=2)
    assert "Warning: Only 2 of 5 rows played in" in text and "y 2 mean 1.500" in text
    assert "No data were used" in reported(rows_seen=0)
    assert "Before any data" in reported("mu ~ Normal(0, 10)", Sheet())


def test_flat_known_and_mixed_priors_are_put_in_words(reported):
    text = reported("mu ~ Flat()\ns ~ Known(2)\ny ~ Normal(mu, s)")
    assert "no allowed value is preferred" in text and "taken to be exactly 2" in text
    text = reported("mu ~ Mixture(0.5, Known(0), 0.5, Normal(0, 1))\ny ~ Normal(mu, 1)")
    assert "exactly 0 (a chance of 50%), or else most likely between -2.0 and 2.0" in text


def test_an_answer_that_is_withheld_has_no_numbers(reported):
    text = reported("a ~ Normal(0, 5)\nb ~ Normal(0, 1)\ny ~ Normal(a^2 + b / 100, 0.05)")
    assert "There is no reliable answer" in text and "Problem: The chains" in text
    assert "Median" not in text and "The chance that" not in text


def test_saved_draws_are_used_again(qapp, tmp_path, monkeypatch, capsys):
    (model := tmp_path / "m.txt").write_text("a ~ Normal(0, 1)\nb ~ HalfNormal(1)\ny ~ StudentT(4, a, b)")
    (data := tmp_path / "d.csv").write_text("y\n1\n2\n4\n3\n")
    assert main(["fit", str(model), "--data", str(data), "--save", str(tmp_path / "a.bayes")]) == 0
    answer = capsys.readouterr().out.partition(". ")[0].partition("\n")[0]
    monkeypatch.setattr(solve, "sample", None)
    assert main(["report", str(tmp_path / "a.bayes"), "--out", str(tmp_path / "a.docx")]) == 0
    assert answer in text_of(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "a.bayes"], "must end in one of .pdf, .docx, .html"),
        (["--out", "a.pdf", "--analysis", "Frist"], "Did you mean First"),
        (["--out", "a.pdf", "--sections", "data,plots"], "no section called plots"),
        (["--out", "a.pdf", "--sections", ""], "Choose one or more"),
    ],
)
def test_bad_options_are_named(qapp, tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    save_project(tmp_path / "a.bayes", Document.of("First", MODEL, SHEET), [])
    assert main(["report", "a.bayes", *options]) == 2
    assert message in capsys.readouterr().err and os.listdir() == ["a.bayes"]


def test_it_needs_no_display(tmp_path):
    save_project(tmp_path / "a.bayes", Document.of("First", MODEL, SHEET), [])
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    command = [
        sys.executable,
        "-m",
        "workbench",
        "report",
        tmp_path / "a.bayes",
        "--out",
        tmp_path / "a.pdf",
        "--short",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    (page,) = pdf_pages(tmp_path / "a.pdf")
    assert f"Mean (Bayes estimate) {10 / 5.01:.4f}" in page
