import math

import numpy as np
import pytest

from workbench.data.cells import AmbiguousNumbers, column_from_cells, parse_cell
from workbench.data.reading import ReadOptions, table_from_text

NAN = math.nan


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[("1,64", 1.64), ("1.204", 1.204), ("0,435", 0.435), ("1234,567", 1234.567), ("1,204.5", 1204.5)],
        *[("1.204,5", 1204.5), ("1 204", 1204), ("1'204.5", 1204.5), ("12,34,567", 1234567), ("1,204e3", 1204)],
        *[(" −2e-3 ", -0.002), ("45%", 45), ("-€5", -5), ("(1.5)", -1.5), ("2-", -2), ("１２", 12), (".5", 0.5)],
        *[(text, None) for text in ["1,204", "1,2,3", "1 2", "1_000", "inf", "1e999", "10²", "<5", "--1", "(1", "3,"]],
        ("31.01.2024", None),
    ],
)
def test_one_cell(text, expected):
    assert parse_cell(text) == expected


@pytest.mark.parametrize("text", ["", " ", ".", "NA", "n/a", "#DIV/0!", "-"])
def test_a_missing_cell(text):
    assert math.isnan(parse_cell(text))


@pytest.mark.parametrize(
    ("cells", "values", "strays", "unit"),
    [
        (["1,204", "0,5"], [1.204, 0.5], {}, ""),
        (["1,204", "0.5"], [1204, 0.5], {}, ""),
        (["1.204", "3.750"], [1.204, 3.75], {}, ""),
        (["1.204", "1.000.000"], [1204, 1e6], {}, ""),
        (["1,5", ".", "NA", ""], [1.5, NAN, NAN, NAN], {}, ""),
        (["NA", "NA", "NA", "-1.5", "NA"], [NAN, NAN, NAN, -1.5, NAN], {}, ""),
        (["1.5", "2,5", "3.5"], [1.5, NAN, 3.5], {1: "2,5"}, ""),
        (["45%", "0.5", "0", "5 %"], [45, NAN, 0, 5], {1: "0.5"}, "%"),
        (["$4", "5", "€6", "$7"], [4, 5, NAN, 7], {2: "€6"}, "$"),
        (["<1", "<1", "2"], [NAN, NAN, 2], {0: "<1", 1: "<1"}, ""),
        (["1", "inf", "1_0"], [1, NAN, NAN], {1: "inf", 2: "1_0"}, ""),
    ],
)
def test_number_columns(cells, values, strays, unit):
    column = column_from_cells("y", cells)
    np.testing.assert_array_equal(column.values, values)
    assert (column.levels, column.strays, column.unit) == (None, strays, unit)


def test_other_columns_settle_the_mark():
    assert table_from_text("x;y\n0,5;1.204\n").by_name["y"].values[0] == 1204
    assert table_from_text("x;y\n0,5;1,204\n").by_name["y"].values[0] == 1.204
    table = table_from_text("x;y\n0.5;1,204\n")
    assert table.by_name["y"].values[0] == 1204
    assert "read as 1204" in table.notes[0]


@pytest.mark.parametrize("text", ["y;x\n1,204;2\n", "y;x\n1,204;1.204\n", "y;a;b\n1,204;0.5;0,5\n"])
def test_what_nothing_settles_is_asked(text):
    with pytest.raises(AmbiguousNumbers) as caught:
        table_from_text(text)
    assert (caught.value.column, caught.value.example) == ("y", "1,204")
    assert [table_from_text(text, ReadOptions(mark)).by_name["y"].values[0] for mark in ".,"] == [1204, 1.204]


@pytest.mark.parametrize(
    ("cells", "merge", "levels"),
    [
        (["Treated", "treated ", "TREATED.", "yes", "Yes"], "words", ("Treated", "yes")),
        (["café", "cafe\u0301", "a  b", "a b"], "none", ("café", "a b")),
        (["Treated", "treated"], "none", ("Treated", "treated")),
        (["AABB", "aabb"], "words", ("AABB", "aabb")),
        (["M", "m"], "words", ("M", "m")),
        (["M", "m"], "all", ("M",)),
        (["EU", "NA", "None", "", "#N/A"], "words", ("EU", "NA", "None")),
        (["Yes", "NA", "No", "?"], "words", ("Yes", "No")),
        (["12345678901234567", "12345678901234568"], "words", ("12345678901234567", "12345678901234568")),
    ],
)
def test_labels(cells, merge, levels):
    assert column_from_cells("g", cells, ReadOptions(merge_labels=merge)).levels == levels


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("y\n1\n2\n-999\n", "-999, far from"),
        ("g\nEU\nNA\n", '"NA" was kept'),
        ("y\n1\nNA\n?\n", "2 cells read as missing"),
        ("y\n3\n9\n4\n1\n17\n", "sum of the rows above"),
    ],
)
def test_doubts_are_told(text, note):
    assert note in " ".join(table_from_text(text).notes)
