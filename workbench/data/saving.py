"""Write a file so that the old one stays whole until the new one is."""

import contextlib
import glob
import ntpath
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from workbench.errors import DataError

_ABANDONED_SECONDS = 3600
_WAITS = (0.05, 0.1, 0.25, 0.6)
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
_LONGEST_STEM = 60


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft beside the file, which takes its place only once it is on the disk."""
    target = Path(os.path.realpath(path))
    stem = f".{target.name[:40]}."
    draft = target.with_name(f"{stem}{secrets.token_hex(4)}.draft")
    try:
        with contextlib.suppress(FileNotFoundError):
            # Renaming would replace even a read-only file, so its protection is tried first.
            target.open("r+b").close()
        with draft.open("xb") as stream:
            with contextlib.suppress(OSError):
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, target)
    except OSError as error:
        raise DataError(f"{path} cannot be written: {(error.strerror or str(error)).lower()}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)
            # A program that was killed in mid-save leaves its draft.
            for old in target.parent.glob(f"{glob.escape(stem)}????????.draft"):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    old.unlink()


def file_stem(title: str) -> str:
    """A title as a name that every system allows, since a file may be copied to any."""
    stem = " ".join(_NOT_IN_NAMES.sub(" ", title).split())[:_LONGEST_STEM].strip(". ") or "Untitled"
    return f"_{stem}" if ntpath.isreserved(stem) else stem


def _replace(draft: Path, target: Path) -> None:
    """On Windows, a virus scanner or a synchronising program often holds a new file open for a moment."""
    for seconds in _WAITS if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(seconds)
    return os.replace(draft, target)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))
