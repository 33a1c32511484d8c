"""The options for reading a data file, which every command with --data shares."""

import argparse
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.data.options import SPELLINGS, ReadOptions, flag
from workbench.data.questions import Offer

if TYPE_CHECKING:
    from workbench.data.table import Table
    from workbench.project.sheet import Sheet


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the data", "Needed only where the file does not speak for itself.")

    def choice(option: str, meaning: str, shown: str | None = None) -> None:
        group.add_argument(flag(option), choices=SPELLINGS[option], metavar=shown, help=meaning)

    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or by number from 1")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1250 or shift_jis")
    choice("delimiter", "what separates the columns")
    group.add_argument("--header", type=int, metavar="LINE", help="the line with the columns' names; 0 for none")
    choice("units", "whether the row under the header holds units")
    group.add_argument("--skip-end", type=int, metavar="ROWS", help="rows at the end that are not data; 0 keeps totals")
    choice("decimal", "the decimal mark", "{point,comma}")
    choice("dates", "the order of day, month and year")
    group.add_argument("--missing", action="append", metavar="[COLUMN=]CODE", help="a code for a missing value")
    choice("merge_labels", "which labels are one group if they differ only in capitals; default: words")
    choice("true_false", "what a column of TRUE and FALSE becomes; default: numbers")
    choice("value_labels", "whether SPSS or Stata labels replace numbers; default: where every number has one")
    choice("declared_missing", "whether the missing codes that an SPSS file declares apply; default: yes")


def read_options(given: argparse.Namespace) -> ReadOptions:
    chosen = {
        field.name: SPELLINGS[field.name][value] if field.name in SPELLINGS else value
        for field in fields(ReadOptions)
        if (value := getattr(given, field.name)) is not None
    }
    return replace(ReadOptions(**chosen), missing=tuple(given.missing or ()))


def read_data(path: Path | None, options: ReadOptions) -> Sheet:
    # Not at the top, so that --help needs no NumPy.
    from workbench.data.reading import read_table
    from workbench.project.document import SUFFIX
    from workbench.project.sheet import Sheet, Source

    if path and path.suffix.lower() == SUFFIX:
        from workbench.project.file import open_project

        return open_project(path).document.sheet
    return Sheet(read_table(path, options), Source(path.absolute(), options)) if path else Sheet()


def with_flags(table: Table) -> Table:
    """With notes that name the flags for reading it otherwise."""
    return replace(table, notes=tuple(note.with_flags if isinstance(note, Offer) else note for note in table.notes))
