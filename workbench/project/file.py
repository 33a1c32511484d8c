"""The project file: a zip of one JSON description and plain arrays. `docs/file-format.md` specifies it."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from workbench import __version__
from workbench.data.options import Progress, unwatched
from workbench.data.saving import replacing
from workbench.errors import DataError
from workbench.expressions.operations import Array
from workbench.inference.stored import StoredChains
from workbench.project.description import Contents, described, from_description
from workbench.project.document import Document

VERSION = 1
MOST_UNPACKED_BYTES = 12_000_000_000
MOST_DESCRIPTION_BYTES = 1_000_000_000
_FORMAT = "Bayes Workbench project"
_DESCRIPTION = "project.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError, OverflowError)


def save_project(path: Path, document: Document, chains: Sequence[StoredChains] = ()) -> None:
    arrays: dict[str, Array] = {}

    def keep(values: Array) -> str:
        arrays[name := f"arrays/{len(arrays) + 1}.npy"] = np.asarray(values, "<f8", order="C")
        return name

    if source := document.sheet.source:
        source = replace(source, path=_seen_from(path, source.path))
        document = replace(document, sheet=replace(document.sheet, source=source))
    head = {"format": _FORMAT, "version": VERSION, "written_by": __version__}
    text = json.dumps(head | described(Contents(document, tuple(chains)), keep), indent=1, allow_nan=False)
    size = sum(values.nbytes for values in arrays.values())
    if len(text) > MOST_DESCRIPTION_BYTES or size + len(text) + 200 * len(arrays) > MOST_UNPACKED_BYTES:
        raise DataError(
            f"A project holds at most {MOST_UNPACKED_BYTES / 1e9:g} GB. Delete an analysis or some columns."
        )
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_DESCRIPTION, text)
        for name, values in arrays.items():
            archive.compression = zipfile.ZIP_DEFLATED if _packs_well(values) else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=values.nbytes > 1e9) as member:
                np.lib.format.write_array(member, values, allow_pickle=False)


def _packs_well(values: Array) -> bool:
    """Packing draws or long decimals would take most of the time, and gain nothing."""
    sample = values.reshape(-1)[:8192].tobytes()
    return len(zlib.compress(sample, 1)) < 0.5 * len(sample)


def _seen_from(project: Path, source: Path) -> Path:
    """A path that still works when the folder moves, and does not tell a colleague the user's login name."""
    project, home = Path(os.path.abspath(project)), Path.home()
    if source.is_relative_to(home) and not project.is_relative_to(home):
        return "~" / source.relative_to(home)
    return Path(os.path.relpath(source, project.parent)) if source.anchor == project.anchor else source


def open_project(path: Path, progress: Progress = unwatched) -> Contents:
    """The file is only ever read."""
    try:
        with path.open("rb") as stream:
            contents = _read(path.name, stream, progress)
    except OSError as error:
        raise DataError(f"{path} cannot be opened: {error.strerror}.") from None
    document = contents.document
    if source := document.sheet.source:
        found = Path(os.path.abspath(path.parent / os.path.expanduser(source.path)))
        document = replace(document, sheet=replace(document.sheet, source=replace(source, path=found)))
    return replace(contents, document=document)


def _read(name: str, stream: io.BufferedReader, progress: Progress) -> Contents:
    foreign = DataError(f"{name} is not a Bayes Workbench project.")
    if stream.read(2) != b"PK":
        raise foreign
    try:
        with zipfile.ZipFile(stream) as archive:
            if _DESCRIPTION not in archive.namelist():
                raise foreign
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if sum(sizes.values()) > MOST_UNPACKED_BYTES or sizes[_DESCRIPTION] > MOST_DESCRIPTION_BYTES:
                raise DataError(f"{name} unpacks to more than a project can hold, so it was not opened.")
            description = json.loads(archive.read(_DESCRIPTION))
            if not isinstance(description, dict) or description.pop("format", None) != _FORMAT:
                raise foreign
            _check_version(name, description)

            @cache
            def array(member: str) -> Array:
                progress(array.cache_info().currsize / len(sizes))
                return _array(archive, member)

            return from_description(description, array)
    except DataError:
        raise
    except (*_DAMAGE, OSError, MemoryError) as error:
        cause = str(error)[:200] if isinstance(error, ValueError | TypeError) else "part of it is missing or changed"
        raise DataError(
            f"{name} is damaged and cannot be opened ({cause}). It has not been changed. Try a backup or another copy."
        ) from None


def _check_version(name: str, description: dict[str, Any]) -> None:
    version = description.pop("version", None)
    description.pop("written_by", None)
    if type(version) is not int or version < 1:
        raise ValueError("it has no format version")
    if version > VERSION:
        raise DataError(
            f"{name} was saved by a newer Bayes Workbench (format {version}, and this one reads up to {VERSION}). "
            "Update the program to open it. The file has not been changed."
        )


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as member:
        values = np.lib.format.read_array(member, allow_pickle=False)
        # Reading to the end is what makes the zip library verify its checksum.
        if member.read(1) or values.dtype != "<f8":
            raise ValueError(f"{name} is not an array of numbers")
    return np.asarray(values, order="C")
