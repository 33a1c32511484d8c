"""Pinned priors: named rivals of an analysis's own. All else about a rival is the analysis as it now stands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count

from workbench.analyses.form import Form
from workbench.errors import InputError
from workbench.language.checker import observed_lines
from workbench.language.script import Line, Script, read_script
from workbench.language.syntax import names_in
from workbench.phrases import listed
from workbench.project.document import MOST_PINS, Analysis, Document, Inputs, Pin, PinnedPrior
from workbench.results.wording import symbol_of

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Applied:
    """A pin in the present model."""

    text: str | None
    """The model with the pinned priors, or None if none of them has a place in it."""
    differences: tuple[str, ...] = ()
    """The pinned priors that are not the present ones, as statements."""
    remark: str = ""
    """What no longer applies."""


def _priors(script: Script, form: Form | None, columns: tuple[str, ...]) -> dict[int, PinnedPrior]:
    """By line: each unknown's distribution, and each named constant that a prior takes."""
    observed = observed_lines(script, columns)
    stated = [line for line in script.lines if line.distribution]
    supplied = dict(zip((line.number for line in stated), form.supplied if form else (), strict=False))
    lines = [line for line in stated if line.number not in observed]
    taken = {name for line in lines for name in names_in(line.statement.value)}
    adjustable = {control.line for control in script.controls}
    lines += [
        line for line in script.lines if not line.distribution and line.number in adjustable and _name(line) in taken
    ]
    found = {}
    for line in lines:
        prior = PinnedPrior(_name(line), script.right_side(line.number))
        own = supplied.get(line.number)
        found[line.number] = replace(prior, key=own.key, basis=own.basis) if own else prior
    return found


def _name(line: Line) -> str:
    return str(line.statement.name)


def _present(document: Document, changes: Mapping[str, str]) -> tuple[PinnedPrior, ...]:
    """A line such as `theta[school] ~ Normal(mu, tau)` states no number, so it stays part of the shared model."""
    script = read_script(document.analysis.text)
    priors, adjustable = _priors(script, document.analysis.form, document.sheet.names), script.controls
    if unknown := changes.keys() - {each.name for each in priors.values()}:
        raise InputError(f"The model has no prior for {listed(sorted(unknown))}.")
    return tuple(
        replace(each, text=changes.get(each.name, each.text))
        for number, each in priors.items()
        if each.name in changes
        or any(control.line == number for control in adjustable)
        or not names_in(script.line(number).statement.value)
    )


@lru_cache(maxsize=64)
def _applied(pin: Pin, text: str, form: Form | None, columns: tuple[str, ...]) -> Applied:
    try:
        script = read_script(text)
    except InputError:
        return Applied(None, remark="It waits until the model can be read.")
    priors = _priors(script, form, columns)
    by_key = {(each.key, each.basis): number for number, each in priors.items()}
    by_name = {each.name: number for number, each in priors.items()}
    changes, differences, gone = {}, [], []
    for pinned in pin.priors:
        # A form may rename an unknown, or keep its name while it comes to be about another column.
        number = by_key.get((pinned.key, pinned.basis)) if form and pinned.key else by_name.get(pinned.name)
        if number is None:
            gone.append(symbol_of(pinned.name))
            continue
        statement = script.line(number).statement
        changes[number, statement.value.span] = pinned.text
        if pinned.text != priors[number].text:
            differences.append(f"{symbol_of(priors[number].name)} {statement.relation} {pinned.text}")
    lost = f"the {listed(gone, 4)} that it was pinned for {'are' if len(gone) > 1 else 'is'} no longer in the model"
    if not changes:
        return Applied(None, remark=f"It no longer applies: {lost}.")
    remark = f"It applies only in part: {lost}." if gone else ""
    return Applied(script.rewritten(changes) if differences else text, tuple(differences), remark)


def applied(document: Document, analysis: Analysis, pin: Pin) -> Applied:
    return _applied(pin, analysis.text, analysis.form, document.sheet.names)


def rival_inputs(document: Document, analysis: Analysis, pin: Pin) -> Inputs | None:
    text = applied(document, analysis, pin).text
    return None if text is None else replace(document.inputs(analysis), text=text)


def all_inputs(document: Document) -> list[Inputs]:
    """Of every analysis and every rival, once each."""
    rivals = (rival_inputs(document, analysis, pin) for analysis in document.analyses for pin in analysis.pins)
    return list(dict.fromkeys([*map(document.inputs, document.analyses), *filter(None, rivals)]))


def _free(name: str, pins: tuple[Pin, ...]) -> str:
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(each for each in names if all(pin.name != each for pin in pins))


def _named(priors: tuple[PinnedPrior, ...], name: str, pins: tuple[Pin, ...]) -> Pin:
    """With no name, a lone prior goes by its own text."""
    if name := " ".join(name.split())[:_LONGEST_NAME]:
        return Pin(_free(name, pins), priors)
    if len(priors) == 1 and len(priors[0].text) <= _LONGEST_NAME / 2:
        return Pin(_free(priors[0].text, pins), priors)
    return Pin(next(each for each in map("Rival {}".format, count(1)) if _free(each, pins) == each), priors)


def with_pin(document: Document, name: str = "", priors: Mapping[str, str] | None = None) -> Document:
    """The present priors as a rival, but for those in `priors`, which gives a distribution's text for a parameter."""
    pins, present = document.analysis.pins, _present(document, priors or {})
    if not present:
        raise InputError("This model has no prior to pin.")
    if same := next((pin for pin in pins if pin.priors == present), None):
        raise InputError(f"These priors are already pinned, as “{same.name}”. Change a prior, and then pin again.")
    if len(pins) >= MOST_PINS:
        raise InputError(f"An analysis holds at most {MOST_PINS} pinned priors. Remove one in the Priors panel first.")
    return document.with_analysis(pins=(*pins, _named(present, name, pins)))


def without_pin(document: Document, pin: Pin) -> Document:
    return document.with_analysis(pins=tuple(each for each in document.analysis.pins if each != pin))


def with_pin_renamed(document: Document, pin: Pin, name: str) -> Document:
    name, pins = " ".join(name.split()), document.analysis.pins
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(f"A pinned prior needs a name of 1 to {_LONGEST_NAME} characters.")
    if any(each.name == name and each != pin for each in pins):
        raise InputError(f"There is already a pinned prior called {name}.")
    return document.with_analysis(pins=tuple(replace(each, name=name) if each == pin else each for each in pins))


def with_pin_current(document: Document, pin: Pin) -> Document:
    found = applied(document, document.analysis, pin)
    if found.text is None:
        raise InputError(found.remark)
    return document.with_analysis(text=found.text)


def with_pin_swapped(document: Document, pin: Pin) -> Document:
    """The pinned priors become the present ones, which take the pin's place unless they are pinned already."""
    changed, pins = with_pin_current(document, pin), document.analysis.pins
    others, present = without_pin(document, pin).analysis.pins, _present(document, {})
    if any(each.priors == present for each in others):
        return changed.with_analysis(pins=others)
    return changed.with_analysis(pins=tuple(_named(present, "", pins) if each == pin else each for each in pins))


def _each_prior(analysis: Analysis, change: Callable[[PinnedPrior], PinnedPrior]) -> Analysis:
    return replace(analysis, pins=tuple(replace(pin, priors=tuple(map(change, pin.priors))) for pin in analysis.pins))


def reworded(analysis: Analysis, reword: Callable[[str], str]) -> Analysis:
    """A pinned prior may mention a column or a label that has been renamed."""
    return _each_prior(analysis, lambda prior: replace(prior, text=reword(prior.text)))


def following_names(earlier: Analysis, analysis: Analysis, columns: tuple[str, ...]) -> Analysis:
    """Where a form has written the same lines under other names."""
    if not analysis.pins or analysis is earlier:
        return analysis
    old, new = (_priors(read_script(each.text), each.form, columns).values() for each in (earlier, analysis))
    heirs = {(each.key, each.basis): heir for each, heir in zip(old, new, strict=False) if each.key}
    return _each_prior(analysis, lambda prior: replace(heirs.get((prior.key, prior.basis), prior), text=prior.text))
