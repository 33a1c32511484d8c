"""A table from JSON: an object of numbers, lists and matrices, or a list of records."""

import json
from collections import Counter
from collections.abc import Callable
from itertools import count
from typing import Any

from workbench.data.limits import check_cells, check_shape
from workbench.data.mapping import table_from_mapping
from workbench.data.options import Progress, ReadOptions
from workbench.data.table import Table
from workbench.data.text import BLOCK
from workbench.errors import DataError

_NUMBERS_PER_REPORT = 1 << 16


def table_from_json(text: str, options: ReadOptions, progress: Progress) -> Table:
    commas = sum(text.count(",", start, start + BLOCK) for start in range(0, len(text), BLOCK))
    check_cells(commas)
    read = count(1)

    def reporting(convert: Callable[[str], float]) -> Callable[[str], float]:
        """A step in Python also lets other threads run, which the parser alone never does."""

        def number(written: str) -> float:
            if not (done := next(read)) % _NUMBERS_PER_REPORT:
                progress(0.7 * done / (commas + 1))
            return convert(written)

        return number

    try:
        content = json.loads(text, object_pairs_hook=_object, parse_float=reporting(float), parse_int=reporting(int))
    except json.JSONDecodeError as error:
        raise DataError(
            f"The JSON cannot be read at line {error.lineno:,}, column {error.colno:,}: {error.msg.lower()}. "
            "Look there for a comment, or for a comma, bracket or quotation mark too many or too few."
        ) from None
    except DataError:
        raise
    except RecursionError, ValueError:
        raise DataError("The JSON is nested too deeply, or holds a number with thousands of digits.") from None
    if isinstance(content, dict) and len(content) == 1 and _is_records(inner := next(iter(content.values()))):
        content = inner
    if _is_records(content):
        names = dict.fromkeys(name for record in content for name in record)
        check_shape(len(content), len(names))
        content = {name: [record.get(name) for record in content] for name in names}
    if not isinstance(content, dict):
        raise DataError('The JSON must give names to its values, as in {"y": [1, 2]} or [{"y": 1}, {"y": 2}].')
    lengths = [len(values) for values in content.values() if isinstance(values, list | dict)]
    check_shape(max(lengths, default=0), 0)
    check_shape(0, len(lengths))
    return table_from_mapping(content, options)


def _is_records(content: Any) -> bool:
    return isinstance(content, list) and bool(content) and all(isinstance(record, dict) for record in content)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise DataError(f"The JSON gives `{name}` more than once. Remove or rename one of them.")
    return content
