"""Turn a file's bytes into text."""

import io
from collections.abc import Callable, Iterator, MutableSequence
from pathlib import Path

from workbench.data.limits import LONGEST_LINE, MOST_BYTES, MOST_ROWS, check_bytes, check_shape
from workbench.data.options import Progress, unwatched
from workbench.data.spool import SpooledTexts
from workbench.errors import DataError

# Characters. Each step on a block of this size holds the interpreter for a few milliseconds.
BLOCK = 1 << 19
# Bytes, in looking for the encoding.
_STRETCH = 1 << 18
_EVIDENCE = 1 << 21
_GLANCE = 4096
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NOT_TEXT = {".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers", ".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".rtf"}


def read_text(path: Path) -> str:
    """The whole text, with every line ending in a line feed alone."""
    return "".join(read_blocks(path, advice="Save it as plain text.", as_rows=False))


def read_blocks(
    path: Path,
    encoding: str | None = None,
    progress: Progress = unwatched,
    *,
    advice: str,
    found: Callable[[str], None] = lambda _: None,
    as_rows: bool = True,
) -> MutableSequence[str]:
    """The text in runs. `as_rows` makes them runs of whole lines, and holds them to the limits of a table.

    `advice` is what to do about a file that is not text, and `found` is told the encoding.
    """
    try:
        size = path.stat().st_size
        check_bytes(path.name, size)
        with path.open("rb") as file:
            # A pipe can be read only once.
            source = file if file.seekable() else io.BytesIO(file.read())
            encoding = encoding or _encoding(source, progress)
            if encoding is None or path.suffix.lower() in _NOT_TEXT:
                raise DataError(f"{path.name} is not a plain text file. {advice}")
            found(encoding)
            source.seek(0)
            with io.TextIOWrapper(source, encoding) as stream:
                runs = _runs(stream, lambda: progress(source.tell() / max(size, source.tell())))
                return _within_limits(runs) if as_rows else list(runs)
    except OSError as error:
        raise DataError(f"{path} cannot be opened: {error.strerror}.") from None
    except UnicodeError:
        raise DataError(f"{path.name} cannot be read as {encoding} text. Save it again as UTF-8.") from None
    except LookupError:
        raise DataError(f'There is no text encoding called "{encoding}". Try utf-8 or cp1252.') from None


def text_blocks(text: str) -> MutableSequence[str]:
    return _within_limits(_runs(io.StringIO(text, newline=None), lambda: None))


def _within_limits(runs: Iterator[str]) -> MutableSequence[str]:
    """Stops as soon as the text is too much for a table."""
    blocks, short_lines = SpooledTexts(), 0
    for block in runs:
        blocks.append(block)
        if len(block) - block.rfind("\n", 0, -1) - 1 > LONGEST_LINE:
            line = sum(each.count("\n") for each in blocks) + (not block.endswith("\n"))
            raise DataError(
                f"Line {line:,} has more than {LONGEST_LINE:,} characters. "
                "Save the table with each row on a line of its own, and only the columns that you need."
            )
        # Longer lines reach the limit on bytes first, so they need not be counted.
        if block.count("\n", 0, _GLANCE) * MOST_BYTES > _GLANCE * MOST_ROWS:
            short_lines += block.count("\n")
            check_shape(short_lines - 1, 1)
    return blocks


def _runs(stream: io.TextIOBase, advanced: Callable[[], None]) -> Iterator[str]:
    """Each run ends with a line, unless that line is too long for a table."""
    while run := stream.read(BLOCK) + stream.readline(LONGEST_LINE + 1):
        # Joining files leaves byte-order marks inside them, and fixed-width exports pad with NUL.
        if run := run.replace("\ufeff", "").replace("\0", ""):
            yield run
        advanced()


def _encoding(source: io.BufferedIOBase, progress: Progress) -> str | None:
    """Later stretches of plain ASCII tell chardet nothing, and it would hold the interpreter while it read them."""
    import chardet

    evidence = source.read(_STRETCH)
    while len(evidence) <= _EVIDENCE and (stretch := source.read(_STRETCH)):
        if not stretch.isascii():
            evidence += stretch
        progress(0)
    return chardet.detect(evidence, max_bytes=_EVIDENCE, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
