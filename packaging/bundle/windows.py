"""An installer for one user, and a portable zip of the same files."""

import io
from collections.abc import Iterator
from importlib.resources import read_binary
from pathlib import Path, PureWindowsPath
from zipfile import ZipFile

from PIL import Image

from bundle.runtime import assemble
from bundle.targets import WINDOWS
from bundle.tools import (
    COMMAND,
    NAME,
    PACKAGING,
    ROOT,
    VERSION,
    Download,
    Job,
    files_in,
    icon_file,
    place,
    run,
    write_zip,
)

PROGRAMS = ("makensis", "zip")
_FILES = PACKAGING / "windows"
_INSTALLER_MEGABYTES = 130
_PORTABLE = """While this file is here, Bayes Workbench keeps its settings in the folder "settings" beside it.
Delete this file to have them kept with your Windows account instead.
"""


def build(job: Job) -> Iterator[Download]:
    home = job.folder / NAME
    assemble(job, WINDOWS, home / "python")
    place(ROOT / "LICENSE", home / "LICENSE.txt")
    icon = write_icon(job.folder)
    _compile("launcher.nsi", ICON=icon, OUT=home / f"{NAME}.exe")
    _write_command(home / f"{COMMAND}.exe")
    installer = job.folder / f"{COMMAND}-{VERSION}-windows-setup.exe"
    write_installer(home, icon, installer, quick=job.quick)
    yield installer, _INSTALLER_MEGABYTES

    (home / "portable.txt").write_text(_PORTABLE, newline="\r\n")
    yield write_zip(job, home, f"{COMMAND}-{VERSION}-windows-portable.zip")


def write_icon(folder: Path) -> Path:
    largest, *others = images = [Image.open(icon_file(pixels)) for pixels in (256, 128, 48, 32, 16)]
    largest.save(folder / "icon.ico", sizes=[image.size for image in images], append_images=others)
    return folder / "icon.ico"


def _write_command(path: Path) -> None:
    """As pip makes a command: distlib's stub, the interpreter to run, and a zip for that to run."""
    script = io.BytesIO()
    with ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "import workbench.__main__\n")
    interpreter = b"#!<launcher_dir>\\python\\python.exe -I -B\n"
    path.write_bytes(read_binary("distlib", "t64.exe") + interpreter + script.getvalue())


def write_installer(home: Path, icon: Path, installer: Path, *, quick: bool) -> None:
    """The uninstaller names each file that was installed, so it cannot remove any that a user has put among them."""
    removals = installer.with_name("removals.nsh")
    lines = [
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{PureWindowsPath(path.relative_to(home))}"\n'
        for path in sorted(home.rglob("*"), reverse=True)
    ]
    removals.write_text("".join(lines), encoding="utf-8-sig")
    _compile(
        "installer.nsi",
        FILES=home,
        KILOBYTES=sum(path.stat().st_size for path in files_in(home)) // 1024,
        REMOVALS=removals,
        ICON=icon,
        OUT=installer,
        COMPRESSOR="zlib" if quick else "/SOLID lzma",
    )


def _compile(script: str, **values: object) -> None:
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-WX", f"-DVERSION={VERSION}", *definitions, _FILES / script)
