"""A command as data, from which menus and toolbars are built."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence


@dataclass(frozen=True)
class Command:
    menu: str
    """A path such as `File/Examples`."""
    title: str
    run: Callable[[], object]
    shortcut: QKeySequence.StandardKey | str | None = None
    icon: str = ""
    """A command with an icon is on the toolbar too."""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    starts_group: bool = False
