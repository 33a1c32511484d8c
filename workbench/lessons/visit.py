"""Which step a document belongs to, and what a student has typed in each."""

from dataclasses import replace

from workbench.lessons.script import Lesson
from workbench.project.document import Document
from workbench.project.opening import is_users_own


class Visit:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.documents = [step.document.with_analysis(identity=object()) for step in lesson.steps]
        self.typed: dict[int, Document] = {}
        """The student's versions of steps that are not on screen."""
        self._places = {each.analysis.identity: place for place, each in enumerate(self.documents)}

    def place_of(self, document: Document) -> int | None:
        return next((self._places[each.identity] for each in document.analyses if each.identity in self._places), None)

    def has_work(self, document: Document) -> bool:
        """Data, a model or notes of the student's own. Moving a slider or asking a question is only trying things."""
        if (place := self.place_of(document)) is None:
            return True
        given = self.documents[place]
        if document.sheet is not given.sheet or len(document.analyses) != len(given.analyses):
            return True
        return any(
            (now.name, now.notes, now.form and now.form.settings)
            != (then.name, then.notes, then.form and then.form.settings)
            or (now.text != then.text and is_users_own(replace(now, offered_text=then.text)))
            for now, then in zip(document.analyses, given.analyses, strict=True)
        )
