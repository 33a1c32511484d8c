"""A lesson, and how its file is read. `docs/teaching.md` describes the file."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from workbench.data.reading import ReadOptions, table_from_text
from workbench.errors import DataError, InputError
from workbench.project.document import Analysis, Document
from workbench.project.examples import example
from workbench.project.sheet import Sheet

SUFFIX = ".lesson"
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
    model: str | None = None
    analysis: dict[str, Any] = field(default_factory=dict)


@cache
def lesson_titles() -> dict[str, str]:
    """The bundled lessons in order. Each file's first line is its title."""
    found = sorted(each.name for each in _FOLDER.iterdir() if each.name.endswith(SUFFIX))
    return {name.removesuffix(SUFFIX): tomllib.loads(_bundled(name).partition("\n")[0])["title"] for name in found}


def _bundled(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def bundled_lesson(name: str) -> Lesson:
    return lesson_from_text(_bundled(name + SUFFIX), name)


def lesson_from_text(text: str, name: str) -> Lesson:
    from workbench.project.description import structured

    place, steps = "", list[Step]()
    try:
        written = tomllib.loads(text)
        title = structured(written["title"], str, np.asarray)
        base, panels = Document.of(title, "", Sheet()), ("priors", "posterior", "answer")
        for number, each in enumerate(written["steps"], 1):
            place = f", step {number}"
            step = structured(each, _Written, np.asarray)
            base, panels = _base(step, base), panels if step.panels is None else step.panels  # type: ignore[assignment]
            steps.append(Step(step.title, step.text, _adjusted(base, step), panels, step.formulas, step.task))
    except KeyError as error:
        raise DataError(f"{name}{place}: {error} is missing.") from None
    except (InputError, ValueError, TypeError) as error:
        raise DataError(f"{name}{place}: {error}") from None
    if not steps:
        raise DataError(f"{name} has no steps.")
    return Lesson(title, tuple(steps))


def _base(step: _Written, earlier: Document) -> Document:
    """The data and the model carry on from step to step until one names others."""
    document = replace(example(step.example), title=earlier.title) if step.example else earlier
    if step.data is not None:
        document = replace(document, sheet=Sheet(table_from_text(step.data, ReadOptions(delimiter=","))))
    if step.model is not None:
        document = document.with_analysis(text=step.model, offered_text=step.model, form=None)
    return document.with_analysis(name=earlier.title, notes="", identity=earlier.analysis.identity)


def _adjusted(base: Document, step: _Written) -> Document:
    from workbench.project.description import structured

    given = structured({"name": "", "text": "", **step.analysis}, Analysis, np.asarray)
    return base.with_analysis(**{name: getattr(given, name) for name in step.analysis})
