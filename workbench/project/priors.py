"""Edits to the priors. Each gives new model text, and leaves the rest of the text as the user typed it."""

import math

import numpy as np

from workbench.data.table import number_text
from workbench.distributions import CONTINUOUS, FAMILIES, Flat, Known, Uniform
from workbench.distributions.base import REAL, Distribution, Domain, Form
from workbench.distributions.elicitation import CENTRE, SHOULDER, Belief
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.matching import UNLIMITED
from workbench.errors import InputError
from workbench.language import syntax
from workbench.language.beliefs import Piece, belief_in, controls_of, handles_of
from workbench.language.script import Control, Line, Script, read_script
from workbench.language.written import Written, form_text


def needed_range(script: Script, name: str | None) -> Domain:
    """The range that the name's uses as a whole argument demand."""
    arguments = (
        pair
        for line in script.lines
        if line.distribution
        for part in line.distribution.parts()
        for pair in part.arguments
    )
    used = [
        field.domain
        for field, value in arguments
        if isinstance(value, syntax.Name | syntax.Index) and value.name == name
    ]
    return max(used, key=lambda domain: (domain.low, -domain.high), default=REAL)


def family_choices(script: Script, line: Line, piece: Piece) -> list[type[Distribution]]:
    """The families that could stand where this piece's does."""
    part = piece.family
    if part is None or part.form is None:
        return []
    own = FAMILIES[part.name]
    if belief_in(script, line.number, part) is None:
        interchangeable = issubclass(own, LocationScale) and part.form is own.forms[0]
        return [family for family in CONTINUOUS if issubclass(family, LocationScale)] if interchangeable else [own]
    if part is not piece.written or piece.limits != UNLIMITED:
        return [*CONTINUOUS, *([own] if own not in CONTINUOUS else [])]
    domain = needed_range(script, line.statement.name)

    def fits(family: type[Distribution]) -> bool:
        lower, upper = Belief.usual(family, family.forms[0]).distribution.support()
        return family is own or bool(domain.low <= lower.value and upper.value <= domain.high)

    return [*filter(fits, CONTINUOUS), *[Flat] * (part is line.distribution), Known]


def with_value(script: Script, control: Control, value: float) -> str:
    """A mixture's other weights follow a changed one, so that they still add up to 1."""
    changes = {control.place: number_text(value)}
    written = script.line(control.line).distribution
    for part in written.parts() if written and 0 <= value <= 1 else ():
        weights = controls_of(script, control.line, part) if part.name == "Mixture" else []
        if control in weights and len(weights) == len(part.arguments):
            place = weights.index(control)
            others, left = weights[place + 1 :], 1 - value - sum(each.value for each in weights[:place])
            # The later ones give way first, so that weights typed from the top down stay as they were typed.
            if not others or left < -1e-12:
                others, left = weights[:place] + others, 1 - value
            shares = np.array([each.value for each in others]) + 1e-300
            moved = np.round(shares / shares.sum() * max(left, 0), 12)
            changes |= {each.place: number_text(weight) for each, weight in zip(others, moved, strict=True)}
    return script.rewritten(changes)


def tidied(belief: Belief) -> list[str]:
    """The fewest digits, from three up, that leave the distribution visibly where it is."""
    marks = belief.marks()
    tolerance = 0.01 * float(np.ptp(marks) or 0.2 * abs(marks[0]))
    for digits in range(3, 17):
        values = tuple(
            float(f"{value:.{digits}g}") if abs(value) > 1e-6 * tolerance or field.domain is not REAL else 0.0
            for field, value in zip(belief.form.fields, belief.values, strict=True)
        )
        if np.abs(Belief(belief.family, belief.form, values).marks() - marks).max() <= tolerance:
            break
    return list(map(number_text, values))


def _with_belief(script: Script, line: int, part: Written, belief: Belief) -> str:
    """Named arguments that the user wrote stay as they are, unless the family or its form changes."""
    values = tidied(belief)
    if part.form is belief.form and part.name == belief.family.__name__:
        return script.rewritten(
            {(line, given.span): text for (_, given), text in zip(part.arguments, values, strict=True)}
        )
    return script.rewritten({(line, part.span): form_text(belief.family.__name__, belief.form, values)})


def with_handle(text: str, name: str, handle: int, to: float) -> str:
    """The plot may be out of date, so the prior is sought by its name, and the text stays if it has no such handle."""
    try:
        script = read_script(text)
    except InputError:
        return text
    line = next((line for line in script.lines if line.statement.name == name), None)
    handles = handles_of(script, line.number) if line else []
    if line is None or handle >= len(handles):
        return text
    (piece, number), domain = handles[handle], needed_range(script, name)
    assert piece.belief is not None and piece.family is not None
    moved = piece.belief.dragged(number, min(max(to, domain.low), domain.high))
    return text if moved is piece.belief else _with_belief(script, line.number, piece.family, moved)


def with_family(
    script: Script, line: Line, part: Written, family: type[Distribution], form: Form | None, near: tuple[float, float]
) -> str:
    """Another family or form with much the same centre and spread. `near` gives those where the old prior has none."""
    old, form = belief_in(script, line.number, part), form or family.forms[0]
    if old is None:
        kept = [script.source(line.number, expression.span) for _, expression in part.arguments[-2:]]
        values = [number_text(field.usual) for field in form.fields[:-2]] + kept
        return script.rewritten({(line.number, part.span): form_text(family.__name__, form, values)})

    domain = needed_range(script, line.statement.name)
    if family is Flat:
        bounds = {name: end for name, end in (("lower", domain.low), ("upper", domain.high)) if math.isfinite(end)}
        form = next(each for each in Flat.forms if each.names == tuple(bounds))
        return script.rewritten(
            {(line.number, part.span): form_text("Flat", form, list(map(number_text, bounds.values())))}
        )

    centre, shoulder = near[0], near[0] + (near[1] or 1.0)
    if old.family is Known:
        centre, shoulder = (
            old.values[0],
            old.values[0] + (near[1] if near[0] == old.values[0] and near[1] else abs(old.values[0]) / 2 or 1.0),
        )
    elif old.distribution.proper:
        centre, shoulder = old.distribution.quantile(np.array([CENTRE, SHOULDER]))
    usual = Belief.usual(family, form)
    if family is Uniform:
        reach = 2 * (shoulder - centre)
        marks = [max(centre - reach, domain.low), min(centre + reach, domain.high)]
    else:
        # A positive family cannot be centred on 0, so it takes the old spread as its size.
        positive = float(usual.distribution.support()[0].value) == 0 and family is not Known and centre <= 0
        marks = [shoulder - centre, 2 * (shoulder - centre)] if positive else [centre, shoulder]
    return _with_belief(script, line.number, part, usual.matched(marks[: len(usual.chances)]) or usual)


def with_hierarchy_form(script: Script, line: Line, form: str | None) -> str:
    """Force the centred or the non-centred form, or with None leave it to the engine."""
    assert line.distribution is not None
    inner = line.distribution.unwrapped
    text = script.source(line.number, inner.span)
    return script.rewritten({(line.number, line.distribution.span): f"{form}({text})" if form else text})
