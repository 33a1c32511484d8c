"""An app for Apple silicon, in a zip."""

import plistlib
import struct
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from bundle.notices import NOTICES
from bundle.runtime import assemble
from bundle.seal import seal
from bundle.targets import MACOS, OLDEST_MACOS
from bundle.tools import (
    COMMAND,
    NAME,
    PYTHON,
    ROOT,
    VERSION,
    Download,
    Job,
    files_in,
    icon_file,
    place,
    write_shell_launcher,
    write_zip,
)

PROGRAMS = ("zip",)
_IDENTIFIER = f"local.{COMMAND}"
_FILE_TYPE = f"{_IDENTIFIER}.project"
_UNIVERSAL, _ARM64 = b"\xca\xfe\xba\xbe", 0x0100000C
_INFO = {
    "CFBundleExecutable": COMMAND,
    "CFBundleIconFile": "icon.icns",
    "CFBundleIdentifier": _IDENTIFIER,
    "CFBundleInfoDictionaryVersion": "6.0",
    "CFBundleName": NAME,
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.education",
    # Or else macOS may take a script for an Intel program, and ask for Rosetta.
    "LSArchitecturePriority": ["arm64"],
    "LSRequiresNativeExecution": True,
    "LSMinimumSystemVersion": OLDEST_MACOS,
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{NAME} project",
            "CFBundleTypeIconFile": "icon.icns",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_FILE_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _FILE_TYPE,
            "UTTypeDescription": f"{NAME} project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["bayes"]},
        }
    ],
}


def build(job: Job) -> Iterator[Download]:
    contents = job.folder / f"{NAME}.app" / "Contents"
    resources, launcher = contents / "Resources", contents / "MacOS" / COMMAND
    assemble(job, MACOS, resources / "python")
    for path in files_in(resources):
        _keep_arm64(path)
    place(ROOT / "LICENSE", resources / "LICENSE.txt")
    largest, *others = (Image.open(icon_file(pixels)) for pixels in (512, 256, 128, 32))
    largest.save(resources / "icon.icns", append_images=others)
    (contents / "Info.plist").write_bytes(plistlib.dumps(_INFO))
    # macOS knows a process by the folder of its executable. Only from MacOS/ does Python keep the app's name, icon
    # and open-file events. It then takes Contents for its prefix.
    launcher.parent.mkdir()
    interpreter = (resources / "python" / "bin" / f"python{PYTHON}").move_into(launcher.parent)
    (resources / "python" / "bin").rmdir()
    for name in ("lib", NOTICES):
        (contents / name).symlink_to(f"Resources/python/{name}")
    write_shell_launcher(launcher, interpreter.name)
    seal(contents, launcher, interpreter, _IDENTIFIER)
    yield write_zip(job, contents.parent, f"{COMMAND}-{VERSION}-macos-arm64.zip")


def _keep_arm64(path: Path) -> None:
    """Each half of a universal binary has its own signature, which stays valid."""
    content = path.read_bytes()
    if content.startswith(_UNIVERSAL):
        count = int.from_bytes(content[4:8])
        for processor, _, start, size, _ in struct.iter_unpack(">5I", content[8 : 8 + 20 * count]):
            if processor == _ARM64:
                path.write_bytes(content[start : start + size])
