"""What every step needs: names, places, and a way to run a program."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench import __version__

PACKAGING = Path(__file__).resolve().parents[1]
ROOT = PACKAGING.parent
NAME, COMMAND, VERSION = "Bayes Workbench", "bayes-workbench", __version__
PYTHON = (ROOT / ".python-version").read_text().strip()
MOST_MEGABYTES = 200

# A finished file, and the size in megabytes that it must stay under.
type Download = tuple[Path, int]


class BuildError(Exception):
    """Said in plain words, without a traceback."""


@dataclass(frozen=True)
class Job:
    folder: Path
    wheel: Path
    quick: bool


def require_programs(*names: str) -> None:
    if missing := sorted({name for name in names if not shutil.which(name)}):
        raise BuildError(f"The build needs {', '.join(missing)}. See 'Building the downloads' in docs/installing.md.")


def run(*command: str | Path, folder: Path | None = None, environment: Mapping[str, str] = {}) -> None:
    done = subprocess.run(
        command, cwd=folder, env={**os.environ, **environment}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if done.returncode:
        raise BuildError(f"{done.stdout.decode(errors='replace')}\nThis failed: {' '.join(map(str, command))}")


def files_in(folder: Path) -> Iterator[Path]:
    """In order, and without symbolic links."""
    return (path for path in sorted(folder.rglob("*")) if path.is_file(follow_symlinks=False))


def place(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, destination)


def write_shell_launcher(path: Path, interpreter: str) -> None:
    path.write_text((PACKAGING / "launcher.sh").read_text().replace("@INTERPRETER@", interpreter))
    path.chmod(0o755)


def icon_file(pixels: int) -> Path:
    return ROOT / "resources" / "icons" / f"{COMMAND}-{pixels}.png"


def write_zip(job: Job, folder: Path, name: str) -> Download:
    run("zip", "-1" if job.quick else "-6", "-qrXy", job.folder / name, folder.name, folder=folder.parent)
    return job.folder / name, MOST_MEGABYTES
