"""The window in which a teacher words and orders a lesson's steps. It stays open beside the workbench."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from workbench.controller.runner import Runner, Task
from workbench.errors import InputError
from workbench.lessons.panels import PANELS
from workbench.lessons.recording import in_order, lesson_text
from workbench.lessons.script import Step, lesson_from_text
from workbench.results.typesetting import Typeset, typeset
from workbench.ui import theme
from workbench.ui.formulas import Formulas
from workbench.ui.widgets import Complaint, configured, row, tip

if TYPE_CHECKING:
    from workbench.ui.recording import Recording
    from workbench.ui.window import MainWindow

_TICKS_IN_A_ROW = 4


class Recorder(QDialog):
    def __init__(self, recording: Recording, window: MainWindow) -> None:
        super().__init__(window)
        configured(self, objectName="recorder", windowTitle="Record a lesson[*]")
        self.recording, self._window, self._filling = recording, window, False
        self._runner = Runner("formulas", window.controller)
        self.name = configured(QLineEdit(), objectName="recorded lesson", accessibleName="Title of the lesson")
        self.steps = configured(QListWidget(), objectName="recorded steps", accessibleName="Steps")
        self._with_a_step: list[QWidget] = []
        left = QVBoxLayout()
        left.addWidget(self.name)
        left.addWidget(self.steps)
        left.addWidget(self._button("Record a step", recording.record, "Add the workbench as it stands.", always=True))
        left.addLayout(
            row(
                self._button("Up", partial(self._move, -1)),
                self._button("Down", partial(self._move, 1)),
                self._button("Delete", self._delete),
            )
        )
        right = QVBoxLayout()
        right.addWidget(self._form(), 1)
        right.addLayout(
            row(
                self._button("Take the state again", self._retake, "Keep the words, and record the workbench anew."),
                self._button("Try it", self._try, "Play the lesson from this step."),
                None,
                self._button("New lesson", recording.start_again),
                save := self._button("Save…", lambda: recording.save()),
            )
        )
        save.setProperty("look", "primary")
        sides = QHBoxLayout(self)
        sides.addLayout(left, 1)
        sides.addLayout(right, 3)
        self.resize(800, 520)
        self.name.textEdited.connect(lambda title: self._change(title=title))
        self.steps.currentRowChanged.connect(self._fill)
        recording.changed.connect(self._list)

    def _button(self, text: str, run: Callable[[], None], help: str = "", always: bool = False) -> QPushButton:
        name = f"recorder {text.lower().removesuffix('…')}"
        button = configured(QPushButton(text, autoDefault=False), objectName=name, toolTip=tip(help))
        button.clicked.connect(lambda: run())
        if not always:
            self._with_a_step.append(button)
        return button

    def _form(self) -> QWidget:
        self.title, self.task = QLineEdit(), QLineEdit(placeholderText="One thing to try")
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText="A few sentences")
        self.formulas = QPlainTextEdit(tabChangesFocus=True, placeholderText=r"One a line: p \sim \mathrm{Beta}(a, b)")
        self.formulas.setMaximumHeight(4 * self.fontMetrics().height() + 12)
        self.preview, self.problem = Formulas("recorded preview"), Complaint("recorded problem")
        form = QFormLayout(made := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        for words, field in (
            ("Title", self.title),
            ("Text", self.text),
            ("Formulas", self.formulas),
            ("Task", self.task),
        ):
            configured(field, objectName=f"recorded {words.lower()}").setProperty("look", "field")
            form.addRow(words, field)
            field.textChanged.connect(self._reword)
        form.insertRow(3, "", self.preview)
        form.insertRow(4, "", self.problem)
        self.formulas.textChanged.connect(self._typeset)
        grid, docks = QGridLayout(), self._window.docks
        self.ticks = {name: QCheckBox(docks[name].windowTitle()) for name in PANELS if name in docks}
        for place, (name, tick) in enumerate(self.ticks.items()):
            grid.addWidget(configured(tick, objectName=f"recorded panel {name}"), *divmod(place, _TICKS_IN_A_ROW))
            tick.clicked.connect(self._choose_panels)
        form.addRow("Panels", grid)
        self._with_a_step.append(made)
        return made

    @property
    def place(self) -> int:
        return self.steps.currentRow()

    @property
    def _step(self) -> Step:
        return self.recording.lesson.steps[self.place]

    def _list(self, place: int) -> None:
        """A negative place stays where it is."""
        lesson = self.recording.lesson
        self.setWindowModified(self.recording.modified)
        if place < 0:
            return
        self.name.setText(lesson.title)
        self.steps.blockSignals(True)
        self.steps.clear()
        self.steps.addItems([f"{number}. {step.title}" for number, step in enumerate(lesson.steps, 1)])
        self.steps.setCurrentRow(min(place, len(lesson.steps) - 1))
        self.steps.blockSignals(False)
        self._fill()

    def _fill(self) -> None:
        for widget in self._with_a_step:
            widget.setEnabled(self.place >= 0)
        step = self._step if self.place >= 0 else Step("", "", self._window.controller.document, ())
        self._filling = True
        self.title.setText(step.title)
        self.text.setPlainText(step.text)
        self.formulas.setPlainText("\n".join(" ".join(each.split()) for each in step.formulas))
        self.task.setText(step.task)
        for name, tick in self.ticks.items():
            tick.setChecked(name in step.panels)
        self._filling = False

    def _change(self, **changes: Any) -> None:
        self.recording.change(replace(self.recording.lesson, **changes))
        self.setWindowModified(self.recording.modified)

    def _change_step(self, **changes: Any) -> None:
        steps = list(self.recording.lesson.steps)
        steps[self.place] = replace(self._step, **changes)
        self._change(steps=tuple(steps))

    def _lines(self) -> tuple[str, ...]:
        return tuple(" ".join(line.split()) for line in self.formulas.toPlainText().splitlines() if line.strip())

    def _reword(self) -> None:
        if not self._filling and self.place >= 0:
            title, text = self.title.text(), self.text.toPlainText()
            self._change_step(title=title, text=text, formulas=self._lines(), task=self.task.text())
            self.steps.currentItem().setText(f"{self.place + 1}. {title}")

    def _typeset(self) -> None:
        lines, colour = self._lines(), theme.colour("data").name()

        def show(formulas: list[Typeset]) -> None:
            self.preview.show_formulas(formulas)
            self.problem.say("")

        def failed(error: InputError) -> None:
            self.problem.say(str(error))

        self._runner.start(Task(lambda _, send: send([typeset(each, colour) for each in lines]), show, failed))

    def _choose_panels(self) -> None:
        if panels := in_order([name for name, tick in self.ticks.items() if tick.isChecked()]):
            self._change_step(panels=panels)
        else:
            self._fill()

    def _move(self, by: int) -> None:
        steps, to = list(self.recording.lesson.steps), self.place + by
        if 0 <= to < len(steps):
            steps.insert(to, steps.pop(self.place))
            self._change(steps=tuple(steps))
            self._list(to)

    def _delete(self) -> None:
        steps, question = self.recording.lesson.steps, f"Delete step {self.place + 1}, {self._step.title}?"
        if self._window.prompts.choose("Delete a step", question, {"delete": "Delete"}):
            self._change(steps=steps[: self.place] + steps[self.place + 1 :])
            self._list(self.place)

    def _retake(self) -> None:
        self._change_step(document=self.recording.state("").document)

    def _try(self) -> None:
        # By way of its file's text, so that it is just what the class will see.
        lesson, teaching = self.recording.lesson, self._window.teaching
        teaching.read(
            lambda colour: lesson_from_text(lesson_text(lesson), lesson.title, colour),
            partial(teaching.play, place=self.place),
        )
