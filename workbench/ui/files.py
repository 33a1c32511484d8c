"""The project and its file: open, save, and never drop work without asking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QLineEdit

from workbench.controller.controller import Controller
from workbench.controller.runner import Task
from workbench.data.saving import file_stem, write_text
from workbench.data.text import read_text
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.inference.sampled import Sampled
from workbench.inference.stored import StoredChains
from workbench.project.document import SUFFIX, Document, Inputs
from workbench.project.examples import example
from workbench.project.opening import empty_document, is_users_own, new_document, with_sheet
from workbench.project.sheet import Sheet
from workbench.results.scene import Scene
from workbench.ui.prompts import Prompts
from workbench.ui.recent import Recent

if TYPE_CHECKING:
    from workbench.project.description import Contents

REFUSED = "That cannot be opened"
_MODEL_FILES = "Model text (*.txt)"


@dataclass(frozen=True)
class Place:
    """A project's file, and its time and size when this window last read or wrote it."""

    path: Path
    stamp: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> Place:
        try:
            found = path.stat()
        except OSError:
            return cls(path, ())
        return cls(path, (found.st_mtime_ns, found.st_size))


class Files(QObject):
    progressed = Signal(object)
    """A `Progress`, or None when the reading or writing has ended."""
    saving, data_opened, taken = Signal(), Signal(), Signal()
    changed = Signal()
    """The name, or whether there is unsaved work."""

    def __init__(self, controller: Controller, prompts: Prompts, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self.controller, self.prompts, self.recent = controller, prompts, Recent(settings)
        self.place: Place | None = None
        self._saved: object = controller.history.revision
        self._unsettled: set[Inputs] = set()
        """The fits that had no draws yet when the project was saved."""
        self._saving = 0
        self._after_saving: Callable[[], None] | None = None
        self.is_disposable: Callable[[], bool] = lambda: False
        """Whether the edits are only the trying out of a lesson."""
        self.may_let_go: Callable[[], bool] = lambda: True
        """Asks about any work that is not in the document on screen."""
        controller.document_changed.connect(self.changed)
        controller.scene_changed.connect(self._notice_draws)

    @property
    def name(self) -> str:
        return self.place.path.stem if self.place else self.controller.document.title

    @property
    def modified(self) -> bool:
        return self.controller.history.revision is not self._saved and not self.is_disposable()

    @property
    def has_file(self) -> bool:
        return self.place is not None or self._saving > 0

    @property
    def holds_work(self) -> bool:
        return self.modified or self.place is not None

    def _notice_draws(self, _: Scene) -> None:
        results = filter(None, map(self.controller.settled.result, self._unsettled))
        if any(isinstance(each.posterior, Sampled) for each in results):
            self._saved, self._unsettled = None, set()
            self.changed.emit()

    # Replacing the project

    def guard(self, then: Callable[[], None]) -> None:
        """Go on once the work is saved, or the user has let it go."""
        self.settle(lambda: then() if self.may_let_go() else None)

    def settle(self, then: Callable[[], None]) -> None:
        """The same, for the document on screen alone."""
        finish_typing()
        if self._saving:
            self._after_saving = partial(self.settle, then)
            return
        answers = {"save": "Save", "discard": "Don't save"}
        question = f"Save the changes to {self.name}? Otherwise they will be lost."
        answer = self.prompts.choose("Unsaved changes", question, answers) if self.modified else "discard"
        if answer == "discard":
            then()
        elif answer == "save" and self.save():
            self._after_saving = partial(self.settle, then)

    def take(
        self, document: Document, chains: Sequence[StoredChains] = (), place: Place | None = None, saved: bool = True
    ) -> None:
        self.controller.files.stop()
        self.progressed.emit(None)
        self.controller.open(document, chains)
        self.place, self._saved, self._unsettled = place, self.controller.history.revision if saved else None, set()
        self.changed.emit()
        self.taken.emit()

    def detach(self) -> None:
        """The document on screen is no longer that of any file, and has nothing in it to lose."""
        self.place, self._saved, self._unsettled = None, self.controller.history.revision, set()
        self.changed.emit()

    def new_project(self) -> None:
        self.guard(lambda: self.take(empty_document()))

    def open_example(self, name: str) -> None:
        self.guard(lambda: self.take(example(name)))

    def open_project(self, path: Path) -> None:
        path = path.absolute()

        def opened(contents: Contents, place: Place) -> None:
            if self.place and self.place.path == path and self.place != place and Place.of(path) == self.place:
                # The prompt has just saved over what was read.
                return self.open_project(path)
            self.recent.add(path)
            return self.take(contents.document, contents.chains, place)

        self.read_project(path, opened)

    def read_project(self, path: Path, then: Callable[[Contents, Place], None]) -> None:
        """The file is read before the user is asked to let the present work go, in case it cannot be."""

        def read(job: Job) -> tuple[Contents, Place]:
            from workbench.project.file import open_project

            place = Place.of(path)
            return open_project(path, lambda share: job.report(Progress(f"Opening {path.name}", share))), place

        self._read(read, lambda found: self.guard(partial(then, *found)))

    def take_recovered(self, contents: Contents, place: Place | None) -> None:
        self.take(contents.document, contents.chains, place, saved=False)

    def take_data(self, sheet: Sheet, as_new: bool) -> None:
        document, controller = self.controller.document, self.controller
        if sheet.source:
            self.recent.add(sheet.source.path)
        if as_new:
            # A model that was given on the command line is waiting for these data.
            keep = not self.holds_work and is_users_own(document.analysis)

            def take(made: Document) -> None:
                self.take(made, saved=sheet.source is not None)
                self.data_opened.emit()

            self._read(
                lambda _: new_document(sheet, document.analysis, keep), lambda made: self.guard(partial(take, made))
            )
            return

        def replaced(made: Document) -> None:
            if controller.document.analyses == document.analyses:
                controller.change("Replace the data", made)
            else:
                self.take_data(sheet, as_new)

        self._read(lambda _: with_sheet(document, sheet), replaced)

    def choose_model(self) -> None:
        if path := self.prompts.file_to_open("Open a model", _MODEL_FILES):
            self._read(
                lambda _: read_text(path), lambda text: self.controller.edit("Open a model", text=text, form=None)
            )

    def stop(self) -> None:
        self.controller.files.stop()
        self.progressed.emit(None)

    def _read(self, read: Callable[[Job], object], then: Callable[[Any], None]) -> None:
        self.start_reading(lambda job, send: send(read(job)), then)

    def start_reading(self, work: Callable[[Job, Callable[[object], None]], None], then: Callable[[Any], None]) -> None:
        def ended(finish: Callable[[Any], None], outcome: object) -> None:
            self.progressed.emit(None)
            finish(outcome)

        failed = partial(ended, lambda error: self.prompts.tell(REFUSED, str(error)))
        self.controller.files.start(Task(work, partial(ended, then), failed, self.progressed.emit))

    # Saving

    def save(self) -> bool:
        """Whether a save has begun."""
        if self.place is None:
            return self.save_as()
        path, now = self.place.path, Place.of(self.place.path)
        if now.stamp and now != self.place and not self._saving:
            question = f"{path.name} has been changed by another window or program since it was opened here."
            answers = {"beside": "Save under another name…", "over": "Replace it"}
            if (answer := self.prompts.choose("The file has changed", question, answers)) != "over":
                return answer == "beside" and self.save_as()
        self._write(path)
        return True

    def save_as(self) -> bool:
        source = self.controller.document.sheet.source
        beside = source.path.parent if source else Path()
        suggestion = self.place.path if self.place else beside / (file_stem(self.name) + SUFFIX)
        if path := self.where_to_save("project", suggestion, SUFFIX):
            self._write(path)
        return path is not None

    def where_to_save(self, noun: str, suggestion: Path, suffix: str) -> Path | None:
        title = f"Save the {noun}"
        path = self.prompts.file_to_save(title, str(suggestion), f"{noun.capitalize()}s (*{suffix})")
        if path and path.suffix.lower() != suffix:
            # Never over the data file. The dialog did not see this longer name, so it has not asked about it.
            path = path.with_name(path.name + suffix)
            if path.exists() and not self.prompts.choose(title, f"{path.name} already exists.", {"over": "Replace it"}):
                return None
        return path and path.absolute()

    def _write(self, path: Path) -> None:
        finish_typing()
        document, settled, history = self.controller.document, self.controller.settled, self.controller.history
        revision = history.revision
        history.end_gesture()

        def write(_: Job, send: Callable[[object], None]) -> None:
            from workbench.project.file import save_project

            chains = settled.chains(document)
            save_project(path, document, [each for each in chains.values() if each])
            send((Place.of(path), {inputs for inputs, each in chains.items() if each is None}))

        def ended() -> Callable[[], None] | None:
            self._saving -= 1
            self.progressed.emit(None)
            following, self._after_saving = self._after_saving, None
            return following

        def written(outcome: tuple[Place, set[Inputs]]) -> None:
            (self.place, self._unsettled), self._saved = outcome, revision
            self.recent.add(path)
            self.changed.emit()
            if following := ended():
                following()

        def failed(error: InputError) -> None:
            ended()
            advice = "Your work is still in the window, and any earlier file is unchanged. Try Save as, elsewhere."
            self.prompts.tell("The project was not saved", f"{error}\n\n{advice}")

        self._saving += 1
        self.saving.emit()
        self.progressed.emit(Progress(f"Saving {path.name}"))
        self.controller.saves.start(Task(write, written, failed))

    def save_model(self) -> None:
        if path := self.prompts.file_to_save("Save the model", "model.txt", _MODEL_FILES):
            try:
                write_text(path, self.controller.analysis.text)
            except InputError as error:
                self.prompts.tell("The model was not saved", str(error))


def finish_typing() -> None:
    """A cell or a number that is still being typed is part of the work."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and (parent := field.parentWidget()):
        parent.setFocus()
