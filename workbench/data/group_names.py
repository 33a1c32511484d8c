"""A row above the header that names groups of columns."""

from collections import Counter
from itertools import pairwise, zip_longest

from workbench.data.numerals import is_bound, is_missing, numeral


def names_groups(upper: list[str], lower: list[str], numeric: set[int]) -> bool:
    """Whether, of two rows that could each be the header, the lower one is."""
    pairs = [pair for pair in zip(upper, lower, strict=False) if any(pair)]
    cells = [cell for place, cell in enumerate(lower) if cell or place in numeric]
    if any(is_missing(cell) or is_bound(cell) or numeral(cell) for cell in cells) or len(set(pairs)) < len(pairs):
        return False
    if any(left and left == right for left, right in pairwise(upper)):
        return True
    # A row of descriptions under the names is the longer of the two, and one word among numbers is only a stray.
    return len(numeric) > 1 and len(set(cells)) == len(pairs) and len("".join(lower)) < len("".join(upper))


def with_groups(groups: list[str], names: list[str]) -> list[str]:
    """Repeated names as "Before mean" and "After mean". A group's name, as in a merged cell, reaches to the next."""
    times, group, joined = Counter(filter(None, names)), "", []
    for above, name in zip_longest(groups[: len(names)], names, fillvalue=""):
        group = above or group
        joined.append(f"{group} {name}".strip() if times[name] > 1 else name or above)
    filled = list(filter(None, joined))
    return joined if max(times.values(), default=0) > 1 and len(set(filled)) == len(filled) else names
