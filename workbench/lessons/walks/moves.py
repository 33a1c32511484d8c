"""The latest move of Metropolis or Gibbs, as marks and words."""

import math
from dataclasses import dataclass, field

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.plane import Plane
from workbench.inference.walkers.gibbs import Gibbs
from workbench.inference.walkers.metropolis import Metropolis, Proposal
from workbench.phrases import counted
from workbench.results.figures.marks import Area, Dots, Figure, Label, Line, Mark, segments
from workbench.results.wording import rounded, symbol_of

_ANGLES, _SDS = np.linspace(0, 2 * math.pi, 49), np.linspace(-3.2, 3.2, 81)


@dataclass(frozen=True, eq=False)
class Move:
    marks: dict[str, Mark] = field(default_factory=dict)
    words: str = "Press Step or Play. Drag on the large plot to choose the start."
    alarm: bool = False


@dataclass(frozen=True, eq=False)
class Ground:
    """Puts points on a backdrop."""

    plane: Plane
    figure: Figure

    @property
    def is_curve(self) -> bool:
        return len(self.plane.axes) == 1

    def at(self, *points: Array) -> tuple[Array, Array]:
        """On the curve, unless that is a marginal, whose height is not the one that the sampler uses."""
        shown = np.array(points)[:, self.plane.axes].T
        if not self.is_curve:
            return shown[0], shown[1]
        curve = self.figure.marks["posterior"]
        assert isinstance(curve, Line)
        return shown[0], np.interp(shown[0], curve.x, curve.y, 0, 0).clip(0, self.figure.y_range[1]) * (
            not self.plane.hidden
        )

    def value(self, point: Array, place: int) -> str:
        return rounded(float(point[place]), self.plane.widths[place] / 30)

    def named(self, point: Array) -> str:
        values = ", ".join(self.value(point, place) for place in self.plane.axes)
        return values if self.is_curve else f"({values})"


def from_log(log: float) -> str:
    """Three digits of a number that may be far too small or large for the computer to hold."""
    if abs(log) < 9 or log == -math.inf:
        return f"{math.exp(log):#.3g}".rstrip(".") if -math.inf < log < 6.9 else f"{math.exp(log):.0f}"
    if abs(log) > 1e11:
        return f"exp({log:.3g})"
    power, fraction = divmod(log / math.log(10), 1)
    digits, carried = f"{10**fraction:.2e}".split("e")
    return f"{digits}e{int(power) + int(carried)}"


def proposal_words(latest: Proposal, ground: Ground) -> str:
    opening = f"From {ground.named(latest.origin)} it proposes {ground.named(latest.target)}"
    if latest.target_height == -math.inf:
        return f"{opening}, which is outside the possible range. The density there is 0: reject, and stay."
    log_ratio = latest.target_height - latest.origin_height
    ratio = f"Ratio of densities {from_log(latest.target_height)} / {from_log(latest.origin_height)}"
    if log_ratio >= 0:
        verdict = "It is uphill: accept."
    else:
        outcome = "below that: accept" if latest.accepted else "above that: reject, and stay"
        verdict = f"The uniform draw {latest.uniform:.3f} is {outcome}."
    return f"{opening}. {ratio} = {from_log(log_ratio)}. {verdict}"


def metropolis_move(walker: Metropolis, ground: Ground) -> Move:
    latest, top = walker.latest, ground.figure.y_range[1]
    origin, widths = latest.origin if latest else walker.point, walker.widths[walker.plane.axes]
    (x,), (y,) = ground.at(origin)
    marks: dict[str, Mark] = {}
    if ground.is_curve:
        marks["reach"] = Area(x + widths[0] * _SDS, 0.2 * top * np.exp(-0.5 * _SDS**2), "likelihood", 0.3)
    else:
        marks["reach"] = Area(x + widths[0] * np.cos(_ANGLES), y + widths[1] * np.sin(_ANGLES), "likelihood", 0.2, y)
    if latest is None:
        return Move(marks)
    across, up = ground.at(origin, latest.target)
    role = "prediction" if latest.accepted else "problem"
    if ground.is_curve:
        marks["height here"] = Line(*segments(across[:1], 0.0, across[:1], up[:1]), "data")
        marks["height there"] = Line(*segments(across[1:], 0.0, across[1:], up[1:]), role)
    marks["jump"] = Line(across, up, role, "thin" if latest.accepted else "dotted")
    marks["origin"] = Dots(across[:1], up[:1], "data", 9, hollow=True)
    # A proposal beyond the plot shows at its edge.
    edge = across[1:].clip(*ground.figure.x_range), up[1:].clip(*ground.figure.y_range)
    marks["proposal"] = Dots(*edge, role, 17, hollow=True)
    marks["proposal label"] = Label(
        edge[0][0], edge[1][0], "accepted" if latest.accepted else "rejected", role, (0.5, 1.3), dodges=True
    )
    return Move(marks, proposal_words(latest, ground))


def gibbs_move(walker: Gibbs, ground: Ground) -> Move:
    latest, plane, figure = walker.latest, walker.plane, ground.figure
    if latest is None:
        return Move()
    if latest.place is None:
        return Move({}, f"It redraws the {counted(plane.hidden, 'other unknown')} in the same way, one at a time.")
    side = plane.axes.index(latest.place)
    (low, high), room = ((figure.x_range, figure.y_range)[each] for each in (side, 1 - side))
    seen = (low <= latest.values) & (latest.values <= high) & (latest.heights > -np.inf)
    values, shape = latest.values[seen], np.exp(latest.heights[seen] - latest.heights[seen].max(initial=-np.inf))
    across, up = ground.at(latest.origin, walker.point)
    if ground.is_curve:
        level, rise = 0.0, room[1] / 1.15
    else:
        level = float((up, across)[side][0])
        rise = (room[1] - room[0]) * (0.2 if level < 0.15 * room[0] + 0.85 * room[1] else -0.2)
    outline = np.r_[values[:1], values, values[-1:]], level + rise * np.r_[0 * shape[:1], shape, 0 * shape[:1]]
    line = np.array([low, high]), np.full(2, level)
    x, y = outline[side], outline[1 - side]
    marks: dict[str, Mark] = {
        "held": Line(line[side], line[1 - side], "likelihood", "hair"),
        "conditional area": Area(np.r_[x, x[:1]], np.r_[y, y[:1]], "prediction", 0.25, float(y[0]) if len(y) else 0),
        "conditional": Line(x, y, "prediction"),
        "jump": Line(across, up, "data", "thin"),
        "origin": Dots(across[:1], up[:1], "data", 9, hollow=True),
    }
    held = [
        f"{symbol_of(plane.names[each])} = {ground.value(latest.origin, each)}"
        for each in plane.axes
        if each != latest.place
    ]
    held += [f"the {counted(plane.hidden, 'other unknown')}"] * bool(plane.hidden)
    drawn = f"{symbol_of(plane.names[latest.place])} = {ground.value(walker.point, latest.place)}"
    if not held:
        return Move(marks, f"With one unknown, the full conditional is the posterior itself. It draws {drawn}.")
    return Move(
        marks,
        f"Holding {' and '.join(held)} fixed, it draws {drawn} from the full conditional curve.",
    )
