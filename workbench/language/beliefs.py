"""Priors that the text states in plain numbers."""

from dataclasses import dataclass

from workbench.distributions import CONTINUOUS, FAMILIES, Flat, Known
from workbench.distributions.base import Distribution
from workbench.distributions.elicitation import Belief
from workbench.distributions.matching import UNLIMITED, limited
from workbench.distributions.mixture import Mixture
from workbench.distributions.statements import Bounds
from workbench.expressions.graph import data
from workbench.language.script import Control, Script
from workbench.language.written import Written


def belief_in(script: Script, line: int, written: Written) -> Belief | None:
    """A family on this line, if every one of its arguments has a control."""
    values = {control.span: control.value for control in script.controls if control.line == line}
    spans = [expression.span for _, expression in written.arguments]
    if (
        written.form is None
        or FAMILIES[written.name] not in (*CONTINUOUS, Flat, Known)
        or not set(spans) <= set(values)
    ):
        return None
    return Belief(FAMILIES[written.name], written.form, tuple(values[span] for span in spans))


def stated_belief(script: Script, line: int) -> Belief | None:
    """The whole prior on this line, if it is one family of plain numbers."""
    written = script.line(line).distribution
    return belief_in(script, line, written) if written else None


def controls_of(script: Script, line: int, written: Written) -> list[Control]:
    """Those of its own arguments, and not of the distributions inside it."""
    spans = {expression.span for _, expression in written.arguments}
    return [control for control in script.controls if control.line == line and control.span in spans]


def _within(script: Script, line: int, written: Written, limits: Bounds) -> Bounds:
    if written.name != "Truncated":
        return limits
    given = {control.field.name: control.value for control in controls_of(script, line, written)}
    return max(limits[0], given.get("lower", limits[0])), min(limits[1], given.get("upper", limits[1]))


def stated_distribution(script: Script, line: int, written: Written) -> Distribution | None:
    """A family with any limits and mixing, if it is all plain numbers and they make sense."""
    if written.form:
        belief = belief_in(script, line, written)
        return belief.distribution if belief and belief.valid else None
    controls = controls_of(script, line, written)
    inner = tuple(filter(None, (stated_distribution(script, line, each) for each in written.inner)))
    if len(controls) < len(written.arguments) or len(inner) < len(written.inner) or written.name == "Ordered":
        return None
    found = (
        Mixture(tuple(data(control.value) for control in controls), inner)
        if written.name == "Mixture"
        else limited(inner[0], _within(script, line, written, UNLIMITED))
    )
    return found if all(condition.value for condition, _ in found.conditions()) else None


@dataclass(frozen=True)
class Piece:
    """One part of a mixture, or the whole of any other prior."""

    written: Written
    family: Written | None
    """The one family inside any wrappers."""
    belief: Belief | None
    """That family, if it is plain numbers and describes each value by itself."""
    limits: Bounds
    weight: Control | None = None


def mixture_in(written: Written) -> Written | None:
    return next((part for part in written.parts() if part.name == "Mixture"), None)


def pieces_of(script: Script, line: int) -> list[Piece]:
    whole = script.line(line).distribution
    if whole is None:
        return []
    mixture, found = mixture_in(whole), []
    weights = {control.span: control for control in controls_of(script, line, mixture)} if mixture else {}
    for place, written in enumerate(mixture.inner if mixture else (whole,)):
        families, limits, belief = [part for part in written.parts() if part.form], UNLIMITED, None
        if family := families[0] if len(families) == 1 else None:
            around = [part for part in whole.parts() if part.span[0] <= family.span[0] < part.span[1]]
            for part in around:
                limits = _within(script, line, part, limits)
            cuts = (part for part in around if part.name == "Truncated")
            plain = all(len(controls_of(script, line, part)) == len(part.arguments) for part in cuts)
            belief = belief_in(script, line, family) if plain and whole.name != "Ordered" else None
        weight = weights.get(mixture.arguments[place][1].span) if mixture else None
        found.append(Piece(written, family, belief, limits, weight))
    return found


def handles_of(script: Script, line: int) -> list[tuple[Piece, int]]:
    """What can be dragged on the plot: each piece with the number of its own handle. A mixture's exact values stay."""
    pieces = pieces_of(script, line)
    return [
        (piece, number)
        for piece in pieces
        if piece.belief and piece.belief.valid and (len(pieces) == 1 or piece.belief.family is not Known)
        for number in range(len(piece.belief.chances))
    ]
