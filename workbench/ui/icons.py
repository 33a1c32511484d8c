"""The program's icon, and the small ones in the theme's colour."""

import json
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

from workbench.system.places import NAME
from workbench.ui import theme

_SIZES = (16, 20, 32, 40, 64)
_GLYPH_SHARE = 0.875


def program_icon() -> QIcon:
    made = QIcon()
    for size in (16, 32, 48, 128, 256):
        made.addFile(str(files("workbench.resources") / "icons" / f"{NAME}-{size}.png"))
    return made


def icon(name: str, role: str = "muted") -> QIcon:
    """`name` is qtawesome's for one of the Material Design icons, such as "mdi6.undo"."""
    return _icon(name, theme.colour(role).rgba(), theme.colour("muted", 0.35).rgba())


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family and its codes.

    qtawesome is not imported: that would be a tenth of the start, and on Windows would install a dozen fonts.
    """
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    font, codes = (next(folder.glob(f"materialdesignicons6-*.{kind}")).read_bytes() for kind in ("ttf", "json"))
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(font))[0], json.loads(codes)


@cache
def _icon(name: str, usual: int, disabled: int) -> QIcon:
    family, codes = _font()
    made, font, glyph = QIcon(), QFont(family), chr(int(codes[name.removeprefix("mdi6.")], 16))
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    for size in _SIZES:
        font.setPixelSize(round(_GLYPH_SHARE * size))
        for mode, colour in ((QIcon.Mode.Normal, usual), (QIcon.Mode.Disabled, disabled)):
            picture = QPixmap(size, size)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setFont(font)
                painter.setPen(QColor.fromRgba(colour))
                painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, glyph)
            made.addPixmap(picture, mode)
    return made
