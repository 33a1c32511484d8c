"""The posteriors along a play, for the plot of what has been learnt by each row."""

from collections.abc import Callable

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.project.document import Inputs
from workbench.project.playing import stride
from workbench.project.settled import Settled
from workbench.results.figures.learning import Learnt
from workbench.results.view import View

_MOST_FITS, _MOST_SAMPLED = 100, 25
# Up to this many rows times unknowns the posteriors are kept, so that another interval or quantity needs no fit.
_MOST_KEPT = 20_000


def learning_stops(rows: int, sampled: bool) -> list[int]:
    """The end comes first, and then ever finer steps, so that a rough curve is there early."""
    step = stride(rows, _MOST_SAMPLED if sampled else _MOST_FITS)
    early = (each for each in (1, 2, 5, 10, 20, 50) if each < step and not sampled)
    between = sorted(range(step, rows, step), key=lambda each: -(each // step & -(each // step)))
    return list(dict.fromkeys([rows, 0, *between, *early]))


def learn(
    inputs: Inputs,
    view: View,
    stops: list[int],
    kept: dict[int, Posterior | None],
    settled: Settled,
    job: Job,
    send: Callable[[tuple[int, Learnt | None]], None],
) -> None:
    """Sends None for a stop with no posterior, or none to be trusted."""
    for rows in stops:
        job.check()
        posterior = kept[rows] if rows in kept else _posterior(inputs.at(rows), settled, job)
        if posterior is None or posterior.structure.dimension * inputs.sheet.cells.rows <= _MOST_KEPT:
            kept[rows] = posterior
        known = posterior is not None and posterior.structure.elements.resolves(view.focus)
        send((rows, Learnt.of(posterior, view) if posterior and known else None))


def _posterior(inputs: Inputs, settled: Settled, job: Job) -> Posterior | None:
    try:
        result = settled.result_or_fit(inputs, job)
    except InputError:
        return None
    return result.posterior if result.reliable else None
