"""Keep a large file's text on disk while it is being read: it takes several times the memory of its numbers."""

import contextlib
import io
import tempfile
import weakref
from collections.abc import MutableSequence
from functools import cached_property

# Characters. A file smaller than this never touches the disk.
_IN_MEMORY = 1 << 21

Kept = str | tuple[int, int]
"""A text, or its place and size in the spool."""


def encoded(text: str) -> bytes:
    # JSON and the clipboard can hold half a character.
    return text.encode("utf-8", "surrogatepass")


def decoded(content: bytes) -> str:
    return content.decode("utf-8", "surrogatepass")


class Spool:
    """A temporary file, which the system deletes however the program ends."""

    def __init__(self) -> None:
        self._characters = 0

    def keep(self, text: str) -> Kept:
        self._characters += len(text)
        if self._characters > _IN_MEMORY:
            # With a full disk, memory will do.
            with contextlib.suppress(OSError):
                content, place = encoded(text), self._file.seek(0, io.SEEK_END)
                if self._file.write(content) == len(content):
                    return place, len(content)
        return text

    def fetch(self, kept: Kept) -> str:
        if isinstance(kept, str):
            return kept
        place, size = kept
        self._file.seek(place)
        return decoded(self._file.read(size))

    @cached_property
    def _file(self) -> io.FileIO:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


class SpooledTexts(MutableSequence[str]):
    """A list of texts in a spool of its own. It takes no slices."""

    def __init__(self) -> None:
        self._spool, self._kept = Spool(), list[Kept]()

    def __len__(self) -> int:
        return len(self._kept)

    def __getitem__(self, place: int) -> str:  # type: ignore[override]
        return self._spool.fetch(self._kept[place])

    def __setitem__(self, place: int, text: str) -> None:  # type: ignore[override]
        self._kept[place] = self._spool.keep(text)

    def __delitem__(self, place: int) -> None:  # type: ignore[override]
        del self._kept[place]

    def insert(self, place: int, text: str) -> None:
        self._kept.insert(place, self._spool.keep(text))
