"""Put a private Python in a folder, with the program and its libraries."""

import json
import re
import shutil
import sys
from pathlib import Path

from bundle.checks import check_no_local_paths, check_references
from bundle.notices import write_notices
from bundle.pruning import prune
from bundle.targets import OLDEST_MACOS, WINDOWS, Target
from bundle.tools import PACKAGING, PYTHON, ROOT, BuildError, Job, files_in, run

UV = (sys.executable, "-m", "uv", "--no-config")


def build_wheel(folder: Path) -> Path:
    # By way of a source archive, so that nothing left by an earlier build gets in.
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def assemble(job: Job, target: Target, prefix: Path) -> None:
    if not sys.version.startswith(f"{PYTHON}."):
        raise BuildError(f"The build must run on Python {PYTHON}, because it compiles the bundle's modules.")
    packages = _install_python(job, target, prefix)
    _install_wheels(job, target, prefix)
    write_notices(prefix, packages, prefix / target.site_packages)
    prune(prefix, target)
    check_references(prefix, target)
    # Compiled now, as the folder may be read-only, and trusted unchecked, as unpacking changes the files' times.
    options: list[str | Path] = ["-q", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-s", prefix]
    run(sys.executable, "-m", "compileall", *options, prefix / target.standard_library)
    for path in files_in(prefix):
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
    check_no_local_paths(prefix, [job.folder.parent, ROOT, packages[0].parent])


def _install_python(job: Job, target: Target, prefix: Path) -> list[Path]:
    """Copy each package as it was published. Installing would write our path into it, and break Mac signatures."""
    installed = job.folder / "conda"
    run(
        *("micromamba", "create", "--yes", "--no-rc", "--no-deps", "--override-channels", "--channel=conda-forge"),
        *(f"--platform={target.conda_platform}", f"--prefix={installed}", *target.conda_packages.split()),
        environment={"CONDA_OVERRIDE_OSX": OLDEST_MACOS, "CONDA_OVERRIDE_WIN": "10"},
    )
    # Micromamba adds pip unasked.
    records = sorted(path for path in installed.glob("conda-meta/*.json") if not path.name.startswith("pip-"))
    packages = [Path(json.loads(record.read_bytes())["extracted_package_dir"]) for record in records]
    for package in packages:
        shutil.copytree(package, prefix, symlinks=True, dirs_exist_ok=True)
        shutil.rmtree(prefix / "info")
    if target is WINDOWS:
        # Beside python.exe they are found without conda's changes to the search path.
        for library in (prefix / "Library" / "bin").glob("*.dll"):
            library.replace(prefix / library.name)
    return packages


def _install_wheels(job: Job, target: Target, prefix: Path) -> None:
    pins = (PACKAGING / "constraints.txt").read_text()
    for name, version in target.other_wheels.items():
        pins = re.sub(rf"(?m)^{name}==.*", f"{name}=={version}", pins)
    (constraints := job.folder / "constraints.txt").write_text(pins)
    run(
        *(*UV, "pip", "install", "--python", sys.executable, "--python-platform", target.wheel_platform),
        *("--only-binary=:all:", "--link-mode=copy", f"--constraints={constraints}"),
        *("--target", prefix / target.site_packages, job.wheel),
        environment={"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )
