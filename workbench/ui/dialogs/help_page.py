"""Shows one page of the manual, in the theme's colours, and follows its links."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QFontDatabase,
    QGuiApplication,
    QImage,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QTextBrowser, QTextEdit

from workbench.ui import manual, theme
from workbench.ui.widgets import configured

_Resource = QTextDocument.ResourceType
_MARGIN = 18


def _style_sheet() -> str:
    ground, line, muted, link = (theme.colour(role).name() for role in ("ground", "border", "muted", "posterior"))
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return f"""
    h2, h3 {{ margin-top: 22px; margin-bottom: 4px; }}
    p, li {{ margin-top: 8px; margin-bottom: 8px; }}
    a {{ color: {link}; }}
    code {{ font-family: "{fixed}", monospace; background-color: {ground}; }}
    pre {{ white-space: pre-wrap; margin: 0; }}
    table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 6px; }}
    th, td {{ padding: 5px 10px 5px 0; border-bottom: 1px solid {line}; }}
    th {{ text-align: left; color: {muted}; }}
    td.code {{ background-color: {ground}; padding: 8px; border-bottom: none; }}
    """


def page_name(address: QUrl) -> str:
    return Path(address.path()).stem


class HelpPage(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        configured(self, objectName="help page", accessibleName="Help page")
        self.setFrameShape(QFrame.Shape.NoFrame)
        # A bar that came and went would change the pictures' width, and so the page's length.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setDefaultStyleSheet(_style_sheet())
        self.anchorClicked.connect(self._follow)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    @property
    def name(self) -> str:
        return page_name(self.source())

    def open(self, name: str, anchor: str = "") -> None:
        address = QUrl.fromLocalFile(manual.page(name).path)
        if anchor:
            address.setFragment(anchor)
        self.setExtraSelections([])
        self.setSource(address, _Resource.HtmlResource)

    def mark(self, words: list[str]) -> None:
        marks = []
        for word in words:
            for found in manual.word_pattern(word).finditer(self.toPlainText()):
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = QTextCursor(self.document())
                mark.cursor.setPosition(found.start())
                mark.cursor.setPosition(found.end(), QTextCursor.MoveMode.KeepAnchor)
                mark.format.setBackground(theme.colour("prior", 0.35))
        self.setExtraSelections(marks)

    def loadResource(self, kind: int, address: QUrl | str) -> object:
        path = Path(QUrl(address).path())
        if path.suffix == ".md":
            return manual.page(path.stem).html
        # Qt's own scaling makes the text in a screenshot unreadable.
        picture, ratio = QImage(manual.FOLDER / "images" / path.name), self.devicePixelRatioF()
        width = min(picture.width(), self.viewport().width() - 2 * _MARGIN)
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and self.name and "<img" in manual.page(self.name).html:
            self._restyle()

    def _follow(self, address: QUrl) -> None:
        if address.isRelative() or address.isLocalFile():
            self.open(page_name(address) or self.name, address.fragment())
        else:
            QDesktopServices.openUrl(address)

    def _restyle(self) -> None:
        bar = self.verticalScrollBar()
        share = bar.value() / max(bar.maximum(), 1)
        self.document().setDefaultStyleSheet(_style_sheet())
        self.document().clear()
        self.reload()
        bar.setValue(round(share * bar.maximum()))
