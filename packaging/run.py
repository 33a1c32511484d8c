"""Set up a private environment beside this checkout, then run the program or its tests in it.

python3 packaging/run.py [ARGUMENTS]    open the window, or pass the arguments to bayes-workbench
python3 packaging/run.py test [...]     run the tests, passing any arguments to pytest
python3 packaging/run.py lint           run ruff, mypy and the import contract
python3 packaging/run.py bundle [...]   build the installers, on Linux
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
CONSTRAINTS = Path("packaging", "constraints.txt")
VERSION = (ROOT / ".python-version").read_text().strip()
SIDE_BY_SIDE = ["--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]
LINTERS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])


def step(doing, command, advice):
    # Standard output is left to the program, whose JSON may be going down a pipe.
    print(f"{doing}...", file=sys.stderr, flush=True)
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"{doing} failed. {advice}")


def is_new_enough(python):
    test = f"import sys; sys.exit(sys.version_info < ({VERSION.replace('.', ', ')}))"
    return shutil.which(python) and not subprocess.run([python, "-c", test], capture_output=True).returncode


def interpreter():
    """Every library has a ready-made build for the pinned version, so that one is preferred to a newer."""
    for python in (f"python{VERSION}", sys.executable):
        if is_new_enough(python):
            return python
    sys.exit(f"Bayes Workbench needs Python {VERSION}, and this is {sys.version.split()[0]}.")


def install(extra):
    """Do nothing, and so need no network, unless the requirements have changed since the last time."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", CONSTRAINTS)) + os.fsencode(ROOT)
    stamp, digest = ENVIRONMENT / f"installed-{extra or 'program'}", hashlib.sha256(wanted).hexdigest()
    if stamp.is_file() and stamp.read_text() == digest:
        return
    if not any(PROGRAMS.glob("pip*")) or not is_new_enough(PYTHON):
        advice = "On Debian or Ubuntu, run: sudo apt install python3-venv"
        step("Making the environment", [interpreter(), "-m", "venv", "--clear", ENVIRONMENT], advice)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", CONSTRAINTS]
    advice = f"The first run needs a network connection, and Python {VERSION} or else a C++ compiler."
    step(
        "Installing the libraries (about a minute, once)", [*pip, "--editable", f".[{extra}]" if extra else "."], advice
    )
    # Pip compiles the libraries, but not a package that is installed in place.
    subprocess.run([PYTHON, "-m", "compileall", "-q", "workbench"], cwd=ROOT, stdout=sys.stderr)
    for done in (stamp, ENVIRONMENT / "installed-program"):
        done.write_text(digest)


def main(arguments):
    task = arguments[0] if arguments[:1] in (["test"], ["lint"], ["bundle"]) else ""
    install(task)
    if task == "lint":
        return max(subprocess.run([PROGRAMS / name, *rest], cwd=ROOT).returncode for name, *rest in LINTERS)
    if task == "bundle":
        return subprocess.run([PYTHON, ROOT / "packaging" / "build.py", *arguments[1:]]).returncode
    if task == "test":
        return subprocess.run([PYTHON, "-m", "pytest", *SIDE_BY_SIDE, *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([PROGRAMS / "bayes-workbench", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
