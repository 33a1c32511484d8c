"""Make steps from the state of the workbench, and write them as a lesson file."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import tomli_w

from workbench.data.writing import plain_csv
from workbench.errors import InputError
from workbench.lessons.panels import PANELS
from workbench.lessons.script import MOST_BYTES, VERSION, Lesson, sheet_from_text
from workbench.project.description import described
from workbench.project.document import Analysis, Document
from workbench.project.sheet import Sheet

_TOO_LARGE = f"A lesson holds at most {MOST_BYTES / 1e6:g} MB. Use fewer rows, or hand out a project instead."


def recorded(document: Document, steps_taken: int | None) -> Document:
    """With the analysis on screen first, and its demonstration as far on as it has come."""
    if steps_taken is not None and (showing := document.analysis.showing):
        document = document.with_analysis(showing=replace(showing, steps=steps_taken))
    others = (each for each in document.analyses if each is not document.analysis)
    return replace(document, analyses=(document.analysis, *others), current=0)


def in_order(panels: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in PANELS if name in panels)


def lesson_text(lesson: Lesson) -> str:
    parts = [tomli_w.dumps({"title": lesson.title, "version": VERSION})]
    sheets = {step.document.sheet: dict[str, Any]() for step in lesson.steps}
    for sheet, written in sheets.items():
        written |= _data(sheet)
    data = [sheets[step.document.sheet] for step in lesson.steps]
    # As text, since an empty cell is equal to no other.
    marks = {id(written): json.dumps(written) for written in sheets.values()}
    same = [marks[id(written)] for written in data]
    model = None
    for place, step in enumerate(lesson.steps):
        first, *others = (_analysis(each, "notes" in step.panels) for each in step.document.analyses)
        words = {"text": step.text, "formulas": step.formulas, "task": step.task}
        written = {"title": step.title, **{name: each for name, each in words.items() if each}, "panels": step.panels}
        if model != (model := first.pop("text")):
            written["model"] = model
        if not others:
            # It may be the name of the teacher's file.
            del first["name"]
        if (origin := same.index(same[place])) == place:
            written |= data[place]
        elif same[place] != same[place - 1]:
            written["data_of_step"] = origin + 1
        if first.setdefault("offered_text", "") == model:
            del first["offered_text"]
        written |= {name: each for name, each in (("analysis", first), ("others", others)) if each}
        parts.append(_step_text(written))
    text = "\n".join(parts)
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise InputError(_TOO_LARGE)
    return text


def _step_text(written: dict[str, Any]) -> str:
    """The library would write a short step on one line, and a formula with every backslash doubled."""
    formulas = written.get("formulas", ())
    literal = all(each.isprintable() and "'" not in each for each in formulas)
    text = tomli_w.dumps({"steps": written}, multiline_strings=True).replace("[steps]", "[[steps]]", 1)
    if formulas and literal:
        plain = "formulas = [\n" + "".join(f"    '{each}',\n" for each in formulas) + "]\n"
        text = text.replace("\n" + tomli_w.dumps({"formulas": formulas}), "\n" + plain, 1)
    return text


def _plain(value: object) -> dict[str, Any]:
    """TOML has no null, and only text for keys."""
    text = json.dumps(described(value, lambda array: array.tolist(), brief=True))
    return dict(
        json.loads(text, object_pairs_hook=lambda pairs: {key: each for key, each in pairs if each is not None})
    )


def _analysis(analysis: Analysis, with_notes: bool) -> dict[str, Any]:
    """Notes that the step does not show are the teacher's own."""
    return _plain(analysis if with_notes else replace(analysis, notes=""))


def _unsourced(sheet: Sheet) -> dict[str, Any]:
    return _plain(replace(sheet, cells=replace(sheet.cells, notes=()), source=None, edited=False, original_names={}))


def _data(sheet: Sheet) -> dict[str, Any]:
    """As CSV where that reads back as the very same sheet."""
    if 2 * sum(column.rows for column in sheet.cells.columns) > MOST_BYTES:
        raise InputError(_TOO_LARGE)
    whole = _unsourced(sheet)
    try:
        if sheet.cells.columns:
            text = plain_csv(sheet.cells)
            if json.dumps(_unsourced(sheet_from_text(text))) == json.dumps(whole):
                return {"data": text}
    except InputError:
        pass
    return {"sheet": whole}
