"""Sign an app ad hoc, as `codesign --sign -` does on a Mac.

Its binaries come signed, but macOS may call a download damaged unless a signature also covers Info.plist and the
resources. A script has no room for one, so its parts go in _CodeSignature. The layout is that of XNU's cs_blobs.h.
"""

import plistlib
import struct
from hashlib import sha256
from pathlib import Path

_SIGNATURE, _DIRECTORY, _REQUIREMENTS = 0xFADE0CC0, 0xFADE0C02, 0xFADE0C01
_FORMAT, _AD_HOC, _SHA256, _SHA256_BYTES = 0x20100, 2, 2, 32
_HEADER = struct.Struct(">9I4B2I")
_RULES = {
    "^.*": True,
    "^(.*/)?\\.DS_Store$": {"omit": True, "weight": 2000.0},
    "^Info\\.plist$": {"omit": True, "weight": 20.0},
    "^MacOS/": {"nested": True, "weight": 10.0},
    "^Resources/": {"weight": 20.0},
}


def seal(contents: Path, script: Path, interpreter: Path, identifier: str) -> None:
    info = contents / "Info.plist"
    files = {
        str(path.relative_to(contents)): _program_entry(path) if path == interpreter else _entry(path)
        for path in contents.rglob("*")
        if path not in (script, info) and not path.is_dir(follow_symlinks=False)
    }
    # The first two are for systems older than any that the app runs on.
    resources = plistlib.dumps({"files": {}, "rules": {"^Resources/": True}, "files2": files, "rules2": _RULES})
    requirements = struct.pack(">3I", _REQUIREMENTS, 12, 0)
    directory = _directory(identifier, [resources, requirements, info.read_bytes()], script.read_bytes())
    parts = {"Directory": directory, "Requirements": requirements, "Resources": resources, "Signature": b""}
    (contents / "_CodeSignature").mkdir()
    for name, content in parts.items():
        (contents / "_CodeSignature" / f"Code{name}").write_bytes(content)


def _entry(path: Path) -> dict[str, str | bytes]:
    return {"symlink": str(path.readlink())} if path.is_symlink() else {"hash2": sha256(path.read_bytes()).digest()}


def _program_entry(path: Path) -> dict[str, str | bytes]:
    """A program within the app is named by the hash of its own signature's directory, which ends the file."""
    content = path.read_bytes()
    signature = content[content.rindex(_SIGNATURE.to_bytes(4)) :]
    directory = signature[int.from_bytes(signature[16:20]) :]
    name = sha256(directory[: int.from_bytes(directory[4:8])]).digest()[:20]
    return {"cdhash": name, "requirement": f'cdhash H"{name.hex()}"'}


def _directory(identifier: str, covered: list[bytes], code: bytes) -> bytes:
    """`covered` is in the order of its slots, which count down to the code. A script is hashed as one page."""
    name = identifier.encode() + b"\0"
    body = name + b"".join(sha256(part).digest() for part in (*covered, code))
    size = _HEADER.size + len(body)
    start = (_DIRECTORY, size, _FORMAT, _AD_HOC, size - _SHA256_BYTES, _HEADER.size)
    return _HEADER.pack(*start, len(covered), 1, len(code), _SHA256_BYTES, _SHA256, 0, 0, 0, 0) + body
