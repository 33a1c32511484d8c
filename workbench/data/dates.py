"""Spell a column of dates one way, as YYYY-MM-DD. The order of day and month is settled for the whole column."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.data.notes import first_few, shown
from workbench.data.numerals import is_missing
from workbench.data.options import Progress
from workbench.data.questions import offer
from workbench.data.table import Column

_MONTH_NAMES = (
    "january jan januar janvier janv enero ene",
    "february feb februar février févr febrero",
    "march mar märz mär mrz mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug août agosto ago",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre déc diciembre dic",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d+)?)? ?(?P<half>[ap]m)?"
    r"(?P<zone>Z|[-+]\d\d:?\d\d)?)?"
)
_YEAR, _DAY, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[^\W\d]+)\.?"
_SPELLINGS = [
    re.compile(_WEEKDAY + date + _TIME, re.IGNORECASE)
    for date in (
        r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        # 1.2.10 is a version or a section, so beside points a short year needs two digits everywhere.
        rf"(?!\d\.\d\d?\.\d\d\b|\d\d\.\d\.\d\d\b)(?P<first>\d\d?)(?P<gap>[-/]|\. ?)(?P<middle>\d\d?)(?P=gap){_YEAR}",
        rf"{_DAY}[- /]?{_NAME}(?:[-/]|,? )?{_YEAR}",
        rf"{_NAME}[- ]{_DAY}(?:-|,? ){_YEAR}",
    )
]
_ORDERS = {"dmy": "Day first", "mdy": "Month first"}
_DATE_NAME = re.compile(r"(?<![a-z])(?:date|day|datum|fecha|dob)(?![a-z])", re.IGNORECASE)
# The years 1927 to 2064, counted from 1900.
_LIKELY_DAYS = 10_000, 60_000
_SAMPLED = 20
# A century of days. More are the times of single rows, which take 15 seconds a million and are left as written.
_MOST_RESPELLED = 40_000
# As POSIX has it.
_FIRST_SHORT_YEAR = 69


def date_text(moment: datetime.date | datetime.time) -> str:
    """A date or time that a file stores as such."""
    return str(moment).removesuffix(" 00:00:00") if isinstance(moment, datetime.date) else str(moment)


def duration_text(seconds: float) -> str:
    """As hours, minutes and seconds, also beyond a day."""
    whole, microseconds = divmod(round(abs(seconds) * 1e6), 1_000_000)
    fraction = f".{microseconds:06}".rstrip("0").rstrip(".")
    return f"{'-' * (seconds < 0)}{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{fraction}"


def with_dates(
    columns: Sequence[Column], chosen: str | None, progress: Progress
) -> tuple[list[Column], list[str], str]:
    """Also notes, and the order that the columns show if they agree on one."""
    if chosen == "as-written":
        return list(columns), [], ""
    orders = [*_ORDERS, *["ymd"] * (chosen == "ymd")]
    readings = {column.name: _readings(column, orders, progress) for column in columns if _holds_dates(column)}
    shown_orders = {next(iter(each)) for each in readings.values() if len(each) == 1}
    agreed = shown_orders.pop() if len(shown_orders) == 1 else ""
    result, notes = [], list[str]()
    for column in columns:
        if column.name in readings:
            column = _settled(column, readings[column.name], chosen or agreed, notes)
        elif _holds_day_counts(column):
            notes.append(
                f"`{column.name}` was read as numbers, but may be dates as a spreadsheet counts them, in days."
            )
        result.append(column)
    return result, notes, agreed


def _holds_day_counts(column: Column) -> bool:
    if column.levels is not None or not _DATE_NAME.search(column.name):
        return False
    values = column.values[~column.missing]
    return bool(len(values) > 0 and _LIKELY_DAYS[0] <= values.min() and values.max() <= _LIKELY_DAYS[1])


def _holds_dates(column: Column) -> bool:
    if len(column.levels or ()) > _MOST_RESPELLED:
        return False
    levels = [level for level in (column.levels or ())[:_SAMPLED] if not is_missing(level)]
    if column.level_numbers or 2 * sum(_parts(level) is not None for level in levels) <= len(levels):
        return False
    # A long column is usually in the standard form already, and is not worth taking apart.
    return not all(len(level) in (10, 19) and _is_standard(level) for level in column.levels or ())


def _is_standard(level: str) -> bool:
    return (
        level[4] == level[7] == "-" and level[10:11] != "T" and not level.endswith(" 00:00:00") and level[-1].isdigit()
    )


def _parts(label: str) -> re.Match[str] | None:
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(label):
            month = found.groupdict().get("month", "1")
            return found if month.isdecimal() or month.lower() in _MONTHS else None
    return None


def _readings(column: Column, orders: list[str], progress: Progress) -> dict[str, list[str | None]]:
    """The labels under each order that no cell speaks against. None where a label is no date."""
    readings: dict[str, list[str | None]] = {order: [] for order in orders}
    for place, level in enumerate(column.levels or ()):
        found = _parts(level)
        for order, labels in readings.items():
            labels.append(found and _standard(found.groupdict(""), order))
        if place % 1000 == 0:
            progress(1)
    dated = [any(labels) for labels in zip(*readings.values(), strict=True)]
    return {order: labels for order, labels in readings.items() if sum(map(bool, labels)) == sum(dated)}


def _standard(parts: dict[str, str], order: str) -> str | None:
    if "first" in parts:
        # Nobody puts the month first between points.
        if order == "mdy" and "." in parts["gap"]:
            return None
        written = dict(zip(order, (parts["first"], parts["middle"], parts["year"]), strict=True))
        year, month, day = written["y"], written["m"], written["d"]
    else:
        year, month, day = parts["year"], parts["month"], parts["day"]
    century = 0 if len(year) == 4 else 1900 if int(year) >= _FIRST_SHORT_YEAR else 2000
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    try:
        moment = datetime.datetime(
            century + int(year), _MONTHS.get(month.lower()) or int(month), int(day), hour, minute, second
        )
    except ValueError:
        return None
    rest = parts["fraction"].rstrip("0").rstrip(".") + parts["zone"]
    return str(moment) + rest if rest else date_text(moment)


def _settled(column: Column, readings: dict[str, list[str | None]], order: str, notes: list[str]) -> Column:
    name, levels, possible = column.name, column.levels or (), list(readings.values())
    if not possible:
        notes.append(f"The dates in `{name}` were kept as written, because they are not all in one order.")
        return column
    if order not in readings and possible[0] != possible[-1]:
        example = next(level for level, *ways in zip(levels, *possible, strict=True) if len(set(ways)) > 1)
        note = f"The dates in `{name}` were kept as written: nothing shows whether {shown(example)} has the day first."
        notes.append(offer(note, "dates", {words: each for each, words in _ORDERS.items()}))
        return column
    dates = readings.get(order, possible[0])
    labels = [date or level for level, date in zip(levels, dates, strict=True)]
    changed = next(((level, date) for level, date in zip(levels, dates, strict=True) if date and date != level), None)
    if changed:
        notes.append(f"The dates in `{name}` were respelled, such as {shown(changed[0])} as {changed[1]}.")
    if others := [shown(label) for label, date in zip(labels, dates, strict=True) if not (date or is_missing(label))]:
        notes.append(f"In `{name}`, {first_few(others)} is not a date, and was kept as written.")
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    renumbered = np.array([*(places[label] for label in labels), np.nan])
    return replace(column, values=renumbered[np.nan_to_num(column.values, nan=-1).astype(int)], levels=tuple(places))
