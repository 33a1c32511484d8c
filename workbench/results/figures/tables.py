"""Tables of estimates, of ranks and of differences. `rows` maps each element's name to the words that stand for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.inference.sampled import Sampled
from workbench.results.figures.marks import Figure, Grid
from workbench.results.joint import Joint
from workbench.results.view import View
from workbench.results.wording import fine_resolution, level_text, rounded

MOST_ROWS = 1000
_MOST_PAIRED = 30


def estimate_headers(view: View) -> tuple[str, str]:
    return "Median", f"{level_text(view.level)} interval"


def estimate_cells(marginal: Marginal, view: View) -> tuple[str, str]:
    # An interval's ends are about three times as uncertain as the mean.
    resolution = max(3 * fine_resolution(marginal), marginal.width / 30)
    ends = (f"{rounded(low, resolution)} to {rounded(high, resolution)}" for low, high in view.region(marginal))
    return rounded(marginal.median, resolution), " or ".join(ends)


def estimates_table(
    posterior: Posterior,
    view: View,
    rows: Mapping[str, str],
    heading: str,
    further: Mapping[str, Sequence[str]] | None = None,
    caption: str = "",
) -> Figure:
    """`further` has more columns, by their headers."""
    further = further or {}
    if isinstance(posterior, Sampled):
        # All of a vector at once is much quicker than one element at a time.
        for quantity, count in Counter(posterior.structure.elements[name][0] for name in rows).items():
            if 2 * min(count, MOST_ROWS) > len(quantity.element_names):
                posterior.chains.values(quantity)
    cells = (
        (
            words,
            *estimate_cells(posterior.marginal(name, keep=False), view),
            *(each[place] for each in further.values()),
        )
        for place, (name, words) in enumerate(list(rows.items())[:MOST_ROWS])
    )
    grid = Grid((heading, *estimate_headers(view), *further), tuple(cells))
    cut = f" These are the first {MOST_ROWS:,} of {len(rows):,}." * (len(rows) > MOST_ROWS)
    return Figure(grid=grid, caption=(caption + cut).strip())


def rank_columns(joint: Joint) -> dict[str, list[str]]:
    return {
        "Chance highest": list(map(joint.chance, joint.highest)),
        "Chance lowest": list(map(joint.chance, joint.lowest)),
    }


def differences_table(posterior: Posterior, view: View, rows: Mapping[str, str], caption: str = "") -> Figure:
    joint, words = Joint.of(posterior, list(rows)[:_MOST_PAIRED]), list(rows.values())[:_MOST_PAIRED]
    cells = []
    for first, second in combinations(range(len(words)), 2):
        gaps = joint.values[:, first] - joint.values[:, second]
        chance = joint.chance(float(joint.weights @ (gaps > 0)))
        cells.append((f"{words[first]} minus {words[second]}", *estimate_cells(joint.marginal(gaps), view), chance))
    grid = Grid(("Difference", *estimate_headers(view), "Chance above 0"), tuple(cells))
    cut = f" Only the first {_MOST_PAIRED} of {len(rows):,} are paired." * (len(rows) > _MOST_PAIRED)
    return Figure(grid=grid, caption=(caption + cut).strip())
