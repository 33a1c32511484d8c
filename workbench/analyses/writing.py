"""Write model text, and keep the priors that the user already has."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from workbench.data.table import Column, Table, number_text
from workbench.language.script import read_script
from workbench.language.syntax import label_text, quoted

# The default prior and the title of the parameter that makes a family more forgiving.
FREEDOM = "Truncated(Gamma(2, 0.1), lower=1)", "number of degrees of freedom"
DISPERSION = "LogNormal(1.5, 2)", "dispersion, which is small for erratic counts"


@dataclass(frozen=True)
class Supplied:
    """One `~` line as the form wrote it."""

    key: str
    basis: str
    """What its numbers were scaled to. The user's version of the line stands for as long as this does."""
    default: str

    @property
    def is_scaled(self) -> bool:
        """Whether the default was worked out from the data. Any other is the last part of its own basis."""
        return self.basis.endswith("|")


def distributions_in(text: str) -> list[str]:
    script = read_script(text)
    return [script.right_side(line.number) for line in script.lines if line.distribution]


def constants_in(text: str) -> dict[str, float]:
    """The names that are defined as plain numbers."""
    script = read_script(text)
    lines = (line for line in script.lines if not line.distribution)
    sources = {str(line.statement.name): script.right_side(line.number) for line in lines}
    return {name: float(source) for name, source in sources.items() if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", source)}


def free_name(wanted: str, table: Table) -> str:
    while wanted in table.names:
        wanted += "_"
    return wanted


def plain_name(text: str) -> str:
    """Text as part of a name that needs no backticks."""
    return re.sub(r"\W+", "_", text).strip("_") or "x"


def is_level(column: Column, label: str) -> str:
    """A formula that is 1 in the rows with this label, which may be one that has not happened yet."""
    if column.levels and label not in column.levels and len(column.levels) == 1:
        return f"({quoted(column.name)} != {label_text(column.levels[0])})"
    if not column.levels and column.missing.all():
        return f"({quoted(column.name)} == 1)"
    return f"({quoted(column.name)} == {label_text(label) if column.levels is not None else label})"


def _labels_text(labels: Iterable[str]) -> str:
    """For the end of a title."""
    return f"{{{' | '.join(label.translate(str.maketrans('{|}', '(/)')).strip() or '-' for label in labels)}}}"


def list_text(values: Iterable[float | str]) -> str:
    return f"[{', '.join(label_text(each) if isinstance(each, str) else number_text(each) for each in values)}]"


class Writer:
    def __init__(
        self,
        table: Table,
        basis: str,
        earlier: Sequence[tuple[Supplied, str]],
        in_order: bool,
        constants: Mapping[str, float],
    ) -> None:
        """`earlier` has each line as it was supplied and as it stands. `in_order` takes them whatever their basis."""
        self._table, self._basis, self._earlier, self._in_order = table, basis, earlier, in_order
        self._constants, self._constants_written = constants, 0
        self._lines: list[str] = []
        self.supplied: list[Supplied] = []

    @property
    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def comment(self, text: str = "") -> None:
        """With no text, an empty line."""
        self._lines.append(f"# {' '.join(text.split())}" if text else "")

    def prior(
        self,
        name: str,
        default: str | Callable[[], str],
        title: str,
        unit: str = "",
        over: str = "",
        basis: str = "",
        follows: bool = False,
        key: str = "",
        labels: Sequence[str] = (),
    ) -> str:
        """Declare a parameter, with one element for each of `over` if that is given. Gives its name as it is typed.

        A default that is scaled to the data is given as a function, which is called only if there is no earlier prior
        with the same name, the same `basis`, and the same `Plan.basis`. One that `follows` is worked out afresh until
        the user changes it. That suits typed numbers, which have no column whose change would rescale it.
        A `key` stands in for a name that may change. `labels` are for elements that go by their places.
        """
        typed = quoted(free_name(name, self._table))
        distribution = self._distribution(key or name, default, basis, follows)
        self._add(f"{typed}[{over}]" if over else typed, "~", distribution, title, unit, labels)
        return typed

    def define(self, name: str, formula: str, title: str = "", unit: str = "") -> str:
        typed = quoted(free_name(name, self._table))
        self._add(typed, "=", formula, title, unit)
        return typed

    def constant(self, name: str, default: Callable[[], float | None]) -> float | None:
        """Define a number that is taken from the data once, and then stays put. A default of None writes nothing."""
        value = self._constants[name] if name in self._constants else default()
        if value is not None:
            if self._in_order:
                value = next(iter(list(self._constants.values())[self._constants_written :]), value)
            self._constants_written += 1
            self.define(name, number_text(value))
        return value

    def observe(
        self, outcome: str, distribution: str, title: str = "", unit: str = "", labels: Sequence[str] = ()
    ) -> None:
        """`labels` say what the outcome's values stand for, if they only number its classes."""
        self._add(outcome, "~", self._distribution(f"data {outcome}", distribution, ""), title, unit, labels)

    def _distribution(self, key: str, default: str | Callable[[], str], basis: str, follows: bool = False) -> str:
        fixed = isinstance(default, str) or follows
        basis = "|".join([self._basis, basis, default if isinstance(default, str) else ""])
        matches = (
            self._earlier[len(self.supplied) :][:1]
            if self._in_order
            else [pair for pair in self._earlier if (pair[0].key, pair[0].basis) == (key, basis)]
        )
        if matches and (not fixed or matches[0][0].default != matches[0][1]):
            first, present = (default if isinstance(default, str) else matches[0][0].default), matches[0][1]
        else:
            first = present = default if isinstance(default, str) else default()
        self.supplied.append(Supplied(key, basis, first))
        return present

    def _add(self, left: str, relation: str, right: str, title: str, unit: str, labels: Sequence[str] = ()) -> None:
        unit = unit.replace("(", "[").replace(")", "]")
        # A bracket at the end of a title is its unit, so a title that has one of its own needs an empty unit.
        title = f"{title} ({unit})" if unit or title.endswith((")", "}")) else title
        title = " ".join((f"{title} {_labels_text(labels)}" if len(labels) > 1 else title).split())
        self._lines.append(f"{left} {relation} {right}" + f"  #: {title}" * bool(title))
