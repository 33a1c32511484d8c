"""Answers with their figures picked out. The user's own words are always escaped."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QWidget

from workbench.results.answer import Sentence
from workbench.ui import theme
from workbench.ui.widgets import label

_MOST_UNBROKEN = 16


class _RichLabel(QLabel):
    def focusNextPrevChild(self, forward: bool) -> bool:
        before, moved = self.selectionStart(), super().focusNextPrevChild(forward)
        # Going backwards, Qt finds a link at the very start of the text again and again.
        if not forward and self.hasFocus() and self.selectionStart() == before >= 0:
            self.setSelection(0, 0)
            return QWidget.focusNextPrevChild(self, forward)
        return moved


def rich_label(name: str, look: str = "", links: bool = False) -> QLabel:
    made, flags = label(look=look, name=name, wraps=True, kind=_RichLabel), Qt.TextInteractionFlag
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setTextInteractionFlags(flags.TextBrowserInteraction if links else flags.TextSelectableByMouse)
    # The panel's menu copies whole sentences and tables.
    made.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    return made


def emphasised(text: str) -> str:
    # A number stays with its unit, which must not break at a slash as in t/ha. A unit of many words may break.
    whole = "; white-space: nowrap" * (len(text) <= _MOST_UNBROKEN)
    style = f"color: {theme.colour('posterior').name()}{whole}"
    return f'<b style="{style}">{html.escape(text).replace(" ", "&nbsp;", 1)}</b>'


def coloured(text: str, colour: QColor) -> str:
    return f'<span style="color: {colour.name()}">{html.escape(text)}</span>'


def link(address: str, words: str) -> str:
    return f'<a href="{address}">{html.escape(words).replace(" ", "&nbsp;")}</a>'


def marked_up(sentence: Sentence) -> str:
    return html.escape(sentence.before) + emphasised(sentence.estimate) + html.escape(sentence.after)
