"""Run one chain for a stretch, tuning its step if asked."""

import math

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.kernels.core import PackedMetric, Target, copy_exactly, evaluate, kernel, padded, step
from workbench.inference.kernels.metropolis import metropolis_transition
from workbench.inference.kernels.nuts import BANK_SIZE, CURRENT, POINT, SLOPE, nuts_transition
from workbench.inference.statistics import ACCEPTANCE, DIVERGENT, ENERGY, LOG_DENSITY, STEP_SIZE, STEPS

_JITTER = 0.1


@step
def _tuned(step_size: float, shortfall: float, iteration: int) -> float:
    """A Robbins-Monro step towards the wanted acceptance. The caller averages the later sizes."""
    return step_size * math.exp(-2.0 * shortfall * math.pow(iteration + 3.0, -0.6))


@step
def _run(
    target: Target,
    metric: PackedMetric,
    random: np.random.Generator,
    plan: tuple[bool, float, float, int, int],
    records: tuple[Array, Array, Array],
    signals: tuple[Array, Array],
    bank: Array,
    outputs: Array,
) -> None:
    use_nuts, step_size, wanted_acceptance, thinning, most_depth = plan
    points, slopes, statistics = records
    stop, progress = signals
    current = bank[CURRENT]
    log_density = evaluate(target, metric, current[POINT], current[SLOPE], outputs)
    for row in range(len(points)):
        record = statistics[row]
        for _ in range(thinning):
            if use_nuts:
                length = step_size * (1 + _JITTER * (2 * random.random() - 1))
                outcome = nuts_transition(target, metric, random, bank, outputs, log_density, length, most_depth, stop)
                log_density, energy, acceptance, steps, divergent = outcome
            else:
                log_density, acceptance = metropolis_transition(
                    target, metric, random, bank, outputs, log_density, step_size
                )
                energy, steps, divergent = -log_density, 1, False
            if stop[0]:
                return
            record[STEPS] += steps
            record[ACCEPTANCE] += acceptance / thinning
            record[DIVERGENT] += divergent
            record[LOG_DENSITY], record[ENERGY], record[STEP_SIZE] = log_density, energy, step_size
        copy_exactly(current[POINT], points[row], target[3])
        if wanted_acceptance:
            copy_exactly(current[SLOPE], slopes[row], target[3])
            step_size = _tuned(step_size, wanted_acceptance - record[ACCEPTANCE], row)
        progress[0] += 1


@kernel
def run_chain(
    target: Target,
    metric: PackedMetric,
    random: np.random.Generator,
    start: Array,
    plan: tuple[bool, float, float, int, int],
    records: tuple[Array, Array, Array],
    signals: tuple[Array, Array],
) -> None:
    """Fill the records: points, their slopes (only while tuning) and statistics, which must start at zero.

    The plan is: NUTS or not, the step size, the acceptance to tune for (0 for none), the thinning, and the
    most doublings of a trajectory.
    The signals are a flag that stops the run and a counter of the rows written.
    """
    bank = np.zeros((BANK_SIZE, 4, padded(len(start))))
    copy_exactly(start, bank[CURRENT, POINT], len(start))
    _run(target, metric, random, plan, records, signals, bank, np.zeros(padded(len(start)) + 1))
