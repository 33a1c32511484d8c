"""What the process holds, and whether that has stopped growing."""

import gc
import os
import threading
import weakref
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from workbench.expressions import graph
from workbench.expressions.compiler import program

# What the second half of a run may add to the most that its first half held: a share of that, and a number.
_ALLOWED = {
    "resident MB": (0.1, 0),
    "Python objects": (0.1, 0),
    "Qt objects": (0.1, 0),
    "threads": (0, 2),
    "LLVM modules": (0, 10),
    "graph nodes": (0.5, 0),
}


def measure():
    pages = Path("/proc/self/statm")
    windows = [each for each in QApplication.topLevelWidgets() if each.parent() is None]
    return {
        "resident MB": int(pages.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20 if pages.exists() else 0,
        "Python objects": len(gc.get_objects()) + gc.get_freeze_count(),
        "Qt objects": sum(1 + len(each.findChildren(QObject)) for each in windows),
        "threads": threading.active_count(),
        "LLVM modules": sum(each.func is program._free for each in list(weakref.finalize._registry.values())),
        "graph nodes": len(graph._interned),
    }


def growing(readings):
    """Code is loaded and caches fill in the first half. The least of the last three, since work comes and goes."""
    early, late = readings[: len(readings) // 2 + 1], readings[-3:]
    return [
        name
        for name, (share, number) in _ALLOWED.items()
        if min(each[name] for each in late) > max(each[name] for each in early) * (1 + share) + number
    ]
