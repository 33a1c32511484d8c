"""Which value of a yes-or-no outcome is counted."""

from collections.abc import Iterator, Mapping

from workbench.analyses.settings import Given, Level
from workbench.analyses.writing import Writer
from workbench.data.numerals import is_missing
from workbench.data.table import Column, Table
from workbench.phrases import listed
from workbench.results.checks import Check

# Each word for a success, with its word for a failure.
_PAIRS = {
    "1": "0",
    "yes": "no",
    "y": "n",
    "true": "false",
    "t": "f",
    "success": "failure",
    "pass": "fail",
    "heads": "tails",
}


def _labels(column: Column) -> tuple[str, ...]:
    return column.levels or column.groups[0]


def obvious_success(column: Column) -> str:
    """The value that plainly means a success, even if only its opposite has happened so far."""
    labels = _labels(column)
    spelt = {label.lower(): label for label in labels}
    for yes, no in _PAIRS.items():
        # A lone F or N is as likely to be a sex or a direction.
        if len(spelt) == len(labels) and spelt.keys() <= {yes, no} and spelt.keys() not in ({"f"}, {"n"}):
            failure = spelt.get(no, no)
            return spelt.get(yes, yes.upper() if failure.isupper() else yes.title() if failure.istitle() else yes)
    by_number = {number: label for label, number in column.label_numbers.items()}
    return by_number[1] if by_number.keys() == {0, 1} else ""


class Success(Level):
    def implied(self, table: Table, given: Given) -> str:
        column = table.by_name.get(given.get(self.of, ""))
        return obvious_success(column) if column else ""

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        offered, implied = super().choices(table, given), self.implied(table, given)
        return {**offered, implied: implied} if offered and implied else offered

    def guess(self, table: Table, given: Given) -> str:
        column, offered = table.by_name.get(given.get(self.of, "")), self.choices(table, given)
        if column is None or not offered:
            return ""
        return obvious_success(column) or (column.success if column.levels else max(offered, key=float))

    def absent(self, text: str, column: Column, labels: tuple[str, ...]) -> str:
        """A value that has not happened yet would look just like a slip, unless it is the opposite of what has."""
        opposites = _PAIRS | {no: yes for yes, no in _PAIRS.items()}
        if all(opposites.get(label.lower()) == text.lower() for label in labels):
            return text
        return super().absent(text, column, labels)


def observe_successes(text: Writer, outcome: str, chance: str, column: Column, success: str) -> None:
    others = [label for label in _labels(column) if label != success]
    labels = others[0] if len(others) == 1 else "other", success
    text.observe(outcome, f"Bernoulli({chance})", f"“{success}” in {column.name}", labels=labels)


def success_checks(column: Column, success: str) -> Iterator[Check]:
    """Every other value counts as a failure, which may not be what was meant."""
    others = [label for label in column.groups[0] if label != success]
    if alike := [f'"{label}"' for label in others if label.casefold().strip(" .") == success.casefold().strip(" .")]:
        detail = f'Only "{success}" is counted. If they mean the same, give them one spelling in {column.name}.'
        yield Check("fit", "warning", f"The rows with {listed(alike)} are not counted as successes", detail)
    elif len(others) > 1 and (blank := [f'"{label}"' for label in others if is_missing(label)]):
        detail = f"If that means no answer, clear those cells of {column.name} or declare it as missing."
        yield Check("fit", "warning", f'The rows with {listed(blank)} count against "{success}"', detail)
    elif len(others) > 1:
        detail = f'These all count against "{success}": {listed(others)}. To leave one out, declare it as missing.'
        yield Check("rows", "note", f"{column.name} has more than two values", detail)
