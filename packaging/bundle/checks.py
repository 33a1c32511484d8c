"""Refuse a bundle that lacks a library, or that gives away where it was built."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import lief

from bundle.targets import Target
from bundle.tools import BuildError, files_in

lief.logging.disable()


def check_references(prefix: Path, target: Target) -> None:
    bundled = {path.name.lower() for path in prefix.rglob("*") if path.is_file()}
    missing = [
        f"{path.relative_to(prefix)} needs {library}"
        for path in files_in(prefix)
        for library in _libraries(path)
        if Path(library).name.lower() not in bundled and not re.fullmatch(target.system_libraries, library, re.I)
    ]
    if missing:
        raise BuildError("\n".join(["These libraries are neither in the bundle nor part of the system:", *missing]))


def _libraries(path: Path) -> Iterator[str]:
    match lief.parse(path):
        case lief.MachO.Binary() as binary:
            own_name = lief.MachO.LoadCommand.TYPE.ID_DYLIB
            yield from (library.name for library in binary.libraries if library.command != own_name)
        case lief.ELF.Binary() | lief.PE.Binary() as binary:
            yield from map(str, binary.libraries)


def check_no_local_paths(prefix: Path, local: Sequence[Path]) -> None:
    for path in files_in(prefix):
        content = path.read_bytes()
        for folder in local:
            if os.fsencode(folder) + b"/" in content:
                raise BuildError(f"{path.relative_to(prefix)} mentions {folder}, a folder of this machine.")
