"""The manual, with its contents and a search, in a window that can stay open beside the work."""

from PySide6.QtCore import QMargins, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QToolButton, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.ui import manual
from workbench.ui.dialogs.help_page import HelpPage, page_name
from workbench.ui.widgets import configured, row, tip

_Key = QKeySequence.StandardKey
_TOPIC = Qt.ItemDataRole.UserRole
_SIZE, _EDGES = QSize(1080, 760), QMargins(20, 30, 20, 30)


class Help(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        configured(self, windowTitle="Help", objectName="help")
        self.resize(self.screen().availableSize().shrunkBy(_EDGES).boundedTo(_SIZE))
        self._search = configured(
            QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True),
            objectName="help search",
            accessibleName="Search the manual",
        )
        self._topics = configured(
            QTreeWidget(), objectName="help topics", accessibleName="Topics", headerHidden=True, indentation=12
        )
        configured(self._topics, rootIsDecorated=False, itemsExpandable=False, frameShape=QTreeWidget.Shape.NoFrame)
        self._page = HelpPage()
        back = configured(QToolButton(), text="‹ Back", objectName="help back", enabled=False)
        forward = configured(QToolButton(), text="Forward ›", objectName="help forward", enabled=False)

        for part in (self._search, self._topics):
            part.setFixedWidth(36 * self.fontMetrics().averageCharWidth())
        grid = QGridLayout(self)
        grid.addWidget(self._search, 0, 0)
        grid.addWidget(self._topics, 1, 0)
        grid.addLayout(row(back, forward, None), 0, 1)
        grid.addWidget(self._page, 1, 1)

        for button, keys, go, possible in (
            (back, _Key.Back, self._page.backward, self._page.backwardAvailable),
            (forward, _Key.Forward, self._page.forward, self._page.forwardAvailable),
        ):
            button.clicked.connect(go)
            possible.connect(button.setEnabled)
            QShortcut(keys, self).activated.connect(go)
        QShortcut(_Key.Find, self).activated.connect(self._search.setFocus)
        self._search.textChanged.connect(self._list_topics)
        self._search.returnPressed.connect(self._topics.setFocus)
        self._topics.currentItemChanged.connect(self._open)
        self._page.sourceChanged.connect(self._follow_page)
        self._items: dict[str, QTreeWidgetItem] = {}
        self._list_topics()

    def show_page(self, topic: str) -> None:
        """A topic is a page's name, and perhaps `#` and a section's anchor."""
        self._search.clear()
        self.show()
        self._page.open(*topic.split("#"))
        self._page.setFocus()
        self.raise_()
        self.activateWindow()

    def _list_topics(self) -> None:
        self._items = {}
        self._topics.clear()
        if words := self._search.text().split():
            self._list_found(manual.search(words))
        else:
            self._list_contents()
        self._topics.expandAll()

    def _list_contents(self) -> None:
        self._items[manual.CONTENTS] = _entry(self._topics, "Contents", manual.CONTENTS)
        for heading, names in manual.contents().items():
            group = self._heading(heading)
            self._items |= {name: _entry(group, manual.page(name).title, name) for name in names}
        self._follow_page(self._page.source())

    def _list_found(self, sections: list[manual.Section]) -> None:
        groups = {name: self._heading(manual.page(name).title) for name in dict.fromkeys(s.page for s in sections)}
        entries = [_entry(groups[each.page], each.heading, f"{each.page}#{each.anchor}") for each in sections]
        if entries:
            self._topics.setCurrentItem(entries[0])
        else:
            self._heading("No page has those words")

    def _heading(self, text: str) -> QTreeWidgetItem:
        item, font = QTreeWidgetItem(self._topics, [text]), self.font()
        font.setBold(True)
        item.setFont(0, font)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return item

    def _open(self, item: QTreeWidgetItem | None) -> None:
        if item and (topic := item.data(0, _TOPIC)):
            self._page.open(*topic.split("#"))
            self._page.mark(self._search.text().split())

    def _follow_page(self, address: QUrl) -> None:
        if item := self._items.get(page_name(address)):
            with QSignalBlocker(self._topics):
                self._topics.setCurrentItem(item)


def _entry(parent: QTreeWidget | QTreeWidgetItem, text: str, topic: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setData(0, _TOPIC, topic)
    item.setToolTip(0, tip(text))
    return item
