"""Build the downloads, on Linux. Run it as `python3 packaging/run.py bundle`, which installs what it imports."""

import argparse
import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from bundle import linux, macos, windows
from bundle.runtime import build_wheel
from bundle.tools import ROOT, BuildError, Job, require_programs

SYSTEMS = {"linux": linux, "windows": windows, "macos": macos}
MEGABYTE = 1_000_000


def deliver(download: Path, most_megabytes: int, out: Path, *, quick: bool) -> None:
    megabytes = download.stat().st_size / MEGABYTE
    if megabytes >= most_megabytes and not quick:
        raise BuildError(f"{download.name} has {megabytes:.0f} MB, and must stay under {most_megabytes} MB.")
    with download.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    shutil.move(download, out / download.name)
    (out / f"{download.name}.sha256").write_text(f"{digest}  {download.name}\n")
    print(f"{out / download.name}: {megabytes:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("packaging/run.py bundle", description="Build the downloads, on Linux.")
    parser.add_argument("systems", nargs="*", choices=SYSTEMS, help="default: all")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="FOLDER", help="default: dist")
    parser.add_argument("--quick", action="store_true", help="for trials: compress lightly, with no limit on size")
    given = parser.parse_args()
    chosen = {name: SYSTEMS[name] for name in given.systems or SYSTEMS}
    require_programs("micromamba", *(program for system in chosen.values() for program in system.PROGRAMS))
    os.umask(0o022)
    given.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bundle-") as scratch:
        wheel = build_wheel(Path(scratch))
        for name, system in chosen.items():
            print(f"Building for {name}...", flush=True)
            job = Job(Path(scratch, name), wheel, given.quick)
            job.folder.mkdir()
            for download, most_megabytes in system.build(job):
                deliver(download, most_megabytes, given.out, quick=given.quick)
            shutil.rmtree(job.folder)


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(str(error))
