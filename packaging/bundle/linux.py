"""A tarball that runs from any folder, and a Debian package of the same files."""

from collections.abc import Iterator
from pathlib import Path
from string import Template

from bundle.notices import NOTICES
from bundle.runtime import assemble
from bundle.targets import LINUX, OLDEST_GLIBC
from bundle.tools import (
    COMMAND,
    MOST_MEGABYTES,
    PACKAGING,
    PYTHON,
    ROOT,
    VERSION,
    Download,
    Job,
    files_in,
    icon_file,
    place,
    run,
    write_shell_launcher,
)
from workbench.cli.system import DEBIAN_PACKAGES

PROGRAMS = ("dpkg-deb", "tar", "xz")
_FILES = PACKAGING / "linux"


def build(job: Job) -> Iterator[Download]:
    root = job.folder / "root"
    home = root / "opt" / COMMAND
    assemble(job, LINUX, home / "python")
    place(ROOT / "LICENSE", home / "LICENSE.txt")
    write_shell_launcher(home / COMMAND, f"python/bin/python{PYTHON}")
    level = 0 if job.quick else 2

    tarball = job.folder / f"{COMMAND}-{VERSION}-linux-x86_64.tar.xz"
    run("tar", "--owner=root:0", "--group=root:0", "-I", f"xz -T0 -{level}", "-cf", tarball, "-C", home.parent, COMMAND)
    yield tarball, MOST_MEGABYTES

    _join_the_desktop(root / "usr")
    _describe_package(root)
    package = job.folder / f"{COMMAND}_{VERSION}_amd64.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", root, package)
    yield package, MOST_MEGABYTES


def _join_the_desktop(usr: Path) -> None:
    """Debian's own triggers refresh the menus, icons and file types when these files arrive."""
    share, icons = usr / "share", usr / "share" / "icons" / "hicolor"
    place(_FILES / f"{COMMAND}.desktop", share / "applications" / f"{COMMAND}.desktop")
    place(_FILES / "file-type.xml", share / "mime" / "packages" / f"{COMMAND}.xml")
    for pixels in (16, 32, 48, 128, 256, 512):
        place(icon_file(pixels), icons / f"{pixels}x{pixels}" / "apps" / f"{COMMAND}.png")
    place(ROOT / "LICENSE", share / "doc" / COMMAND / "copyright")
    (share / "doc" / COMMAND / NOTICES).symlink_to(f"/opt/{COMMAND}/python/{NOTICES}")
    (usr / "bin").mkdir()
    (usr / "bin" / COMMAND).symlink_to(f"/opt/{COMMAND}/{COMMAND}")


def _describe_package(root: Path) -> None:
    control = Template((_FILES / "control").read_text()).substitute(
        version=VERSION,
        kilobytes=sum(path.stat().st_size for path in files_in(root)) // 1024,
        glibc=OLDEST_GLIBC,
        for_qt=", ".join(DEBIAN_PACKAGES),
    )
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN" / "control").write_text(control)
