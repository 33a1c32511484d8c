import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from workbench.data.table import Column, Table
from workbench.errors import DataError
from workbench.lessons.recording import lesson_text
from workbench.lessons.script import (
    MOST_BYTES,
    Lesson,
    Step,
    bundled_lesson,
    lesson_from_text,
    lesson_titles,
    read_lesson,
)
from workbench.project.description import described
from workbench.project.document import Document, Showing
from workbench.project.examples import example, example_titles
from workbench.project.file import open_project
from workbench.project.pins import with_pin
from workbench.project.sheet import Sheet, Source

SAMPLES = Path(__file__).parents[1] / "project" / "samples"
START = 'title = "T"\n[[steps]]\ntitle = "One"\nexample = "globe-tosses"\n[[steps]]\ntitle = "Two"\n'


def through_a_file(*documents, **words):
    steps = tuple(Step("A step", "", each, ("posterior", "notes"), **words) for each in documents)
    text = lesson_text(Lesson("T", steps))
    return text, lesson_from_text(text, "T")


def state(document):
    """All but where the data came from, and the names that may tell of it."""
    sheet = document.sheet
    sheet = replace(sheet, source=None, edited=False, original_names={}, cells=replace(sheet.cells, notes=()))
    analyses = document.analyses if len(document.analyses) > 1 else (replace(document.analysis, name=""),)
    return json.dumps(described(Document("", sheet, analyses), np.ndarray.tolist))


@pytest.mark.parametrize("name", example_titles())
def test_an_example_comes_back_whole_with_its_data_as_csv(name):
    text, lesson = through_a_file(example(name))
    assert state(lesson.steps[0].document) == state(example(name))
    assert '\ndata = """' in text


@pytest.mark.parametrize("name", lesson_titles())
def test_a_bundled_lesson_can_be_edited_and_saved(name):
    lesson = bundled_lesson(name)
    for step, again in zip(lesson.steps, lesson_from_text(lesson_text(lesson), name).steps, strict=True):
        assert (step.title, step.text, step.formulas, step.task) == (
            again.title,
            again.text,
            again.formulas,
            again.task,
        )
        assert step.document.inputs(step.document.analysis).text == again.document.analysis.text
        assert state(step.document.with_analysis(notes="")) == state(again.document.with_analysis(notes=""))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.bayes")), ids=lambda path: path.name)
def test_a_project_with_every_feature_comes_back_whole(path):
    document = replace(open_project(path).document, current=0)
    assert state(through_a_file(document)[1].steps[0].document) == state(document)


def test_labels_formulas_filters_and_pins_are_kept_and_paths_are_not():
    columns = (
        Column("y", np.array([1.5, np.nan, 1e9 + 0.1]), unit="mm", strays={1: "n/a"}),
        Column('odd "name"', np.array([1.0, 0.0]), levels=("007", "é,\n"), level_numbers=(7.0, 2.0)),
    )
    cells = Table(columns, {"X": np.eye(2), "k": np.array(3.0)}, notes=("secret.csv had a title",))
    sheet = Sheet(cells, Source(Path("/home/secret/secret.csv")), True, {"z": "2 * y"}, "y > 0", frozenset({0}))
    document = with_pin(Document.of("secret", "mu ~ Normal(0, 1)\nz ~ Normal(mu, 1)\n", sheet), "Rival")
    document = document.with_analysis(showing=Showing("sampler", {"width": 0.5, "kind": "x"}, 12, 3), rows_seen=1)
    formulas = (r"f'(x) = \beta", r"\frac{a}{b}")
    text, lesson = through_a_file(document, formulas=formulas)
    assert state(lesson.steps[0].document) == state(document)
    assert lesson.steps[0].formulas == formulas
    assert "secret" not in text


def test_notes_that_a_step_does_not_show_stay_with_the_teacher():
    step = Step("A", "", example("pumps").with_analysis(notes="Ask Sam"), ("posterior",))
    assert "Sam" not in lesson_text(Lesson("T", (step,)))


def test_data_are_written_once():
    names = "midge-wings", "midge-wings", "pumps", "midge-wings"
    text, lesson = through_a_file(*map(example, names))
    assert text.count("1.64") == 1
    assert [step.document.sheet.cells.rows for step in lesson.steps] == [9, 9, 10, 9]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"formulas = ['\frac{a']", "not a formula that can be typeset"),
        (r'formulas = ["\beta"]', "single quotes"),
        ("formulas = 'a + b'", "must be a list"),
        ('panels = ["posterio"]', "Did you mean posterior?"),
        ("panels = []", "at least one panel"),
        ('analysis.showing.name = "juggling"', "no demonstration called juggling"),
        ('analysis.showing = {name = "sampler", steps = -1}', "from 0 to"),
        ('analysis.sampler = "magic"', "unknown sampler"),
        ('analysis.view.interval = "wide"', "no kind of interval"),
        ("analysis.view.level = 95", "between 0 and 1"),
        ("analysis.options.chains = 0", "chains must be"),
        ('analysis.form = {kind = "tea", settings = {}}', "tea"),
        ('example = "../help"', "no example called"),
        ('tsak = "Look"', 'no field called "tsak"'),
        ("task = 3", "stands where"),
        ("data_of_step = 2", "an earlier step"),
        ('sheet.cells.columns = [{name = "g", values = [5.0], levels = ["a"]}]', "the column g is faulty"),
        (f'text = "{"long " * 2000}"', "at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_step(line, words):
    with pytest.raises(DataError, match=r"^mine\.lesson, step 2: ") as caught:
        lesson_from_text(START + line, "mine.lesson")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version = 2\nnovelty = 1\n" + START, "newer Bayes Workbench"),
        ('title = "T"', "from 1 to 200 steps"),
        (START + '[[steps]]\ntitle = ""\n' * 200, "from 1 to 200 steps"),
        (START + r'formulas = ["\sigma"]', "single quotes"),
        ("y,x\n1,2", "cannot be read as a lesson"),
    ],
    ids=range(5),
)
def test_a_fault_of_the_whole_file(text, words):
    with pytest.raises(DataError, match=words):
        lesson_from_text(text, "mine.lesson")


def test_a_huge_file_is_not_read(tmp_path):
    with (path := tmp_path / "huge.lesson").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(DataError, match="larger than 20 MB"):
        read_lesson(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_lesson_saved_by_a_windows_editor(tmp_path, encoding):
    (path := tmp_path / "a.lesson").write_text(START + 'text = "Un café à côté"', encoding=encoding, newline="\r\n")
    assert read_lesson(path).steps[1].text == "Un café à côté"
