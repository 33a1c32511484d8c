"""The document on screen and every way to change it. What follows from a change is left to the controller."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from workbench.project.document import Analysis, Document, Inputs
from workbench.project.forms import following_data
from workbench.project.history import History
from workbench.project.playing import following_rows
from workbench.results.view import View

# These parts of a view change what the answer says, so they are edits, and can be undone.
_ASKED = {
    "question": "the question",
    "level": "the interval's level",
    "interval": "the kind of interval",
    "queries": "the questions",
}


class Editing(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(document)
        self.dragging = self.scrubbing = False

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def analysis(self) -> Analysis:
        return self.document.analysis

    @property
    def inputs(self) -> Inputs:
        return self.document.inputs(self.analysis)

    @property
    def view(self) -> View:
        return self.analysis.view

    @property
    def moving(self) -> bool:
        """Whether results are following one another quickly, in a drag or a play."""
        return self.dragging or self.scrubbing

    def edit(self, label: str, gesture: Hashable | None = None, typing: bool = False, **changes: Any) -> None:
        """Change fields of the analysis on screen."""
        self.change(label, self.document.with_analysis(**changes), gesture, typing)

    def change(self, label: str, document: Document, gesture: Hashable | None = None, typing: bool = False) -> None:
        if document != (before := self.document):
            document = document if document.sheet is before.sheet else following_data(following_rows(before, document))
            self.history.record(label, document, "drag" if self.dragging else gesture)
            self._document_changed(before, typing)

    def put(self, label: str, document: Document) -> None:
        """An edit that puts in another document just as it is."""
        before = self.document
        self.history.record(label, document)
        self._document_changed(before)

    def select(self, place: int) -> None:
        if place != (before := self.document).current:
            self.history.end_gesture()
            self.history.document = replace(before, current=place)
            self._document_changed(before)

    def undo(self) -> None:
        before = self.document
        self.history.undo()
        self._document_changed(before)

    def redo(self) -> None:
        before = self.document
        self.history.redo()
        self._document_changed(before)

    def look(self, gesture: Hashable | None = None, **changes: Any) -> None:
        """Change the view. This never refits."""
        if changes.get("focus", self.view.focus) != self.view.focus:
            changes.setdefault("question", None)
        document = self.document.with_analysis(view=replace(self.view, **changes))
        if asked := next((words for name, words in _ASKED.items() if changes.get(name) is not None), None):
            self.change(f"Change {asked}", document, gesture)
        elif document != self.document:
            self.history.document = document
            self._build_scene()

    def _document_changed(self, before: Document, typing: bool = False) -> None:
        raise NotImplementedError

    def _build_scene(self) -> None:
        raise NotImplementedError
