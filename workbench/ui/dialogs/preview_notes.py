"""What the reader skipped, changed or has to ask, each with the buttons that answer it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea, QVBoxLayout, QWidget

from workbench.data.questions import Offer, Question
from workbench.errors import InputError
from workbench.ui.widgets import configured, label, row

_MOST_NOTES = 40
_TALLEST = 170


class Notes(QScrollArea):
    answered = Signal(str, object)
    """An option and the value chosen for it."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        configured(self, objectName="reading notes", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_notes(self, notes: Sequence[str]) -> None:
        layout = QVBoxLayout()
        # In a file of many columns, those that ask for a decision must not be the ones left off.
        shown = sorted(notes, key=lambda note: not isinstance(note, Offer))[:_MOST_NOTES]
        if len(notes) > _MOST_NOTES:
            shown.append(f"There are {len(notes) - _MOST_NOTES:,} more notes.")
        for note in shown:
            line = row(label("•", "muted"))
            line.addWidget(label(note.replace("`", ""), name="note", wraps=True), 1)
            for button in self._buttons(note) if isinstance(note, Offer) else ():
                line.addWidget(button)
            layout.addLayout(line)
        if not notes:
            layout.addWidget(label("Nothing was skipped or changed.", "muted"))
        self._show(layout)

    def show_problem(self, problem: InputError) -> None:
        layout = QVBoxLayout()
        reason = problem.reason if isinstance(problem, Question) else str(problem)
        layout.addWidget(label(reason.replace("`", ""), "problem", "question", wraps=True))
        if isinstance(problem, Question) and problem.answers:
            layout.addLayout(row(*self._buttons(problem), None))
        else:
            layout.addWidget(label("Change a setting on the left, or correct the file and open it again.", "muted"))
        self._show(layout)

    def fit_height(self) -> None:
        if content := self.widget():
            # As if the scroll bar were there: by narrowing the text, it could otherwise make itself needed.
            wanted = content.heightForWidth(self.width() - self.verticalScrollBar().sizeHint().width())
            self.setFixedHeight(min(_TALLEST, wanted if wanted > 0 else content.sizeHint().height()))

    def _show(self, layout: QVBoxLayout) -> None:
        if earlier := self.takeWidget():
            earlier.deleteLater()
        layout.addStretch()
        layout.setContentsMargins(0, 0, 4, 2)
        # Filled first: what is added to a widget on the screen stays hidden, with no height, until the next event.
        content = QWidget()
        content.setLayout(layout)
        self.setWidget(content)
        self.fit_height()

    def _buttons(self, asked: Offer | Question) -> list[QPushButton]:
        buttons = []
        for words, value in asked.answers.items():
            button = configured(QPushButton(words.replace("&", "&&"), autoDefault=False), objectName="answer")
            button.clicked.connect(partial(self._answer, asked.option, value))
            buttons.append(button)
        return buttons

    def _answer(self, option: str, value: object) -> None:
        self.answered.emit(option, value)
