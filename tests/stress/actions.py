"""What the random user does, and how often."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QSlider

from tests.stress.hands import usable
from tests.user import User
from workbench.controller.status import State

_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*")
_FAMILY = re.compile(r"(?<=~ )\w+")
_FAMILIES = ["Normal", "Cauchy", "Gamma", "Beta", "Uniform", "LogNormal", "Laplace", "Exponential", "Poisson", "Flat"]
_PASTES = [
    "1\n2\n3",
    "x\ty\n1\t2\n2\t3.5\n3\t7\n4\t8",
    "group\tscore\na\t1\na\t2\nb\t4\nb\t6",
    "yes\nno\nyes",
    "\t\n",
    "é",
]
_KEYS = [
    Qt.Key[f"Key_{name}"]
    for name in ["Left", "Right", "Up", "Down", "PageUp", "PageDown", "Space", "Escape", "Tab", "Delete", "0", "1", "B"]
]
_WEIGHTS = {}


def _weight(weight):
    def listed(action):
        _WEIGHTS[action] = weight
        return action

    return listed


def _commands(menu):
    menu.aboutToShow.emit()
    for action in menu.actions():
        if inner := QMenu.menuInAction(action):
            yield from _commands(inner) if inner.isEnabled() else ()
        elif action.text() and action.isEnabled() and action.text().replace("&", "") != "Quit":
            yield action


class RandomUser(User):
    def __init__(self, home, prompts, hands):
        super().__init__("midge-wings", home, prompts)
        self.hands, self.chance = hands, hands.chance
        hands.words = lambda: re.findall(r"[A-Za-z_]\w*", self.controller.analysis.text)

    def act(self):
        (action,) = self.chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        # A person soon takes back an edit that leaves no answer, and most of the window needs one.
        if self.controller.status.state in (State.FAILED, State.PAUSED) and self.chance.random() < 0.3:
            action = RandomUser.recover
        self.hands.note(action.__name__)
        action(self)

    def from_menu(self, path, *titles):
        """Any enabled command under this menu, or any that starts with one of the titles."""
        offered = [
            each
            for each in _commands(self.window.menus.by_path[path])
            if each.text().replace("&", "").startswith(titles or "")
        ]
        if offered:
            action = self.chance.choice(offered)
            self.hands.note(repr(action.text()))
            action.trigger()

    def _front(self, name):
        if not self.window.docks[name].widget().isVisible() or self.window.docks[name].visibleRegion().isEmpty():
            self.window.show_panel(name)
        return self.window.docks[name].widget()

    def _any_dock(self):
        name = self.chance.choice([name for name in self.window.docks if name not in ("lesson", "compare")])
        self.hands.note(name)
        return self.window.docks[name]

    def _open_dock(self):
        dock = self.chance.choice([each for each in self.window.docks.values() if usable(each)] or [self._any_dock()])
        self.hands.note(dock.objectName())
        dock.raise_()
        return dock

    def _interrupt(self):
        """The other hand is on the keyboard during a drag."""
        if self.chance.random() < 0.05:
            self.chance.choice([self.undo, self.stop, self.switch_analysis, self.press_key])()

    def recover(self):
        if self.controller.status.state is State.PAUSED:
            self.from_menu("Analysis", "Update now" if self.controller.automatic else "Update after")
        else:
            self.undo() if self.controller.history.past else self.open_example()

    @_weight(22)
    def work_a_panel(self):
        self.hands.work(self._open_dock())

    @_weight(8)
    def edit_a_prior(self):
        self.hands.work(self._front("priors"))

    @_weight(6)
    def edit_the_form(self):
        self.hands.work(self._front("setup")) if self.controller.analysis.form else self.edit_the_model()

    @_weight(4)
    def drag_a_slider(self):
        if sliders := list(filter(usable, self._front("priors").findChildren(QSlider))):
            slider = self.chance.choice(sliders)
            self.hands.drag(slider, self.hands.handle(slider), self._interrupt)

    @_weight(3)
    def drag_a_handle(self):
        panel = self._front("posterior")
        if panel.grips.grips and usable(viewport := panel.plot.view):
            grip = self.chance.choice(panel.grips.grips)
            point = panel.plot.view.pixel(grip.x, grip.y or 0.0)
            if viewport.rect().toRectF().contains(point):
                self.hands.drag(viewport, point.toPoint(), self._interrupt)

    @_weight(5)
    def edit_the_model(self):
        if usable(free := self._front("model").free) and self.chance.random() < 0.4:
            free.click()
        editor, text = self.find("model text"), self.controller.analysis.text
        pattern, new = self.chance.choice(
            [(_NUMBER, self.hands.value())] * 4
            + [
                (_FAMILY, self.chance.choice(_FAMILIES)),
                (re.compile(".+"), ""),
                (re.compile(r"\Z"), "\nz ~ Normal(0, 1)"),
            ]
        )
        if not editor.isReadOnly() and (found := list(pattern.finditer(text))):
            start, end = self.chance.choice(found).span()
            self.hands.note(repr(text := text[:start] + new + text[end:]))
            self.write_model(text, settle=False)

    @_weight(6)
    def edit_the_data(self):
        self._front("data")
        sheet = self.find("data table")
        rows, columns = sheet.model().rowCount(), sheet.model().columnCount()
        if not (usable(sheet) and rows and columns):
            return
        place = self.chance.randrange(rows), self.chance.randrange(columns)
        self.hands.note(str(place))
        sheet.setFocus()
        sheet.setCurrentIndex(sheet.model().index(*place))
        if self.chance.random() < 0.4:
            QGuiApplication.clipboard().setText(self.chance.choice(_PASTES))
            self.from_menu("Data")
            return
        text = self.hands.value()
        self.hands.type(sheet, text[:1])
        if editor := sheet.indexWidget(sheet.currentIndex()):
            self.hands.type(editor, text[1:])
            if self.chance.random() < 0.9:
                self.hands.press(editor, Qt.Key.Key_Return)

    @_weight(7)
    def undo(self):
        self.from_menu("Edit", "Undo")

    @_weight(3)
    def redo(self):
        self.from_menu("Edit", "Redo")

    @_weight(2)
    def stop(self):
        self.from_menu("Analysis", "Stop")

    @_weight(3)
    def switch_analysis(self):
        self.from_menu("Analysis", "Next analysis", "Previous analysis", "Duplicate", "Delete the")

    @_weight(3)
    def add_ask_or_pin(self):
        self.from_menu("Analysis", "New analysis", "Ask", "Pin prior", "Compare")

    @_weight(3)
    def analysis_menu(self):
        self.from_menu("Analysis")

    @_weight(2)
    def scrub(self):
        self._front("posterior")
        self.hands.work(self.window.scrubber) if self.chance.random() < 0.6 else self.from_menu("Data", "Play", "Take")

    @_weight(3)
    def move_a_dock(self):
        dock = self._any_dock()
        self.window.show_panel(dock.objectName()) if dock.isHidden() else self.hands.work(dock.titleBarWidget())

    @_weight(2)
    def view_menu(self):
        self.from_menu("View", *self.chance.choice([(), ("Present", "Reset the layout")]))

    @_weight(2)
    def context_menu(self):
        self.hands.context_menu(self._open_dock())

    @_weight(3)
    def press_key(self):
        self.hands.press(QApplication.focusWidget() or self.window, self.chance.choice(_KEYS))

    @_weight(1.5)
    def open_example(self):
        self.from_menu("File/Examples")

    @_weight(2)
    def open_or_save(self):
        self.from_menu("File", "Open…", "Save")

    @_weight(1)
    def lessons_menu(self):
        self.from_menu("Lessons")

    @_weight(3)
    def follow_the_lesson(self):
        shown = list(filter(usable, (self.window.teaching.panel, self.window.demonstration)))
        self.hands.work(self.chance.choice(shown or [self.window.banner]))

    @_weight(0.8)
    def any_menu(self):
        self.from_menu(self.chance.choice(["File", "File", "File/Export", "Edit", "Help"]))

    @_weight(0.3)
    def report(self):
        self.from_menu("File", "Report", "Export one page")

    @_weight(0.5)
    def work_another_window(self):
        others = [each for each in QApplication.topLevelWidgets() if usable(each) and each is not self.window]
        if others:
            other = self.chance.choice(sorted(others, key=lambda each: each.windowTitle()))
            self.hands.work(other) if self.chance.random() < 0.6 else other.close()

    @_weight(0.2)
    def resize(self):
        self.window.resize(*self.chance.choice([(1366, 740), (1024, 600), (800, 500)]))
