"""The Answer panel: a sentence first, a table second, and the user's own question."""

import html
import math
from itertools import islice, zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QScrollArea, QSizePolicy, QVBoxLayout

from workbench.controller.controller import Controller
from workbench.controller.status import Status
from workbench.results.answer import Row
from workbench.results.percentages import percentage_of
from workbench.results.rivals import PLOT
from workbench.results.scene import Scene
from workbench.results.view import INTERVAL_KINDS, Question
from workbench.results.wording import symbol_of, tidy
from workbench.ui import theme
from workbench.ui.panels.base import ResultPanel
from workbench.ui.panels.rich_text import emphasised, link, marked_up, rich_label
from workbench.ui.panels.side_by_side import SideBySide
from workbench.ui.widgets import Choice, Complaint, NumberField, explained, label, row, tip

_MOST_LINKS, _LONG_NUMBER = 6, 11
_SELECTABLE = Qt.TextInteractionFlag.TextSelectableByMouse


class AnswerPanel(ResultPanel):
    title, is_text = "Answer", True
    question_wanted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.problem = Complaint("problem")
        self.column.addWidget(self.problem)
        column = self.scrolling()
        # The error itself must stay readable above the faded answer.
        self.veil.cover(self.findChildren(QScrollArea)[0])
        self.sentence, self.chance = rich_label("sentence", "sentence"), rich_label("chance")
        self.conclusions, self.factor = rich_label("conclusions"), rich_label("bayes factor", links=True)
        # So that a screen reader says the answer on arriving here.
        self.sentence.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._shows_remark = False
        self.links = rich_label("exhibits", links=True)
        further = rich_label("ask more", links=True)
        further.setText(link("ask", "Ask another question…"))
        further.linkActivated.connect(self.question_wanted)
        self.digits, self.shows_all_digits = rich_label("digits", links=True), False
        self.digits.setWordWrap(False)
        self.digits.setText(link("digits", "More digits"))
        self.digits.linkActivated.connect(self._switch_digits)
        self.links.linkActivated.connect(self._show_exhibit)
        self.reason = label(look="muted", name="no mode", wraps=True)
        self.grid = QVBoxLayout()
        self.grid.setSpacing(4)
        self.rows: list[tuple[QLabel, QLabel]] = []
        self._shown: list[Row] = []

        self.interval = Choice("kind of interval", INTERVAL_KINDS, 10)
        self.level = NumberField("level", lambda level: "" if 0 < level < 100 else "must lie between 0% and 100%", "%")
        self.subject = label()
        self.subject.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.relation = Choice("question", {"above": "is above", "below": "is below", "between": "is between"}, 7)
        self.first, self.second = NumberField("value"), NumberField("upper value")
        self.refusal = Complaint("answer refusal")

        self.side_by_side = SideBySide()
        column.addWidget(self.sentence)
        column.addWidget(self.side_by_side)
        for each in (self.conclusions, self.factor, self.links):
            column.addWidget(each)
            each.hide()
        # What can be changed comes before the table, which may then run off a small screen.
        column.addWidget(self.subject)
        column.addLayout(row(self.relation, self.first, self.second, None))
        column.addWidget(self.chance)
        column.addWidget(self.refusal)
        column.addLayout(row(label("Interval"), None, self.interval, self.level))
        column.addLayout(self.grid)
        column.addWidget(self.reason)
        column.addLayout(last := row(further, self.digits))
        last.setStretch(0, 1)
        column.addStretch()

        self.interval.chosen.connect(lambda kind: controller.look(interval=kind))
        self.level.entered.connect(self._level_entered)
        self.relation.chosen.connect(lambda _: self._ask())
        self.first.entered.connect(lambda value: self._ask(first=value))
        self.second.entered.connect(lambda value: self._ask(second=value))
        self.first.of_percentage = self.second.of_percentage = self._of_percentage
        self.factor.linkActivated.connect(self._disclose_remark)
        for field in (self.level, self.first, self.second):
            field.refused.connect(self.refusal.say)
        controller.status_changed.connect(self._show_problem)

    def _show_problem(self, status: Status) -> None:
        self.problem.say(str(status.error or ""))

    def _of_percentage(self, number: float) -> float:
        scene = self.controller.scene
        return percentage_of(scene.result.posterior, str(scene.view.focus), number) if scene else number

    def _disclose_remark(self) -> None:
        self._shows_remark = not self._shows_remark
        if self.controller.scene:
            self._show_findings(self.controller.scene)

    def _switch_digits(self) -> None:
        self.shows_all_digits = not self.shows_all_digits
        self.digits.setText(link("digits", "Fewer digits" if self.shows_all_digits else "More digits"))
        self._show_values()

    def _show_values(self) -> None:
        for (name, value), shown in zip(self.rows, self._shown, strict=False):
            value.setText(text := shown.value if self.shows_all_digits else shown.brief or shown.value)
            # A number cannot be broken, so beside a long one it is the name that gives way.
            longest = max(text.split(), key=len, default="")
            is_long = len(longest) > _LONG_NUMBER
            name.setWordWrap(is_long)
            value.setMinimumWidth(value.fontMetrics().horizontalAdvance(longest) + 2 if is_long else 40)

    def _show_exhibit(self, place: str) -> None:
        if self.controller.scene:
            self.controller.look(plot=list(self.controller.scene.exhibits)[int(place)])

    def _show_findings(self, scene: Scene) -> None:
        factor, muted = scene.bayes_factor, theme.colour("muted").name()
        remark = factor.remark if factor and factor.log_value is not None else ""
        self.factor.setToolTip(tip(remark))
        disclosure = link("remark", "Less" if self._shows_remark else "Which prior?") * bool(remark)
        heading = "<b>Bayes factor.</b> " if factor and factor.log_value is not None else ""
        said = remark if self._shows_remark else factor.caution if factor and remark else ""
        small_print = f'<span style="color: {muted}">{html.escape(said)}</span>'
        offered = [PLOT] * bool(scene.comparison)
        offered += [name for name, each in scene.result.exhibits.items() if not each.about_priors]
        links = (link(str(list(scene.exhibits).index(name)), scene.exhibits[name].title) for name in offered)
        for shown, text in (
            (self.conclusions, html.escape(" ".join(scene.conclusions))),
            (self.factor, factor and f"{heading}{html.escape(factor.sentence)} {small_print} {disclosure}"),
            (self.links, " · ".join(islice(links, _MOST_LINKS))),
        ):
            shown.setText(text or "")
            shown.setVisible(bool(text))

    def _level_entered(self, level: float) -> None:
        # 0.9 means 90%: nobody wants a 0.9% interval.
        self.controller.look(level=level if level < 1 else level / 100)
        self.level.show_number(100 * self.controller.view.level)

    def _ask(self, first: float | None = None, second: float | None = None) -> None:
        scene, question = self.controller.scene, self.controller.view.question
        if scene is None or question is None:
            return
        ends = question.finite_ends
        first = ends[0] if first is None else first
        if second is None:
            width = scene.result.posterior.marginal(str(scene.view.focus)).width or 1.0
            second = ends[1] if len(ends) > 1 and ends[1] >= first else tidy(first + 2 * width, width)
        between = sorted((first, second))
        low, high = {"above": (first, math.inf), "below": (-math.inf, first)}.get(self.relation.key, between)
        self.controller.look(question=Question(low, high))

    def show_scene(self, scene: Scene) -> None:
        view = scene.view
        self.sentence.setText(marked_up(scene.sentence))
        self.side_by_side.show_comparison(scene.comparison)
        self._show_findings(scene)
        while len(self.rows) < len(scene.rows):
            name, value = label(look="muted"), label(wraps=True)
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
            value.setTextInteractionFlags(_SELECTABLE)
            value.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            # Each row shares out its own width, so that a long value can use the room beside a short name.
            self.grid.addLayout(line := row(name, value))
            line.setStretch(1, 1)
            self.rows.append((name, value))
        for (name, value), shown, earlier in zip_longest(self.rows, scene.rows, self._shown):
            if shown and earlier and (shown.label, shown.explanation) == (earlier.label, earlier.explanation):
                continue
            for each, text in ((name, shown and shown.label), (value, shown and shown.value)):
                each.setVisible(shown is not None)
                each.setText(text or "")
                each.setToolTip(explained(shown.label) + tip(shown.explanation) if shown else "")
        self._shown = scene.rows
        self._show_values()

        mode = scene.result.posterior.mode
        if not mode.pending:
            self.reason.setText(mode.reason)
            self.reason.setVisible(mode.values is None and bool(mode.reason))
        self.interval.select(view.interval)
        self.level.show_number(100 * view.level)
        self.subject.setText(f"Chance that {symbol_of(str(view.focus))}")
        if question := view.question:
            ends = question.finite_ends
            self.relation.select("between" if len(ends) > 1 else "above" if question.high == math.inf else "below")
            self.first.show_number(ends[0])
            self.second.show_number(ends[-1])
            self.second.setVisible(len(ends) > 1)
        before = f" ({html.escape(scene.chance_before)} before the data)" if scene.chance_before else ""
        muted = theme.colour("muted").name()
        self.chance.setText(
            f'<big><big>{emphasised(scene.chance)}</big></big><span style="color: {muted}">{before}</span>'
        )
