"""A table from an SPSS or Stata file, with its value labels and declared missing codes."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from workbench.data.cells import parse_cell, read_columns
from workbench.data.dates import date_text, duration_text
from workbench.data.doubts import doubts
from workbench.data.findings import Findings
from workbench.data.labels import tidied
from workbench.data.limits import check_shape
from workbench.data.notes import first_few, shown
from workbench.data.options import Progress, ReadOptions
from workbench.data.pieces import Pieces
from workbench.data.questions import Question, offer
from workbench.data.table import Column, Table, Values, number_text
from workbench.errors import DataError
from workbench.phrases import counted

_OPTIONS = ("value_labels", "missing", "encoding", "decimal", "dates", "merge_labels", "true_false")
_ABOUT_ENCODING = re.compile("encoding|character set")
_DURATION = re.compile(r"[DM]?TIME")
# The library gives each cell as a Python object, of about 32 bytes.
_MOST_CELLS = 50_000_000


def table_from_labelled(path: Path, spss: bool, options: ReadOptions, progress: Progress, findings: Findings) -> Table:
    def read(**settings: object) -> Any:
        reader: Any = pyreadstat.read_sav if spss else pyreadstat.read_dta
        try:
            return reader(path, output_format="dict", user_missing=True, encoding=options.encoding, **settings)
        except pyreadstat.ReadstatError as error:
            if not _ABOUT_ENCODING.search(str(error)):
                raise
            findings.applies = ("encoding",)
            raise Question(f"The text in {path.name} is in another encoding than expected.", "encoding") from None

    _, declared = read(metadataonly=True)
    rows, width = declared.number_rows or 0, declared.number_columns
    check_shape(rows, width)
    most_rows = _MOST_CELLS // max(width, 1)
    too_large = DataError(f"{path.name} has more than {_MOST_CELLS:,} cells. Save only the variables that you need.")
    if rows > most_rows:
        raise too_large
    findings.applies = _OPTIONS + ("declared_missing",) * spss
    findings.chosen["encoding"] = declared.file_encoding
    progress(0.1)
    # A file need not say how many rows it has.
    variables, described = read(row_limit=0 if rows else most_rows + 1)
    if described.number_rows > most_rows:
        raise too_large
    # The library would make times of day of them, and drop the whole days.
    timed = [name for name, kind in described.original_variable_types.items() if spss and _DURATION.match(kind or "")]
    seconds = read(usecols=timed, disable_datetime_conversion=True)[0] if timed else {}
    columns, texts, codes, notes = dict[str, Column](), dict[str, Pieces](), dict[str, Any](), list[str]()
    for place, name in enumerate(described.column_names):
        progress(0.6 + 0.3 * place / width)
        cells, labels = list(variables.pop(name)), described.variable_value_labels.get(name, {})
        ranges = described.missing_ranges.get(name, []) if options.declared_missing else []
        if described.readstat_variable_types[name] == "string":
            codes[name] = _text_codes(name, cells, [each["lo"] for each in ranges], labels, notes)
            labels = {} if options.value_labels is False else labels
            texts[name] = Pieces.of([labels.get(cell, cell or "") for cell in cells])
        elif name in seconds:
            texts[name] = Pieces.of([_duration(cell, ranges) for cell in seconds[name]])
        elif any(isinstance(cell, datetime.date | datetime.time) for cell in cells):
            texts[name] = Pieces.of([date_text(cell) if hasattr(cell, "isoformat") else "" for cell in cells])
        else:
            single_precision = described.readstat_variable_types[name] == "float"
            column = _number_column(name, cells, ranges, labels, single_precision, options.codes_for(name), notes)
            columns[name] = _with_labels(column, labels, options.value_labels, notes)
    read_texts, text_notes = read_columns(texts, options, findings=findings)
    for column in read_texts:
        named, coded = codes.get(column.name, ((), {}))
        columns[column.name] = replace(
            column, missing_codes=(*named, *column.missing_codes), coded={**coded, **column.coded}
        )
    ordered = tuple(columns[name] for name in described.column_names)
    return Table(ordered, notes=(*notes, *text_notes, *doubts(ordered)))


def _duration(seconds: float | None, missing: Sequence[Mapping[str, float]]) -> str:
    if seconds is None or not math.isfinite(seconds) or any(each["lo"] <= seconds <= each["hi"] for each in missing):
        return ""
    return duration_text(seconds)


def _text_codes(
    name: str, cells: list[Any], declared: list[str], labels: Mapping[Any, str], notes: list[str]
) -> tuple[tuple[str, ...], dict[int, str]]:
    """The codes and the cells that hold them, which are emptied."""
    coded = {row: cell for row, cell in enumerate(cells) if cell and cell in declared}
    for row in coded:
        cells[row] = ""
    notes += _coded_note(name, coded, labels)
    return tuple(filter(None, declared)), coded


def _number_column(
    name: str,
    cells: list[Any],
    ranges: Sequence[Mapping[str, float]],
    labels: Mapping[Any, str],
    single_precision: bool,
    own_codes: Sequence[str],
    notes: list[str],
) -> Column:
    # Stata's .a to .z come as bare letters.
    coded = {row: f".{cell}" for row, cell in enumerate(cells) if isinstance(cell, str)}
    for row in coded:
        cells[row] = None
    values = _as_typed(np.array(cells, dtype=float)) if single_precision else np.array(cells, dtype=float)
    absent = np.isin(values, [code for code in map(parse_cell, own_codes) if code is not None])
    for each in ranges:
        absent |= (each["lo"] <= values) & (values <= each["hi"])
    coded |= {row: number_text(values[row]) for row in np.flatnonzero(absent).tolist()}
    strays = {row: number_text(values[row]) for row in np.flatnonzero(np.isinf(values) & ~absent).tolist()}
    values[absent | np.isinf(values)] = math.nan
    single = [number_text(each["lo"]) for each in ranges if each["lo"] == each["hi"]]
    meanings = {f".{key}" if isinstance(key, str) else number_text(key): label for key, label in labels.items()}
    notes += _coded_note(name, coded, meanings)
    named = tuple(dict.fromkeys([*single, *coded.values(), *own_codes]))
    return Column(name, values, strays=strays, missing_codes=named, coded=coded)


def _as_typed(values: Values) -> Values:
    """Stata's usual type has single precision, in which 1.64 is 1.6399999856948853."""
    fractions = np.flatnonzero(values != np.round(values))
    values[fractions] = values[fractions].astype(np.float32).astype(str).astype(float)
    return values


def _coded_note(name: str, coded: Mapping[int, str], meanings: Mapping[Any, str]) -> list[str]:
    if not coded:
        return []
    codes = [f"{code} ({meanings[code]})" if code in meanings else code for code in dict.fromkeys(coded.values())]
    return [f"In `{name}`, {counted(len(coded), 'cell')} with a declared code read as missing: {first_few(codes)}."]


def _with_labels(column: Column, labels: Mapping[Any, str], wanted: bool | None, notes: list[str]) -> Column:
    if not labels or wanted is False:
        return column
    distinct, first, inverse = np.unique(column.values[~column.missing], return_index=True, return_inverse=True)
    order = np.argsort(first)
    numbers: list[float] = distinct[order].tolist()
    given = {number: label for number in numbers if (label := tidied(labels.get(number, "")))}
    if not given:
        return column
    if len(given) < len(numbers) and not wanted:
        some = first_few([f"{number_text(number)} is {shown(label)}" for number, label in given.items()])
        note = f"`{column.name}` was kept as numbers, because only some have labels: {some}."
        notes.append(offer(note, "value_labels", {"Use the labels": True}))
        return column
    levels = [given.get(number) or number_text(number) for number in numbers]
    times = Counter(levels)
    # Two numbers with one label remain two groups.
    levels = [
        f"{level} ({number_text(number)})" if times[level] > 1 else level
        for level, number in zip(levels, numbers, strict=True)
    ]
    values = column.values.copy()
    values[~column.missing] = np.argsort(order)[inverse]
    return replace(column, values=values, levels=tuple(levels), level_numbers=tuple(numbers), strays={})
