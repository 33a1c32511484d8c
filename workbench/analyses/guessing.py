"""What the names, units and places of columns say about the parts that they play."""

import re
from itertools import combinations

from workbench.analyses import roles
from workbench.data.table import Column, Table
from workbench.results.wording import column_naming

_MOST_COMPARED = 60
_LATER = {"after", "post", "final", "end", "followup", "follow", "later"}
_TIMES = _LATER | {"before", "pre", "baseline", "start", "initial", "first", "second", "up", "time", "t", "at"}
_RESULTS = _LATER | {"outcome", "result", "response", "score", "change", "gain", "yield", "y"}
_BACKGROUND = {
    *("age", "sex", "gender", "year", "date", "id", "code", "group", "arm", "treatment", "treated", "condition"),
    *("variant", "site", "dose", "before", "pre", "baseline", "x"),
}
_VERDICTS = {"yes", "no", "y", "n", "true", "false", "success", "failure", "pass", "fail", "dead", "died", "alive"}


def _words(column: Column) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column_naming(column).words)
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def outcome_rank(table: Table, name: str, role: roles.Role) -> tuple[int, ...]:
    """The likeliest outcome sorts first."""
    column = table.by_name[name]
    words, facts = set(_words(column)), roles.facts(column)
    named = bool(words & _BACKGROUND) - bool(words & _RESULTS)
    if role is roles.COUNTS:
        return facts.low > 0, named
    if role is roles.NUMBERS:
        return named, column.levels is not None
    is_verdict = facts.distinct == 2 and {label.lower() for label in column.levels or ()} <= _VERDICTS
    is_verdict &= column.levels is not None or facts.is_binary
    # Among categories, and in a regression, the outcome tends to come after what explains it.
    late = -table.columns.index(column)
    if role.of_labels:
        return named, not is_verdict, column.levels is None, late
    return named, facts.distinct == 2 and not is_verdict, late


def named_pair(table: Table) -> tuple[Column, Column] | None:
    """Two measurements in one unit whose names differ only in when they were taken, the nearest together first."""
    columns = [each for each in table.columns[:_MOST_COMPARED] if each.levels is None]
    columns = [each for each in columns if roles.NUMBERS.likely(roles.facts(each))]

    def stem(column: Column) -> tuple[object, ...] | None:
        words = _words(column)
        rest = [word for word in words if word not in _TIMES and not word.isdigit()]
        return (column_naming(column).unit, *rest) if rest != words else None

    stems = list(map(stem, columns))
    places = [(one, other) for one, other in combinations(range(len(columns)), 2) if stems[one] == stems[other]]
    best = min((pair for pair in places if stems[pair[0]]), key=lambda pair: pair[1] - pair[0], default=None)
    return best and (columns[best[0]], columns[best[1]])
