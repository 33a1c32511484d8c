"""Renew the manual's pictures: `xvfb-run -s "-screen 0 1600x1000x24" python -m tests.screenshots`."""

import csv
import tempfile
from pathlib import Path

import openpyxl
import pypdfium2
from PySide6.QtWidgets import QWidget

from tests.user import User, pause, wait_until
from workbench.ui.application import application

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
SIZE = 1280, 740


def write_spreadsheet(path):
    with (ROOT / "resources" / "examples" / "tooth-growth" / "data.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    book = openpyxl.Workbook()
    for row in (header, *([float(length), supplement] for length, supplement in rows)):
        book.active.append(row)
    book.save(path)
    return path


def first_analysis(user, folder, snap):
    """The steps of that page, which its test takes too. Gives the report."""

    def choose_question(gallery):
        snap("questions", gallery)
        gallery.findChild(QWidget, "question two-groups").click()
        return gallery.result()

    def choose_one_page(dialog):
        dialog.scope.select("page")
        dialog.format.select("pdf")
        return True

    user.open("Open", write_spreadsheet(folder / "teeth.xlsx"))
    user.prompts.answers.append(choose_question)
    user.command("New analysis")
    user.settle()
    snap("answer", user.window)
    user.prompts.answers += [choose_one_page, report := folder / "teeth.pdf"]
    user.command("Report")
    wait_until(report.exists)
    return pypdfium2.PdfDocument(report)


def save(name, widget):
    pause(400)
    widget.grab().save(str(IMAGES / f"{name}.png"))


def show_first_analysis(user, folder):
    save("window", user.window)
    (page,) = first_analysis(user, folder, save)
    page.render(scale=1.5, crop=(0, 0.4 * page.get_height(), 0, 0)).to_pil().save(IMAGES / "report.png")


def show_forest(user, _):
    user.choose("quantity", "θ[A]")
    user.choose("kind of plot", "Forest")
    user.window.docks["model"].raise_()
    save("forest", user.window)


def show_lesson(user, _):
    user.lesson("02-a-proportion", 3)
    save("lesson", user.window)


def main():
    application()
    for example, show in (
        ("midge-wings", show_first_analysis),
        ("eight-schools", show_forest),
        ("midge-wings", show_lesson),
    ):
        with tempfile.TemporaryDirectory() as home:
            user = User(example, Path(home))
            user.window.resize(*SIZE)
            pause(200)
            user.command("Reset the layout")
            show(user, Path(home))
            user.leave()


if __name__ == "__main__":
    main()
