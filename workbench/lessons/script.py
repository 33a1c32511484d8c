"""A lesson, and how its file is read. `docs/file-format.md` describes the file."""

import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from workbench.data.reading import ReadOptions, table_from_text
from workbench.data.text import read_text
from workbench.errors import DataError, InputError
from workbench.language.syntax import did_you_mean
from workbench.lessons.demonstrations import demonstration
from workbench.lessons.panels import PANELS, USUAL_PANELS
from workbench.project.document import Analysis, Document
from workbench.project.examples import example, example_titles
from workbench.project.sheet import Sheet
from workbench.results.typesetting import typeset
from workbench.results.view import INTERVAL_KINDS

SUFFIX = ".lesson"
VERSION = 1
MOST_BYTES = 20_000_000
MOST_STEPS = 200
MOST_FORMULAS = 6
MOST_LETTERS = 5000
MOST_DEMONSTRATION_STEPS = 10_000_000
_FOLDER = files("workbench.resources") / "lessons"


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    document: Document
    panels: tuple[str, ...]
    formulas: tuple[str, ...] = ()
    """In LaTeX."""
    task: str = ""


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class _Written:
    """A step as the file has it."""

    title: str
    text: str = ""
    formulas: tuple[str, ...] = ()
    task: str = ""
    panels: tuple[str, ...] | None = None
    example: str | None = None
    data: str | None = None
    sheet: dict[str, Any] | None = None
    data_of_step: int | None = None
    model: str | None = None
    analysis: dict[str, Any] = field(default_factory=dict)
    others: tuple[dict[str, Any], ...] = ()


@cache
def lesson_titles() -> dict[str, str]:
    """The bundled lessons in order. Each file's first line is its title."""
    found = sorted(each.name for each in _FOLDER.iterdir() if each.name.endswith(SUFFIX))
    return {name.removesuffix(SUFFIX): tomllib.loads(_bundled(name).partition("\n")[0])["title"] for name in found}


def _bundled(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def bundled_lesson(name: str, colour: str = "black") -> Lesson:
    return lesson_from_text(_bundled(name + SUFFIX), name, colour)


def read_lesson(path: Path, colour: str = "black") -> Lesson:
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise DataError(f"{path.name} is larger than {MOST_BYTES / 1e6:g} MB, which is the most for a lesson.")
    return lesson_from_text(read_text(path), path.name, colour)


def lesson_from_text(text: str, name: str, colour: str = "black") -> Lesson:
    """Its formulas are typeset in `colour` as they are checked, so that showing them later takes no time."""
    place, steps = "", list[Step]()
    try:
        title, written = _head(tomllib.loads(text))
        base, panels = Document.of(title, "", Sheet()), tuple[str, ...](USUAL_PANELS)
        for number, each in enumerate(written, 1):
            place = f", step {number}"
            step = _written(each)
            base, panels = _base(step, base, steps), panels if step.panels is None else step.panels
            steps.append(Step(step.title, step.text, _adjusted(base, step), panels, step.formulas, step.task))
            check_step(steps[-1], colour)
    except tomllib.TOMLDecodeError as error:
        hint = " Put a formula in single quotes." * ("\\" in str(error))
        raise DataError(f"{name} cannot be read as a lesson: {error}.{hint}") from None
    except KeyError as error:
        raise DataError(f"{name}{place}: {error} is missing.") from None
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise DataError(f"{name}{place}: {str(error)[:400].rstrip('.')}{'.' * (str(error)[-1:] != '?')}") from None
    return Lesson(title, tuple(steps))


def _head(written: dict[str, Any]) -> tuple[str, list[Any]]:
    version, steps = written.get("version", VERSION), written.get("steps")
    if type(version) is not int or version < 1:
        raise InputError("The version must be a whole number, such as 1.")
    if version > VERSION:
        raise InputError(
            f"It was saved by a newer Bayes Workbench (format {version}, and this one reads up to {VERSION}). "
            "Update the program to open it."
        )
    _check_known("field", written, ("title", "version", "steps"))
    if not isinstance(steps, list) or not 1 <= len(steps) <= MOST_STEPS:
        raise InputError(f"A lesson has from 1 to {MOST_STEPS} steps, each under a line [[steps]].")
    return _structured(written["title"], str), steps


def _check_known(noun: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            advice = did_you_mean(name, known) or f" There are: {', '.join(known)}."
            raise InputError(f'There is no {noun} called "{name}".{advice}')


def _structured[Kind](written: object, kind: type[Kind]) -> Kind:
    from workbench.project.description import structured

    return structured(written, kind, lambda numbers: np.array(numbers, dtype=np.float64))


def _written(step: object) -> _Written:
    if not isinstance(step, dict):
        raise InputError("Each step starts with a line [[steps]].")
    _check_known("field", step, [each.name for each in fields(_Written)])
    for name in ("formulas", "panels"):
        if not isinstance(step.get(name, []), list):
            raise InputError(f"The {name} must be a list, in square brackets.")
    return _structured(step, _Written)


def sheet_from_text(text: str) -> Sheet:
    return Sheet(table_from_text(text, ReadOptions(delimiter=",")))


def _base(step: _Written, earlier: Document, before: list[Step]) -> Document:
    """The data and the model carry on from step to step until one names others."""
    document = earlier
    if step.example:
        _check_known("example", [step.example], example_titles())
        document = replace(example(step.example), title=earlier.title)
    if sum(each is not None for each in (step.data, step.sheet, step.data_of_step)) > 1:
        raise InputError("Give only one of data, sheet and data_of_step.")
    if step.data is not None:
        document = replace(document, sheet=sheet_from_text(step.data))
    elif step.sheet is not None:
        # A lesson from elsewhere must not point at a file on this machine.
        document = replace(document, sheet=_structured({**step.sheet, "source": None}, Sheet))
    elif step.data_of_step is not None:
        if not 1 <= step.data_of_step <= len(before):
            raise InputError("data_of_step must be the number of an earlier step.")
        document = replace(document, sheet=before[step.data_of_step - 1].document.sheet)
    if step.model is not None:
        document = document.with_analysis(text=step.model, offered_text=step.model, form=None)
    # Each step is an analysis of its own, so that no number or axis of one is ever shown with the next.
    return document.with_analysis(name=earlier.title, notes="", identity=object())


def _adjusted(base: Document, step: _Written) -> Document:
    _check_known("field of an analysis", step.analysis, [each.name for each in fields(Analysis) if each.compare])
    given = _structured({"name": "", "text": "", **step.analysis}, Analysis)
    first = replace(base.analysis, **{name: getattr(given, name) for name in step.analysis})
    return replace(base, analyses=(first, *(_structured(each, Analysis) for each in step.others)))


def check_step(step: Step, colour: str = "black") -> None:
    from workbench.project.description import check_document

    check_document(step.document)
    if not step.panels:
        raise InputError("It must show at least one panel.")
    _check_known("panel", step.panels, PANELS)
    if len(step.formulas) > MOST_FORMULAS or max(map(len, (step.title, step.text, step.task))) > MOST_LETTERS:
        raise InputError(f"A step has at most {MOST_FORMULAS} formulas, and {MOST_LETTERS:,} characters of text.")
    for formula in step.formulas:
        if set(formula) & set("\b\t\f\r"):
            raise InputError(f"A backslash has been lost from {formula!r}. Put a formula in single quotes.")
        typeset(formula, colour)
    for analysis in step.document.analyses:
        _check_known("kind of interval", [analysis.view.interval], INTERVAL_KINDS)
        if analysis.form:
            _ = analysis.form.plan_type
        if showing := analysis.showing:
            demonstration(showing.name)
            if not (0 <= showing.steps <= MOST_DEMONSTRATION_STEPS and 0 <= showing.speed <= MOST_DEMONSTRATION_STEPS):
                raise InputError(f"A demonstration's steps and speed are from 0 to {MOST_DEMONSTRATION_STEPS:,}.")
