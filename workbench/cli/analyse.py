"""The `analyse` command."""

import argparse
import textwrap
from dataclasses import replace
from typing import Any

from workbench.analyses.catalogue import kinds, plan_of
from workbench.analyses.faults import faults_in_plain_words
from workbench.analyses.running import prepared
from workbench.analyses.settings import Option, Setting, SettingError, Switch
from workbench.cli.fit import run
from workbench.cli.reading import read_data, read_options
from workbench.errors import InputError
from workbench.project.document import Analysis


def description(kind: str | None) -> str:
    """For --help: the kinds, or one kind's settings."""
    if kind is None:
        return "\n".join(["kinds:", *(f"  {name:17}{plan.question}" for name, plan in kinds().items())])
    plan = plan_of(kind)
    settings = plan.settings()[1:]
    groups = {
        f"data as {words[0].lower()}{words[1:]}" if len(plan.layouts) > 1 else "settings": [
            each for each in settings if layout in each.layouts
        ]
        for layout, words in plan.layouts.items()
    }
    groups.setdefault("settings", []).extend(each for each in settings if not each.layouts)
    parts = ("\n".join([f"{heading}:", *map(_line, own)]) for heading, own in groups.items() if own)
    return "\n\n".join([f"{plan.title}. {plan.question}", *parts])


def _line(setting: Setting[Any]) -> str:
    values = (
        "yes, no" if isinstance(setting, Switch) else ", ".join(setting.options) if isinstance(setting, Option) else ""
    )
    parts = [
        f"{setting.label}{'' if setting.required or setting.default else ' (optional)'}.",
        setting.help,
        values and f"One of: {values}.",
        "Several go between commas." * setting.several,
        "Rows go between semicolons." * setting.tall,
        setting.default and f"Default: {setting.default}.",
    ]
    text = " ".join(filter(None, parts))
    return textwrap.fill(text, 100, initial_indent=f"  {setting.name:16} ", subsequent_indent=" " * 19)


def _pairs(texts: list[str], sign: str, flag: str, shape: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts:
        name, found, value = (part.strip() for part in text.partition(sign))
        if not found or not value:
            raise InputError(f"{flag} takes {shape}, and not {text}.")
        if pairs.setdefault(name, value) != value:
            raise InputError(f"{flag} gives {name} twice.")
    return pairs


def run_analyse(given: argparse.Namespace) -> int:
    settings = _pairs(given.set, "=", "--set", "NAME=VALUE")
    priors = _pairs(given.prior, "~", "--prior", '"NAME ~ DISTRIBUTION"')
    sheet = read_data(given.data, read_options(given))
    try:
        filled = prepared(given.kind, settings, sheet.table, priors)
    except SettingError as error:
        raise InputError(f"{error} Use --set {error.setting}=…, or see analyse {given.kind} --help.") from None
    if given.model_text:
        print(filled.text, end="")
        return 0
    with faults_in_plain_words(filled.text):
        return run(given, replace(Analysis(filled.plan.title, filled.text), form=filled.form), sheet, filled.plan)
