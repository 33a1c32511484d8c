"""Run MCMC: find a start, make an attempt, and try harder if need be. No rule here looks at the clock."""

from dataclasses import replace

import numpy as np

from workbench.errors import InputError
from workbench.expressions import graph
from workbench.inference import metric as metrics
from workbench.inference.attempt import MOST_FOR_A_RANDOM_WALK, Attempt, Effort, has_jumps
from workbench.inference.chains import Chains
from workbench.inference.density import Density
from workbench.inference.engine import kernels
from workbench.inference.job import Job, Progress
from workbench.inference.options import FitOptions
from workbench.inference.start import Start, find_start
from workbench.inference.statistics import COLUMNS, STEPS
from workbench.language.model import Model

MOST_NUMBERS = 250_000_000
WANTED_ESS = 400
WANTED_RHAT = 1.01
TOLERATED_DIVERGENCES = 0.001
# Past the first share the sampler tries harder; past this one, what it drew is in doubt.
HARMLESS_DIVERGENCES = 2.5 * TOLERATED_DIVERGENCES

_SHORT_WARM_UP = (20, 45, 35)
_MIDDLE_WARM_UP = (20, 40, 60, 40)
_LONG_WARM_UP = (25, 50, 100, 200, 300, 100)
_MOST_ATTEMPTS = 4
# In the units of `Density.work`, of which a core does some ten thousand million a second.
_RETRY_BUDGET = 1.5e11


def check_size(model: Model, options: FitOptions) -> None:
    width = len(model.structure.elements) + COLUMNS
    numbers = options.chains * (options.draws + sum(_MIDDLE_WARM_UP)) * width
    if numbers > MOST_NUMBERS:
        raise InputError(
            f"{options.chains} chains of {options.draws:,} draws of {width - COLUMNS:,} quantities would need about "
            f"{16 * numbers / 1e9:,.0f} GB of memory, and the limit is {16 * MOST_NUMBERS / 1e9:.0f} GB. "
            "Ask for fewer draws or chains."
        )


def _generators(seed: int, count: int) -> list[np.random.Generator]:
    return [np.random.Generator(np.random.SFC64([seed, stream])) for stream in range(count)]


def _first_effort(sampler: str, start: Start) -> Effort:
    size = start.density.space.dimension
    if sampler == "metropolis":
        # A random walk needs a number of steps that grows with the dimension.
        return Effort(_LONG_WARM_UP, 0.234 + 0.206 / size, thinning=min(size, 64))
    if not start.peaks[0].settled:
        return Effort(_LONG_WARM_UP, 0.8)
    return Effort(_SHORT_WARM_UP if size <= metrics.MOST_DENSE else _MIDDLE_WARM_UP, 0.8)


def sample(model: Model, options: FitOptions, sampler: str, job: Job) -> Chains:
    """The sampler is `nuts` or `metropolis`; or `auto`, which is NUTS unless jumps or walls would defeat it."""
    random, *streams = _generators(options.seed, options.chains + 1)
    job.report(Progress("Finding a start"))
    start = find_start(Density.of(model), random, job)
    may_walk = sampler == "auto" and model.structure.dimension <= MOST_FOR_A_RANDOM_WALK
    if sampler == "auto":
        sampler = "metropolis" if may_walk and has_jumps(model.structure) else "nuts"

    effort, budget = _first_effort(sampler, start), _RETRY_BUDGET
    metric, points = start.peaks[0].metric.cheapest(start.density.work), start.points(options.chains, random)
    for attempt in range(1, _MOST_ATTEMPTS + 1):
        chains = Attempt(sampler, start, metric, effort, options, job, attempt).chains(points, streams)
        budget -= _cost(chains) * (attempt > 1)
        if may_walk and chains.divergences > 0.02 * chains.count and _near_walls(chains):
            sampler, harder = "metropolis", _first_effort("metropolis", start)
        elif better := _harder(chains, effort, budget):
            harder = better
        else:
            break
        effort, metric, points = harder, chains.metric, chains.points[:, -1]
    return chains


def sample_briefly(model: Model, earlier: Chains, options: FitOptions, job: Job) -> Chains:
    """A short run from where earlier chains of the same structure ended, for a preview."""
    random, *streams = _generators(options.seed, len(earlier.points) + 1)
    density = Density(model, earlier.density.extra_settings)
    brief = replace(options, chains=len(streams), draws=min(options.draws, 100 if density.work > 100_000 else 400))
    peak, ends = earlier.start.peaks[0], earlier.points[:, -1]
    if not peak.settled or len(earlier.start.peaks) > 1 or earlier.sampler == "metropolis":
        # There is no one peak to follow, so the chains carry on from where they were, if they still can.
        stays = np.isfinite(density.function(ends)).all()
        start = Start(density, earlier.start.peaks) if stays else find_start(Density.of(model), random, job)
        metric, points = (earlier.metric, ends) if stays else (start.peaks[0].metric, start.points(len(ends), random))
        effort = replace(_first_effort(earlier.sampler, start), warm_up=_SHORT_WARM_UP)
    else:
        start = find_start(density, random, job, near=peak)
        effort = Effort((15,), 0.8) if start.peaks[0].settled else Effort(_SHORT_WARM_UP, 0.8)
        metric, points = start.peaks[0].metric.cheapest(density.work), start.points(len(ends), random)
    return Attempt(earlier.sampler, start, metric, effort, brief, Job(flag=job.flag), 1).chains(points, streams)


def wanted_ess(count: int) -> float:
    """Someone who asks for few draws does not expect many effective ones."""
    return min(WANTED_ESS, count / 10)


def wanted_rhat(chains: Chains) -> float:
    """Perfect chains give an R-hat that is over 1 by about chains / ESS, and the largest of many is larger still."""
    count, _, size = chains.points.shape
    return max(WANTED_RHAT, 1 + (4 + np.log(size)) * 2 * count / chains.count)


def _near_walls(chains: Chains) -> bool:
    """Whether a little beyond the draws the data become impossible. Trajectories then diverge at any step size."""
    density, points = chains.density, chains.points[0, :: -(-chains.points.shape[1] // 100)]
    if not density.model.structure.guards:
        return False
    beyond = points + 0.5 * (points - points[::-1])
    conditions = graph.substitute([guard.condition for guard in density.model.structure.guards], density.space.values)
    failing = (1 - np.all(holds, axis=-1).mean() for holds in density.numbers(conditions, beyond))
    return bool(max(failing) > 0.03)


def _cost(chains: Chains) -> float:
    """Of the draws, with an allowance for the warm-up."""
    step_work = chains.density.work + 50 * chains.points.shape[2] + 1000
    warming = chains.warm_up.shape[1] / (chains.points.shape[1] * chains.thinning)
    return float(chains.statistics[..., STEPS].sum() * step_work * (1 + warming))


def _harder(chains: Chains, effort: Effort, budget: float) -> Effort | None:
    """The next effort to try, or None if the draws are good, or cannot be improved at a bearable cost."""
    sizes, rhats = kernels().plain_mixing(chains.points).T
    size, rhat, wanted = sizes.min(), rhats.max(), wanted_ess(chains.count)
    if size < 3 * wanted:
        # The diagnostics that are reported use ranks and tails, and may be worse than this quick look.
        size, rhat = min(size, chains.least_size[0]), max(rhat, chains.worst_rhat[0])
    slow = not size >= 1.1 * wanted or not rhat <= wanted_rhat(chains)
    divergent = chains.divergences > TOLERATED_DIVERGENCES * chains.count and effort.acceptance < 0.99
    if not slow and not divergent:
        return None
    lost = rhat > 1.5 and (len(chains.start.peaks) > 1 or (chains.attempts > 1 and chains.too_deep > chains.count / 2))
    # Someone who forces the centred form is to see what it does.
    shown = divergent and chains.density.space.forces_centring
    numbers = chains.points[:, 0].size * (sum(_LONG_WARM_UP) + chains.points.shape[1])
    if lost or shown or not np.abs(chains.points[:, -1]).max() < 1e100 or numbers > MOST_NUMBERS:
        return None
    acceptance = (0.95 if effort.acceptance < 0.95 else 0.99) if divergent else effort.acceptance
    # A longer warm-up often cures by itself, so the first retry thins less.
    most = 4 if effort.warm_up != _LONG_WARM_UP else 8
    growth = int(np.clip(np.nan_to_num(np.ceil(2.5 * wanted / size)), 2, most)) if slow else 1
    affordable = int(budget / (_cost(chains) * (2 if divergent else 1)) - 1 / effort.thinning)
    if affordable < (2 if effort.warm_up == _LONG_WARM_UP and not divergent else 1):
        return None
    return Effort(_LONG_WARM_UP, acceptance, effort.thinning * min(growth, affordable))
