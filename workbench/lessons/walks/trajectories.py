"""A Hamiltonian trajectory as far as it has been shown, as marks and words."""

from dataclasses import replace

import numpy as np

from workbench.inference.walkers.hamiltonian import MOST_DOUBLINGS, Hamiltonian, Trajectory
from workbench.lessons.walks.moves import Ground, Move, from_log
from workbench.phrases import counted
from workbench.results.figures.marks import Dots, Figure, Label, Line, Mark

# Under a curve, as shares of its plot's height: where the momentum is 0, and one unit of it.
_AT_REST, _UNIT = -0.55, 0.16
_ENDINGS = {
    "turn": "The two ends have begun to approach each other: a U-turn.",
    "inner turn": "The newest half makes a U-turn within itself, and is dropped.",
    "length": f"There is no U-turn after {MOST_DOUBLINGS} doublings, which is the limit.",
}


def with_momentum(figure: Figure) -> Figure:
    """Along one axis a path would lie on top of itself, so its momentum is plotted under the curve."""
    top = figure.y_range[1]
    marks: dict[str, Mark] = {
        "at rest": Line(np.array(figure.x_range), np.full(2, _AT_REST * top), "faint", "thin"),
        "momentum": Label(figure.x_range[0], _AT_REST * top, "momentum", "muted", (0.0, 1.0)),
    }
    return replace(figure, marks={**marks, **figure.marks}, y_range=(2 * _AT_REST * top, top))


def hamiltonian_move(walker: Hamiltonian, ground: Ground) -> Move:
    if (path := walker.latest) is None:
        return Move()
    states = path.states[: walker.revealed + 1]
    x, y = ground.at(*(each.point for each in states))
    marks: dict[str, Mark] = {}
    if ground.is_curve:
        marks["ball"] = Dots(*ground.at(walker.point if walker.decided else states[-1].point), "prediction", 14)
        momenta = np.array([each.momentum[walker.plane.axes[0]] for each in states])
        y = ground.figure.y_range[1] * (_AT_REST + _UNIT * momenta)
    x, y = np.nan_to_num(x).clip(-1e100, 1e100), np.nan_to_num(y).clip(-1e100, 1e100)
    in_time = np.argsort([each.time for each in states])
    diverged = walker.decided and path.ending == "divergence"
    if walker.diverged_from:
        marks["divergences"] = Dots(*ground.at(*walker.diverged_from), "problem", 6)
    marks["path"] = Line(
        x[in_time], y[in_time], "problem" if diverged else "prediction", "thin" if len(x) < 70 else "hair"
    )
    # While NUTS doubles, the newest half is hollow. So is a half that it drops.
    solid = path.kept if walker.decided else len(x) if walker.length else 1 << walker.revealed.bit_length() - 1
    marks["leapfrogs"] = Dots(x[:solid], y[:solid], "prediction", 6)
    marks["newest"] = Dots(x[solid:], y[solid:], "problem" if diverged else "prediction", 8, hollow=True)
    marks["origin"] = Dots(x[:1], y[:1], "data", 9, hollow=True)
    if not walker.decided:
        return Move(marks, _under_way(walker, path))
    marks["picked"] = Dots(
        x[[path.picked]], y[[path.picked]], "prediction" if path.picked else "problem", 17, hollow=True
    )
    return Move(marks, _outcome(walker, path), diverged)


def _under_way(walker: Hamiltonian, path: Trajectory) -> str:
    count, state = walker.revealed, path.states[walker.revealed]
    push = "A random push. " * (count == 1)
    drift = f"The energy has changed by {state.energy - path.states[0].energy:+.2g}."
    if walker.length:
        return f"{push}Leapfrog {count} of {walker.length}. {drift}"
    doubling, way = count.bit_length(), "forwards" if state.time > 0 else "backwards"
    size = 1 << doubling - 1
    return f"{push}Doubling {doubling} runs {way} in time: leapfrog {count - size + 1} of {size}. {drift}"


def _outcome(walker: Hamiltonian, path: Trajectory) -> str:
    if path.ending == "divergence":
        fate = "It stays put." if path.kept == 1 else f"It picks one of the {path.kept} points before that doubling."
        steps = counted(len(path.states) - 1, "leapfrog")
        return f"A divergence: after {steps} the energy has shot up, as steps this long cannot follow the curve. {fate}"
    if not walker.length:
        return (
            f"{_ENDINGS[path.ending]} It picks one of the {path.kept} points, favouring low energy and the newer half."
        )
    change = path.states[-1].energy - path.states[0].energy
    verdict = "accept" if path.picked else "reject, and stay"
    if change <= 0:
        return f"The energy has changed by {change:+.2g}. It has not risen: accept."
    chance = f"so the chance of moving is {from_log(-change)}"
    return f"The energy has changed by {change:+.2g}, {chance}. The uniform draw is {path.uniform:.3f}: {verdict}."
