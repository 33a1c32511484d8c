"""The knobs with which a demonstration chooses its parameters, and its start."""

from collections.abc import Callable

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane, unknowns
from workbench.lessons.demonstration import Demonstration
from workbench.project.document import Settings
from workbench.results.figures.marks import Figure
from workbench.results.wording import symbol_of

_NOTHING = ""


def chosen_line(shown: Demonstration, label: str = "Parameter") -> Plane:
    """Asks for the setting `across`, if the model leaves a choice."""
    posterior = shown.result.posterior
    names = {name: symbol_of(name) for name in unknowns(posterior.structure)}
    if len(names) == 1:
        return Plane(posterior, list(names))
    return Plane(posterior, [shown.pick("across", label, names, "The parameter to follow.", shown.view.focus)])


def chosen_plane(shown: Demonstration) -> Plane:
    """Asks for the settings `across` and `up`, if the model leaves a choice."""
    line = chosen_line(shown, "Across")
    if not line.hidden:
        return line
    posterior, (across,) = line.posterior, line.shown
    others = {name: symbol_of(name) for name in line.names if name != across} | {_NOTHING: "Nothing"}
    up = shown.pick("up", "Up", others, "The parameter on the vertical axis.", shown.view.partner)
    return Plane(posterior, [across, up] if up else [across])


def chosen_start(shown: Demonstration, plane: Plane, figure: Figure, job: Job) -> Array:
    """The point that was dragged to. If there is none in view that the model allows, one on the posterior's flank."""
    places = [shown.settings.get(f"start {name}") for name in plane.shown]
    ranges = zip(places, (figure.x_range, figure.y_range), strict=False)
    inside = [place for place, (low, high) in ranges if isinstance(place, int | float) and low <= place <= high]
    if len(inside) == len(places) and plane.heights((start := plane.placed(*inside))[None], job)[0] > -np.inf:
        return start
    return plane.ranked(0.01)


def start_dragger(plane: Plane) -> Callable[[float, float], Settings]:
    """For a frame's `drag`. A hand that goes past a bound leaves the start just inside it."""
    low, high = (plane.bounds[0] + 0.01 * plane.widths)[plane.axes], (plane.bounds[1] - 0.01 * plane.widths)[plane.axes]

    def settings(*place: float) -> Settings:
        inside = np.clip(place[: len(low)], low, high).tolist()
        return {f"start {name}": value for name, value in zip(plane.shown, inside, strict=True)}

    return settings
