"""The versions that a report of a fault needs."""

import platform
import sys

from workbench import __version__

_LIBRARIES = ("PySide6-Essentials", "pyqtgraph", "numpy", "scipy", "numba", "llvmlite")


def program_version() -> str:
    return f"Bayes Workbench {__version__}, Python {platform.python_version()}, {sys.platform}"


def library_versions() -> str:
    """With the system's. They are read from the disk, so this is too slow for the start."""
    from importlib.metadata import distributions

    found = [f"{name} {each.version}" for name in _LIBRARIES for each in list(distributions(name=name))[:1]]
    return ", ".join([*found, platform.platform()])
