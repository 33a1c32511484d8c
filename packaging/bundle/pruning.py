"""Remove what the program never uses. `checks.check_references` then shows that no library is missed."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from bundle.targets import Target
from bundle.tools import PYTHON

_IN_PREFIX = """
    Library Scripts Tools etc include libs man share ssl DLLs/instrumented DLLs/*.ico
    lib/cmake lib/libpython* lib/pkgconfig lib/engines-* lib/ossl-modules libzstd.dll zlib1.dll
    **/*.a **/*.lib **/*.pdb **/*.pyi **/__pycache__ **/vcamp140.dll **/vccorlib140.dll **/vcomp140.dll
"""
_IN_STANDARD_LIBRARY = """
    config-* curses dbm ensurepip idlelib pydoc_data sqlite3 test tkinter turtle.py turtledemo venv
    _sysconfigdata_*conda* *.orig
"""
_EXTENSIONS = re.compile(r"(_curses|_dbm|_sqlite3|_tkinter|readline|_test|_ctypes_test|_?xx).*\.(so|pyd)")
_IN_SITE_PACKAGES = """
    bin .lock *.dist-info/RECORD *.dist-info/direct_url.json *.dist-info/uv_*.json *.dist-info/sboms
    **/tests **/*.pxd **/*.pyx **/*.h lxml/includes lxml/objectify.* numpy/_core/include numpy/_core/lib
    numba/np/ufunc/omppool.* numba/np/ufunc/tbbpool.*
    shiboken6/include shiboken6/lib auxiliary cpp docs man notes src stubs *.whl
"""

# Of Qt, only what is named here stays. QtPy imports OpenGL, and Linux's screen readers come through DBus.
_QT_MODULES = "Core|DBus|Gui|OpenGL|OpenGLWidgets|PrintSupport|Svg|Test|Widgets|XcbQpa|WaylandClient"
_QT_FILES = re.compile(
    rf"((lib)?Qt6?({_QT_MODULES})|(lib)?pyside6|libicu\w+)\..*|(msvcp|vcruntime|concrt)140.*"
    r"|.*\.py|Qt|lib|plugins|support"
)
_QT_PLUGINS = re.compile(
    r"iconengines/.*|styles/.*|platformthemes/.*|printsupport/.*|wayland-decoration-client/.*"
    r"|imageformats/(lib)?q(gif|icns|ico|jpeg|svg|tiff|webp)\..*"
    r"|platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)\..*"
    r"|platforminputcontexts/lib(compose|ibus).*|wayland-shell-integration/libxdg-shell\.so"
    r"|xcbglintegrations/.*|wayland-graphics-integration-client/libqt-plugin-wayland-egl\.so"
)


def prune(prefix: Path, target: Target) -> None:
    site_packages = prefix / target.site_packages
    for folder, patterns in (
        (prefix, _IN_PREFIX),
        (prefix / target.standard_library, _IN_STANDARD_LIBRARY),
        (site_packages, _IN_SITE_PACKAGES),
    ):
        for pattern in patterns.split():
            _remove(folder.glob(pattern))
    for folder in (prefix / "DLLs", prefix / target.standard_library / "lib-dynload"):
        _remove(path for path in folder.glob("*") if _EXTENSIONS.fullmatch(path.name))
    _remove(path for path in prefix.glob("bin/*") if path.name != f"python{PYTHON}")
    # Some are links to a folder, which makes two names for everything in it.
    _remove(path for path in prefix.glob("lib/*") if path.is_symlink() and not path.is_file())
    _prune_qt(site_packages / "PySide6")


def _prune_qt(pyside: Path) -> None:
    qt = pyside / "Qt" if (pyside / "Qt").is_dir() else pyside
    _remove([pyside / "lib"])
    for folder in (pyside, qt, qt / "lib"):
        _remove(path for path in folder.glob("*") if not _QT_FILES.fullmatch(path.name))
    plugins = qt / "plugins"
    _remove(path for path in plugins.glob("*/*") if not _QT_PLUGINS.fullmatch(str(path.relative_to(plugins))))
    _remove(folder for folder in plugins.iterdir() if not any(folder.iterdir()))


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir(follow_symlinks=False):
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
