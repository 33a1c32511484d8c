"""Colours and style. Each idea has one colour everywhere, from the Okabe-Ito set."""

from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette

# For each role: light, then dark. A role's text may have a darker shade, to stay readable.
_COLOURS = {
    "panel": ("#ffffff", "#1f242c"),
    "ground": ("#eef1f5", "#14181e"),
    "border": ("#d3d9e2", "#3b4350"),
    "faint": ("#dde2ea", "#39414d"),
    "muted": ("#5f6b80", "#9aa6b8"),
    "data": ("#1b2433", "#e6eaf0"),
    "prior": ("#e69f00", "#e69f00"),
    "prior text": ("#9a6a00", "#f0b429"),
    "likelihood": ("#7a8496", "#9aa6b8"),
    "likelihood text": ("#657084", "#9aa6b8"),
    "posterior": ("#0072b2", "#56b4e9"),
    "ghost": ("#9cc7e0", "#3d6c8a"),
    "ghost text": ("#44779a", "#7ba9c6"),
    "grid": ("#3b2f8f", "#9b8cf2"),
    "approximation": ("#b8508a", "#e09ac2"),
    "prediction": ("#009e73", "#2fc59a"),
    "prediction text": ("#00805d", "#2fc59a"),
    "problem": ("#c44e00", "#ff8a4c"),
    "problem ground": ("#fdf0e7", "#3d2a1f"),
    "selection": ("#d6e9f5", "#23465e"),
    "chain 0": ("#0072b2", "#3d9bd6"),
    "chain 1": ("#56b4e9", "#a6dcfa"),
    "chain 1 text": ("#1f7bb0", "#a6dcfa"),
    "chain 2 text": ("#b04c84", "#e09ac2"),
    "chain 2": ("#cc79a7", "#e09ac2"),
    "chain 3": ("#3b2f8f", "#9b8cf2"),
}

_zoom = 1.0
_on_paper = ContextVar("on paper", default=False)


def on_paper() -> AbstractContextManager[object]:
    """Meanwhile this thread paints for a file: in the light colours, and with nothing tied to a screen's pixels."""
    return _on_paper.set(True)


def is_on_paper() -> bool:
    return _on_paper.get()


def zoom() -> float:
    """How much larger than usual the type and the lines are."""
    return _zoom


def set_zoom(factor: float) -> None:
    global _zoom
    _zoom = factor


def panel_font() -> QFont:
    font = QGuiApplication.font()
    font.setPointSizeF(font.pointSizeF() * _zoom)
    return font


@cache
def is_dark() -> bool:
    """Cleared by the window when the system's scheme changes."""
    return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def colour(role: str, opacity: float = 1.0) -> QColor:
    found = QColor(_COLOURS[role][not is_on_paper() and is_dark()])
    found.setAlphaF(opacity)
    return found


def text_colour(role: str) -> QColor:
    return colour(f"{role} text" if f"{role} text" in _COLOURS else role)


def palette() -> QPalette:
    role, made = QPalette.ColorRole, QPalette(colour("panel"), colour("panel"))
    shades = {
        "panel": (role.Window, role.Base, role.Button, role.ToolTipBase),
        "data": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        "ground": (role.AlternateBase,),
        "selection": (role.Highlight,),
        "muted": (role.PlaceholderText,),
        "posterior": (role.Link, role.Accent),
    }
    for name, roles in shades.items():
        for each in roles:
            made.setColor(each, colour(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, colour("muted", 0.55))
    return made


_STYLE = """
QMainWindow::separator { background: @ground; width: 6px; height: 6px; }
QMenuBar { border: none; }
QToolBar { border: none; border-bottom: 1px solid @border; padding: 3px 6px; spacing: 6px; }
QToolBar#banner { background: @selection; padding: 4px 10px; }
QTabBar#analyses, QTabBar#ways { background: @panel; }
QTabBar#analyses::tab, QTabBar#ways::tab {
    background: @panel; padding: 8px 11px; border-bottom: 2px solid transparent;
}
QTabBar#analyses::tab:hover, QTabBar#ways::tab:hover { background: @ground; }
QTabBar#analyses::tab:selected, QTabBar#ways::tab:selected { color: @data; border-bottom-color: @posterior; }
QTabBar QToolButton { background: @panel; padding: 0; }
QToolButton { border: none; border-radius: 4px; padding: 4px 6px; }
QToolButton:hover, QToolButton:checked { background: @ground; }
QToolButton::menu-indicator { image: none; }
QStatusBar { border-top: 1px solid @border; }
QStatusBar::item { border: none; }
QTabBar { background: @ground; qproperty-drawBase: 0; }
QTabBar::tab { background: @ground; color: @muted; padding: 5px 12px; border: none; }
QTabBar::tab:selected { background: @panel; color: @data; }
QLineEdit, QPushButton { border: 1px solid @border; border-radius: 4px; padding: 3px 6px; background: @panel; }
QLineEdit:focus, QPushButton:focus, QPushButton:hover { border-color: @posterior; }
QLineEdit[invalid="true"] { border: 2px dashed @problem; padding: 2px 5px; background: @problem-ground; }
QTableView, QPlainTextEdit, QScrollArea { border: none; }
QTableView { gridline-color: @ground; selection-background-color: @selection; selection-color: @data; }
QTableView QLineEdit { border-radius: 0; padding: 0 2px; }
QHeaderView::section, QTableCornerButton::section {
    background: @panel; color: @muted; border: none; border-bottom: 1px solid @faint; padding: 3px 6px;
}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {
    border: 1px solid @muted; border-radius: 2px; width: 12px; height: 12px;
}
QSlider::groove:horizontal { height: 4px; border-radius: 2px; background: @faint; }
QSlider::handle:horizontal { width: 14px; margin: -5px 0; border-radius: 7px; background: @prior; }
QSlider[look="rows"]::handle:horizontal { background: @posterior; }
QSlider[look="rows"]::sub-page:horizontal { background: @ghost; border-radius: 2px; }
QSlider::handle:horizontal:focus { border: 2px solid @data; width: 10px; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; min-width: 6px; min-height: 6px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: @muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { border: none; border-radius: 3px; background: @faint; max-height: 6px; }
QProgressBar::chunk { border-radius: 3px; background: @posterior; }
QPushButton[look="card"] { border-radius: 6px; }
QPushButton[look="card"]:hover { background: @ground; }
QPushButton[look="list"] { text-align: left; padding: 3px 16px 3px 6px; }
QPlainTextEdit[look="field"] { border: 1px solid @border; border-radius: 4px; }
QLabel[look="large"] { font-size: 15pt; }
QDialog#preview { background: @ground; }
QDialog#preview QPushButton { padding: 4px 12px; }
QFrame[look="panel"] { background: @panel; border-radius: 6px; }
QDialogButtonBox QPushButton { padding: 4px 12px; }
QPushButton[look="primary"]:enabled, QDialogButtonBox QPushButton:default:enabled {
    background: @posterior; border-color: @posterior; color: @panel;
}
QLabel[look="partial"] { background: @posterior; color: @panel; border-radius: 4px; }
QLabel[look="task"] { background: @ground; border-left: 3px solid @prediction; padding: 6px; }
QLabel[look="muted"] { color: @muted; }
QLabel[look="heading"] { font-weight: bold; }
QLabel[look="title"] { font-weight: bold; color: @muted; }
QLabel[look="problem"] { color: @data; background: @problem-ground; border-left: 3px solid @problem; padding: 6px; }
"""


def style_sheet() -> str:
    points = panel_font().pointSizeF()
    sheet = _STYLE + f'QLabel[look="sentence"] {{ font-size: {1.35 * points:.1f}pt; }}'
    if _zoom != 1:
        grip, groove = 2 * round(7 * _zoom), 2 * round(2 * _zoom)
        sheet += f"""
        QDockWidget QWidget {{ font-size: {points:.1f}pt; }}
        QDockWidget QLabel[look="sentence"] {{ font-size: {1.12 * points:.1f}pt; }}
        QSlider {{ min-height: {grip + 4}px; }}
        QSlider::groove:horizontal {{ height: {groove}px; }}
        QSlider::handle:horizontal {{
            width: {grip}px; margin: {(groove - grip) // 2}px 0; border-radius: {grip // 2}px;
        }}
        QSlider::handle:horizontal:focus {{ width: {grip - 4}px; }}
        """
    for role in sorted(_COLOURS, key=len, reverse=True):
        sheet = sheet.replace("@" + role.replace(" ", "-"), colour(role).name())
    return sheet
