from workbench.data.notes import first_few
from workbench.phrases import counted, listed


def test_counts():
    assert [counted(count, "row") for count in (0, 1, 1200)] == ["0 rows", "1 row", "1,200 rows"]


def test_lists():
    assert [listed("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listed(iter("abcd"), most=2) == "a, b and 2 more"
    assert first_few("abcdefgh").endswith(" more")
