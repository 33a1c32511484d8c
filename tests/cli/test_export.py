"""The `export` command."""

import json
from dataclasses import replace

import pytest

from workbench.cli.main import main
from workbench.inference import solve
from workbench.project.document import Analysis
from workbench.project.file import open_project, save_project


@pytest.fixture
def project(tmp_path):
    (tmp_path / "model.txt").write_text("mu ~ Normal(0, 10)\nsigma ~ HalfNormal(3)\ny ~ Normal(mu, sigma)")
    (tmp_path / "draws.csv").write_text("y\n1\n2\n4\n3\n")
    path = tmp_path / "a.bayes"
    assert main(["fit", str(tmp_path / "model.txt"), "--data", str(tmp_path / "draws.csv"), "--save", str(path)]) == 0
    return path


def export(project, target, *more, folder="out"):
    return main(["export", str(project), "--to", target, "--out", str(project.parent / folder), *more])


def test_each_target_is_written_with_no_new_fit(project, monkeypatch):
    monkeypatch.setattr(solve, "sample", None)
    assert [export(project, target) for target in ("stan", "pymc", "draws")] == [0, 0, 0]
    assert len(list((project.parent / "out").iterdir())) == 9
    assert len((project.parent / "out/draws.csv").read_text().splitlines()) == 4001


def test_an_edited_file_is_replaced_only_on_request(project, capsys):
    export(project, "stan")
    (code := project.parent / "out/model.stan").write_text("mine")
    assert export(project, "stan") == 2
    assert "--replace" in capsys.readouterr().err
    assert code.read_text() == "mine"
    assert export(project, "stan", "--replace") == 0
    assert "y ~ normal(mu, sigma);" in code.read_text()


def test_the_data_file_is_never_replaced(project, capsys):
    assert export(project, "draws", "--replace", folder=".") == 2
    assert "data file" in capsys.readouterr().err
    assert (project.parent / "draws.csv").read_text() == "y\n1\n2\n4\n3\n"


def test_an_analysis_is_chosen_by_name_with_the_rows_that_it_has_seen(project, capsys):
    document = open_project(project).document
    played = replace(document.analysis, name="Played", rows_seen=2)
    save_project(project, replace(document, analyses=(Analysis("Broken", "y ~ Norml(0, 1)"), played)), [])
    assert export(project, "stan") == export(project, "stan", "--analysis", "played") == 2
    assert [each[-8:] for each in capsys.readouterr().err.splitlines()] == [" Normal?", " Played?"]
    assert not (project.parent / "out").exists()
    assert export(project, "stan", "--analysis", "Played") == 0
    assert json.loads((project.parent / "out/stan-data.json").read_text()) == {"N": 2, "y": [1, 2]}


def test_a_file_is_no_folder(project, capsys):
    assert export(project, "pymc", folder="model.txt") == 2
    assert "cannot be used as a folder" in capsys.readouterr().err
