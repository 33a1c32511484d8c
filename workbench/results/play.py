"""What goes with a result while its rows are being played in."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from workbench.data.table import UNSEEN, Table
from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.phrases import counted
from workbench.results.figures.curves import Shape, extent
from workbench.results.figures.marks import Extent, Figure, Label, Line

# Early posteriors may widen an axis to this many times what the last one needs.
_MOST_WIDENING = 4.0


@dataclass(frozen=True, eq=False)
class Course:
    """The first step of a play and its end, from which its axes are chosen."""

    ends: tuple[Posterior, ...]
    """The posterior from all the rows comes first. One that does not exist is left out."""
    frames: dict[object, Figure | None] = field(default_factory=dict)

    def frame(self, key: object, draw: Callable[[Posterior], Figure]) -> Figure | None:
        """An empty figure whose axes suit the whole play."""
        if key not in self.frames:
            figures = [each for each in map(draw, self.ends) if not each.message]
            ranges = ([each.x_range for each in figures], [each.y_range for each in figures])
            self.frames[key] = Figure({}, *map(_spanning, ranges)) if figures else None  # type: ignore[arg-type]
        return self.frames[key]


def _spanning(ranges: list[Extent]) -> Extent:
    (low, high), (lows, highs) = ranges[0], zip(*ranges, strict=True)
    room = (_MOST_WIDENING - 1) / 2 * (high - low)
    return max(min(lows), low - room), min(max(highs), high + room)


def with_room_for(frame: Figure, priors: list[Marginal | None], awaiting: Figure | None) -> Figure:
    """Pinned priors are where their posteriors set out from. While some are awaited, the last figure keeps its room."""
    quarter, ranges = (frame.x_range[1] - frame.x_range[0]) / 4, [frame.x_range]
    for prior in filter(None, priors):
        low, high = extent(prior, 0.005) if prior.width else (prior.median - quarter / 4, prior.median + quarter / 4)
        ranges.append((max(low, prior.median - quarter), min(high, prior.median + quarter)))
    return replace(frame, x_range=_spanning(ranges + ([awaiting.x_range] if awaiting else [])))


@dataclass(frozen=True, eq=False)
class Play:
    course: Course
    previous: Posterior | None
    """One step earlier, if there is a posterior there."""
    previous_rows: int


def part_in_use(table: Table) -> str:
    """Such as "3 of 9 rows", or nothing if all have been played in."""
    unseen = table.excluded.get(UNSEEN)
    return "" if unseen is None else f"{int(unseen.argmax()):,} of {counted(table.rows, 'row')}"


def with_ghost(figure: Figure, play: Play, name: str, now: Posterior) -> Figure:
    """The density plot, with the posterior of one step earlier behind the present one."""
    marks, previous = dict(figure.marks), play.previous
    if (part := part_in_use(now.structure.table)) and isinstance(label := marks["posterior label"], Label):
        marks["posterior label"] = replace(label, text=f"Posterior after {part}")
    # With no rows the earlier posterior is the prior, which is drawn already.
    if previous and play.previous_rows and previous.structure.elements.resolves(name):
        shape, ceiling = Shape.of(previous.marginal(name), figure.x_range), figure.y_range[1]
        drawn = shape.marks("ghost", "ghost", 0, ceiling)
        side = 1 if shape.marginal.median >= now.marginal(name).median else -1
        label = shape.label(f"After {play.previous_rows:,}", "ghost", side, ceiling, 0.55)
        marks = {"ghost label": label, **{key: each for key, each in drawn.items() if isinstance(each, Line)}, **marks}
    return replace(figure, marks=marks)
