import sys

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit


def test_about_gives_versions_and_notices(open_window, tmp_path, monkeypatch):
    user, pages = open_window(), []
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / "THIRD-PARTY-NOTICES.txt").write_text("<b>© Ann</b>", encoding="utf-8")
    user.prompts.answers = [lambda box: pages.extend(each.toPlainText() for each in box.findChildren(QPlainTextEdit))]
    user.window.show_about()
    notices, details = sorted(pages, key=len)
    assert notices == "<b>© Ann</b>"
    assert all(words in details for words in ("MIT", "LGPL", f"numpy {np.__version__}", "log.txt"))
    assert not user.window.windowIcon().pixmap(16).isNull()
