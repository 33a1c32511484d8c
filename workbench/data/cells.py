"""Turn the text of cells into columns. How a number is written is settled by its column, else by the other columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.findings import Findings
from workbench.data.identifiers import with_spellings
from workbench.data.labels import label_column
from workbench.data.notes import shown
from workbench.data.numerals import is_missing, numeral
from workbench.data.options import AUTOMATIC, Progress, ReadOptions, stage, unwatched
from workbench.data.pieces import GAP, Pieces
from workbench.data.questions import Question
from workbench.data.stored_cells import as_shown, with_strays_as_shown, without_marks
from workbench.data.survey import Survey
from workbench.data.table import Column


class AmbiguousNumbers(Question):
    """Nothing settles the decimal mark. Ask, and read again with `ReadOptions.decimal`."""

    def __init__(self, column: str, example: str, separates: bool = False) -> None:
        """`separates` if the other reading is two columns, and not thousands."""
        mark, other = (",", ".") if "," in example else (".", ",")
        other_reading = "two numbers" if separates else example.replace(mark, "")
        super().__init__(
            f"In `{column}`, the {'comma' if mark == ',' else 'point'} in {shown(example)} could be a decimal mark or "
            f"could {'separate two columns' if separates else 'mark thousands'}, and nothing in the data shows which.",
            "decimal",
            {f"It is {example.replace(mark, '.')}, a decimal": mark, f"It is {other_reading}": other},
        )
        self.column = column
        self.example = example


def parse_cell(text: str) -> float | None:
    """A cell typed into a number column: NaN for a missing value, None if it is no number or could be two."""
    if is_missing(text):
        return math.nan
    found = numeral(text)
    if found is None or ("," in text and None not in (found.point, found.comma)):
        return None
    return found.comma if found.point is None else found.point


def column_from_cells(name: str, cells: Sequence[str], options: ReadOptions = AUTOMATIC) -> Column:
    return read_columns({name: Pieces.of(cells)}, options)[0][0]


def read_columns(
    cells: Mapping[str, Pieces],
    options: ReadOptions,
    progress: Progress = unwatched,
    findings: Findings | None = None,
    from_sheet: bool = False,
) -> tuple[list[Column], list[str]]:
    """The columns, and notes on how they were read. A sheet's cells may be marked as stored."""

    def part(place: int, start: float, end: float) -> Progress:
        return stage(stage(progress, start, end), place / len(cells), (place + 1) / len(cells))

    surveys = [
        Survey(name, without_marks(pieces) if from_sheet else pieces, options.codes_for(name), part(place, 0, 0.8))
        for place, (name, pieces) in enumerate(cells.items())
    ]
    shown_marks = {mark for survey in surveys if survey.holds_numbers for mark in survey.shows}
    columns, notes, marks = list[Column](), list[str](), set[str]()
    for place, (survey, pieces) in enumerate(zip(surveys, cells.values(), strict=True)):
        written = as_shown(pieces) if from_sheet else pieces
        if survey.holds_numbers and not survey.holds_long_codes:
            mark = _decimal_mark(survey, options.decimal, shown_marks, notes)
            column, said = survey.column(mark, part(place, 0.8, 1))
            if from_sheet:
                column = with_strays_as_shown(column, written)
            column, spelled = with_spellings(column, written, part(place, 1, 1))
            said += spelled
            if column.levels is None and (survey.shows or survey.doubtful):
                marks.add(mark)
                if findings and not (options.decimal or shown_marks):
                    findings.lone_points[survey.name] = survey.doubtful["."]
        else:
            column, said = label_column(survey.name, written, options, part(place, 0.8, 1))
            if survey.holds_numbers:
                said.append(f"`{survey.name}` was read as labels, because its numbers are too long to hold exactly.")
        codes = options.codes_for(survey.name)
        columns.append(_with_codes(column, written, codes) if codes else column)
        notes += said
    if findings and len(marks) == 1:
        findings.chosen["decimal"] = marks.pop()
    return columns, notes


def _with_codes(column: Column, pieces: Pieces, codes: tuple[str, ...]) -> Column:
    """Remember which of the missing cells held a code."""
    coded = {}
    for rows, piece in pieces:
        absent = np.flatnonzero(column.missing[rows]).tolist()
        cells = piece.split(GAP) if absent else []
        for place in absent:
            row, cell = rows.start + place, cells[place].strip()
            # A number that is neither a value nor a stray is a code in another spelling, such as -999.0.
            if cell and row not in column.strays and (cell in codes or numeral(cell)):
                coded[row] = cell
    return replace(column, missing_codes=codes, coded=coded)


def _decimal_mark(survey: Survey, chosen: str | None, shown_marks: set[str], notes: list[str]) -> str:
    if len(survey.shows) == 1:
        return next(iter(survey.shows))
    if chosen:
        return chosen
    if not survey.doubtful:
        # Where a column mixes its marks, the cells with the rarer one become strays.
        return "," if survey.shows[","] > survey.shows["."] else "."
    if "," not in survey.doubtful and "," not in shown_marks:
        return "."
    if len(shown_marks) != 1:
        raise AmbiguousNumbers(survey.name, survey.doubtful.get(",") or survey.doubtful["."])
    [mark] = shown_marks
    if example := survey.doubtful.get("," if mark == "." else "."):
        notes.append(
            f"In `{survey.name}`, {shown(example)} was read as {example.replace(',', '').replace('.', '')}, "
            f"because other columns have decimal {'points' if mark == '.' else 'commas'}."
        )
    return mark
