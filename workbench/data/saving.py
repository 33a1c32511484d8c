"""Write a file so that the old one stays whole until the new one is."""

import contextlib
import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from workbench.errors import DataError

_ABANDONED_SECONDS = 3600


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
        os.replace(draft, target)
    except OSError as error:
        raise DataError(f"{path} cannot be written: {(error.strerror or str(error)).lower()}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)
            # A program that was killed in mid-save leaves its draft.
            for old in target.parent.glob(f"{glob.escape(stem)}????????.draft"):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    old.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))
