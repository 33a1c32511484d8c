"""A filled form, as a project keeps it, and the model text that follows from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from workbench.analyses.writing import Supplied, Writer, constants_in, distributions_in
from workbench.data.table import Table
from workbench.errors import InputError
from workbench.language.script import read_script
from workbench.language.syntax import quoted
from workbench.results.wording import titled

if TYPE_CHECKING:
    from workbench.analyses.plan import Plan


_MOST_DORMANT = 100


@dataclass(frozen=True)
class Dormant:
    """A prior that comes back when a line with its key and its basis does."""

    supplied: Supplied
    prior: str
    title: str

    def with_column_renamed(self, old: str, new: str) -> Dormant:
        def renamed(text: str) -> str:
            return "|".join(
                new if part == old else quoted(new) if part == quoted(old) else part for part in text.split("|")
            )

        line = self.supplied
        return replace(self, supplied=replace(line, key=renamed(line.key), basis=renamed(line.basis)))


@dataclass(frozen=True)
class Form:
    kind: str
    settings: Mapping[str, str] = field(hash=False)
    supplied: tuple[Supplied, ...] = ()
    """One for each `~` line of the model's text."""
    dormant: tuple[Dormant, ...] = ()
    """The user's own priors that the present settings have no place for, the latest last."""

    @property
    def plan_type(self) -> type[Plan]:
        # Not at the top, so that the window starts without the catalogue.
        from workbench.analyses.catalogue import plan_of

        return plan_of(self.kind)

    def with_column_renamed(self, old: str, new: str) -> Form:
        settings = dict(self.settings)
        for setting in self.plan_type.settings():
            if setting.name in settings:
                settings[setting.name] = setting.with_column_renamed(settings[setting.name], old, new)
        dormant = tuple(each.with_column_renamed(old, new) for each in self.dormant)
        return replace(self, settings=settings, dormant=dormant)

    def with_labels_renamed(self, column: str, names: Mapping[str, str]) -> Form:
        given = self.settings
        levels = (each.name for each in self.plan_type.settings() if each.of and given.get(each.of) == column)
        return replace(self, settings={**given, **{at: names[given[at]] for at in levels if given.get(at) in names}})


@dataclass(frozen=True)
class Filled:
    plan: Plan
    form: Form
    text: str


def fill(form: Form, table: Table, text: str = "", in_order: bool = False) -> Filled:
    """`text` is the model as it stands, whose priors are kept. `in_order` is for when only names have changed."""
    plan, present = form.plan_type(form.settings, table), distributions_in(text) if text else []
    if text and len(present) != len(form.supplied):
        raise InputError("The model's text no longer matches its form. Choose Edit as text in the Model panel.")
    writer = Writer(
        table,
        plan.basis + plan.given.get("range", ""),
        [*zip(form.supplied, present, strict=False), *((each.supplied, each.prior) for each in form.dormant)],
        in_order,
        constants_in(text) if text else {},
    )
    writer.comment(plan.title)
    plan.write(writer)
    written = {(each.key, each.basis) for each in writer.supplied}
    own = (*form.dormant, *(() if in_order else _edited(form, text, present)))
    dormant = tuple(each for each in own if (each.supplied.key, each.supplied.basis) not in written)
    return Filled(plan, replace(form, supplied=tuple(writer.supplied), dormant=dormant[-_MOST_DORMANT:]), writer.text)


def _edited(form: Form, text: str, present: list[str]) -> Iterator[Dormant]:
    lines = [line.statement for line in read_script(text).lines if line.distribution] if text else []
    for supplied, prior, statement in zip(form.supplied, present, lines, strict=False):
        if prior != supplied.default:
            yield Dormant(supplied, prior, titled("", statement.title).words or str(statement.name or "data"))
