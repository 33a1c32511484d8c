"""Icons, in the theme's colour."""

import qtawesome
from PySide6.QtGui import QIcon

from workbench.ui import theme


def icon(name: str, role: str = "muted") -> QIcon:
    return QIcon(qtawesome.icon(name, color=theme.colour(role), color_disabled=theme.colour("muted", 0.35)))
