"""A control for each reading option that applies to the file, showing what Automatic chose."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.data.findings import Findings
from workbench.data.options import DELIMITERS, ReadOptions
from workbench.phrases import counted
from workbench.ui.widgets import Choice, configured, label, tip

_GROUPS = {
    "The file": {"sheet": "Sheet", "encoding": "Characters", "delimiter": "Separator"},
    "The table": {"header": "Names", "units": "Units row", "skip_end": "Skip at the end"},
    "The cells": {
        "value_labels": "Value labels",
        "declared_missing": "Declared codes",
        "decimal": "Decimal mark",
        "dates": "Dates",
        "missing": "Missing codes",
        "merge_labels": "Capitals",
        "true_false": "TRUE, FALSE",
    },
}
_VALUES: dict[str, dict[Any, str]] = {
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western",
        "macintosh": "Western, old Mac",
        "cp1250": "Central European",
        "cp1257": "Baltic",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp874": "Thai",
        "cp932": "Japanese",
        "gb18030": "Chinese, simplified",
        "big5": "Chinese, traditional",
        "cp949": "Korean",
    },
    "delimiter": {mark: name.capitalize() if mark else "One column" for name, mark in DELIMITERS.items()},
    "units": {True: "Yes", False: "No"},
    "decimal": {".": "Point", ",": "Comma"},
    "dates": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first", "as-written": "Keep as written"},
    "merge_labels": {"words": "Ignore in words", "all": "Ignore in all labels", "none": "Keep labels apart"},
    "true_false": {True: "Read as 1 and 0", False: "Keep as labels"},
    "value_labels": {None: "Where all values have one", True: "Always", False: "Never"},
    "declared_missing": {True: "Read as missing", False: "Read as data"},
}
_WITHOUT_AUTOMATIC = ("merge_labels", "true_false", "value_labels", "declared_missing")
_TIPS = {
    "decimal": "For the columns whose own cells do not show their decimal mark.",
    "dates": "For the columns whose own dates do not show their order.",
    "skip_end": "Rows such as totals and footnotes. Empty rows do not count.",
    "missing": "What stands for a missing value in any column, or as in age=99 in one. Put ; between codes.",
    "merge_labels": "Whether labels that differ only in capitals are one group. Codes such as Aa often are not.",
}
_MOST_SKIPPED = 50
# The comma in -9,5 is a decimal mark, and one before an equals sign is part of a column's name.
_BETWEEN_CODES = re.compile(r";|,(?!\d|[^;]*=)")


class Controls(QWidget):
    changed = Signal(str, object)
    """An option and its new value."""

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._codes = configured(QLineEdit(placeholderText="such as -999; refused"), objectName="missing")
        self._codes.textEdited.connect(lambda: self.changed.emit("missing", self._typed_codes()))
        self._headings = {title: label(title, "title") for title in _GROUPS}
        self._choices: dict[str, Choice] = {}
        self._values: dict[str, list[object]] = {}
        for title, options in _GROUPS.items():
            self._headings[title].setContentsMargins(0, 12 * bool(self._form.rowCount()), 0, 2)
            self._form.addRow(self._headings[title])
            for option, words in options.items():
                if option != "missing":
                    self._choices[option] = Choice(option, letters=18)
                    self._choices[option].chosen.connect(partial(self._chosen, option))
                field = self._choices.get(option, self._codes)
                self._form.addRow(words, configured(field, accessibleName=words, toolTip=tip(_TIPS.get(option, ""))))

    def show_options(self, options: ReadOptions, findings: Findings, applies: set[str]) -> None:
        for title, members in _GROUPS.items():
            self._form.setRowVisible(self._headings[title], not applies.isdisjoint(members))
            for option in members:
                self._form.setRowVisible(self._choices.get(option, self._codes), option in applies)
        for option, choice in self._choices.items():
            current = getattr(options, option)
            values = _offered(option, current, findings)
            self._values[option] = list(values)
            keys = {str(place): words for place, words in enumerate(values.values())}
            choice.offer(keys, str(list(values).index(current)))
        if self._typed_codes() != options.missing:
            self._codes.setText("; ".join(options.missing))

    def _chosen(self, option: str, key: str) -> None:
        self.changed.emit(option, self._values[option][int(key)])

    def _typed_codes(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, _BETWEEN_CODES.split(self._codes.text()))))


def _offered(option: str, current: object, findings: Findings) -> Mapping[Any, str]:
    values = _values(option, findings)
    if option in _WITHOUT_AUTOMATIC:
        return values
    if current is not None:
        return {None: "Automatic", **values, current: values.get(current, str(current))}
    found = findings.chosen.get(option)
    return {None: "Automatic" if found is None else f"Automatic: {values.get(found, str(found).upper())}", **values}


def _values(option: str, findings: Findings) -> dict[Any, str]:
    if option == "sheet":
        return {name: name for name in findings.sheets}
    if option == "header":
        word = "Row" if findings.sheets else "Line"
        return {0: "None"} | {number: f"{word} {number}" for number, line in findings.lines.items() if line.strip()}
    if option == "skip_end":
        return {0: "Nothing"} | {rows: counted(rows, "row") for rows in range(1, _MOST_SKIPPED + 1)}
    return _VALUES[option]
