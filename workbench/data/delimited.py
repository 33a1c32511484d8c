"""A table from delimited text."""

import re
from collections.abc import MutableSequence
from dataclasses import replace

from workbench.data.cells import read_columns
from workbench.data.doubts import doubts
from workbench.data.findings import Findings
from workbench.data.guarding import unguarded, unguarded_cells
from workbench.data.labels import tidied
from workbench.data.layout import Layout, find_layout
from workbench.data.notes import first_few, shown
from workbench.data.numerals import numeral
from workbench.data.options import DELIMITERS, Progress, ReadOptions, stage
from workbench.data.pieces import GAP, Pieces
from workbench.data.questions import Question
from workbench.data.records import Body, find_delimiter, records
from workbench.data.table import Column, Table
from workbench.data.thousands import with_points_settled
from workbench.data.totals import Trimmed, without_totals
from workbench.errors import DataError
from workbench.phrases import counted

# Empty lines, the fence around text copied from a web page, and Excel's declaration of the delimiter.
_OPENING = re.compile(r'(?:[ \t]*\n)*(?:```\w*\n)?(?:"?sep=([,;\t|])"?[,;\t]*\n)?')
_FOOTNOTE = re.compile(r"#(?: |$)|\*+ ?[^\W\d]|(?:sources?|notes?|quelle|exported|generated)\b.*[: ]", re.IGNORECASE)
_MOST_FOOTNOTES = 20


def table_from_blocks(
    blocks: MutableSequence[str],
    options: ReadOptions,
    progress: Progress,
    findings: Findings,
    sheet_row: int | None = None,
) -> Table:
    """The blocks are runs of whole lines. The list is used up. For a sheet's cells, `sheet_row` is their first row."""
    while blocks and not blocks[-1].strip():
        blocks.pop()
    if not blocks:
        raise DataError("There is no table to read: the text is empty.")
    ending = blocks.pop()
    blocks.append(((blocks.pop() if blocks else "") + ending).rstrip("\n ").removesuffix("\n```") + "\n")
    line = sheet_row or 1
    findings.see(blocks[0], line)
    opening = _OPENING.match(blocks[0])
    assert opening is not None
    line, blocks[0] = line + opening[0].count("\n"), blocks[0][opening.end() :]
    if options.delimiter is None and opening[1]:
        options = replace(options, delimiter=opening[1])
    # First, so that what the user leaves out cannot mislead the search for the table.
    footnotes = _take_last_rows(blocks, options.skip_end) if options.skip_end is not None else []
    if not blocks[0].strip() and options.skip_end:
        raise Question(f"Nothing is left after skipping {counted(options.skip_end, 'row')} at the end.", "skip_end")
    delimiter = find_delimiter(blocks[0]) if options.delimiter is None else options.delimiter
    layout = find_layout(blocks[0], delimiter, options, line)
    findings.chosen |= {"delimiter": layout.delimiter, "header": layout.header_line, "units": bool(layout.units)}
    findings.units_line, findings.first_data_line = layout.units_line, layout.first_line
    blocks[0] = blocks[0].split("\n", layout.first_line - line)[-1]
    if options.skip_end is None:
        blocks[-1], footnotes = _without_footnotes(blocks[-1], layout)
    # A spreadsheet writes an empty cell of a lone column as an empty line. Double spacing is another matter.
    first_lines = blocks[0].split("\n", 20)[:-1]
    spaced = len(first_lines) > 5 and not any(first_lines[::2])
    body = Body(len(layout.names), layout.delimiter, keep_empty_rows=len(layout.names) == 1 and not spaced)
    # Only the end of a short file is among the lines that are shown.
    short_text = blocks[0] if len(blocks) == 1 else None
    body.read(blocks, layout.first_line, stage(progress, 0, 0.4))
    notes = [*layout.notes, *body.notes()]
    if footnotes:
        notes.append(f"Skipped below the table: {first_few([shown(footnote) for footnote in footnotes])}.")
    cells, units = _named(layout, _as_list(layout, body.columns, notes), notes)
    columns, read_notes = _columns(cells, layout, options, stage(progress, 0.4, 1), findings, sheet_row is not None)
    columns = [
        replace(column, unit=column.unit or unit) if not column.is_text else column
        for column, unit in zip(map(unguarded_cells, columns), units, strict=True)
    ]
    kept, total_notes, totals = without_totals(columns) if options.skip_end is None else Trimmed(columns, [])
    findings.chosen["skip_end"] = len(footnotes) + totals
    if short_text is not None:
        rest = [short_text]
        _take_last_rows(rest, totals)
        findings.skipped_from = layout.first_line + rest[0].count("\n")
    return Table(tuple(kept), notes=(*notes, *total_notes, *read_notes, *doubts(kept)))


def _columns(
    cells: dict[str, Pieces],
    layout: Layout,
    options: ReadOptions,
    progress: Progress,
    findings: Findings,
    from_sheet: bool,
) -> tuple[list[Column], list[str]]:
    def as_thousands() -> list[Column]:
        return read_columns(cells, replace(options, decimal=","), stage(progress, 1, 1), None, from_sheet)[0]

    columns, notes = read_columns(cells, options, progress, findings, from_sheet)
    settled, point_notes = with_points_settled(columns, findings.lone_points, layout.delimiter, as_thousands)
    if settled is not columns:
        findings.chosen["decimal"] = ","
    return settled, [*point_notes, *notes]


def _take_last_rows(blocks: MutableSequence[str], rows: int) -> list[str]:
    """Remove this many filled lines from the end, and the empty ones around them."""
    taken, blank = list[str](), '"' + "".join(DELIMITERS.values())
    for place in reversed(range(len(blocks))):
        lines = blocks[place].split("\n")
        while lines and (len(taken) < rows or not lines[-1].strip(blank)):
            if line := lines.pop().strip(blank):
                taken.append(line)
        blocks[place] = "".join(line + "\n" for line in lines)
        if lines:
            break
    return taken[::-1]


def _without_footnotes(block: str, layout: Layout) -> tuple[str, list[str]]:
    """Also without the empty rows at the end, which are not worth a note."""
    lines, footnotes = block.split("\n"), list[str]()
    blank = f' \t"{layout.delimiter}'
    while lines:
        line = lines[-1]
        if line.count('"') % 2:
            break
        if line.strip(blank):
            apart = any(not earlier.strip(blank) for earlier in lines[-4:-1])
            if len(footnotes) == _MOST_FOOTNOTES or not _is_footnote(line, layout, apart):
                break
            footnotes.insert(0, line.strip(blank))
        elif '"' in line and len(layout.names) == 1:
            break
        lines.pop()
    return "".join(line + "\n" for line in lines), footnotes


def _is_footnote(line: str, layout: Layout, apart: bool) -> bool:
    try:
        cells = next(records(line, layout.delimiter)).cells
    except DataError:
        return False
    numbers = any(numeral(cells[place]) for place in layout.numeric if place < len(cells))
    if not layout.numeric or (numbers and len(cells) == len(layout.names)):
        return False
    alone = not any(cells[1:])
    if _FOOTNOTE.match(line.lstrip('" ')):
        return alone or len(cells) != len(layout.names) or ":" in cells[0]
    return alone and not numbers and len(layout.names) > 1 and apart and " " in cells[0]


def _as_list(layout: Layout, columns: list[Pieces], notes: list[str]) -> list[Pieces]:
    """Numbers typed on one line are a list of observations. With tabs they were copied from a row of a sheet."""
    if any(layout.names) or len(columns) == 1 or columns[0].rows != 1 or layout.delimiter == "\t":
        return columns
    if len(layout.numeric) < len(columns):
        return columns
    notes.append("The single row of numbers was read as one column.")
    return [Pieces.of([piece for column in columns for _, piece in column])]


def _named(layout: Layout, columns: list[Pieces], notes: list[str]) -> tuple[dict[str, Pieces], list[str]]:
    """The columns that hold anything, each under a name of its own, and their units."""
    written = [tidied(unguarded(name)) for name in layout.names]
    taken, cells, units, given = set(written), dict[str, Pieces](), [], []
    for place, (name, pieces) in enumerate(zip(written, columns, strict=False)):
        if not name and not any(piece.replace(GAP, "").strip() for _, piece in pieces):
            continue
        if not name or name in cells:
            stem, number = (name, 2) if name else ("column", place + 1)
            while f"{stem}_{number}" in taken:
                number += 1
            if name:
                notes.append(f"More than one column is called `{name}`, so column {place + 1} is `{stem}_{number}`.")
            else:
                given.append(f"`{stem}_{number}`")
            name = f"{stem}_{number}"
            taken.add(name)
        cells[name] = pieces
        units.append(layout.units[place] if place < len(layout.units) else "")
    if given:
        notes.append(f"Names were given to columns that had none: {first_few(given)}.")
    return cells, units
