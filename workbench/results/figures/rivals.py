"""Pinned priors and their posteriors as curves. A rival's two curves share a pattern of dashes, and its name."""

from dataclasses import dataclass, replace
from functools import lru_cache

from workbench.inference.marginals import Marginal
from workbench.results.figures.curves import Shape, extent
from workbench.results.figures.marks import PATTERNS, Extent, Line, Mark
from workbench.results.wording import shortened

_LONGEST_LABEL = 20
_LABEL_ROOM = 0.2


@dataclass(frozen=True)
class RivalCurves:
    place: int
    name: str
    prior: Marginal | None
    posterior: Marginal


def _alike(one: Marginal, other: Marginal | None) -> bool:
    return other is not None and all(extent(one, tail) == extent(other, tail) for tail in (0.001, 0.005))


def rival_marks(
    rivals: tuple[RivalCurves, ...],
    present: Marginal,
    prior: Marginal | None,
    informed: bool,
    x_range: Extent,
    ceiling: float,
) -> dict[str, Mark]:
    """A rival's prior is left out where it would only hide the present one, or its own posterior."""
    drawn = (
        each if each.prior and informed and not _alike(each.prior, prior) else replace(each, prior=None)
        for each in rivals
    )
    sides = tuple(_side(each.posterior, present, x_range) for each in rivals)
    return _marks(tuple(drawn), sides, informed, x_range, ceiling)


def _side(labelled: Marginal, avoided: Marginal, x_range: Extent) -> int:
    """Away from the other curve, unless the plot's edge is too near."""
    across = (labelled.median - x_range[0]) / (x_range[1] - x_range[0])
    return 1 if across < _LABEL_ROOM or (labelled.median >= avoided.median and across < 1 - _LABEL_ROOM) else -1


@lru_cache(maxsize=1)
def _marks(
    rivals: tuple[RivalCurves, ...], sides: tuple[int, ...], informed: bool, x_range: Extent, ceiling: float
) -> dict[str, Mark]:
    """They stay the same from frame to frame of a drag."""
    marks: dict[str, Mark] = {}
    for rival, outward in zip(rivals, sides, strict=True):
        name, pattern = shortened(rival.name, _LONGEST_LABEL), PATTERNS[rival.place]
        curves = [("prior", rival.prior, _side(rival.prior, rival.posterior, x_range))] if rival.prior else []
        for role, marginal, side in (*curves, ("posterior" if informed else "prior", rival.posterior, outward)):
            shape, key = Shape.of(marginal, x_range), f"rival {rival.place} {role}"
            for part, mark in shape.marks(key, role, 0.0, ceiling).items():
                marks[part] = replace(mark, style=pattern) if isinstance(mark, Line) else mark
            marks[f"{key} label"] = replace(shape.label(f"{name}: {role}", role, side, ceiling, 0.92), swatch=pattern)
    return marks
