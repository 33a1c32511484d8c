"""The menu of each panel that shows a result: on a right click, under its title bar's button, and by keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench.controller.status import State
from workbench.results.figures.marks import Grid
from workbench.results.figures.spoken import description
from workbench.results.grids import answer_grid, answer_text, questions_grid, sentence_for_plot
from workbench.ui.command import Command
from workbench.ui.plots.plot import Plot
from workbench.ui.sharing import Sharing

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

Offers = dict[str, Callable[[], object]]
_LARGE = "demonstration", "compare", "posterior"
_PANELS = (*_LARGE, "predictive", "learning", "trace", "histogram", "answer", "questions")
_COPY, _COPY_BOTH, _SAVE = "Copy the figure", "Copy the figure and the sentence", "Save the figure…"
_NUMBERS, _EDIT, _RESET = "Show the numbers…", "Edit the title, labels and ranges…", "Reset the plot"
_TABLE, _CSV, _SENTENCE = "Copy the table", "Save the table as CSV…", "Copy the sentence"
_DESCRIBE = "Describe the plot in words…"
_KEYS = {_COPY: "Ctrl+Shift+C", _SAVE: "Ctrl+Shift+G", _NUMBERS: "Ctrl+Shift+N", _EDIT: "Ctrl+Shift+L"}
_NOTHING = "There is no up-to-date result here yet"


class ShareMenus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.sharing = window, Sharing(window)
        self._names = dict[QObject, str]()
        for name in _PANELS:
            dock = window.docks[name]
            button = dock.add_button("mdi6.export-variant", f"Copy or save from {dock.windowTitle()}")
            button.setObjectName(f"share {name}")
            button.clicked.connect(partial(self._drop_down, name, button))
            self._names[panel := dock.widget()] = name
            panel.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            panel.installEventFilter(self)

    def commands(self) -> list[Command]:
        titles = _COPY, _COPY_BOTH, _SAVE, _NUMBERS, _DESCRIBE, _EDIT, _RESET, _TABLE, _CSV, _SENTENCE
        return [Command("Edit/Figure or table", title, partial(self._run, title), _KEYS.get(title)) for title in titles]

    def _run(self, title: str) -> None:
        """In the panel that has the focus, or else the large one in front, or else the answer."""
        docks, focus = self.window.docks, QApplication.focusWidget()
        focused = [name for name in _PANELS if focus and docks[name].isAncestorOf(focus)]
        for name in (*focused, *_LARGE, "answer"):
            if docks[name].visibleRegion().isEmpty():
                continue
            if not self._is_current(name):
                self.sharing.done.emit(_NOTHING)
                return
            if run := next((offers[title] for offers in self._groups(name) if title in offers), None):
                run()
                return
        self.sharing.done.emit("That does not apply to what is on screen")

    # What a panel offers

    def _is_current(self, name: str) -> bool:
        window, controller = self.window, self.window.controller
        scene, state = controller.scene, controller.status.state
        if name == "compare":
            return window.compare.comparing.is_current
        if name == "demonstration":
            # One that needs a model shows nothing once the fit has failed or been stopped.
            return state not in (State.WORKING, State.PREVIEW)
        if state is not State.CURRENT or scene is None or scene.result.preview or scene.lags:
            return False
        if name in scene.figures:
            return all(plot.figure is scene.figures[name] for plot in _plots(window.docks[name]))
        return name != "learning" or window.learning.is_complete

    def _groups(self, name: str, under: QWidget | None = None) -> list[Offers]:
        """One for each plot, or for the one `under` the pointer, and then one for the panel's own words."""
        if not self._is_current(name):
            return []
        plots, (sentence, grid) = _plots(self.window.docks[name]), self._words(name)
        table = self.window.compare.table
        pointed = [each for each in plots if under and each.isAncestorOf(under)]
        plots = [] if under and table.isAncestorOf(under) else pointed or plots
        said: Offers = self._for_table(grid) if grid and grid.rows else {}
        if sentence:
            said[_SENTENCE] = partial(self.sharing.copy_sentence, sentence)
        groups = [self._for_plot(plot, sentence) for plot in plots if not plot.figure.message]
        return [each for each in (*groups, said) if each]

    def _words(self, name: str) -> tuple[str, Grid | None]:
        window, scene = self.window, self.window.controller.scene
        if name == "compare" and (comparison := window.compare.comparing.comparison):
            sentence = " ".join([str(comparison.sentence), *comparison.warnings])
            return sentence, comparison.grid if comparison.scores else None
        if name == "demonstration" and _plots(window.docks[name]) and (frame := window.demonstration.player.frame):
            has_table = any(each.grid for each in frame.figures)
            return frame.words, None if has_table else Grid(("Figure", "Value"), frame.facts)
        if scene and name == "answer":
            return answer_text(scene), answer_grid(scene)
        if scene and name == "questions":
            return "", questions_grid(scene)
        return sentence_for_plot(scene) if scene and name == "posterior" else "", None

    def _for_table(self, grid: Grid) -> Offers:
        return {_TABLE: partial(self.sharing.copy_table, grid), _CSV: partial(self.sharing.save_table, grid)}

    def _for_plot(self, plot: Plot, sentence: str = "") -> Offers:
        figure, sharing = plot.whole_figure, self.sharing
        if figure.grid:
            return self._for_table(figure.grid)
        offers: Offers = {_COPY: partial(sharing.copy_figure, figure)}
        if sentence:
            offers[_COPY_BOTH] = partial(sharing.copy_figure, figure, sentence)
        offers[_SAVE] = partial(sharing.save_figure, figure)
        offers[_NUMBERS] = partial(sharing.show_numbers, figure)
        offers[_DESCRIBE] = lambda: self.window.prompts.tell(plot.accessibleName(), description(figure))
        if figure.key:
            offers[_EDIT] = partial(sharing.edit_plot, figure)
        if figure.unedited:
            offers[_RESET] = partial(sharing.reset_plot, figure)
        return offers

    # The menus

    def _drop_down(self, name: str, button: QWidget) -> None:
        _pop_up(self._groups(name), button, button.mapToGlobal(button.rect().bottomLeft()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent) and isinstance(watched, QWidget):
            _pop_up(self._groups(self._names[watched], watched.childAt(event.pos())), watched, event.globalPos())
            return True
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            groups = self._groups(self._names[watched], QApplication.focusWidget())
            next(iter(groups[0].values()))() if groups else self.sharing.done.emit(_NOTHING)
            return True
        return False


def _plots(dock: QWidget) -> list[Plot]:
    return [each for each in dock.findChildren(Plot) if each.isVisible()]


def _pop_up(groups: list[Offers], parent: QWidget, at: QPoint) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    titles = [title for offers in groups for title in offers]
    for number, offers in enumerate(groups, 1):
        # Several plots in one panel have a submenu each.
        is_ambiguous = len(set(titles)) < len(titles) and _SENTENCE not in offers
        within = menu.addMenu(f"{'Plot' if _COPY in offers else 'Table'} {number}") if is_ambiguous else menu
        for title, run in offers.items():
            within.addAction(title).triggered.connect(lambda _=False, run=run: run())
        menu.addSeparator()
    if not groups:
        menu.addAction(_NOTHING).setEnabled(False)
    menu.popup(at)
