"""A column's cells, packed into a few long strings: as separate strings they take eight times the memory."""

from collections.abc import Iterator, Sequence

from workbench.data.spool import Kept, Spool

GAP = "\0"
_ROWS = 8192
_SHORTEST = 1 << 14


class Pieces:
    def __init__(self, spool: Spool | None = None) -> None:
        """The columns of a large table share a spool."""
        self.rows = 0
        self._spool = spool or Spool()
        self._packed: list[Kept] = []
        self._ends: list[int] = []
        self._last: str | None = None

    @classmethod
    def of(cls, cells: Sequence[str]) -> Pieces:
        pieces = cls()
        for start in range(0, len(cells), _ROWS):
            pieces.add([cell.replace(GAP, "") for cell in cells[start : start + _ROWS]])
        return pieces

    def add(self, cells: Sequence[str]) -> None:
        """Add at least one cell. None may hold `GAP`."""
        self.add_joined(GAP.join(cells), len(cells))

    def add_joined(self, piece: str, rows: int) -> None:
        self.rows += rows
        self._last = piece if self._last is None else self._last + GAP + piece
        # A wide file brings only a few rows at a time.
        if len(self._last) >= _SHORTEST:
            self._packed.append(self._spool.keep(self._last))
            self._ends.append(self.rows)
            self._last = None

    def __iter__(self) -> Iterator[tuple[slice, str]]:
        """Each run of rows, with its cells joined by `GAP`."""
        start = 0
        for kept, end in zip(self._packed, self._ends, strict=True):
            yield slice(start, end), self._spool.fetch(kept)
            start = end
        if self._last is not None:
            yield slice(start, self.rows), self._last
