"""The manual tells the truth: its examples run, and what it names exists. tests/language/ tests its own page."""

import contextlib
import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QMenu
from scipy import stats

import workbench
from tests.screenshots import first_analysis, write_spreadsheet
from tests.user import wait_until
from workbench.analyses.catalogue import kinds
from workbench.cli.main import main
from workbench.expressions.graph import data
from workbench.lessons.demonstrations import demonstrations
from workbench.ui import helping, manual

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]}
EXAMPLES = ["README.md", "docs/command-line.md"]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)
    assert found
    return found


def everywhere(pattern, code=False):
    """Each page with each match in it. Blocks of code never count, and code in a line only if asked."""
    hidden = r"```.*?```" + ("" if code else r"|`[^`\n]*`")
    prose = {page: " ".join(re.sub(hidden, "", text, flags=re.DOTALL).split()) for page, text in PAGES.items()}
    found = [(page, each) for page, text in prose.items() for each in re.findall(pattern, text)]
    assert found
    return found


def leads_somewhere(path, anchor=""):
    return path.is_file() and (not anchor or anchor in [each.anchor for each in manual.page(path.stem).sections])


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_python_examples_run_and_print_what_they_say(page, capsys):
    exec(code := "\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != []


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_commands_run_and_print_what_is_shown(page, qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_spreadsheet(tmp_path / "teeth.xlsx")
    (tmp_path / "model.txt").write_text(blocks("README.md", "model")[0], encoding="utf-8")
    for command, shown in re.findall(r"\$ bayes-workbench (.*)\n([^$]*)", "".join(blocks(page, "console"))):
        words = [str(ROOT / word) if word.startswith("resources/") else word for word in shlex.split(command)]
        assert main(words) == 0, command
        printed = capsys.readouterr().out
        assert re.match(".*".join(map(re.escape, shown.split("...\n"))), printed, re.DOTALL), printed


def test_the_options_in_the_manual_are_those_of_the_commands(capsys):
    for command in ("", "fit", "analyse proportion", "compare", "export", "report", "self-test"):
        with contextlib.suppress(SystemExit):
            main([*command.split(), "--help"])
    real, written = (
        set(re.findall(r"--\w[\w-]*", text)) for text in (capsys.readouterr().out, PAGES[DOCS / "command-line.md"])
    )
    assert written == real


def test_the_project_file_is_read_as_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tosses.csv").write_text("heads\n1\n0\n1\n")
    assert (
        main(["analyse", "proportion", "--data", "tosses.csv", "--set", "outcome=heads", "--save", "work.bayes"]) == 0
    )
    capsys.readouterr()
    exec(*blocks("docs/file-format.md", "python"), {})
    assert capsys.readouterr().out == "heads [1. 0. 1.]\n"


def test_the_lesson_file_plays(open_window, tmp_path):
    (path := tmp_path / "coin.lesson").write_text(*blocks("docs/file-format.md", "toml"), encoding="utf-8")
    user = open_window()
    user.window.open_file(path)
    wait_until(lambda: user.window.teaching.lesson or user.prompts.told)
    user.window.teaching.go_to(1)
    user.watch()
    low, high = stats.beta(3, 2).interval(0.5)
    assert f"50% probability between {low:.2f} and {high:.2f}" in user.read("sentence")


def test_the_new_family_and_the_new_analysis_work(monkeypatch):
    family, analysis = blocks("docs/architecture.md", "python")
    exec(family, made := {"__name__": __name__})
    ours, theirs, x = made["Rayleigh"](data(2.0)), stats.rayleigh(scale=2), np.array([0.1, 0.5, 0.9])
    assert ours.log_density(data(x)).value == pytest.approx(theirs.logpdf(x))
    assert ours.log_cdf(data(x)).value == pytest.approx(theirs.logcdf(x))
    assert ours.quantile(x) == pytest.approx(theirs.ppf(x))
    assert ours.moments() == pytest.approx(theirs.stats())

    exec(analysis, made)
    monkeypatch.setitem(kinds(), "waiting", made["Waiting"])
    assert made["Waiting"].picture().marks
    # Gamma(1 + 3, 1 + 7)
    assert workbench.analyse("waiting", {"wait": [1, 2, 4]}, outcome="wait").parameters["rate"].mean == pytest.approx(
        0.5
    )


def test_the_first_analysis_goes_as_told(open_window, tmp_path):
    user = open_window()
    (page,) = first_analysis(user, tmp_path, lambda *_: None)
    sentence = user.read("sentence")
    assert [round(float(each)) for each in re.findall(r"\d+\.\d+", sentence)] == [5, 1, 9]
    assert "about 5 units longer" in PAGES[DOCS / "first-analysis.md"]
    assert " ".join(sentence.split()) in " ".join(page.get_textpage().get_text_range().split())


def test_every_link_leads_somewhere_and_the_manual_needs_no_file_outside_it():
    for page, (path, anchor) in everywhere(r"\]\((?!https:)([^)#]*)#?([^)]*)\)"):
        target = (page.parent / path).resolve() if path else page
        assert leads_somewhere(target, anchor), (page.name, path, anchor)
        assert target.is_relative_to(DOCS) or page.parent == ROOT, (page.name, path)


def test_every_page_is_in_the_contents_and_every_picture_on_a_page():
    listed = [manual.CONTENTS, *(name for names in manual.contents().values() for name in names)]
    assert sorted(listed) == sorted([*manual.MADE, *(path.stem for path in DOCS.rglob("*.md"))])
    shown = {(page.parent / path).resolve() for page, path in everywhere(r"!\[[^]]+\]\(([^)]+)\)")}
    assert shown == set((DOCS / "images").iterdir())


def test_every_topic_of_f1_exists():
    topics = [*helping.PANEL_TOPICS.values(), *helping.DIALOG_TOPICS.values(), *kinds()]
    for name, _, anchor in (
        each.partition("#") for each in (*topics, *(k.help_page for k in demonstrations().values()))
    ):
        assert leads_somewhere(manual.page(name).path, anchor), (name, anchor)
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "workbench" / "ui").rglob("*.py"))
    assert [name for name in helping.DIALOG_TOPICS if f"class {name}(" not in source] == []


def test_every_path_of_the_source_exists():
    paths = [path for page, path in everywhere(r"`([\w/]+/[\w.]*)`", code=True) if page.stem != "installing"]
    homes = ROOT, ROOT / "workbench"
    source = [path for path in paths if path.endswith((".py", ".md", "/"))]
    assert [path for path in source if not any((home / path).exists() for home in homes)] == []
    assert [name for _, name in everywhere(r"python -m (tests[\w.]+)", code=True) if not find_spec(name)] == []


def test_every_menu_command_exists(open_window):
    def paths(menu, above=""):
        for action in menu.actions():
            yield (path := above + action.text().replace("&", "").removesuffix("…"))
            if action.menu():
                yield from paths(action.menu(), f"{path} > ")

    window = open_window().window
    window.menus.by_path["Lessons"].aboutToShow.emit()
    wait_until(lambda: any(each.title() == "&Demonstrations" and each.actions() for each in window.findChildren(QMenu)))
    real = set(paths(window.menuBar()))
    named = everywhere(rf"\*\*((?:{'|'.join(each for each in real if ' > ' not in each)}) > [^*]+)\*\*")
    assert [(page.name, path) for page, path in named if path.removesuffix("…") not in real] == []
