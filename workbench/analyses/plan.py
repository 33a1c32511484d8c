"""A kind of analysis, as a class; and with its settings read against a table, as an instance."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar

from workbench.analyses.settings import Given, Option, Setting, SettingError
from workbench.analyses.writing import Writer, free_name
from workbench.data.table import Table
from workbench.errors import InputError
from workbench.language.syntax import did_you_mean
from workbench.results.figures.marks import Figure
from workbench.results.interpretation import Interpretation


class Plan(Interpretation):
    kind: ClassVar[str] = ""
    """Its name on the command line, in saved projects, and of its help page."""
    title: ClassVar[str]
    question: ClassVar[str]
    """What the user wants to know, in their words."""
    order: ClassVar[int] = 100
    layouts: ClassVar[Mapping[str, str]] = {"rows": "One row for each case"}
    """The shapes that its data can come in, the commonest first."""

    def __init__(self, given: Given, table: Table) -> None:
        self.table, self.given = table, self.completed(given, table)
        self._values = {setting: self._read(setting) for setting in self.asked(self.given)}
        self.layout = self.given["layout"]
        self.prepare()

    # What a kind of analysis fills in, with the methods of `Interpretation`

    @classmethod
    def picture(cls) -> Figure:
        """A small sketch of the question, in the unit square."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Check that the settings make sense together, and work out what the other methods share.

        This runs on the GUI thread after each edit of the data, so anything slow belongs in a cached property.
        """

    @property
    def basis(self) -> str:
        """What all the priors are about, such as the outcome's name. When it changes they return to their defaults."""
        return ""

    def write(self, text: Writer) -> None:
        raise NotImplementedError

    @classmethod
    def remedy(cls, change: str, given: Given) -> dict[str, str]:
        """The settings that give it `heavy tails` or `extra spread`. With none, its text is rewritten instead."""
        return {}

    def name(self, wanted: str) -> str:
        """What the quantity that was written as `wanted` is called, since it must differ from every column."""
        return free_name(wanted, self.table)

    # Settings

    @classmethod
    @cache
    def settings(cls) -> list[Setting[Any]]:
        """In the order of the form: a class's own before those that it inherits, and each section after the rest."""
        layout = Option("Data", cls.layouts, "How the data are laid out.").named("layout")
        names = dict.fromkeys(name for each in cls.__mro__ for name in vars(each))
        found = [each for name in names if isinstance(each := getattr(cls, name, None), Setting)]
        return [layout, *sorted(found, key=lambda setting: setting.section)]

    @classmethod
    def asked(cls, given: Given) -> list[Setting[Any]]:
        return [setting for setting in cls.settings() if setting.applies(given)]

    @classmethod
    def completed(cls, given: Given, table: Table) -> dict[str, str]:
        """With every name, and every default. A layout that is not named is the one that the other settings suit."""
        layout = given.get("layout") or max(cls.layouts, key=lambda each: cls._aptness(each, given, table))
        return cls._with_defaults({**given, "layout": layout})

    @classmethod
    def _with_defaults(cls, given: Given) -> dict[str, str]:
        settings = sorted(cls.settings(), key=lambda each: given["layout"] in each.layouts)
        return {each.name: given.get(each.name, "").strip() or each.default for each in settings}

    @classmethod
    def _aptness(cls, layout: str, given: Given, table: Table) -> tuple[int, int, int]:
        whole = cls._with_defaults({**given, "layout": layout})
        asked = cls.asked(whole)

        def parses(setting: Setting[Any]) -> bool:
            try:
                setting.parse(given[setting.name], table, whole)
            except InputError:
                return False
            return True

        own = [each for each in asked if given.get(each.name)]
        return len(own), sum(map(parses, own)), -sum(each.required and each not in own for each in asked)

    @classmethod
    def check_names(cls, given: Given, table: Table) -> None:
        """A typed setting that would be ignored is a slip. In the window such settings are merely hidden."""
        whole, known = cls.completed(given, table), {each.name for each in cls.settings()}
        for name in given:
            if name not in known:
                hint = did_you_mean(name, known) or f" It has {', '.join(sorted(known))}."
                raise InputError(f"{cls.kind} has no setting called {name}.{hint}")
        # An unknown option would make others look out of place.
        for option in (each for each in cls.asked(whole) if isinstance(each, Option)):
            option.parse(whole[option.name], table, whole)
        for name in given.keys() - {each.name for each in cls.asked(whole)}:
            raise InputError(f"The setting {name} does not go with the others that are given. Leave it out.")

    def _read(self, setting: Setting[Any]) -> Any:
        if text := self.given[setting.name] or setting.implied(self.table, self.given):
            return setting.parse(text, self.table, self.given)
        if setting.required:
            verb = "Enter" if setting.choices(self.table, self.given) is None else "Choose"
            raise SettingError(setting.name, f"{verb} a value for “{setting.label}”.")
        return None

    def value_of(self, setting: Setting[Any]) -> Any:
        """A setting that does not apply has its default, or is None."""
        if setting in self._values:
            return self._values[setting]
        return setting.parse(setting.default, self.table, self.given) if setting.default else None

    # A first form

    @classmethod
    def guessed(cls, table: Table, given: Given) -> dict[str, str]:
        """The empty settings of this layout, filled with the columns that suit them."""
        found = dict(given)
        # Those that know a column by its name choose first.
        for setting in sorted(cls.settings(), key=lambda each: not getattr(each, "only_hinted", False)):
            if not found.get(setting.name) and setting.applies(whole := cls._with_defaults(found)):
                in_use = {each.name: whole[each.name] for each in cls.asked(whole) if each.name != "layout"}
                found[setting.name] = setting.guess(table, {"layout": ""} | in_use)
        return {name: text for name, text in found.items() if text}

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        """Settings that work for these data, if the columns suggest any."""
        for layout in cls.layouts:
            try:
                cls(given := cls.guessed(table, {"layout": layout}), table)
            except InputError:
                continue
            return given
        return None
