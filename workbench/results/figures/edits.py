"""The user's own title, axis labels and ranges for a plot."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from workbench.errors import InputError
from workbench.results.figures.marks import Extent, Figure, Label, Mark

_FARTHEST, _NARROWEST = 1e100, 1e-10


@dataclass(frozen=True)
class PlotEdit:
    """What is left empty stays as the program chooses it."""

    plot: str
    """A figure's `key`."""
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: Extent | None = None
    y_range: Extent | None = None

    def __post_init__(self) -> None:
        for low, high in filter(None, (self.x_range, self.y_range)):
            if not low < high:
                raise InputError("An axis must run from a lower number to a higher one.")
            if (size := max(abs(low), abs(high))) > _FARTHEST:
                raise InputError(f"An axis cannot reach beyond {_FARTHEST:g}.")
            if high - low < max(_NARROWEST * size, 1 / _FARTHEST):
                raise InputError("The ends of that axis are too close together to draw.")


def with_edit(edits: tuple[PlotEdit, ...], edit: PlotEdit) -> tuple[PlotEdit, ...]:
    others = tuple(each for each in edits if each.plot != edit.plot)
    return others if edit == PlotEdit(edit.plot) else (*others, edit)


def edit_of(key: str, edits: tuple[PlotEdit, ...]) -> PlotEdit:
    return next((each for each in edits if each.plot == key), PlotEdit(key))


def edited(
    plain: Figure, subject: str, edits: tuple[PlotEdit, ...], redraw: Callable[[Figure], Figure] | None = None
) -> Figure:
    """`redraw` works the marks out afresh on the axes of the figure that it is given."""
    if plain.message:
        return plain
    # The program's own labels name the quantities and their units, so a range never passes to another.
    key = " | ".join(filter(None, (subject, plain.x_label, plain.y_label)))
    if (edit := edit_of(key, edits)) == PlotEdit(key):
        return replace(plain, key=key)
    # Densities are laid out under the top of the axis, which for that must be above zero.
    upright = edit.y_range if edit.y_range and (edit.y_range[1] > 0 or not plain.height) else None
    fixed = "x" * bool(edit.x_range) + "y" * bool(upright)
    drawn = plain
    if fixed and redraw:
        frame = replace(plain, x_range=edit.x_range or plain.x_range, y_range=upright or plain.y_range)
        drawn = plain if (again := redraw(replace(frame, fixed=fixed))).message else again
    x_range, y_range = edit.x_range or drawn.x_range, edit.y_range or drawn.y_range
    return replace(
        drawn,
        marks={name: mark for name, mark in drawn.marks.items() if not _is_stranded(mark, drawn, x_range, y_range)},
        x_range=x_range,
        y_range=y_range,
        title=edit.title,
        x_label=edit.x_label or plain.x_label,
        y_label=edit.y_label or (plain.height if edit.y_range and plain.y_label is None else plain.y_label),
        key=key,
        unedited=plain,
    )


def _is_stranded(mark: Mark, drawn: Figure, x_range: Extent, y_range: Extent) -> bool:
    """A label is always painted inside the plot, where it would name the wrong place. Those on an edge name none."""
    return isinstance(mark, Label) and any(
        old[0] < place < old[1] and not new[0] <= place <= new[1]
        for place, old, new in ((mark.x, drawn.x_range, x_range), (mark.y, drawn.y_range, y_range))
    )
