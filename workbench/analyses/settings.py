"""The kinds of thing that a form asks for. Each is kept as text, the same in the window and after --set.

A setting is declared as an attribute of a plan's class, and reading that attribute on a plan gives its value.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, cast, overload

from workbench.analyses.guessing import outcome_rank
from workbench.analyses.roles import Role, facts
from workbench.data.cells import parse_cell
from workbench.data.percentages import is_percentage, meant_by_percentage
from workbench.data.table import Column, Table, number_text
from workbench.data.truth import truth_of
from workbench.distributions.base import REAL, Domain
from workbench.errors import InputError
from workbench.language.syntax import did_you_mean
from workbench.phrases import listed
from workbench.results.wording import column_naming

if TYPE_CHECKING:
    from workbench.analyses.plan import Plan

Given = Mapping[str, str]
_MOST_CHOICES = 500
_OUTCOMES = ("outcome", "columns")
# The settings that may name the column in whose units other settings are.
_MEASURED = ("outcome", "first", "estimate")


class SettingError(InputError):
    """The form cannot be used as it stands. `setting` names the place to put that right."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


def items(text: str) -> list[str]:
    """The parts of a list with commas. Backticks hold together a name that has a comma of its own."""
    parts = (part.strip() for part in re.findall(r"(?:`[^`]*`|[^,])+", text))
    return [part[1:-1].replace("``", "`") if re.fullmatch("`([^`]|``)+`", part) else part for part in parts if part]


def joined(names: Iterable[str]) -> str:
    return ",".join(f"`{name.replace('`', '``')}`" if re.search("[,`]", name) else name for name in names)


class Setting[Value]:
    """Typed text, unless `choices` gives something to choose from."""

    several = False
    """Whether more than one of the choices can be made."""
    tall = False
    """Whether typing it takes several lines."""
    example = ""
    of = ""
    """The setting that names the column whose labels are this one's choices."""

    def __init__(
        self,
        label: str,
        help: str = "",
        *,
        default: str = "",
        layouts: tuple[str, ...] = (),
        when: Callable[[Given], bool] = lambda _: True,
        section: str = "",
    ) -> None:
        """It applies only in these `layouts` of the data, if any are named, and `when` other settings call for it."""
        self.label, self.help, self.default = label, help, default
        self.layouts, self.when, self.section = layouts, when, section
        self.name, self.required = "", not default

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.name = self.name or attribute

    def named(self, name: str) -> Self:
        """For two settings of different layouts that go by one name."""
        self.name = name
        return self

    def optional(self) -> Setting[Value | None]:
        self.required = False
        return cast("Setting[Value | None]", self)

    @overload
    def __get__(self, plan: None, owner: type) -> Self: ...
    @overload
    def __get__(self, plan: Plan, owner: type) -> Value: ...
    def __get__(self, plan: Plan | None, owner: type) -> Any:
        return self if plan is None else plan.value_of(self)

    def applies(self, given: Given) -> bool:
        return (not self.layouts or given["layout"] in self.layouts) and self.when(given)

    def on_show(self, table: Table, given: Given) -> bool:
        """Whether a form to which it applies has reason to show it."""
        choices = self.choices(table, given)
        return choices is None or self.required or len(choices) > bool(self.default) or given[self.name] != self.default

    def choices(self, table: Table, given: Given) -> Mapping[str, str] | None:
        """What the user sees, by the text that it stands for."""
        return None

    def parse(self, text: str, table: Table, given: Given) -> Value:
        raise NotImplementedError

    def implied(self, table: Table, given: Given) -> str:
        """What it is taken to be when it is left empty, if the data leave no doubt."""
        return ""

    def guess(self, table: Table, given: Given) -> str:
        """What a new form starts with."""
        return ""

    def with_column_renamed(self, text: str, old: str, new: str) -> str:
        return text

    def refusal(self, reason: str) -> SettingError:
        return SettingError(self.name, f"{self.label}: {reason}")


class Option(Setting[str]):
    """The first option is the default."""

    def __init__(self, label: str, options: Mapping[str, str], help: str = "", **rest: Any) -> None:
        super().__init__(label, help, default=next(iter(options)), **rest)
        self.options = options

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        return self.options

    def parse(self, text: str, table: Table, given: Given) -> str:
        if text not in self.options:
            raise self.refusal(f'"{text}" is not one of {", ".join(self.options)}.')
        return text


class Switch(Setting[bool]):
    def __init__(self, label: str, help: str = "", on: bool = False, **rest: Any) -> None:
        super().__init__(label, help, default="yes" if on else "no", **rest)

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        return {"no": "No", "yes": "Yes"}

    def parse(self, text: str, table: Table, given: Given) -> bool:
        if text.lower() not in ("yes", "true", "1", "no", "false", "0"):
            raise self.refusal(f'"{text}" is neither yes nor no.')
        return self.is_on(text)

    @staticmethod
    def is_on(text: str) -> bool:
        return text.lower() in ("yes", "true", "1")


class _Numeric[Value](Setting[Value]):
    def __init__(self, label: str, help: str = "", domain: Domain = REAL, in_data_units: bool = False, **rest: Any):
        super().__init__(label, help, **rest)
        self.domain, self.in_data_units = domain, in_data_units

    def _unit(self, table: Table, given: Given) -> str:
        names = [given.get(part, "") for part in _MEASURED] + items(given.get("columns", ""))
        column = next((table.by_name[name] for name in names if name in table.by_name), None)
        return column_naming(column).unit if column and self.in_data_units else ""

    def number(self, text: str, table: Table, given: Given) -> float:
        """The text may also name a single number in the data."""
        value = parse_cell(text)
        if value is None and text in table.extras and table.extras[text].ndim == 0:
            value = float(table.extras[text])
        if value is None or not math.isfinite(value):
            raise self.refusal(f'"{text}" is not a number.')
        if is_percentage(text):
            try:
                value = meant_by_percentage(value, self._unit(table, given), self.domain.high <= 1)
            except InputError as error:
                raise self.refusal(str(error)) from None
        if not self.domain.contains(value):
            raise self.refusal(f"it must be {self.domain.words}, and {number_text(value)} is not.")
        return value

    def numbers(self, text: str, table: Table, given: Given) -> tuple[float, ...]:
        """With spaces or semicolons between the numbers, a comma inside one is its own."""
        parts = [part.strip(",") for part in re.split(r"[\s;]+", text) if part.strip(",")]
        if len(parts) == 1:
            if re.search(r",0\d", text):
                raise self.refusal(
                    f'"{text}" could be one number or several. Put spaces between numbers, and no commas.'
                )
            parts = parts[0].split(",")
        return tuple(self.number(part, table, given) for part in parts)


class Number(_Numeric[float]):
    def parse(self, text: str, table: Table, given: Given) -> float:
        return self.number(text, table, given)


class Numbers(_Numeric[tuple[float, ...]]):
    example = "one for each group, as in 12, 30"

    def parse(self, text: str, table: Table, given: Given) -> tuple[float, ...]:
        return self.numbers(text, table, given)


class Span(_Numeric[tuple[float, float]]):
    example = "lowest, highest"

    def parse(self, text: str, table: Table, given: Given) -> tuple[float, float]:
        ends = self.numbers(text.replace(" to ", " "), table, given)
        if len(ends) != 2 or not ends[0] < ends[1]:
            raise self.refusal("give two numbers, the lower first, as in 20, 180.")
        return ends[0], ends[1]


class NumberTable(_Numeric[tuple[tuple[float, ...], ...]]):
    """Rows on lines of their own, or between semicolons."""

    tall, example = True, "15  5\n8  12"

    def parse(self, text: str, table: Table, given: Given) -> tuple[tuple[float, ...], ...]:
        rows = tuple(self.numbers(line.strip(), table, given) for line in re.split(r"[;\n]", text) if line.strip())
        if len(set(map(len, rows))) != 1:
            raise self.refusal("every row needs the same number of cells.")
        return rows


class Names(Setting[tuple[str, ...]]):
    """Typed labels."""

    example = "as in A, B"

    def parse(self, text: str, table: Table, given: Given) -> tuple[str, ...]:
        names = tuple(" ".join(name.split()) for name in items(text))
        if len(set(names)) < len(names):
            raise self.refusal("each name must differ from the others.")
        return names


class _OfColumns[Value](Setting[Value]):
    def __init__(self, label: str, role: Role, help: str = "", hint: str = "", only_hinted: bool = False, **rest: Any):
        """A column whose name matches the pattern `hint` is chosen first; with `only_hinted`, no other is chosen."""
        super().__init__(label, help, **rest)
        self.role, self.hint, self.only_hinted = role, hint, only_hinted

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        return {column.name: column.name for column in table.columns if self.role.fits(facts(column))}

    def candidates(self, table: Table, given: Given) -> list[str]:
        """The unused columns that could be chosen unasked, the best first."""
        used = {name for text in given.values() for name in (text, *items(text))}
        names = [name for name in self.choices(table, given) if name not in used]
        hinted = [name for name in names if self.hint and re.search(self.hint, name, re.IGNORECASE)]
        likely = [name for name in names if self.role.likely(facts(table.by_name[name])) and name not in hinted]
        # Labels make better groups than numbers do, and worse measurements.
        if self.name in _OUTCOMES and not self.several:
            likely.sort(key=lambda name: outcome_rank(table, name, self.role))
        else:
            likely.sort(key=lambda name: (table.by_name[name].levels is None) == self.role.of_labels)
        return hinted if self.only_hinted else hinted + likely

    def column(self, name: str, table: Table) -> Column:
        if name in table.broken:
            raise self.refusal(f"the computed column {name} cannot be worked out: {table.broken[name]}")
        if name not in table.by_name:
            hint = did_you_mean(name, table.by_name) or (
                f" The columns are {listed(table.by_name)}." if table.columns else " No data are loaded."
            )
            raise self.refusal(f"there is no column called {name}.{hint}")
        column = table.by_name[name]
        if not self.role.fits(facts(column)):
            raise self.refusal(f"{name} must hold {self.role.words}.{_first_misfit(column, self.role)}")
        return column


def _first_misfit(column: Column, role: Role) -> str:
    if column.is_text:
        return " It holds text."
    for row in range(min(column.rows, 2000)):
        if not role.fits(facts(Column("", column.numbers[row : row + 1]))):
            return f" Row {row + 1} has {column.text(row)}."
    return ""


class OneColumn(_OfColumns[Column]):
    def parse(self, text: str, table: Table, given: Given) -> Column:
        return self.column(text if text in table.by_name or len(items(text)) != 1 else items(text)[0], table)

    def guess(self, table: Table, given: Given) -> str:
        return next(iter(self.candidates(table, given)), "") if self.required or self.only_hinted else ""

    def with_column_renamed(self, text: str, old: str, new: str) -> str:
        return new if text == old else text


class Columns(_OfColumns[tuple[Column, ...]]):
    several = True

    def parse(self, text: str, table: Table, given: Given) -> tuple[Column, ...]:
        return tuple(self.column(name, table) for name in dict.fromkeys(items(text)))

    def guess(self, table: Table, given: Given) -> str:
        names = self.candidates(table, given) if self.required else []
        return joined(names) if 1 < len(names) <= 12 else ""

    def with_column_renamed(self, text: str, old: str, new: str) -> str:
        return joined(new if name == old else name for name in items(text))


class Level(Setting[str]):
    """One of the values of the column that the setting `of` names."""

    def __init__(self, label: str, of: str, help: str = "", **rest: Any) -> None:
        super().__init__(label, help, **rest)
        self.of = of

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        column = table.by_name.get(given.get(self.of, ""))
        labels = (column.levels or column.groups[0])[:_MOST_CHOICES] if column else ()
        return {label: label for label in labels}

    def parse(self, text: str, table: Table, given: Given) -> str:
        column = table.by_name.get(given.get(self.of, ""))
        if column is None:
            return text
        if column.levels is None and (number := parse_cell(text)) is not None:
            text = number_text(number)
        elif column.levels is None and (truth := truth_of(text)) is not None and facts(column).is_binary:
            text = number_text(truth)
        by_number = {number_text(number): label for label, number in column.label_numbers.items()}
        labels = column.levels or column.groups[0]
        found = text if text in labels else by_number.get(text) if column.levels else None
        alike = [label for label in labels if label.casefold() == text.casefold()]
        return found or (alike[0] if len(alike) == 1 else "") or self.absent(text, column, labels)

    def absent(self, text: str, column: Column, labels: tuple[str, ...]) -> str:
        raise self.refusal(f'{column.name} has no value "{text}". It has {listed(labels) or "none"}.')
