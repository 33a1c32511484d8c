"""Check the Mac app as far as is possible without a Mac: .venv/bin/python packaging/proofs/macos.py DIST

The same code reads the signatures that came with the binaries and the one that the builder made.
"""

import hashlib
import os
import plistlib
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import lief
from PIL import Image

THIN, UNIVERSAL = b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
OWN_NAME = lief.MachO.LoadCommand.TYPE.ID_DYLIB
INFO_SLOT, RESOURCES_SLOT = -1, -3


def signed_hashes(directory: bytes, content: bytes) -> dict[int, bytes]:
    """Check every page of code against a signature's directory, and return its hashes by slot."""
    magic, _, _, _, first, _, special, pages, limit, width, kind, _, bits = struct.unpack_from(">9I4B", directory)
    assert (magic, limit) == (0xFADE0C02, len(content))
    hashes = {slot: directory[first + slot * width : first + (slot + 1) * width] for slot in range(-special, pages)}
    size = 1 << bits if bits else limit
    for page in range(pages):
        code = content[page * size : (page + 1) * size]
        assert hashlib.new({1: "sha1", 2: "sha256"}[kind], code).digest() == hashes[page], "the code has been altered"
    return hashes


def check_signature(path: Path, binary: lief.MachO.Binary) -> bytes:
    """Return the hash by which an app names this binary."""
    command = binary.code_signature
    assert command, f"{path} is not signed"
    content = path.read_bytes()
    start = command.data_offset + struct.unpack_from(">I", content, command.data_offset + 16)[0]
    directory = content[start : start + struct.unpack_from(">I", content, start + 4)[0]]
    signed_hashes(directory, content[: command.data_offset])
    return hashlib.sha256(directory).digest()[:20]


def check_references(path: Path, binary: lief.MachO.Binary, contents: Path) -> None:
    """By the binary's own search paths only, which is stricter than the loader."""
    for library in binary.libraries:
        if library.command == OWN_NAME or library.name.startswith(("/usr/lib/", "/System/Library/")):
            continue
        names = [library.name, *(library.name.replace("@rpath", each.path) for each in binary.rpaths)]
        places = [Path(name.replace("@loader_path", str(path.parent))).resolve() for name in names]
        assert any(place.is_file() and place.is_relative_to(contents) for place in places), (path, library.name)


def check_binaries(contents: Path, oldest: str) -> dict[Path, bytes]:
    names = {}
    for path in contents.rglob("*"):
        assert path.exists() and path.resolve().is_relative_to(contents), f"{path} leads nowhere"
        if path.is_file(follow_symlinks=False) and path.read_bytes().startswith((THIN, UNIVERSAL)):
            binary = lief.parse(path)
            assert isinstance(binary, lief.MachO.Binary) and path.read_bytes().startswith(THIN), path
            assert binary.header.cpu_type == lief.MachO.Header.CPU_TYPE.ARM64, path
            version = binary.build_version
            assert version, path
            assert version.minos[:2] <= [*map(int, oldest.split("."))], f"{path} needs macOS {version.minos}"
            names[path] = check_signature(path, binary)
            check_references(path, binary, contents)
    print(f"{len(names)} binaries are for arm64 alone and macOS {oldest}, are signed, and find their libraries.")
    return names


def check_seal(contents: Path, launcher: Path, binaries: dict[Path, bytes]) -> None:
    hashes = signed_hashes((contents / "_CodeSignature" / "CodeDirectory").read_bytes(), launcher.read_bytes())
    listing = (contents / "_CodeSignature" / "CodeResources").read_bytes()
    assert hashes[INFO_SLOT] == hashlib.sha256((contents / "Info.plist").read_bytes()).digest()
    assert hashes[RESOURCES_SLOT] == hashlib.sha256(listing).digest()
    sealed = plistlib.loads(listing)["files2"]
    files = {path for path in contents.rglob("*") if not path.is_dir(follow_symlinks=False)}
    unsealed = files - {contents / name for name in sealed}
    assert unsealed == {launcher, contents / "Info.plist", *contents.glob("_CodeSignature/*")}
    for name, entry in sealed.items():
        if "symlink" in entry:
            assert os.readlink(contents / name) == entry["symlink"], name
        elif "cdhash" in entry:
            assert binaries[contents / name] == entry["cdhash"], name
        else:
            assert hashlib.sha256((contents / name).read_bytes()).digest() == entry["hash2"], name
    print(f"The app's signature covers Info.plist and all {len(sealed)} resources.")


def check_structure(contents: Path, info: dict[str, Any], launcher: Path) -> None:
    (interpreter,) = contents.glob("MacOS/python*")
    assert os.access(launcher, os.X_OK) and os.access(interpreter, os.X_OK)
    assert f"/{interpreter.name}" in launcher.read_text()
    library = contents / "lib" / interpreter.name
    assert (library / "os.py").is_file() and (library / "site-packages" / "workbench" / "__main__.py").is_file()
    assert any(library.glob("**/platforms/libqcocoa.dylib")) and (contents / "THIRD-PARTY-NOTICES.txt").is_file()
    assert Image.open(contents / "Resources" / info["CFBundleIconFile"]).format == "ICNS"
    (document,), (declared,) = info["CFBundleDocumentTypes"], info["UTExportedTypeDeclarations"]
    assert document["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["bayes"]
    print("The launcher, Python, the icon, the notices and the file type are in place.")


def main(dist: Path) -> None:
    lief.logging.disable()
    (archive,) = dist.glob("*-macos-arm64.zip")
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["unzip", "-q", archive, "-d", scratch], check=True)
        (contents,) = Path(scratch).resolve().glob("*.app/Contents")
        info = plistlib.loads((contents / "Info.plist").read_bytes())
        launcher = contents / "MacOS" / info["CFBundleExecutable"]
        check_structure(contents, info, launcher)
        check_seal(contents, launcher, check_binaries(contents, info["LSMinimumSystemVersion"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
