"""File > Export."""

import numpy as np
import pytest

from tests.user import wait_until


def export(user, title, *answers):
    told = len(user.prompts.told) + len(answers)
    user.prompts.answers += answers
    user.command(title)
    wait_until(lambda: len(user.prompts.told) > told)
    return user.prompts.told[-1]


def test_the_draws_are_those_on_screen(open_window, tmp_path):
    user = open_window("eight-schools")
    assert export(user, "Draws as CSV", tmp_path).startswith("Wrote draws.csv")
    table = np.genfromtxt(tmp_path / "draws.csv", delimiter=",", names=True)
    assert table["tau"] == pytest.approx(user.controller.scene.result.draws("tau").ravel(), rel=1e-12)


def test_code_follows_the_model_and_asks_before_replacing(open_window, tmp_path):
    user, script = open_window(), tmp_path / "pymc_model.py"
    script.write_text("mine")
    user.prompts.answers += [tmp_path, None]
    user.command("PyMC script")
    assert "already has pymc_model.py" in user.prompts.told[-1][1]
    assert not (tmp_path / "pymc-data.json").exists()
    assert script.read_text() == "mine"
    user.write_model(user.text.replace("1.95", "1.7"))
    export(user, "PyMC script", tmp_path, "over")
    assert 'pm.Normal("mu", mu=1.7, sigma=0.08)' in script.read_text()


def test_a_faulty_model_exports_nothing(open_window, tmp_path):
    user = open_window()
    user.write_model("mu ~ Norml(0, 1)")
    assert "not up to date" in export(user, "Draws as CSV")
    assert "Line 1" in export(user, "Stan program", tmp_path / "out")
    assert not (tmp_path / "out").exists()
