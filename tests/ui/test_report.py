"""Reports from the window."""

from dataclasses import replace
from zipfile import ZipFile

import docx
import lxml.html
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from tests.reports.reading import export, plain, text_of
from tests.steps import ask, compared
from tests.user import pause, wait_until
from workbench.project.document import Analysis
from workbench.project.examples import example
from workbench.results.figures.edits import PlotEdit

SUFFIXES = (".html", ".pdf", ".docx")


def test_every_format_has_the_numbers_that_the_window_shows(open_window, tmp_path):
    user = open_window("tooth-growth")
    user.enter("level", 89)
    user.choose("kind of interval", "Highest density")
    ask(user, "above, below", about="difference", relation="above", value="2")
    groups = user.exhibit("Groups")
    shown = [user.read("sentence"), user.read("conclusions"), user.read("chance"), user.read("row count")]
    shown += [user.controller.scene.bayes_factor.sentence, str(user.controller.scene.replies[0])]
    shown += [f"{name} {value}" for name, value in user.table.items()]
    shown += [" ".join([name, *cells.values()]) for name, cells in groups.items()]
    shown += [check.headline for check in user.controller.scene.result.checks]
    assert "89% interval" in user.table and all(shown)
    for suffix in SUFFIXES:
        text = text_of(export(user, tmp_path / f"report{suffix}"))
        assert [each for each in shown if plain(each) not in text] == []
        assert "89% highest-density credible intervals" in text

    word = docx.Document(tmp_path / "report.docx")
    styled = [(each.style.name, each.text) for each in word.paragraphs]
    assert styled[0] == ("Title", "Vitamin C and tooth growth") and ("Heading 1", "Methods") in styled
    assert word.inline_shapes and all(each._inline.docPr.get("descr") for each in word.inline_shapes)
    assert len(word.tables) == sum(style == "Caption" and text.startswith("Table") for style, text in styled) > 0
    page = lxml.html.parse(tmp_path / "report.html")
    assert {address[:5] for address in page.xpath("//@src|//@href")} == {"data:"} and not page.xpath("//img[@alt='']")


def test_the_choices_are_remembered_and_warnings_stay(open_window, tmp_path, monkeypatch):
    user = open_window("ship-damage")
    text = text_of(export(user, tmp_path / "a.html", untick=("answer", "checks", "figures")))
    assert "Warning: The model cannot reproduce" in text and "Methods" in text
    assert "Question and answer" not in text and "Fine:" not in text and "Figure" not in text

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda address: not opened.append(address.toLocalFile()))
    user.find("banner open it").click()
    assert opened == [(tmp_path / "a.html").as_posix()]

    def look(dialog):
        ticks = dialog.findChildren(QCheckBox)
        assert [each.objectName() for each in ticks if each.isChecked()] == ["data", "model", "notes", "methods"]
        assert dialog.findChild(QWidget, "report format").currentText() == "Web page"
        for each in ticks:
            each.setChecked(False)
        opened.append(dialog.findChild(QWidget, "save").isEnabled())

    user.prompts.answers.append(look)
    user.command("Report")
    assert opened[1:] == [False]


def test_a_project_has_its_comparison_and_says_what_failed(open_window, tmp_path):
    document = example("midge-wings")
    rival = replace(document.analysis, name="Wider", text=document.analysis.text.replace("0.08", "0.5"))
    document = document.with_added(rival).with_added(Analysis("Slip", "mu ~ Nromal(0, 1)"))
    user = open_window(replace(document, current=0))
    text = text_of(export(user, tmp_path / "all.pdf", scope="The whole project"))
    user.command("Compare")
    for name, cells in compared(user).items():
        assert plain(" ".join([name, *cells.values()])) in text
    assert plain(user.read("comparison")) in text
    assert "Slip This analysis has no result. Line 1: there is no distribution called Nromal" in text


def test_a_report_is_never_of_a_result_that_is_out_of_date(open_window, tmp_path):
    user = open_window("globe-tosses")
    user.command("Update after every edit")
    user.write_model(user.text.replace("Beta(1, 1)", "Beta(4, 7)"))
    assert user.veiled()
    # Six of nine tosses are water, so the posterior is Beta(10, 10).
    assert "Mean (Bayes estimate) 0.5000" in text_of(export(user, tmp_path / "a.html", untick=("figures", "model")))


def test_names_stay_text_and_no_folder_is_named(open_window, tmp_path):
    (folder := tmp_path / "private-folder").mkdir()
    (folder / "sizes.csv").write_text("<b>size</b> & Ж,kind\n1,=1+1\n2,<i>\n,<i>\n4,=1+1\n5,<i>\n3,<i>\n", "utf-8")
    user = open_window()
    user.open("Open", folder / "sizes.csv")
    user.start("two-groups")
    user.window.docks["notes"].raise_()
    user.find("notes text").setPlainText('<script>"x"</script>\x07 &amp;')
    for suffix in SUFFIXES:
        path = export(user, folder / f"report{suffix}")
        text = text_of(path)
        for words in ("<b>size</b> & Ж", "=1+1 (2) and <i> (3)", '<script>"x"</script> &amp;', "the file sizes.csv"):
            assert words in text
        assert "Row 3 has a missing value" in text and "mean 3.00, sd 1.58, from 1 to 5" in text
        content = path.read_bytes()
        if suffix == ".docx":
            with ZipFile(path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
            assert docx.Document(path).core_properties.author == ""
        assert "private-folder" not in text and b"private-folder" not in content


def test_stop_leaves_the_earlier_file_and_a_failure_is_told(open_window, tmp_path):
    user = open_window("eight-schools")
    user.command("Update after every edit")
    user.prompts.answers.append(replace(user.controller.analysis.options, draws=400_000))
    user.command("Sampler settings")
    (path := tmp_path / "a.pdf").write_text("earlier")
    export(user, path, wait=False)
    wait_until(lambda: user.read("activity").startswith("Reporting on"))
    user.find("stop").click()
    pause(5)
    assert not user.find("stop").isVisible()
    export(user, tmp_path / "nowhere" / "a.pdf")
    assert "There is no folder" in user.prompts.told[-1] and user.window.banner.isHidden()
    assert path.read_text() == "earlier"


def test_a_figure_is_as_the_user_edited_it(open_window, tmp_path):
    user = open_window()
    user.controller.look(edits=(PlotEdit(user.controller.scene.figures["posterior"].key, "My title", "My axis"),))
    user.settle()
    text = text_of(export(user, tmp_path / "a.pdf"))
    assert "My title" in text and "My axis" in text and "drag" not in text
