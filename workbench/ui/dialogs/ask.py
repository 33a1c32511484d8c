"""Ask a question of the fitted model, and see its answer while filling it in."""

from itertools import islice, pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from workbench.controller.runner import Runner, Task
from workbench.errors import InputError
from workbench.language.predictors import Predictor, predictors
from workbench.results.asking import reply_to
from workbench.results.query import ABOUT_OUTCOMES, KINDS, MOST_CASES, RELATIONS, Query
from workbench.results.reply import Reply
from workbench.results.scene import Scene
from workbench.results.wording import short_value, symbol_of
from workbench.ui.widgets import Choice, Complaint, configured, label, row

_MOST_CHOICES = 2000
_HINTS = {
    "chance": "Choose a quantity from the list, or type a formula of several.",
    "equivalence": "Give the range within which the quantity would make no practical difference.",
    "estimate": "Type a formula with the names in the list, such as a - b, a / b or exp(b).",
    "ranks": "Choose a set of values, or type several quantities with commas between.",
    "next": "Counts and yes-or-no outcomes are added up. Measurements are averaged.",
    "predict": "The fields start at typical values. You get both the average and one new case.",
}


def _typeable(name: str) -> QComboBox:
    box = configured(QComboBox(editable=True), objectName=name, accessibleName=name.capitalize())
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    # Completing would turn a typed "theta" into "theta[A]".
    box.setCompleter(None)  # type: ignore[arg-type]
    return box


class AskDialog(QDialog):
    def __init__(self, scene: Scene, runner: Runner, query: Query, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Ask a question", objectName="ask")
        self._scene, self._runner, self._structure = scene, runner, scene.result.model.structure
        self.query: Query | None = None
        """What the fields say, once it has been answered."""
        self._kind, self._about = Choice("ask kind", KINDS), _typeable("ask about")
        self._outcome = Choice("ask outcome", {each.name: each.name for each in self._structure.observations}, 12)
        self._count = configured(QSpinBox(minimum=1, maximum=MOST_CASES, value=query.count), objectName="ask count")
        self._relation = Choice("ask relation")
        self._ends = [
            configured(QLineEdit(), objectName=f"ask {end}", accessibleName=end) for end in ("value", "upper value")
        ]
        self._and, self._hint = label("and"), label(look="muted")
        self._cells: dict[str, QComboBox | QLineEdit] = {}
        self._place = configured(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        self._preview, self._refusal = label(name="ask preview", wraps=True), Complaint("ask refusal")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._preview.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self._preview.setMinimumHeight(5 * self.fontMetrics().height())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._keep = configured(
            buttons.addButton("Keep this question", QDialogButtonBox.ButtonRole.AcceptRole), objectName="ask keep"
        )

        fields = QWidget()
        fields.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._form, self._condition = QFormLayout(fields), row(self._relation, self._ends[0], self._and, self._ends[1])
        self._form.addRow(words := "I want to know", configured(self._kind, accessibleName=words))
        self._form.addRow("", self._hint)
        for words, field in (
            ("Quantity", self._about),
            ("Outcome", self._outcome),
            ("How many", self._count),
            ("For", self._place),
        ):
            self._form.addRow(words, configured(field, accessibleName=words))
        self._form.addRow("Chance that it is", self._condition)
        column = QVBoxLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        column.addWidget(fields)
        for each in (label("Answer", "title"), self._refusal, self._preview, buttons):
            column.addWidget(each, int(each is self._preview))
        self.resize(600, 400)

        self._kind.select(query.kind)
        self._outcome.select(query.about)
        self._offer(query.relation)
        if query.kind not in ABOUT_OUTCOMES:
            self._about.setEditText(query.about)
        for end, text in zip(self._ends, query.texts, strict=False):
            end.setText(text)
        self._offer_cells(dict(query.at))
        self._kind.chosen.connect(self._kind_chosen)
        self._outcome.chosen.connect(self._outcome_chosen)
        for signal in (self._about.editTextChanged, self._count.valueChanged, self._relation.chosen):
            signal.connect(self._changed)
        for end in self._ends:
            end.textChanged.connect(self._changed)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._changed()

    def _offer(self, relation: str) -> None:
        kind, names = self._kind.key, list(islice(self._structure.elements, _MOST_CHOICES))
        if kind == "ranks":
            names = [each.name for each in self._structure.quantities if len(each.element_names) > 1]
        typed, names = self._about.currentText(), list(map(symbol_of, names))
        was_listed = self._about.findText(typed) >= 0 or kind == "ranks"
        self._about.clear()
        self._about.addItems(names)
        if typed in names or (typed and not was_listed):
            self._about.setEditText(typed)
        relations = {"between": "between"} if kind == "equivalence" else RELATIONS
        self._relation.offer({"": "(not asked)"} | relations if kind in ABOUT_OUTCOMES else relations)
        self._relation.select(relation)

    def _kind_chosen(self) -> None:
        self._offer("" if self._kind.key in ABOUT_OUTCOMES else ">")
        self._changed()

    def _outcome_chosen(self) -> None:
        self._offer_cells({})
        self._changed()

    def _offer_cells(self, given: dict[str, str]) -> None:
        observation = next((each for each in self._structure.observations if each.name == self._outcome.key), None)
        try:
            found = predictors(self._structure, observation) if observation else ()
        except InputError:
            # The preview gives the reason.
            found = ()
        fields = QFormLayout(content := QWidget())
        fields.setContentsMargins(0, 0, 0, 0)
        self._cells = {each.name: self._cell(each, given.get(each.name)) for each in found}
        for name, field in self._cells.items():
            fields.addRow(label(name), field)
        self._place.setWidget(content)
        # Made last, they would otherwise come after the buttons.
        for earlier, later in pairwise([self._outcome, *self._cells.values()]):
            self.setTabOrder(earlier, later)
        self._place.setFixedHeight(min(content.sizeHint().height() + 2, 220))

    def _cell(self, predictor: Predictor, given: str | None) -> QComboBox | QLineEdit:
        name = f"ask at {predictor.name}"
        if not predictor.is_label:
            field = configured(
                QLineEdit(given or short_value(predictor.typical)), objectName=name, accessibleName=predictor.name
            )
            field.textChanged.connect(self._changed)
            return field
        box = _typeable(name)
        box.addItems([*[predictor.new_label] * predictor.can_be_new, *predictor.levels[:_MOST_CHOICES]])
        box.setEditText(given or predictor.unstated)
        box.editTextChanged.connect(self._changed)
        return box

    def _typed(self) -> Query:
        kind, relation = self._kind.key, self._relation.key
        if kind in ("estimate", "ranks"):
            return Query(kind, self._about.currentText().strip())
        texts = [end.text() for end in self._ends[: bool(relation) + (relation == "between")]]
        if kind not in ABOUT_OUTCOMES:
            return Query.typed(kind, self._about.currentText().strip(), relation if kind == "chance" else "", texts)
        at = tuple(
            (name, field.text() if isinstance(field, QLineEdit) else field.currentText())
            for name, field in self._cells.items()
        )
        # A lone outcome goes unnamed, so that the question outlasts a change in how it is written.
        outcome = self._outcome.key if self._outcome.count() > 1 else ""
        return Query.typed(kind, outcome, relation, texts, count=self._count.value() if kind == "next" else 1, at=at)

    def _changed(self) -> None:
        kind, relation = self._kind.key, self._relation.key
        predicts = kind in ABOUT_OUTCOMES
        self._hint.setText(_HINTS[kind])
        self._form.setRowVisible(self._about, not predicts)
        self._form.setRowVisible(self._outcome, predicts and self._outcome.count() > 1)
        self._form.setRowVisible(self._count, kind == "next")
        self._form.setRowVisible(self._place, predicts and bool(self._cells))
        self._form.setRowVisible(self._condition, compares := kind not in ("estimate", "ranks"))
        self._ends[0].setVisible(compares and bool(relation))
        for each in (self._and, self._ends[1]):
            each.setVisible(compares and relation == "between")
        self.query = None
        self._keep.setEnabled(False)
        result, view = self._scene.result, self._scene.view
        try:
            query = self._typed()
        except InputError as error:
            self._runner.stop()
            return self._failed(error)
        task = Task(
            lambda _, send: send(reply_to(result.posterior, result.checks, query, view)), self._answered, self._failed
        )
        return self._runner.start(task)

    def _answered(self, reply: Reply) -> None:
        self.query = reply.query
        self._refusal.say("")
        self._preview.setText(str(reply))
        self._keep.setEnabled(True)

    def _failed(self, error: InputError) -> None:
        self._refusal.say(str(error))
        self._preview.clear()
