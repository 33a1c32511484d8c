"""Where the program keeps its own files.

A portable copy keeps them beside itself, any other in the user's account, and either falls back on a temporary folder.
"""

import atexit
import contextlib
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

NAME = "bayes-workbench"


def is_portable() -> bool:
    return (Path(sys.prefix).parent / "portable.txt").is_file()


@cache
def settings_folder() -> Path:
    """For the layout, the recent files, the safety copies and the log."""
    return _first_writable("", platformdirs.user_data_dir(NAME, appauthor=False, roaming=True))


@cache
def caches_folder() -> Path:
    return _first_writable("cache", platformdirs.user_cache_dir(NAME, appauthor=False))


def log_file() -> Path:
    return settings_folder() / "log.txt"


def notices_file() -> Path:
    """Only an installer's copy has it."""
    return Path(sys.prefix) / "THIRD-PARTY-NOTICES.txt"


def documents_folder() -> Path:
    return platformdirs.user_documents_path()


def remembered(path: Path) -> str:
    """Without its drive if that is the portable copy's own, since a USB stick's letter changes."""
    return str(path).removeprefix(Path(sys.prefix).drive if is_portable() else "")


def recalled(text: str) -> Path:
    return Path(Path(sys.prefix).drive, text)


def _first_writable(part: str, in_account: str) -> Path:
    beside = [Path(sys.prefix).parent / "settings" / part] if is_portable() else []
    # With no home at all, the account's folder is still a "~".
    folders = filter(Path.is_absolute, [*beside, Path(in_account)])
    return next(filter(_is_writable, folders), None) or _temporary(part)


def _is_writable(folder: Path) -> bool:
    # Only trying tells: os.access knows nothing of Windows's permissions.
    trial = folder / f".trial-{os.urandom(4).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
        trial.unlink()
    except OSError:
        return False
    return True


def _temporary(part: str) -> Path:
    """The same at each start if it can be. Compiled code is loaded from it, so it must be this user's alone."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            folder, private = Path(tempfile.gettempdir(), NAME), True
        else:
            folder = Path(tempfile.gettempdir(), f"{NAME}-{os.geteuid()}")
            folder.mkdir(mode=0o700, exist_ok=True)
            private = (found := folder.lstat()).st_uid == os.geteuid() and not found.st_mode & 0o077
        if private and _is_writable(folder / part):
            return folder / part
    folder = Path(tempfile.mkdtemp(prefix=NAME))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
