"""Copying, saving and editing plots and tables, through the window. The midges' posterior is a closed form."""

import csv
import io
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget
from scipy import stats

from tests.steps import copied, offered
from tests.user import pause, wait_until
from workbench.results.figures.marks import Figure, Grid, Line
from workbench.results.figures.numbers import figure_numbers
from workbench.ui.clipboard import copied_table

POSTERIOR = stats.norm(1.83746, 0.03810)
ODD = Grid(
    ("=name", "μ"),
    (("=1+1", "−1,234.5"), ("007", "12.5%"), ('<b>"é"\ta', "1.2e-07"), ("1/2", "-0.1 to 0.3"), ("3", "12,000")),
)


def edit(user, panel, **fields):
    """Gives the dialog's complaint."""
    said = []

    def fill(dialog):
        for name, text in fields.items():
            dialog.findChild(QLineEdit, name.replace("_", " ")).setText(str(text))
        dialog.accept()
        said.append(dialog.problem.text())
        return dialog.result()

    user.prompts.answers.append(fill)
    offered(user, panel)["Edit the title, labels and ranges…"].trigger()
    user.settle()
    return said[0]


def test_edits_belong_to_one_plot_and_are_undone_and_saved(open_window, tmp_path):
    user = open_window()
    plot = user.panel("posterior").plot
    assert "lower number" in edit(user, "posterior", horizontal_from=3, horizontal_to=1)
    assert '"wide" is not one' in edit(user, "posterior", horizontal_to="wide")
    assert edit(user, "posterior", vertical_from=-9, vertical_to=-8) == ""
    assert plot.figure.y_range == (-9, -8)
    edit(
        user,
        "posterior",
        vertical_from="",
        vertical_to="",
        title="<b>Wings",
        horizontal_label="mm",
        horizontal_from=1,
        horizontal_to=3,
    )
    assert (user.read("posterior title"), user.read("posterior axis")) == ("<b>Wings", "mm")
    prior = plot.figure.marks["prior"]
    assert (prior.x[0], prior.x[-1]) == plot.figure.x_range == (1, 3)
    assert prior.y == pytest.approx(stats.norm(1.95, 0.08).pdf(prior.x))

    user.drag_on_plot(handle := plot.figure.handles[0], (2.4, handle[1]))
    assert float(user.read("mu mean")) == pytest.approx(2.4, abs=0.02)
    assert plot.figure.x_range == (1, 3)
    user.choose("quantity", "σ")
    assert plot.figure.title == "" and plot.figure.x_range[1] < 1
    user.choose("quantity", "μ")

    user.save(path := tmp_path / "wings.bayes")
    offered(user, "posterior")["Reset the plot"].trigger()
    user.settle()
    assert plot.figure.title == "" and plot.figure.x_range[0] > 1.5
    user.command("Undo")
    user.settle()
    assert plot.figure.x_range == (1, 3)
    other = open_window("globe-tosses")
    other.open("Open", path)
    assert other.controller.scene.figures["posterior"].title == "<b>Wings"

    other.window.show_panel("learning")
    wait_until(lambda: other.window.learning.is_complete)
    edit(other, "learning", vertical_from=0, vertical_to=5)
    assert other.window.learning.plot.figure.y_range == (0, 5)


def test_a_regression_line_runs_across_the_edited_range(open_window):
    user = open_window("cherry-trees")
    user.controller.look(plot=next(name for name in user.controller.scene.exhibits if name.startswith("effect of")))
    user.settle()
    edit(user, "posterior", horizontal_from=0, horizontal_to=40)
    assert user.marks("posterior")["average 0"].x[[0, -1]].tolist() == [0, 40]


def test_a_figure_is_copied_saved_and_listed(open_window, tmp_path):
    user = open_window()
    viewport = user.panel("trace").plot.view
    QApplication.sendEvent(viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), QPoint(9, 9)))
    assert QApplication.activePopupWidget().actions()[0].text() == "Copy the figure"
    QApplication.activePopupWidget().close()
    assert QImage(copied(user, "predictive", "Copy the figure").imageData()).width() == 1875

    def save(name, kind, **sizes):
        def choose(dialog):
            dialog.findChild(QWidget, "kind of file").setCurrentText(kind)
            for field, value in sizes.items():
                dialog.findChild(QWidget, field).setValue(value)
            wait_until(lambda: not dialog.findChild(QWidget, "figure preview").pixmap().isNull(), 20)
            dialog.findChild(QWidget, "save figure").click()
            return dialog.result()

        user.prompts.answers[:] = [choose, tmp_path / name]
        user.command("Save the figure")
        if not user.prompts.answers:
            wait_until((tmp_path / name).exists, 20)
        return tmp_path / name

    assert not save("huge.png", "PNG picture", width=100, resolution=1200).exists()
    picture = QImage(str(save("wings.png", "PNG picture", width=12.7, height=7.62, resolution=200)))
    assert (picture.width(), picture.height(), picture.dotsPerMeterX()) == (1000, 600, 7874)
    assert "μ &gt; 1.8): 83.72%" in save("wings.svg", "SVG drawing").read_text(encoding="utf-8")
    assert save("wings.pdf", "PDF drawing").read_bytes().startswith(b"%PDF")

    listed = tmp_path / "numbers.csv"
    user.prompts.answers += [lambda dialog: dialog.findChild(QWidget, "save numbers").click(), listed]
    user.command("Show the numbers")
    wait_until(listed.exists, 20)
    rows = list(csv.DictReader(io.StringIO(listed.read_text(encoding="utf-8-sig"))))
    across = "mean wing length μ (mm)"
    x, y = np.array([(row[across], row["density"]) for row in rows if row["Part"] == "Posterior"], float).T
    assert len(x) > 100 and y == pytest.approx(POSTERIOR.pdf(x), abs=0.01)
    (ends,) = [(row[across], row[f"{across}, other end"]) for row in rows if row["Part"] == "Interval"]
    assert np.array(ends, float) == pytest.approx(POSTERIOR.interval(0.95), abs=1e-4)


def test_a_logarithmic_plot_lists_the_amounts():
    curve = {"curve": Line(np.array([0.0, 1, 2]), np.array([-1.0, 0, 1]), "posterior")}
    figure = Figure(curve, (0, 2), (-2, 2), "width", "factor", x_ticks=((1.0, "10"),), logarithmic="xy")
    assert figure_numbers(figure).rows == (("Curve", "1", "0.1"), ("Curve", "10", "1"), ("Curve", "100", "10"))


def test_the_answer_is_copied_only_while_it_is_up_to_date(open_window):
    user = open_window()
    assert "Posterior sd\t0.03810\r\n" in copied(user, "answer", "Copy the table").text()
    assert copied(user, "answer", "Copy the sentence").text() == user.read("sentence")

    user.type_cells(["-2"])
    sheet = user.find("data table")
    sheet.setCurrentIndex(sheet.model().index(0, 0))
    QTest.keyClick(sheet, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert 'sdval="-2"' in QApplication.clipboard().mimeData().html()

    user.command("Update after every edit")
    user.enter("mu mean", 2.5)
    pause(5)
    for panel in ("answer", "posterior", "trace"):
        assert list(offered(user, panel)) == ["There is no up-to-date result here yet"]


def test_plain_text_has_bare_numbers_and_guarded_names():
    assert list(csv.reader(io.StringIO(copied_table(ODD).text), delimiter="\t")) == [
        ["'=name", "μ"],
        ["'=1+1", "-1234.5"],
        ["007", "12.5%"],
        ['<b>"é"\ta', "1.2e-07"],
        ["1/2", "'-0.1 to 0.3"],
        ["3", "12000"],
    ]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_spreadsheet_takes_numbers_as_numbers_and_names_as_text(tmp_path):
    (tmp_path / "table.html").write_text(copied_table(ODD).html)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--infilter=HTML (StarCalc)", "--convert-to", "xlsx", "table.html"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx", data_only=True).active
    assert list(sheet.values) == [
        ("=name", "μ"),
        ("=1+1", -1234.5),
        ("007", 0.125),
        ('<b>"é" a', 1.2e-7),
        ("1/2", "-0.1 to 0.3"),
        (3, 12000),
    ]
