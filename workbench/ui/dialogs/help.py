"""The help pages, in a window that can stay open beside the work."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QWidget

from workbench.ui.widgets import configured

_FOLDER = Path(str(files("workbench.manual")))


class Help(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Help", objectName="help")
        self.resize(900, 620)
        self._pages = {page.stem: page.read_text(encoding="utf-8") for page in sorted(_FOLDER.rglob("*.md"))}
        self._topics = configured(QListWidget(), accessibleName="Topics", maximumWidth=200)
        self._topics.addItems([page.partition("\n")[0].lstrip("# ") for page in self._pages.values()])
        self._page = configured(QTextBrowser(openLinks=False), objectName="help page", accessibleName="Help page")
        self._page.document().setDocumentMargin(14)
        across = QHBoxLayout(self)
        across.addWidget(self._topics)
        across.addWidget(self._page, 1)
        self._topics.currentRowChanged.connect(lambda row: self._page.setMarkdown(list(self._pages.values())[row]))
        self._page.anchorClicked.connect(lambda address: self.show_page(address.path().removesuffix(".md")))

    def show_page(self, name: str | None) -> None:
        self._topics.setCurrentRow(list(self._pages).index(name) if name in self._pages else 0)
        self.show()
        self.raise_()
