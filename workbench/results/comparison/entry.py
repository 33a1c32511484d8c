"""One analysis, as it enters a comparison."""

from dataclasses import dataclass

from workbench.expressions.operations import Array
from workbench.results.result import Result


@dataclass(frozen=True)
class StatedPrior:
    name: str
    key: str
    """What a form knows it by, whatever it is called. Empty in typed text."""
    text: str
    """With the numbers that it takes from other lines."""
    is_default: bool

    def is_shared_with(self, other: StatedPrior) -> bool:
        same_unknown = self.key == other.key if self.key and other.key else self.name == other.name
        return same_unknown and self.text == other.text


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    result: Result
    places: Array
    """For each value that the first entry predicts, its place among this one's."""
    priors: tuple[StatedPrior, ...]
    """Those with numbers to choose, of the unknowns that bear on the data."""


def in_quotes(name: str) -> str:
    return f"“{name}”"
