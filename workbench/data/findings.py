"""What a reader saw and decided on its way, for the preview to show, also when the reading fails."""

from dataclasses import dataclass, field

_MOST_LINES = 100
_LONGEST_LINE = 2000


@dataclass
class Findings:
    applies: tuple[str, ...] = ()
    """The options that mean something for this kind of file. None do if it cannot be opened at all."""
    chosen: dict[str, object] = field(default_factory=dict)
    """The value that each option came to have."""
    sheets: tuple[str, ...] = ()
    lines: dict[int, str] = field(default_factory=dict)
    """The first lines as written, by number. A sheet's cells have tabs between them."""
    lone_points: dict[str, str] = field(default_factory=dict)
    """A cell of each column whose points were read as decimal points only because nothing says otherwise."""
    units_line: int | None = None
    first_data_line: int | None = None
    skipped_from: int | None = None
    """The first line below the data."""

    def see(self, text: str, first_line: int) -> None:
        lines = text.removesuffix("\n").split("\n", _MOST_LINES)[:_MOST_LINES]
        self.lines = {number: line[:_LONGEST_LINE] for number, line in enumerate(lines, first_line)}
