"""An analysis from its settings to its result, for the command line and for Python."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from workbench.analyses.catalogue import plan_of
from workbench.analyses.faults import faults_in_plain_words
from workbench.analyses.form import Filled, Form, fill
from workbench.analyses.settings import joined
from workbench.data.table import Table
from workbench.errors import InputError
from workbench.inference.options import FitOptions
from workbench.language.checker import observed_lines
from workbench.language.script import read_script
from workbench.language.syntax import did_you_mean
from workbench.phrases import listed
from workbench.results.fitting import Data, fit, interpreted, table_of
from workbench.results.result import Result


def analyse(
    kind: str, data: Data = None, *, priors: Mapping[str, str] | None = None, level: float = 0.95, **settings: Any
) -> Result:
    """Run one of the everyday analyses. The settings are those of `bayes-workbench analyse KIND --help`.

    `priors` replaces default priors by name, as in {"p": "Beta(2, 10)"}. The options of `fit` can be given too.
    """
    options = {each.name: settings.pop(each.name) for each in fields(FitOptions) if each.name in settings}
    table = table_of(data)
    filled = prepared(kind, {name: _text(value) for name, value in settings.items()}, table, priors or {})
    with faults_in_plain_words(filled.text):
        return interpreted(fit(filled.text, table, level=level, **options), filled.plan)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return "" if value is None else str(value)
    if all(isinstance(each, str) for each in value):
        return joined(value)
    return (
        "; ".join(map(_text, value)) if any(hasattr(each, "__len__") for each in value) else " ".join(map(str, value))
    )


def prepared(kind: str, given: Mapping[str, str], table: Table, priors: Mapping[str, str]) -> Filled:
    plan = plan_of(kind)
    given = {name: text for name, text in given.items() if text}
    plan.check_names(given, table)
    filled = fill(Form(kind, {**given, "layout": plan.completed(given, table)["layout"]}), table)
    script = read_script(filled.text)
    observed = observed_lines(script, table.names)
    lines = {line.statement.name: line for line in script.lines if line.distribution and line.number not in observed}
    for name, prior in priors.items():
        if name not in lines:
            known = list(map(str, lines))
            raise InputError(
                f"There is no prior for {name}.{did_you_mean(name, known)} They are for {listed(known, 30)}."
            )
        if len(read_script(f"x ~ {prior}").lines) > 1:
            raise InputError(f"The prior for {name} must be one distribution, on one line.")
    changes = {(lines[name].number, lines[name].statement.value.span): prior.strip() for name, prior in priors.items()}
    return replace(filled, text=script.rewritten(changes))
