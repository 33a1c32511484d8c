"""A text editor for the model language, with highlighting, completion and line numbers."""

import re

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit, QToolTip, QWidget

from workbench.language.syntax import PLAIN_NAME, Span, quoted
from workbench.language.values import FUNCTION_NAMES
from workbench.language.written import DISTRIBUTION_NAMES, usage
from workbench.ui import theme
from workbench.ui.widgets import configured, is_undo_or_redo, tip

_TOKEN = re.compile(
    rf'(?P<comment>#.*)|(?P<text>"[^"]*"?)|(?P<name>`[^`]*`?|{PLAIN_NAME})(?P<call>\s*\()?|(?P<number>[\d.]+(e[-+]?\d+)?)'
)


def qt_length(text: str) -> int:
    """Qt counts UTF-16 units, so some characters count twice."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Highlighter(QSyntaxHighlighter):
    columns: frozenset[str] = frozenset()

    def highlightBlock(self, text: str) -> None:
        for token in _TOKEN.finditer(text[:2000]):
            look, name = QTextCharFormat(), token["name"]
            if name and token["call"]:
                look.setForeground(theme.text_colour("posterior" if name in DISTRIBUTION_NAMES else "data"))
                look.setFontWeight(
                    QFont.Weight.Bold if name in (*DISTRIBUTION_NAMES, *FUNCTION_NAMES) else QFont.Weight.Normal
                )
            elif name in self.columns or token["text"]:
                look.setForeground(theme.text_colour("prediction"))
            elif not name:
                look.setForeground(theme.text_colour("muted" if token["comment"] else "prior"))
            self.setFormat(qt_length(text[: token.start()]), qt_length(name or token[0]), look)


class _Gutter(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, painter = self.editor, QPainter(self)
        painter.setPen(theme.colour("muted", 0.7))
        block = editor.firstVisibleBlock()
        while (
            block.isValid()
            and (top := editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()) < self.height()
        ):
            painter.drawText(
                0,
                int(top),
                self.width() - 4,
                editor.fontMetrics().height(),
                Qt.AlignmentFlag.AlignRight,
                str(block.blockNumber() + 1),
            )
            block = block.next()


class Editor(QPlainTextEdit):
    def __init__(self) -> None:
        # The program's own history undoes typing, in order with every other edit.
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        configured(self, objectName="model text", accessibleName="Model text")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setPlaceholderText("mu ~ Normal(0, 10)\ny ~ Normal(mu, 1)")
        self._highlighter, self._gutter = _Highlighter(self.document()), _Gutter(self)
        self._words = QStringListModel(self)
        self.completer = QCompleter(self._words, self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setWidget(self)
        self.completer.activated.connect(self._complete)
        self.updateRequest.connect(self._gutter.update)
        self.blockCountChanged.connect(self._fit_gutter)
        self._fit_gutter()

    def source(self) -> str:
        # Unlike the plain text, this keeps a no-break space in a column's name.
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def know_columns(self, names: tuple[str, ...]) -> None:
        columns = frozenset(map(quoted, names))
        if columns != self._highlighter.columns:
            self._highlighter.columns = columns
            self._highlighter.rehighlight()

    def mark(self, line: int | None, span: Span | None) -> None:
        """Tint the line that is at fault, and underline the part."""
        block, marks = self.document().findBlockByNumber((line or 0) - 1), list[QTextEdit.ExtraSelection]()
        if block.isValid():
            text = block.text()
            start, end = span or (0, len(text))
            for first, last in ((0, len(text)), (min(start, max(len(text) - 1, 0)), end)):
                cursor, look = QTextCursor(block), QTextCharFormat()
                cursor.setPosition(block.position() + qt_length(text[:first]))
                cursor.setPosition(block.position() + qt_length(text[:last]), QTextCursor.MoveMode.KeepAnchor)
                look.setBackground(theme.colour("problem ground"))
                if marks:
                    look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
                    look.setUnderlineColor(theme.colour("problem"))
                selection = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = cursor, look
                marks.append(selection)
        self.setExtraSelections(marks)

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance(str(self.blockCount())) + 6
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.hasFocus():
            # An error's message has taken some of the room.
            self.ensureCursorVisible()
        self._fit_gutter()

    def event(self, event: QEvent) -> bool:
        if is_undo_or_redo(event):
            return False
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_highlighter"):
            self._highlighter.rehighlight()
        return super().event(event)

    # Completion

    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _word(self) -> str:
        before = self._before_cursor()
        tokens = list(_TOKEN.finditer(before))
        unfinished = tokens and tokens[-1].end() == len(before) and not tokens[-1]["call"] and tokens[-1]["name"]
        return unfinished or ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        assert popup is not None
        if popup.isVisible() and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Tab,
            Qt.Key.Key_Escape,
        ):
            event.ignore()
            return
        asked = event.key() == Qt.Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        if not asked:
            super().keyPressEvent(event)
        word = self._word()
        names = {token["name"] for token in _TOKEN.finditer(self.source()) if token["name"] and not token["call"]} - {
            word
        }
        choices = [*sorted(names | self._highlighter.columns), *DISTRIBUTION_NAMES, *FUNCTION_NAMES]
        # A word that is already whole needs no list, which would only swallow the next Enter.
        whole = word in choices or len(re.findall(rf"(?<![\w.]){re.escape(word)}(?![\w.])", self.source())) > 1
        self._words.setStringList(choices)
        self.completer.setCompletionPrefix(word)
        if not self.completer.completionCount() or not (
            asked or (event.text().isprintable() and event.text() and len(word) > 1 and not whole)
        ):
            popup.hide()
            return
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
        place = self.cursorRect().translated(self.viewport().pos())
        place.setWidth(popup.sizeHintForColumn(0) + 30)
        self.completer.complete(place)

    def _complete(self, choice: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - qt_length(self._word()), QTextCursor.MoveMode.KeepAnchor)
        called = choice in (*DISTRIBUTION_NAMES, *FUNCTION_NAMES) and choice not in self._highlighter.columns
        cursor.insertText(choice + "(" * called)
        if choice in DISTRIBUTION_NAMES:
            QToolTip.showText(self.viewport().mapToGlobal(self.cursorRect().bottomLeft()), tip(usage(choice)), self)
