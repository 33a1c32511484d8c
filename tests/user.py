"""Works the real widgets with mouse and key events, and reads what they show. Tests and benchmarks share it."""

import html
import re
import time

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication, QMouseEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QMenu, QPlainTextEdit, QStyle, QWidget

from workbench.controller.status import State
from workbench.project.examples import example
from workbench.ui.pacing import Paced
from workbench.ui.window import MainWindow

LEFT = Qt.MouseButton.LeftButton
_NO_BUTTONS = Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class ScriptedPrompts:
    """Gives the queued answers in place of dialogs, and keeps what it is told."""

    def __init__(self):
        self.answers, self.told = [], []

    def tell(self, title, text):
        self.told.append(text)

    def _answer(self, *question):
        self.told.append(question)
        answer = self.answers.pop(0)
        return answer(*question) if callable(answer) else answer

    file_to_open = file_to_save = folder = text = choose = pick = sampler_settings = _answer

    def run(self, dialog):
        """The queued answer works the real dialog, and says whether it was accepted."""
        dialog.show()
        accepted = self._answer(dialog)
        dialog.hide()
        dialog.deleteLater()
        return accepted


def pause(milliseconds):
    # Unlike QTest.qWait, an event loop lets go of the GIL.
    loop = QEventLoop()
    # PySide never frees a connection that is made by a constructor's keyword.
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(milliseconds)
    loop.exec()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        pause(2)


class User:
    def __init__(self, document, home, prompts=None):
        self.prompts = prompts or ScriptedPrompts()
        self.window = MainWindow(example(document) if isinstance(document, str) else document, home, self.prompts)
        self.controller = self.window.controller
        if not self.window.settings.contains("geometry"):
            self.window.setWindowState(Qt.WindowState.WindowNoState)
            self.window.resize(1366, 740)
        self.window.show()
        self.window.activateWindow()
        self.settle()

    def leave(self):
        # Qt would remember a button that is still down, into the next test.
        for button in QGuiApplication.mouseButtons():
            QTest.mouseRelease(self.window, button)
        self.window.leave()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        def finished():
            state, scene = self.controller.status.state, self.controller.scene
            shown = state is State.CURRENT and scene and scene.result.complete and scene.view == self.controller.view
            shown = shown and scene.result.review is not None
            rivals = self.controller.rivals.now()
            shown = shown and scene.rivals == rivals and not any(each.pending for each in rivals)
            return shown or state in (State.FAILED, State.PAUSED)

        wait_until(finished)

    def catch_up(self):
        """In mid-drag, wait until the hand's position is on screen. Text is rewritten less often than plots are."""
        wait_until(lambda: self.controller.scene.result.model.script.text == self.controller.analysis.text)
        wait_until(lambda: not any(each.owed for each in self.window.findChildren(Paced)))

    # Reading

    def find(self, name):
        found = [each for each in self.window.findChildren(QWidget, name) if each.isVisible()]
        return found[0] if found else self.window.findChild(QWidget, name)

    def panel(self, name):
        return self.window.docks[name].widget()

    def read(self, name):
        widget = self.find(name)
        if hasattr(widget, "textFormat") and widget.textFormat() == Qt.TextFormat.RichText:
            return html.unescape(re.sub("<[^>]+>", "", widget.text().replace("<br>", " "))).replace("\xa0", " ")
        return widget.text() if not widget.isHidden() else ""

    @property
    def table(self):
        """With all its digits."""
        if not self.panel("answer").shows_all_digits:
            self.panel("answer").digits.linkActivated.emit("digits")
        return {name.text(): value.text() for name, value in self.panel("answer").rows if name.isVisible()}

    @property
    def text(self):
        return self.find("model text").toPlainText()

    def veiled(self):
        return {
            name
            for name in self.window.docks
            if getattr(self.panel(name), "veil", None) and self.panel(name).veil.isVisible()
        }

    def formulas(self):
        """Brings the Formula panel to the front, and gives its LaTeX by section."""
        self.window.docks["formula"].raise_()
        pause(5)
        wait_until(lambda: not self.window.formula.behind)
        return {section.title: section.formulas for section in self.window.formula.sections}

    def marks(self, name):
        return self.panel(name).plot.figure.marks

    # Acting

    def command(self, title):
        (action,) = [
            each
            for each in self.window.findChildren(QAction)
            if each.parent() is self.window and each.text().split(":")[0].removesuffix("…") == title
        ]
        assert action.isEnabled()
        action.trigger()

    def open(self, command, *answers):
        before, told = self.controller.history.revision, len(self.prompts.told)
        self.prompts.answers += answers
        self.command(command)
        wait_until(
            lambda: self.controller.history.revision is not before or len(self.prompts.told) > told + len(answers)
        )
        self.settle()

    def save(self, *answers, command="Save"):
        """Waits until it is saved, or the user is told why not."""
        told = len(self.prompts.told) + len(answers)
        self.prompts.answers += answers
        self.command(command)
        wait_until(lambda: not self.window.files._saving or len(self.prompts.told) > told)

    def start(self, kind, **settings):
        """A new analysis from the gallery, with these choices in its form."""

        def choose(gallery):
            gallery.findChild(QWidget, f"question {kind}").click()
            return gallery.result()

        self.prompts.answers.append(choose)
        self.command("New analysis")
        self.settle()
        self.set(**settings)

    def set(self, **settings):
        """Choices are given as the form shows them: a list for several, and True or False for a tick."""
        for name, value in settings.items():
            self.window.docks["setup"].raise_()
            pause(1)
            field = self.find(f"set {name}")
            assert field.isVisible(), f"{name} is not asked for"
            if isinstance(field, QComboBox):
                self.choose(f"set {name}", value)
            elif isinstance(field, QCheckBox):
                QTest.keyClick(field, Qt.Key.Key_Space) if field.isChecked() != value else None
            elif isinstance(field, QPlainTextEdit):
                field.setPlainText(value)
            elif isinstance(field, QLineEdit):
                self.enter(f"set {name}", value)
            else:
                self._tick(field.findChild(QListWidget), value)
            self.settle()

    def _tick(self, listing, wanted):
        def texts(state):
            rows = map(listing.item, range(listing.count()))
            return [row.text() for row in rows if row.checkState() == state]

        ticked = texts(Qt.CheckState.Checked)
        for text in [
            *(each for each in wanted if each not in ticked),
            *(each for each in ticked if each not in wanted),
        ]:
            (item,) = listing.findItems(text, Qt.MatchFlag.MatchExactly)
            listing.scrollToItem(item)
            QTest.mouseClick(listing.viewport(), LEFT, pos=listing.visualItemRect(item).center())

    def exhibit(self, title):
        """Shows it, and gives its table as a mapping of rows by their first cell, or else its figure."""
        self.choose("kind of plot", title)
        figure = self.panel("posterior").plot.figure
        if figure.grid is None:
            return figure
        grid = self.find("posterior table").cells.grid
        return {row[0]: dict(zip(grid.headers[1:], row[1:], strict=True)) for row in grid.rows}

    def lesson(self, name, step=1):
        teaching, earlier, told = self.window.teaching, self.window.teaching.lesson, len(self.prompts.told)
        teaching.open_bundled(name)
        wait_until(
            lambda: teaching.lesson is not earlier or any(isinstance(each, str) for each in self.prompts.told[told:])
        )
        assert teaching.lesson is not earlier, self.prompts.told[-1]
        teaching.go_to(step - 1)
        self.watch()

    def watch(self):
        """Waits for the demonstration's frame, and gives the figures under it."""
        self.settle()
        pause(5)
        wait_until(lambda: not self.window.demonstration.player.busy)
        wait_until(lambda: not any(each.owed for each in self.window.findChildren(Paced)))
        return self.window.demonstration.facts.facts if self.window.demonstration.plots else {}

    def follow(self, name, words):
        """Clicks the first link with these words in a label, where it is drawn."""
        pause(5)
        label, found = self.find(name), []
        links = re.findall(r'<a href="([^"]*)"[^>]*>(.*?)</a>', label.text())
        address = next(to for to, text in links if words in html.unescape(text).replace("\xa0", " "))
        label.linkHovered.connect(note := found.append)
        for point in (QPoint(x, y) for y in range(4, label.height(), 8) for x in range(4, label.width(), 16)):
            QCoreApplication.sendEvent(label, QMouseEvent(QEvent.Type.MouseMove, point, point, *_NO_BUTTONS))
            if found[-1:] == [address]:
                break
        label.linkHovered.disconnect(note)
        assert found[-1:] == [address]
        QTest.mouseClick(label, LEFT, pos=point)
        self.settle()

    def pinned(self, name, title, *answers):
        """Chooses from a pinned prior's menu."""
        self.prompts.answers += answers
        menu = [each for each in self.find("pinned priors").findChildren(QMenu) if each.title() == name][-1]
        (action,) = [each for each in menu.actions() if each.text() == title]
        action.trigger()
        self.settle()

    def enter(self, name, text):
        field = self.find(name)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, text):
        choice = self.find(name)
        assert choice.findText(text) >= 0, f"{text} is not offered"
        choice.setCurrentText(text)
        self.settle()

    def write_model(self, text, settle=True):
        self.window.docks["model"].raise_()
        editor = self.find("model text")
        editor.selectAll()
        editor.insertPlainText(text)
        editor.moveCursor(QTextCursor.MoveOperation.End)
        if settle:
            self.settle()

    def type_cells(self, texts, row=0, column=0):
        sheet = self.find("data table")
        sheet.setCurrentIndex(sheet.model().index(row, column))
        for text in texts:
            QTest.keyClicks(sheet, text[0])
            editor = sheet.indexWidget(sheet.currentIndex())
            QTest.keyClicks(editor, text[1:])
            QTest.keyClick(editor, Qt.Key.Key_Return)
            pause(1)
        self.settle()

    def paste(self, text, row=0, column=0):
        sheet, before = self.find("data table"), self.controller.history.revision
        QGuiApplication.clipboard().setText(text)
        sheet.setCurrentIndex(sheet.model().index(row, column))
        QTest.keyClick(sheet, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        wait_until(lambda: self.controller.history.revision is not before)
        self.settle()

    def plot_point(self, x, y):
        return self.panel("posterior").plot.view.pixel(x, y).toPoint()

    def slider_point(self, name):
        slider = self.find(f"{name} slider")
        return slider, QPoint(
            7 + QStyle.sliderPositionFromValue(0, slider.maximum(), slider.value(), slider.width() - 14),
            slider.height() // 2,
        )

    def drag(self, widget, points, each_step=lambda: pause(5)):
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            each_step()
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        self.settle()

    def drag_on_plot(self, start, end, **options):
        first, last = self.plot_point(*start), self.plot_point(*end)
        self.drag(
            self.panel("posterior").plot.view,
            [first + (last - first) * (step / 8) for step in range(9)],
            **options,
        )
