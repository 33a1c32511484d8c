"""What becomes of the model when other data come in."""

from dataclasses import replace

import numpy as np

from workbench.analyses.roles import facts
from workbench.analyses.writing import free_name
from workbench.data.table import Column, Table, number_text
from workbench.data.text import read_text
from workbench.errors import InputError
from workbench.language.building import build_model
from workbench.language.script import read_script
from workbench.language.syntax import label_text, quoted
from workbench.project.document import Analysis, Document
from workbench.project.forms import new_analysis
from workbench.project.sheet import Sheet
from workbench.results.wording import tidy

FIRST_NAME = "First model"
_FIRST_LOOK = "# A first model for"


def starting_analysis(sheet: Sheet) -> Analysis:
    text = first_model(sheet.table) or "mu ~ Normal(0, 10)\n"
    return Analysis(FIRST_NAME, text, offered_text=text)


def with_new_analysis(document: Document, kind: str | None) -> Document:
    """It takes the place of a first model that the user has not touched."""
    added = document.with_added(new_analysis(kind, document.sheet) if kind else starting_analysis(document.sheet))
    return replace(added, analyses=added.analyses[1:], current=0) if is_first_look(document) else added


def is_first_look(document: Document) -> bool:
    first, *others = document.analyses
    untouched = first.text == first.offered_text and not first.notes and not first.view.queries
    return first.name == FIRST_NAME and first.text.startswith(_FIRST_LOOK) and untouched and not others


def empty_document() -> Document:
    sheet = Sheet(Table((Column("y", np.empty(0)),)))
    return Document("Untitled", sheet, (starting_analysis(sheet),))


def new_document(sheet: Sheet, earlier: Analysis, keep_model: bool = False) -> Document:
    """A project for new data. It starts from the model on screen, if that suits them."""
    path = sheet.source and sheet.source.path
    title = (path.parent.name if path.stem == "data" else path.stem) if path else "Pasted data"
    text = _text_for(sheet, earlier, keep=keep_model)
    offered = earlier.offered_text if text == earlier.text else text
    return Document(title or "data", sheet, (Analysis(FIRST_NAME, text, offered_text=offered),))


def with_sheet(document: Document, sheet: Sheet) -> Document:
    """Other data in the same project. Only a lone model that the program supplied gives way to them."""
    analysis, document = document.analysis, replace(document, sheet=sheet)
    if analysis.form:
        return document
    text = _text_for(sheet, analysis, keep=len(document.analyses) > 1 or is_users_own(analysis))
    return document if text == analysis.text else document.with_analysis(text=text, offered_text=text)


def _text_for(sheet: Sheet, earlier: Analysis, keep: bool) -> str:
    if keep or _suits(earlier.text, sheet.table):
        return earlier.text
    beside = sheet.source and sheet.source.path.with_name("model.txt")
    text = read_text(beside) if beside and beside.is_file() else ""
    return text if _suits(text, sheet.table) else first_model(sheet.table) or earlier.text


def is_users_own(analysis: Analysis) -> bool:
    """Whether the model differs from the one supplied by more than its priors' numbers."""
    try:
        return read_script(analysis.text).outline != read_script(analysis.offered_text).outline
    except InputError:
        return bool(analysis.text.strip())


def _suits(text: str, table: Table) -> bool:
    try:
        build_model(text, table)
    except InputError:
        return False
    return True


def first_model(table: Table) -> str | None:
    """A simple model for the first column that looks like an outcome, with priors as wide as the data suggest."""
    mean, spread, chance = (free_name(name, table) for name in ("mu", "sigma", "p"))
    for column in sorted(table.columns, key=lambda column: (bool(column.levels), facts(column).numbers_rows)):
        name, values = quoted(column.name), column.values[~column.missing].clip(-1e140, 1e140)
        opening = f"{_FIRST_LOOK} {' '.join(column.name.split())}. Change it as you like.\n"
        if column.levels and len(column.levels) == 2:
            prior = f'{chance} ~ Beta(1, 1)  #: share of "{" ".join(column.success.split())}"'
            return f"{opening}{prior}\n({name} == {label_text(column.success)}) ~ Bernoulli({chance})\n"
        if column.levels:
            continue
        if len(values) and np.isin(values, (0, 1)).all():
            return f"{opening}{chance} ~ Beta(1, 1)  #: share of ones\n{name} ~ Bernoulli({chance})\n"
        centre = float(values.mean()) if len(values) else 0.0
        sd = (float(values.std()) if len(values) else 0.0) or abs(centre) or 1.0
        wide = number_text(tidy(5 * sd, sd))
        return (
            f"{opening}{mean} ~ Normal({number_text(tidy(centre, sd))}, {wide})  #: mean of {column.name}\n"
            f"{spread} ~ HalfNormal({wide})  #: spread of {column.name}\n{name} ~ Normal({mean}, {spread})\n"
        )
    return None
