"""The Questions panel: each saved question with its answer."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QPushButton

from workbench.controller.controller import Controller
from workbench.results.percentages import percentage_of
from workbench.results.query import Query
from workbench.results.reply import Reply
from workbench.results.scene import Scene
from workbench.results.view import Question
from workbench.results.wording import symbol_of
from workbench.ui import theme
from workbench.ui.panels.base import ResultPanel
from workbench.ui.panels.rich_text import coloured, link, marked_up, rich_label
from workbench.ui.prompts import Prompts
from workbench.ui.widgets import configured, label, row

_EMPTY = (
    "No questions yet. Ask for the chance that something is above a value, for a difference or a ratio, "
    "for which group is highest, or for a prediction. Each answer is saved, and follows the priors and the data."
)


class QuestionsPanel(ResultPanel):
    title, is_text = "Questions", True
    wanted = Signal(str)
    """The name of a panel that should come to the front."""

    def __init__(self, controller: Controller, prompts: Prompts) -> None:
        super().__init__(controller)
        self._prompts = prompts
        column = self._list = self.scrolling()
        self._empty = label(_EMPTY, "muted", "no questions", wraps=True)
        self._entries: list[QLabel] = []
        self._replies: tuple[Reply, ...] = ()
        button = configured(QPushButton("Ask a question…"), objectName="ask a question")
        column.addWidget(self._empty)
        column.addLayout(row(button, None))
        column.addStretch()
        button.clicked.connect(lambda: self.ask())

    def show_scene(self, scene: Scene) -> None:
        self._replies = scene.replies
        self._empty.setVisible(not scene.replies)
        while len(self._entries) < len(scene.replies):
            entry = rich_label(f"reply {len(self._entries) + 1}", links=True)
            entry.setContentsMargins(0, 0, 0, 8)
            entry.linkActivated.connect(self._act)
            self._list.insertWidget(len(self._entries), entry)
            self._entries.append(entry)
        for place, entry in enumerate(self._entries):
            entry.setVisible(place < len(scene.replies))
            entry.setText(_entry(scene.replies[place], place) if place < len(scene.replies) else "")

    def _act(self, address: str) -> None:
        action, place = address.split()
        reply = self._replies[int(place)]
        if action == "edit":
            self.ask(reply.query)
        elif action == "remove":
            self.controller.look(queries=tuple(each for each in self.controller.view.queries if each != reply.query))
        else:
            self._show_on_plot(reply)

    def _show_on_plot(self, reply: Reply) -> None:
        query, scene = reply.query, self.controller.scene
        if reply.exhibit:
            self.controller.look(plot=reply.plot)
        elif scene:
            ends = {">": (math.inf,), ">=": (math.inf,), "<": (-math.inf,), "<=": (-math.inf,)}.get(query.relation, ())
            focus = scene.result.model.structure.elements.name_of(query.about)
            limits = sorted((*query.in_units(partial(percentage_of, scene.result.posterior, focus)).values, *ends))
            asked = {"question": Question(*limits)} if len(limits) == 2 else {}
            self.controller.look(None, focus=focus, plot="density", **asked)
        self.wanted.emit("posterior")

    def ask(self, editing: Query | None = None) -> None:
        from workbench.ui.dialogs.ask import AskDialog

        scene = self.controller.scene
        if scene is None:
            self._prompts.tell("Ask a question", "There is no result to ask about yet. Finish the analysis first.")
            return
        dialog = AskDialog(scene, self.controller.previews, editing or _live_question(scene), self)
        accepted = self._prompts.run(dialog)
        self.controller.previews.stop()
        if accepted and (query := dialog.query):
            saved = self.controller.view.queries
            queries = [query if each == editing else each for each in saved] if editing in saved else [*saved, query]
            self.controller.look(queries=tuple(dict.fromkeys(queries)))
            self.wanted.emit("questions")


def _live_question(scene: Scene) -> Query:
    """The Answer panel's, as a start."""
    question, about = scene.view.question, symbol_of(str(scene.view.focus))
    if question is None or question.low == question.high:
        return Query("estimate", about)
    relation = ">" if question.high == math.inf else "<" if question.low == -math.inf else "between"
    return Query("chance", about, relation, tuple(question.finite_ends))


def _entry(reply: Reply, place: int) -> str:
    said = " ".join(map(marked_up, reply.sentences))
    if not reply.answered:
        said = f"{coloured(str(reply.query), theme.colour('muted'))}<br>{coloured(str(reply), theme.colour('problem'))}"
    actions = {"show": "Show on plot"} if reply.answered else {}
    links = (
        link(f"{action} {place}", words) for action, words in (actions | {"edit": "Edit", "remove": "Remove"}).items()
    )
    return f"{said}<br>{' · '.join(links)}"
