"""Ask the window for a report, and read the file back with other people's libraries."""

import docx
import lxml.html
import pypdfium2
from PySide6.QtWidgets import QCheckBox, QWidget

from tests.user import wait_until
from workbench.reports.choices import FORMATS


def export(user, path, command="Report", scope=None, untick=(), wait=True):
    def fill(dialog):
        dialog.findChild(QWidget, "report format").setCurrentText(FORMATS[path.suffix])
        if scope:
            dialog.findChild(QWidget, "report scope").setCurrentText(scope)
        for name in untick:
            dialog.findChild(QCheckBox, name).setChecked(False)
        dialog.findChild(QWidget, "save").click()
        return dialog.result()

    user.prompts.answers += [fill, path] if command == "Report" else [path]
    user.command(command)
    wait_until(lambda: not wait or not user.window.reporter.busy)
    return path


def plain(text):
    # PDFium marks a hyphen at the end of a line in this way.
    return " ".join(text.replace("\ufffe", "-").split())


def pdf_pages(path):
    with pypdfium2.PdfDocument(path) as document:
        return [plain(page.get_textpage().get_text_range()) for page in document]


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(pdf_pages(path))
    if path.suffix == ".docx":
        paragraphs = docx.Document(path).element.xpath("//w:p")
        return plain(" ".join("".join(each.xpath(".//w:t/text()")) for each in paragraphs))
    parts = lxml.html.parse(path).xpath("//h1|//h2|//h3|//p|//th|//td|//caption|//figcaption")
    return plain(" ".join(each.text_content() for each in parts))
