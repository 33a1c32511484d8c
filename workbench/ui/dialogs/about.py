"""What this program is, what it is built on, and where it keeps its log."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from workbench import __version__
from workbench.system.places import caches_folder, log_file, notices_file, settings_folder
from workbench.system.versions import library_versions, program_version
from workbench.ui.icons import program_icon
from workbench.ui.widgets import configured, label, row

_NO_NOTICES = "This copy was installed as a Python package. Each library's licence is in its own .dist-info folder."


def _details() -> str:
    return (
        "It works offline, and is free to use, share and change under the MIT licence. It comes with no warranty.\n\n"
        f"It uses Qt {qVersion()} and Qt for Python, © The Qt Company Ltd and other contributors, under the GNU Lesser "
        "General Public License (LGPL), version 3. They are separate, unchanged libraries, which you may replace with "
        "your own versions. Their source is at https://download.qt.io/official_releases/.\n\n"
        f"Versions: {program_version()}, {library_versions()}\n\n"
        f"Log of unexpected errors: {log_file()}\n"
        f"Settings and safety copies: {settings_folder()}\n"
        f"Compiled sampler: {caches_folder()}"
    )


def _notices() -> str:
    try:
        return notices_file().read_text(encoding="utf-8", errors="replace")
    except OSError:
        return _NO_NOTICES


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="About", objectName="about")
        self.resize(680, 480)
        picture, heading, pages = QLabel(), QVBoxLayout(), QTabWidget()
        picture.setPixmap(program_icon().pixmap(64))
        heading.addWidget(label(f"Bayes Workbench {__version__}", "large"))
        heading.addWidget(label("State a belief, add data, and see what follows.", "muted"))
        details, notices = (QPlainTextEdit(text, readOnly=True) for text in (_details(), _notices()))
        notices.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        for title, page in (("This program", details), ("Third-party notices", notices)):
            pages.addTab(configured(page, objectName=title.lower(), accessibleName=title), title)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, Qt.Orientation.Horizontal)
        buttons.rejected.connect(self.reject)
        top, column = row(picture), QVBoxLayout(self)
        top.addLayout(heading, 1)
        column.addLayout(top)
        column.addWidget(pages)
        column.addWidget(buttons)
