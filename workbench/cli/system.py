"""Find a missing system library before Qt does, since Qt would abort without saying what to install."""

import ctypes
import os
import sys

from workbench.errors import InputError

# Each library, with its package on Debian and Ubuntu.
_FOR_QT = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
_FOR_WAYLAND = {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"}
DEBIAN_PACKAGES = tuple((_FOR_QT | _FOR_X11 | _FOR_WAYLAND).values())


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_window_can_open(platform: str = "") -> None:
    if sys.platform != "linux":
        return
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    platform = platform or os.environ.get("QT_QPA_PLATFORM") or usual
    needed = _FOR_QT | {"xcb": _FOR_X11, "wayland": _FOR_WAYLAND}.get(platform, {})
    if missing := {library: package for library, package in needed.items() if not _loads(library)}:
        raise InputError(
            f"The window needs system libraries that are not installed: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu, run: sudo apt install {' '.join(missing.values())}"
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise InputError("There is no display for the window. To work without one, see bayes-workbench fit --help.")
