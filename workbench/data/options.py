"""What the user can settle about how a file is read."""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.errors import DataError

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to cancel."""

DECIMALS = {"point": ".", "comma": ",", ".": ".", ",": ","}
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": ""}
MERGES = ("words", "none", "all")
DATES = ("dmy", "mdy", "ymd", "as-written")
_FOR_A_COLUMN = re.compile(r"(.*\w.*)=.+")
_YES_NO = {"yes": True, "no": False}

SPELLINGS: Mapping[str, Mapping[str, Any]] = {
    "decimal": DECIMALS,
    "delimiter": DELIMITERS,
    "units": _YES_NO,
    "dates": {order: order for order in DATES},
    "true_false": {"numbers": True, "labels": False},
    "merge_labels": {merge: merge for merge in MERGES},
    "value_labels": _YES_NO,
    "declared_missing": _YES_NO,
}
"""For each option with a few values, the command line's words for them."""


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    decimal: str | None = None
    """The decimal mark, "." or ",", of the columns whose own cells do not show it."""
    delimiter: str | None = None
    """One of the values of `DELIMITERS`."""
    header: int | None = None
    """The line, or row of a sheet, that holds the columns' names, from 1; 0 if there is none."""
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    """The user's own codes for a missing value, such as -999, or age=-999 for one column."""
    merge_labels: str = "words"
    """Which labels are one group when they differ only in capitals: whole words, none, or all."""
    sheet: str | None = None
    """A sheet's name, or else its number from 1."""
    units: bool | None = None
    """Whether the row under the header holds units."""
    skip_end: int | None = None
    """How many filled rows at the end are not data. Footnotes and totals are then not looked for."""
    dates: str | None = None
    """One of `DATES`, for the columns whose own cells do not show their order."""
    true_false: bool = True
    """Whether a column of TRUE and FALSE becomes 1 and 0."""
    value_labels: bool | None = None
    """Whether an SPSS or Stata variable's labels replace its numbers. None: where every number has one."""
    declared_missing: bool = True
    """Whether the codes that an SPSS file declares are missing values."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise DataError("The decimal mark must be a point or a comma.")
        if self.delimiter not in (None, *DELIMITERS.values()):
            raise DataError(f"The delimiter must be one of: {', '.join(DELIMITERS)}.")
        if self.header is not None and self.header < 0:
            raise DataError("The header is a line number from 1, or 0 if the columns have no names.")
        if self.merge_labels not in MERGES:
            raise DataError(f"The labels to merge must be one of: {', '.join(MERGES)}.")
        if self.skip_end is not None and self.skip_end < 0:
            raise DataError("The number of rows to skip at the end must be 0 or more.")
        if self.dates not in (None, *DATES):
            raise DataError(f"The order of dates must be one of: {', '.join(DATES)}.")

    def codes_for(self, column: str) -> tuple[str, ...]:
        """The missing codes that apply to this column."""
        own = f"{column}="
        codes = (code for code in self.missing if code.startswith(own) or not _FOR_A_COLUMN.fullmatch(code))
        return tuple(dict.fromkeys(code.removeprefix(own).strip() for code in codes))

    @property
    def coded_columns(self) -> list[str]:
        """The columns that are named in the missing codes."""
        return [found[1] for code in self.missing if (found := _FOR_A_COLUMN.fullmatch(code))]


AUTOMATIC = ReadOptions()


def flag(option: str, value: object = None) -> str:
    """How the command line spells an option, perhaps with a value."""
    name = "--" + option.replace("_", "-")
    if value is None:
        return name
    if option not in SPELLINGS:
        return f"{name}={shlex.quote(str(value))}"
    return f"{name} {next(word for word, meaning in SPELLINGS[option].items() if meaning == value)}"


def unwatched(_: float) -> None:
    """The progress of work that nobody is waiting to see."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one part of the work."""
    return lambda share: progress(start + share * (end - start))
