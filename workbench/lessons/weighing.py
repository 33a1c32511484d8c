"""The parts of a model's prior as rival hypotheses, weighed by the engine's closed forms and drawn as bars."""

import numpy as np
from scipy import special

from workbench.distributions import Known
from workbench.distributions.base import Distribution
from workbench.errors import InputError
from workbench.inference.exact import Conjugate, components, conjugate_posterior
from workbench.inference.marginals import marginal_of
from workbench.language.model import Model
from workbench.lessons.bayes_table import BayesTable, from_log
from workbench.lessons.demonstration import Frame
from workbench.results.figures.marks import Area, Figure, Label, Mark, bars
from workbench.results.wording import fine_resolution, rounded, shortened, symbol_of

_MOST_NAMED = 5


def _name(part: Distribution) -> str:
    numbers = ", ".join(f"{float(each):.12g}" for each in part.numbers())
    return numbers if isinstance(part, Known) else f"{part.name}({numbers})"


def weighed(model: Model) -> tuple[Conjugate, BayesTable]:
    posterior = conjugate_posterior(model)
    if not isinstance(posterior, Conjugate) or len(parts := components(posterior.prior)) < 2:
        raise InputError(
            "This needs a model with one parameter, whose prior is a mixture of single values or of conjugate priors, "
            "such as p ~ Mixture(0.5, Known(0.3), 0.5, Known(0.6))."
        )
    weights = np.array([weight for weight, _ in parts])
    return posterior, BayesTable([_name(part) for _, part in parts], weights, np.array(posterior.log_likelihoods))


def _bars(table: BayesTable, symbol: str) -> Figure:
    count, marks, key = len(table.names), dict[str, Mark](), dict[str, Mark]()
    heights = {
        "prior": table.priors,
        "likelihood": special.softmax(table.log_likelihoods),
        "posterior": table.posteriors,
    }
    top = 1.3 if max(map(np.max, heights.values())) > 0.35 or count < 6 else 0.5
    for place, (role, values) in enumerate(heights.items()):
        x, y = bars(np.arange(count + 1) - 0.5, values, gap=0.75)
        marks[role] = Area(x + 0.27 * (place - 1), y, role, 0.9)
        words = "Likelihood (scaled)" if role == "likelihood" else role.capitalize()
        # Labels that share a spot are stacked, the last on top, and so read as a key.
        key = {f"{role} label": Label(-0.5, top, words, role, (0, 0)), **key}
    named = range(0, count, -(-count // _MOST_NAMED))
    ticks = tuple((float(place), shortened(table.names[place], max(40 // len(named), 8))) for place in named)
    y_ticks = tuple((level, f"{level:g}") for level in ((0.0, 0.5, 1.0) if top > 1 else (0.0, 0.2, 0.4)))
    return Figure(marks | key, (-0.5, count - 0.5), (0, top), f"hypothesis about {symbol}", "", y_ticks, x_ticks=ticks)


def weighing_frame(posterior: Conjugate, table: BayesTable) -> Frame:
    symbol, belief = symbol_of(posterior.structure.parameters[0].name), marginal_of(posterior.belief)
    mean = (
        "none" if belief.mean is None else rounded(belief.mean, max(fine_resolution(belief), (belief.sd or 0) / 1000))
    )
    facts = (
        ("Evidence", from_log(table.log_evidence)),
        ("Log evidence", rounded(table.log_evidence, 1e-4)),
        (f"Posterior mean of {symbol}", mean),
    )
    words = "Each product, divided by their sum (the evidence), is a posterior."
    return Frame((_bars(table, symbol), table.figure()), words, facts)
