"""Walks every panel and dialog, in search of a nameless control, an unreachable one or an unexplained term."""

import re
from collections import Counter
from importlib import import_module
from pkgutil import iter_modules

import pytest
from PySide6 import QtWidgets
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QColor, QShortcut, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLabel, QMenu, QToolBar, QWidget

from tests.ui.keyboard import activate, go_to, header_hovers, hover, press, spoken_name
from tests.user import pause, wait_until
from workbench.distributions import FAMILIES
from workbench.lessons.demonstrations import demonstrations
from workbench.results.glossary import glossary_page, terms_in
from workbench.ui import dialogs, theme
from workbench.ui.access.focus import FocusRing
from workbench.ui.dialogs.chips import ChipBoard
from workbench.ui.plots.grid import GridView
from workbench.ui.plots.plot import Plot

KINDS = "AbstractButton ComboBox LineEdit AbstractSpinBox Slider AbstractItemView PlainTextEdit TextEdit TabBar"
CONTROLS = (*(getattr(QtWidgets, f"Q{each}") for each in KINDS.split()), ChipBoard)
JARGON = re.compile(
    r"\b(priors?|posterior|likelihood|R-hat|ESS|Monte Carlo|MAP|MLE|MCMC|NUTS|Metropolis|Bayes factor|median|sd"
    r"|variance|interval|divergences?|autocorrelation|chains?|draws|seed|quantiles?|equal-tailed|predictive)\b",
    re.IGNORECASE,
)
# Headers and figures that are everyday words, or the data's own.
EVERYDAY = {"", "Yours", "μ", "Group", "Out of", "Comparison", "Analysis", "In words", "Value", "Differs in"}


def seen(surface, kind):
    docks = surface.findChildren(QtWidgets.QDockWidget)
    behind = [each for each in docks if each.visibleRegion().isEmpty()]
    return [
        each
        for each in surface.findChildren(kind)
        if each.isVisible() and each.window() is surface and not any(dock.isAncestorOf(each) for dock in behind)
    ]


def is_control(widget):
    parent = widget.parentWidget()
    if isinstance(parent, CONTROLS) or not widget.isEnabled():
        return False
    if isinstance(widget, QtWidgets.QTabBar) and widget.visibleRegion().isEmpty():
        # Qt keeps spare ones off the screen.
        return False
    if isinstance(parent, QToolBar) and parent.objectName() == "tools" and not isinstance(widget, QtWidgets.QTabBar):
        # These repeat the menus.
        return False
    return isinstance(widget, (*CONTROLS, Plot)) or (isinstance(widget, QLabel) and "<a href" in widget.text())


def reached(surface, key):
    activate(surface)
    stops = []
    while len(stops) < 400:
        press(key)
        now = QApplication.focusWidget()
        if stops and now is stops[0] and stops[-1] is not now:
            return set(stops)
        stops.append(now)
    raise AssertionError(f"{key} is trapped in {spoken_name(stops[-1])}")


def faults(surface, keys=("Tab",)):
    pause(5)
    controls = list(filter(is_control, seen(surface, QWidget)))
    found = [f"nameless: {each}" for each in controls if not spoken_name(each).strip()]
    for key in keys:
        stops = reached(surface, key)
        # The arrows move within a group of radio buttons.
        missed = (each for each in controls if each not in stops and not isinstance(each, QtWidgets.QRadioButton))
        # A Stop button may have gone meanwhile.
        found += [f"out of {key}'s reach: {each} {spoken_name(each)}" for each in missed if each.isVisible()]
        found += [f"hidden, yet a stop: {each}" for each in stops - {*controls, *seen(surface, QWidget)}]
    for widget in (*seen(surface, QLabel), *seen(surface, QComboBox), *seen(surface, QtWidgets.QCheckBox)):
        text = widget.currentText() if isinstance(widget, QComboBox) else widget.text()
        if JARGON.search(text := QTextDocumentFragment.fromHtml(text).toPlainText()) and widget.visibleRegion():
            places = (QPoint(widget.width() // 2, y) for y in range(2, widget.height(), 8))
            found += [f"unexplained: {text}"] * (not any(hover(widget, each) for each in places))
    # The numbers behind a plot stand under its own axes' names.
    for table in seen(surface, GridView) * (type(surface).__name__ != "NumbersDialog"):
        bare = {name for name, said in header_hovers(table).items() if not said}
        found += [f"unexplained: {name}" for name in bare - EVERYDAY]
    return [f"{surface.windowTitle()}, {each}" for each in found]


def test_every_panel(open_window):
    user = open_window("aspirin")
    user.command("Pin prior")
    user.command("Duplicate the analysis")
    user.settle()
    user.exhibit("Table of groups")
    found = faults(user.window, ("Tab", "Shift+Tab"))
    stacks = ("setup", "questions", "formula", "learning"), ("model", "notes", "compare")
    for names in stacks:
        for name in names:
            user.window.show_panel(name)
        user.settle()
        found += faults(user.window)
    user.prompts.answers.append("discard")
    user.lesson("04-the-normal-mean")
    found += faults(user.window)
    assert not found


def test_every_demonstration(open_window):
    user, found = open_window(), []
    user.window.show_panel("demonstration")
    for name in ("predictive", "trace", "histogram", "data", "setup", "model", "priors", "answer", "questions"):
        user.window.docks[name].hide()
    panel = user.window.demonstration
    for name in demonstrations():
        panel.player.choose(name)
        user.watch()
        panel.player.step(3)
        found += [f"unexplained: {each}" for each in user.watch() if each not in EVERYDAY and not terms_in(each)]
        found += faults(user.window)
    assert not found


def test_every_dialog(open_window, tmp_path):
    user, found, walked = open_window("tooth-growth"), [], set()

    def walk(dialog):
        walked.update(type(dialog).__mro__)
        found.extend(faults(dialog))
        for ways in dialog.findChildren(QtWidgets.QTabBar):
            for place in range(1, ways.count()):
                ways.setCurrentIndex(place)
                found.extend(faults(dialog))
        for kinds in dialog.findChildren(QComboBox, "ask kind"):
            for place in range(1, kinds.count()):
                kinds.setCurrentIndex(place)
                found.extend(faults(dialog))
        return False

    def opened(start):
        user.prompts.answers.append(walk)
        start()
        wait_until(lambda: not user.prompts.answers, 20)
        activate(user.window)

    user.choose("kind of plot", "Curves")
    sheet = user.find("data table")
    sheet.go_to(0, [each.name for each in user.controller.document.sheet.in_use.columns].index("supplement"))
    for title in (
        *("New analysis", "Ask", "Report", "Simulate data", "New tosses", "About Bayes Workbench"),
        *("Filter the rows", "Add a computed column", "Type, unit and missing codes", "Levels"),
        *("Save the figure", "Show the numbers", "Edit the title, labels and ranges"),
    ):
        opened(lambda title=title: user.command(title))
    opened(
        next(each for each in seen(user.window, QtWidgets.QPushButton) if each.objectName().endswith(" state")).click
    )
    (file := tmp_path / "untidy.csv").write_text("A title\n\nname;size\na;1,5\nb;x\nc;2,5\n", encoding="utf-8")
    user.prompts.answers += [walk]
    user.window.open_file(file)
    wait_until(lambda: not user.prompts.answers, 20)
    for title in ("Keys", "Record a step"):
        user.command(title)
        (dialog,) = [each for each in user.window.findChildren(QDialog) if each.isVisible()]
        walk(dialog)
        dialog.hide()
    assert not found

    modules = [import_module(each.name) for each in iter_modules(dialogs.__path__, f"{dialogs.__name__}.")]
    kinds = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    assert (
        not {each for each in kinds if issubclass(each, QDialog) and each.__module__.startswith("workbench")} - walked
    )


def test_no_two_commands_share_a_key_or_a_letter(open_window):
    window = open_window().window
    owners = [(each, key.toString()) for each in window.findChildren(QAction) for key in set(each.shortcuts())]
    owners += [(each, each.key().toString()) for each in window.findChildren(QShortcut) if each.parent() is window]
    assert [key for key, count in Counter(key for _, key in owners).items() if count > 1] == ["F5"]
    # A clicker sends F5 to start a presentation, so that key has two owners, which take turns.
    assert sum(each.isEnabled() for each, key in owners if key == "F5") == 1
    for menu in (window.menuBar(), *window.menus.by_path.values()):
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        letters = [re.findall(r"&(\w)", each.text().replace("&&", "").lower()) for each in menu.actions()]
        assert any(letters)
        assert max(Counter(letter for each in letters for letter in each).values()) == 1


def test_f6_goes_round_the_panels_and_shows_where_it_is(open_window):
    user = open_window()
    activate(user.window)
    go_to("data table", "F6")
    visited = []
    for key in (*["F6"] * 8, "Ctrl+F6", "Ctrl+F6", "Shift+F6"):
        press(key)
        now = QApplication.focusWidget()
        visited += [name for name, dock in user.window.docks.items() if dock.isAncestorOf(now)]
        (ring,) = seen(user.window, FocusRing)
        assert now.grab().toImage().pixelColor(now.width() // 2, 0) == theme.colour("data"), ring.parent()
    assert " ".join(visited) == "priors posterior predictive trace histogram answer checks data setup model checks"


def test_the_keys_move_a_forest_row_and_a_start(open_window):
    user = open_window("eight-schools")
    activate(user.window)
    user.controller.look(focus="theta[A]", plot="forest")
    user.settle()
    go_to("Posterior plot", "F6")
    press("Down", "Down", "Down", "Up")
    assert user.controller.view.focus == "theta[C]"

    user.open("Midge wings", "discard")
    panel = user.window.demonstration
    user.window.show_panel("demonstration")
    panel.player.choose("ascent")
    user.watch()
    plot = go_to("Demonstration plot")
    (start,), (left, right) = plot.figure.marks["start"].x, plot.figure.x_range
    press("Shift+Right", "Left")
    user.watch()
    assert plot.figure.marks["start"].x[0] == pytest.approx(start + 0.09 * (right - left))


def test_the_focus_stays_on_a_control_that_is_made_afresh(open_window):
    user = open_window()
    activate(user.window)
    family = go_to("mu family")
    wanted = family.itemText(family.currentIndex() + 2)
    for _ in range(2):
        press("Down")
        user.settle()
        pause(5)
    assert user.find("mu family").currentText() == wanted


def test_a_plot_that_inherits_the_focus_is_not_dragged_by_the_arrows(open_window):
    user = open_window()
    activate(user.window)
    text = user.text
    user.panel("posterior").plot.setFocus()
    press("Right")
    assert user.text == text


def test_terms_explain_themselves_where_they_are_pointed_at(open_window):
    user = open_window()
    activate(user.window)
    caption = user.find("trace caption")
    assert "under 1.01" in hover(caption, QPoint(0, 4)).partition("ESS")[0]
    assert hover(caption, QPoint(caption.width() // 2, caption.height() - 3)).startswith("Monte Carlo error.")
    plot = user.panel("posterior").plot
    label = plot.figure.marks["posterior label"]
    assert hover(plot.view, plot.view.pixel(label.x, label.y).toPoint()).startswith("Posterior.")
    assert all(hover(name) for name, _ in user.panel("answer").rows)
    assert hover(user.find("data table").viewport()) == ""


def test_the_glossary():
    entries = re.findall(r"^\*\*(.+)\.\*\* (.+)$", glossary_page(), re.MULTILINE)
    assert len(dict(entries)) == len(entries) > 100
    assert [name for name, said in entries if not said.endswith(".") or ". " in said or len(said) > 125] == []
    arguments = {name for family in FAMILIES.values() for form in family.forms for name in form.names}
    assert {name for name in arguments if not terms_in(name)} == {"value"}
    assert terms_in("The prior sways the Bayes factor", 25)[0].name == "Bayes factor"
    assert terms_in("the weight of a wing") == []


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_the_contrast_that_wcag_asks_for(dark, monkeypatch):
    def luminance(colour: QColor):
        parts = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in colour.getRgbF()[:3]]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    monkeypatch.setattr(theme, "is_dark", lambda: dark)
    grounds = "panel", "ground", "selection", "problem ground"
    inks = [role for role in theme._COLOURS if role not in (*grounds, "border", "faint")]
    pairs = [(ink, "panel") for ink in inks] + [("data", ground) for ground in grounds]
    pairs += [("muted", "ground"), ("posterior", "ground")]
    for ink, ground in pairs:
        darker, lighter = sorted(map(luminance, (theme.text_colour(ink), theme.colour(ground))))
        assert lighter / darker >= 4.5, (ink, ground)
