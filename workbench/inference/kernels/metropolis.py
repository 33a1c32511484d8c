"""One transition of random-walk Metropolis, with a normal proposal shaped by the metric."""

import math

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.kernels.core import PackedMetric, Target, copy, evaluate, move, step
from workbench.inference.kernels.nuts import CANDIDATE, CURRENT, MOMENTUM, POINT, SLOPE


@step
def metropolis_transition(
    target: Target,
    metric: PackedMetric,
    random: np.random.Generator,
    bank: Array,
    outputs: Array,
    log_density: float,
    width: float,
) -> tuple[float, float]:
    """Move bank[CURRENT]. Gives the log density and the chance with which the proposal was accepted."""
    current, proposal = bank[CURRENT], bank[CANDIDATE]
    for i in range(target[3]):
        current[MOMENTUM, i] = random.standard_normal()
    move(metric, current[POINT], width, current[MOMENTUM], proposal[POINT])
    proposed = evaluate(target, metric, proposal[POINT], proposal[SLOPE], outputs)
    chance = math.exp(min(proposed - log_density, 0.0)) if abs(proposed) < math.inf else 0.0
    if random.random() >= chance:
        return log_density, chance
    copy(proposal[POINT], current[POINT])
    copy(proposal[SLOPE], current[SLOPE])
    return proposed, chance
