"""Gather the licence of everything in a bundle into one file, which the About box shows."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from bundle.tools import COMMAND, PACKAGING, BuildError, files_in

NOTICES = "THIRD-PARTY-NOTICES.txt"
_LICENCES = PACKAGING / "licences"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|authors)(?!.*\.(py|pyc|pyi|docx|rtf)$)", re.I)
# Their wheels hold no licence text, so licences/overview.txt speaks for them.
_IN_OVERVIEW = {"pyside6_essentials", "shiboken6", "latex2mathml"}


def write_notices(prefix: Path, conda_packages: Iterable[Path], site_packages: Path) -> None:
    wheels = {wheel.name.lower(): wheel for wheel in distributions(path=[str(site_packages)])}
    qt = wheels["shiboken6"].version
    overview = _read(_LICENCES / "overview.txt").format(qt=qt, series=qt.rpartition(".")[0])
    sections = [
        *map(_conda_section, conda_packages),
        *(_wheel_section(wheel) for name, wheel in sorted(wheels.items()) if name != COMMAND),
        *((f"Licence text: {path.stem}", _read(path)) for path in files_in(_LICENCES / "texts")),
    ]
    contents = "\n".join(f"  {title}" for title, _ in sections)
    bodies = (f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}" for title, text in sections)
    text = "\n\n".join([overview, f"CONTENTS\n\n{contents}", *bodies])
    (prefix / NOTICES).write_text(f"{text}\n", encoding="utf-8")


def _conda_section(package: Path) -> tuple[str, str]:
    index = json.loads((package / "info" / "index.json").read_bytes())
    paths = (path for path in files_in(package / "info" / "licenses") if path.suffix.lower() not in (".docx", ".rtf"))
    return _section(f"{index['name']} {index['version']}", map(_read, paths))


def _wheel_section(wheel: Distribution) -> tuple[str, str]:
    texts = list(_wheel_texts(wheel))
    if not texts and wheel.name.lower().replace("-", "_") in _IN_OVERVIEW:
        texts = ["See the start of this file."]
    return _section(f"{wheel.name} {wheel.version}", texts)


def _wheel_texts(wheel: Distribution) -> Iterator[str]:
    for file in wheel.files or ():
        if _LICENCE_FILE.match(file.name) or (file.parts[0].endswith(".dist-info") and "licenses" in file.parts):
            yield f"[{file}]\n\n{_read(Path(file.locate()))}"


def _section(title: str, texts: Iterable[str]) -> tuple[str, str]:
    if not (text := "\n\n".join(texts)):
        raise BuildError(f"{title} comes with no licence text. Add its notice to packaging/licences/overview.txt.")
    return title, text


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace").strip("\n")
