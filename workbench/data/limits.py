"""How large a file and its table may be."""

from workbench.errors import DataError

MOST_BYTES = 1_000_000_000
"""Of a file, and of its content once unpacked."""
MOST_ROWS = 20_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 100_000_000
LONGEST_LINE = 2_000_000
"""Of delimited text, in characters and with its ending."""


def check_bytes(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise DataError(f"{name} is larger than {MOST_BYTES / 1e9:g} GB. Save only the columns that you need.")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table of at least this size, if that is too large."""
    if columns > MOST_COLUMNS:
        raise DataError(f"The table has more than {MOST_COLUMNS:,} columns. Save only those that you need.")
    if rows > MOST_ROWS:
        raise DataError(f"The table has more than {MOST_ROWS:,} rows. Save a sample of them, or a summary.")
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise DataError(f"The table has more than {MOST_CELLS:,} cells. Save only the columns that you need.")
