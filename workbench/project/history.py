"""The steps that can be undone and redone."""

from collections.abc import Hashable
from dataclasses import dataclass

from workbench.project.document import Document

# Steps share whatever they did not change, so only their cells can add up to much.
_MOST_BYTES = 1_500_000_000


@dataclass(frozen=True)
class Step:
    label: str
    document: Document
    revision: object


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        """Set it directly for a change that is no edit, such as looking at another plot."""
        self.revision = object()
        """Another after each edit, and the same again when that is undone."""
        self.past: list[Step] = []
        self.future: list[Step] = []
        self._gesture: Hashable | None = None

    def record(self, label: str, document: Document, gesture: Hashable | None = None) -> None:
        """Edits in a row with the same gesture, such as one drag, are undone together."""
        if gesture is None or gesture != self._gesture:
            self.past.append(Step(label, self.document, self.revision))
        if document.sheet is not self.document.sheet:
            self._forget_the_oldest()
        self.document, self.revision, self.future, self._gesture = document, object(), [], gesture

    def _forget_the_oldest(self) -> None:
        seen, size = set[int](), 0
        for place in reversed(range(len(self.past) - 1)):
            cells = self.past[place].document.sheet.cells
            for values in (column.values for column in cells.columns) if id(cells) not in seen else ():
                size += 0 if id(values) in seen else values.nbytes
                seen.add(id(values))
            seen.add(id(cells))
            if size > _MOST_BYTES:
                del self.past[: place + 1]
                return

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step = source.pop()
            target.append(Step(step.label, self.document, self.revision))
            self.document, self.revision, self._gesture = step.document, step.revision, None
