"""The manual in the Help window."""

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from tests.user import LEFT, pause, wait_until
from workbench.ui import theme
from workbench.ui.dialogs.gallery import Gallery
from workbench.ui.prompts import Prompts


def heading_at_top(page):
    return page.cursorForPosition(page.viewport().rect().topLeft()).block().text()


def click_link(page, words):
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    page.setTextCursor(cursor)
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect(cursor).center())


def test_links_contents_and_history_agree(open_window, monkeypatch):
    user = open_window()
    user.command("A first analysis")
    page, topics = user.find("help page"), user.find("help topics")
    assert topics.currentItem().text(0) == "A first analysis"
    picture = page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("images/answer.png"))
    assert 0 < picture.deviceIndependentSize().width() < page.viewport().width()
    click_link(page, "preview")
    assert (topics.currentItem().text(0), heading_at_top(page)) == ("Reading data", "The preview")
    QTest.keyClick(topics, Qt.Key.Key_Down)
    assert page.toPlainText().startswith("Editing data")
    for title in ("Reading data", "A first analysis"):
        QTest.mouseClick(user.find("help back"), LEFT)
        assert page.toPlainText().startswith(title) and topics.currentItem().text(0) == title

    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    user.find("help").show_page("file-format")
    click_link(page, "TOML")
    assert opened == [QUrl("https://toml.io")] and page.name == "file-format"


def test_a_search_opens_the_section_and_marks_the_words(open_window):
    user = open_window()
    user.command("Contents and search")
    page, topics, search = (user.find(f"help {name}") for name in ("page", "topics", "search"))
    QTest.keyClicks(search, "spss STAT")
    assert topics.currentItem().text(0) == "SPSS and Stata" and page.name == "data"
    assert {each.cursor.selectedText().lower() for each in page.extraSelections()} == {"spss", "stat"}
    QTest.keyClicks(search, " ([zz")
    assert topics.topLevelItem(0).text(0) == "No page has those words"
    search.clear()
    assert topics.currentItem().text(0) == "Reading data"


def test_the_page_follows_the_theme(open_window, monkeypatch):
    user = open_window()
    user.command("Contents and search")
    monkeypatch.setattr(QGuiApplication.styleHints(), "colorScheme", lambda: Qt.ColorScheme.Dark)
    try:
        QGuiApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
        link = user.find("help page").document().find("Installing")
        assert link.charFormat().foreground().color().name() == "#56b4e9"
    finally:
        monkeypatch.undo()
        theme.is_dark.cache_clear()
        QGuiApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Light)


def test_f1_opens_the_page_of_the_panel_in_use(open_window):
    user = open_window("tooth-growth")

    def page_after_f1():
        QTest.keyClick(user.window, Qt.Key.Key_F1)
        user.find("help").close()
        user.window.activateWindow()
        wait_until(user.window.isActiveWindow)
        return user.find("help page").name

    assert page_after_f1() == "two-groups"
    sheet = user.find("data table")
    user.window.show_panel("data")
    QTest.mouseClick(sheet.viewport(), LEFT, pos=sheet.visualRect(sheet.model().index(1, 0)).center())
    assert page_after_f1() == "editing"
    user.window.show_panel("model")
    pause(5)
    user.find("model text").setFocus()
    assert page_after_f1() == "language"


def test_f1_works_over_a_modal_dialog(open_window):
    user, seen = open_window(), []
    gallery = Gallery(user.controller.document.sheet.cells, user.window)

    def press():
        try:
            wait_until(gallery.isActiveWindow, 10)
            QTest.keyClick(gallery, Qt.Key.Key_F1)
            seen.append(gallery.findChild(QWidget, "help page").name)
        finally:
            gallery.reject()

    QTimer.singleShot(0, press)
    Prompts(user.window).run(gallery)
    assert seen == ["analyses"]
