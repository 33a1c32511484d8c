"""Find the table among the first rows of a text: its titles, its header, its units and where its data begin."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from workbench.data.cells import AmbiguousNumbers
from workbench.data.group_names import names_groups, with_groups
from workbench.data.limits import check_shape
from workbench.data.notes import first_few, shown_row
from workbench.data.numerals import is_bound, is_missing, numeral
from workbench.data.options import DELIMITERS, ReadOptions
from workbench.data.questions import Question
from workbench.data.records import OpenQuote, Record, records
from workbench.errors import DataError

_ROWS_SEEN = 200
_MOST_TITLES = 40
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")
UNIT = re.compile(
    r"(?:[kcmµμunpd]?(?:g|m|l|L|s|mol|Hz|Pa|J|W|V)[23²³]?|min|h|hrs?|d|days?|weeks?|months?|yrs?|years?|sec|lbs?|oz"
    r"|in|ft|ha|t|K|°[CF]?|deg ?[CF]?|%|[$€£]|USD|EUR|GBP|mmHg|bpm|pp[mb]|kcal|[uU]nits?)(?:/\w+)*"
)
_RULE = re.compile(r":?[-=]{3,}:?")


@dataclass
class Layout:
    delimiter: str
    names: list[str]
    """One for each column, as written; empty where there is none."""
    first_line: int
    """Of the data."""
    header_line: int = 0
    units_line: int | None = None
    units: list[str] = field(default_factory=list)
    numeric: set[int] = field(default_factory=set)
    """The columns that seem to hold numbers."""
    notes: list[str] = field(default_factory=list)


def find_layout(text: str, delimiter: str, options: ReadOptions, first_line: int) -> Layout:
    rows = _first_rows(text, delimiter, first_line, _ROWS_SEEN + (options.header or 0))
    if options.delimiter is None and delimiter and rows and _is_one_column(rows, delimiter, options):
        return find_layout(text, "", replace(options, delimiter=""), first_line)
    if not rows:
        raise DataError("There is no table to read: every row is empty.")
    check_shape(len(rows), max(len(row.cells) for row in rows))
    if options.delimiter is None and delimiter == ",":
        _refuse_two_delimiters(rows)
    numeric = _numeric_columns(rows)
    if options.header is None:
        start, named = _find_start(rows, numeric, delimiter)
    else:
        named, lines = options.header > 0, [row.line for row in rows]
        if named and options.header not in lines:
            raise Question(f"Line {options.header} holds no names of columns.", "header")
        start = lines.index(options.header) if named else 0
    top, below = rows[start], rows[start + 1 :]
    layout = Layout(delimiter, top.cells, top.last_line + 1, numeric=numeric)
    if start:
        layout.notes.append(f"Skipped above the table: {first_few([shown_row(row.cells) for row in rows[:start]])}.")
    if not named:
        layout.names, layout.first_line = [""] * max(len(row.cells) for row in rows[start:]), top.line
        if options.header is None:
            layout.notes.append("The first row was read as data, because it does not look like names of columns.")
        return layout
    layout.header_line = top.line
    if options.header is None and start and rows[start - 1].last_line + 1 == top.line:
        layout.names = with_groups(rows[start - 1].cells, top.cells)
        if layout.names != top.cells:
            layout.notes.append(f"Repeated names were told apart by the groups on line {rows[start - 1].line}.")
    if delimiter == " " and top.cells[0] == "#":
        layout.names = top.cells[1:]
    elif delimiter in (" ", "\t") and _has_row_names(top, below):
        layout.names = ["", *top.cells]
    if below and all(_RULE.fullmatch(cell) for cell in below[0].cells if cell) and len(layout.names) > 1:
        layout.first_line = below.pop(0).last_line + 1
    if below and (_is_units(below[0], numeric) if options.units is None else options.units):
        layout.units_line = below[0].line
        layout.units = [_unit(cell) for cell in below[0].cells]
        layout.first_line = below[0].last_line + 1
        layout.notes.append(f"Line {below[0].line} was read as the columns' units: {shown_row(below[0].cells)}.")
    return layout


def _first_rows(text: str, delimiter: str, first_line: int, most: int) -> list[Record]:
    rows: list[Record] = []
    try:
        rows.extend(islice((row for row in records(text, delimiter, first_line) if any(row.cells)), most))
    except OpenQuote:
        # The block may just end inside a cell. If the file does, reading the body says so.
        if not rows:
            raise
    return rows


def _refuse_two_delimiters(rows: list[Record]) -> None:
    """Under names such as "dose, mg", decimal commas make columns as regular as those of the true delimiter."""
    for name in ("semicolon", "tab"):
        counts = {"".join(row.cells).count(DELIMITERS[name]) for row in rows}
        if len(rows) > 1 and len(counts) == 1 and counts != {0}:
            answers = {"Commas": ",", f"{name.capitalize()}s": DELIMITERS[name]}
            raise Question(f"Either commas or {name}s could separate the columns.", "delimiter", answers)


def _is_number(cell: str) -> bool:
    return numeral(cell) is not None or is_bound(cell)


def _is_word(cell: str) -> bool:
    return not is_missing(cell) and not _is_number(cell)


def _filled(row: Record) -> int:
    return sum(map(bool, row.cells))


def _extent(row: Record) -> int:
    return max(place for place, cell in enumerate(row.cells, 1) if cell)


def _is_one_column(rows: list[Record], delimiter: str, options: ReadOptions) -> bool:
    """Whether the commas or spaces lie inside the cells of a single column."""
    if delimiter not in ", ":
        return False
    if options.header:
        return any(row.line == options.header and len(row.cells) == 1 for row in rows)
    whole = [_is_number(delimiter.join(row.cells)) for row in rows]
    if not any(whole):
        later = rows[1:] or rows
        if delimiter == " " and 2 * sum(len(row.cells) == 1 for row in later) >= len(later):
            return True
        # Words that fall into no regular columns are phrases, and so are those under a header of one word.
        regular = len({len(row.cells) for row in later}) == 1
        if _numeric_columns(rows):
            return delimiter == " " and len(rows[0].cells) == 1 and not regular
        return delimiter == " " and not (regular and len(rows[0].cells) == len(later[0].cells))
    first = whole.index(True)
    data = list(zip(rows[first:], whole[first:], strict=True))
    if 2 * sum(number for _, number in data) < len(data):
        return False
    lengths = {len(row.cells) for row, number in data if number}
    if lengths == {1} and len(rows[0].cells) == 1 and len(rows[-1].cells) == 1 and delimiter == " ":
        return True
    above = [row for row in rows[:first] if _is_word(row.cells[0]) or not row.cells[0]]
    if above and not any(_is_number(cell) for cell in above[-1].cells[1:]):
        # Names that no row has the cells for are one name, such as "wing length" or "Height, cm".
        return len(above[-1].cells) == 1 or (lengths == {1} and all(len(row.cells) == 1 for row, _ in data))
    if any(not number and len(row.cells) > 1 for row, number in zip(rows, whole, strict=True)):
        return False
    if len(lengths) > 1 or lengths == {1}:
        return True
    if delimiter == " ":
        return False
    example = ",".join(rows[first].cells)
    if all((found := numeral(",".join(row.cells))) is None or found.point is not None for row in rows):
        # Every comma could mark thousands, which the column itself will settle or ask about.
        return lengths == {2}
    if options.decimal is None:
        raise AmbiguousNumbers("column_1", example, separates=True)
    return options.decimal == ","


def _numeric_columns(rows: Sequence[Record]) -> set[int]:
    """Judged by the later rows, which are clear of titles."""
    balance: Counter[int] = Counter()
    numbers = set()
    for row in rows[len(rows) // 2 :]:
        for place, cell in enumerate(row.cells):
            if _is_number(cell):
                balance[place] += 1
                numbers.add(place)
            elif not is_missing(cell):
                balance[place] -= 1
    return {place for place in numbers if balance[place] >= 0}


def _find_start(rows: list[Record], numeric: set[int], delimiter: str) -> tuple[int, bool]:
    """The place of the table's first row, and whether that row is a header."""
    width = Counter(map(_extent, rows[len(rows) // 2 :])).most_common(1)[0][0]
    start = _after_preamble(rows, numeric, width)
    if not numeric:
        while start < len(rows) - 1 and _extent(rows[start]) == 1 < width:
            start += 1
        if start < len(rows) - 2 and names_groups(rows[start].cells, rows[start + 1].cells, numeric):
            start += 1
        # A name does not come again among its own column's labels.
        repeats = all(
            any(row.cells[place : place + 1] == [name] for row in rows[start + 1 :])
            for place, name in enumerate(rows[start].cells)
        )
        return start, not repeats
    candidates: list[int] = []
    for place, row in enumerate(rows[start : start + _MOST_TITLES], start):
        cells = [row.cells[column] for column in numeric if column < len(row.cells)]
        names = len(row.cells) - (row.cells[0] == "#")
        above_words = _all_words(rows[place + 1 : place + 2])
        comment = row.cells[0].startswith("#") and not is_missing(row.cells[0])
        if comment and (names != width or (row.cells[0].startswith("# ") and above_words)):
            continue
        if delimiter == " " and names > width and _is_word(row.cells[0]) and above_words:
            continue
        if _is_numbered_header(row):
            return place, True
        if any(map(_is_number, cells)):
            if (
                _extent(row) < width
                and not candidates
                and _is_word(row.cells[0])
                and _header_follows(rows, place, width)
            ):
                continue
            if not candidates and any(map(_is_word, cells)):
                return place, True
            break
        if not (candidates and _extent(rows[candidates[-1]]) >= _extent(row) and _is_units(row, numeric)):
            candidates.append(place)
    else:
        place = start
    # Titles and the names of groups of columns fill fewer cells than the header does.
    headers = [
        each
        for each in candidates
        if any(_is_word(cell) for column, cell in enumerate(rows[each].cells) if column in numeric)
    ]
    if headers:
        best = max(headers, key=lambda each: min(_filled(rows[each]), width))
        while best + 1 in headers and names_groups(rows[best].cells, rows[best + 1].cells, numeric):
            best += 1
        if _filled(rows[best]) > 1 or _extent(rows[best]) > 1 or width == 1:
            return best, True
    # With no header, a row whose numbers are all missing is still data.
    return next((each for each in candidates if each not in headers and len(rows[each].cells) >= width), place), False


def _all_words(rows: Sequence[Record]) -> bool:
    return bool(rows) and all(_is_word(cell) for row in rows for cell in row.cells if cell)


def _header_follows(rows: list[Record], place: int, width: int) -> bool:
    """Whether only narrow rows lie between this one and a full row of words."""
    full = next((row for row in rows[place:_MOST_TITLES] if _extent(row) >= width), None)
    return full is not None and _all_words([full])


def _after_preamble(rows: list[Record], numeric: set[int], width: int) -> int:
    """Pass over a title or the details of an export, which an empty row sets apart from a header."""
    for place, (before, row) in enumerate(pairwise(rows[:_MOST_TITLES]), 1):
        if not _is_word(before.cells[0]):
            break
        if row.line == before.last_line + 1 or not _all_words([row]) or _extent(row) < width:
            continue
        above, first = rows[:place], rows[0].cells
        if all(_extent(each) < _extent(row) for each in above):
            return place
        # As wide as the table, they may be its own first rows, so they must not begin like a header.
        title = width == 1 or (place == 1 and any(" " in cell for cell in first))
        detail = _extent(rows[0]) == 1 or first[0].endswith(":") or first[1][:1].isdigit()
        names = first != row.cells and not any(map(_BRACKETED.fullmatch, row.cells))
        if numeric and names and (title or detail) and all(_extent(each) <= 2 for each in above):
            return place
    return 0


def _is_numbered_header(row: Record) -> bool:
    """Whether the columns are named by years in order, or from 0 beside a nameless index."""
    first, *rest = row.cells
    if _is_number(first) or not rest or not all(cell.isdecimal() and len(cell) <= 4 for cell in rest):
        return False
    numbers = [int(cell) for cell in rest]
    in_order = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return in_order and ((len(rest) > 1 and 1900 <= numbers[0] <= 2100) or (not first and numbers[0] == 0))


def _has_row_names(header: Record, rows: list[Record]) -> bool:
    """R writes a name at the start of each row, and no header for it."""
    lengths, names = {len(row.cells) for row in rows}, {row.cells[0] for row in rows}
    return lengths == {len(header.cells) + 1} and len(names) == len(rows) and all(row.cells[-1] for row in rows)


def _is_units(row: Record, numeric: set[int]) -> bool:
    if len(row.cells) > 1 and set(row.cells) <= {"", "-", "–"}:
        return True
    cells = {place: cell for place, cell in enumerate(row.cells) if not is_missing(cell)}
    if any(map(_is_number, cells.values())):
        return False
    units = {place for place, cell in cells.items() if _BRACKETED.fullmatch(cell) or UNIT.fullmatch(cell)}
    # One "m" beside a label is as likely a slip in a row of data.
    return bool(units & numeric) and (units == cells.keys() or len(units & numeric) > 1)


def _unit(cell: str) -> str:
    found = _BRACKETED.fullmatch(cell)
    unit = cell[1:-1].strip() if found else cell
    return "" if is_missing(unit) else unit
