"""Edits to the make-up of a prior: its limits, and the parts of a mixture. Each gives new model text."""

import math

import numpy as np

from workbench.data.table import number_text
from workbench.distributions import Flat, Known, Uniform
from workbench.distributions.base import Distribution
from workbench.distributions.matching import limited
from workbench.errors import InputError
from workbench.language.beliefs import Piece, controls_of, mixture_in, pieces_of, stated_distribution
from workbench.language.script import Line, Script, read_script
from workbench.language.written import Written, form_text
from workbench.project.priors import needed_range, tidied
from workbench.results.wording import tidy

MOST_PIECES = 20
SIDES = ("lower", "upper")


def makes_sense(text: str, line: int) -> bool:
    """Whether the prior on this line is plain numbers that go together."""
    script = read_script(text)
    written = script.line(line).distribution
    return written is not None and stated_distribution(script, line, written) is not None


def _spread_out(piece: Piece, wanted: str) -> Distribution:
    assert piece.belief is not None
    if piece.belief.family in (Flat, Known) or not piece.belief.valid:
        raise InputError(
            f"A flat prior or a known value cannot {wanted}. Choose another family first, such as Uniform."
        )
    return limited(piece.belief.distribution, piece.limits)


def cut_around(line: Line, piece: Piece) -> Written | None:
    """The nearest wrapper that limits this piece."""
    assert line.distribution is not None and piece.family is not None
    cuts = (part for part in line.distribution.parts() if part.name == "Truncated")
    return next((cut for cut in reversed(list(cuts)) if cut.span[0] < piece.family.span[0] < cut.span[1]), None)


def with_limit_toggled(script: Script, line: Line, piece: Piece, side: str) -> str:
    """Remove that limit if it is there. A new one starts at 0 if that is plausible, and else far out in the tail."""
    assert piece.belief is not None and piece.family is not None
    cut, distribution = cut_around(line, piece), _spread_out(piece, "take a limit")
    given = {field.name: script.source(line.number, value.span) for field, value in cut.arguments} if cut else {}
    if side in given:
        needed, (lower, upper) = needed_range(script, line.statement.name), piece.belief.distribution.support()
        if lower.value < needed.low if side == "lower" else upper.value > needed.high:
            raise InputError(
                f"The model needs {line.statement.name} to be {needed.words}, and without this limit it might not be. "
                "Choose a family that stays in that range first."
            )
        del given[side]
    elif piece.belief.family is Uniform:
        raise InputError("A uniform prior has limits of its own. Move its lower or upper end.")
    else:
        low, middle, high = distribution.quantile(np.array([0.025, 0.5, 0.975])).tolist()
        end = low if side == "lower" else high
        room = min(abs(end - middle), *(abs(end - float(bound.value)) for bound in distribution.support()))
        given[side] = number_text(0.0 if side == "lower" and low < 0 < high else tidy(end, room / 3))
    inner = script.source(line.number, (cut.inner[0] if cut else piece.family).span)
    ends = ", ".join(f"{each}={given[each]}" for each in SIDES if each in given)
    return script.rewritten(
        {(line.number, (cut or piece.family).span): f"Truncated({inner}, {ends})" if ends else inner}
    )


def _parts(script: Script, line: Line) -> tuple[Written, list[tuple[float, str]]]:
    """What a new mixture would replace, and its present weights and parts."""
    assert line.distribution is not None
    mixture = mixture_in(line.distribution)
    if mixture is None:
        whole = line.distribution.unwrapped
        return line.distribution, [(1.0, script.source(line.number, whole.span))]
    weights = controls_of(script, line.number, mixture)
    if len(weights) < len(mixture.inner):
        raise InputError("This mixture's weights are formulas, so change its parts in the Model panel.")
    pairs = zip(weights, mixture.inner, strict=True)
    return mixture, [(weight.value, script.source(line.number, part.span)) for weight, part in pairs]


def _with_parts(script: Script, line: Line, replaced: Written, parts: list[tuple[float, str]]) -> str:
    weights = np.array([weight for weight, _ in parts]) + 1e-300
    weights = np.round(weights / weights.sum(), 4)
    weights[weights.argmax()] += 1 - weights.sum()
    listed = ", ".join(
        f"{number_text(round(weight, 4))}, {part}" for weight, (_, part) in zip(weights, parts, strict=True)
    )
    return script.rewritten({(line.number, replaced.span): f"Mixture({listed})" if len(parts) > 1 else parts[0][1]})


def _with_added(script: Script, line: Line, part: str, first: bool) -> str:
    replaced, parts = _parts(script, line)
    if len(parts) >= MOST_PIECES:
        raise InputError(f"The panel makes mixtures of at most {MOST_PIECES} parts. Type more in the Model panel.")
    added = [(1 / len(parts), part)]
    return _with_parts(script, line, replaced, added + parts if first else parts + added)


def with_piece_added(script: Script, line: Line, piece: Piece) -> str:
    """A copy of this piece, moved aside so that both can be seen."""
    _spread_out(piece, "be copied into a mixture")
    assert piece.belief is not None and piece.family is not None
    belief = piece.belief
    moved = belief if belief.family is Uniform else belief.dragged(0, float(belief.distribution.quantile(0.9)))
    start, end = piece.written.span
    before, after = (
        script.source(line.number, span) for span in ((start, piece.family.span[0]), (piece.family.span[1], end))
    )
    family = form_text(moved.family.__name__, moved.form, tidied(moved))
    return _with_added(script, line, before + family + after if piece.written.name == "Truncated" else family, False)


def with_exact_value(script: Script, line: Line, piece: Piece, unknowns: int) -> str:
    """A point mass: at no effect where that is possible, and else in the middle."""
    assert piece.belief is not None and line.distribution is not None
    if unknowns > 1:
        raise InputError(
            f"An exact value needs a model with one unknown, and this has {unknowns:,}: a sampler cannot land on a "
            "single value. Add a very narrow part instead, or make the other unknowns known values."
        )
    if line.distribution.name == "Truncated" and mixture_in(line.distribution):
        raise InputError("An exact value cannot go inside limits that hold for a whole mixture. Remove them first.")
    beliefs = [each.belief for each in pieces_of(script, line.number) if each.belief]
    taken, needed = (
        [each.values[0] for each in beliefs if each.family is Known],
        needed_range(script, line.statement.name),
    )
    if piece.belief.family is Known:
        value = (max(taken) + needed.high) / 2 if math.isfinite(needed.high) else max(taken) + 1
    else:
        distribution = _spread_out(piece, "be mixed with an exact value")
        low, *middles, high = distribution.quantile(np.array([0.05, 0.5, 0.25, 0.75, 0.95])).tolist()
        middles = [tidy(each, min(each - low, high - each) / 3) for each in middles]
        usual = [0.0] if distribution.support()[0].value < 0 and abs(middles[0]) < 4 * (high - low) else []
        value = next((each for each in [*usual, *middles] if each not in taken), high)
    return _with_added(script, line, f"Known({number_text(value)})", first=not taken)


def without_piece(script: Script, line: Line, place: int) -> str:
    replaced, parts = _parts(script, line)
    return _with_parts(script, line, replaced, parts[:place] + parts[place + 1 :])
