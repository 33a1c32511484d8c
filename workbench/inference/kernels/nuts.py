"""One transition of the No-U-Turn sampler (Hoffman and Gelman 2014), with multinomial sampling
(Betancourt 2017). Momenta live in whitened coordinates, so the kinetic energy is half their square.
"""

import math

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.kernels.core import PackedMetric, Target, copy, evaluate, move, step
from workbench.inference.kernels.fours import across, four, put, zeros
from workbench.inference.statistics import MOST_DEPTH

# A state is four vectors. TRAVEL is the running integral of the momentum along the trajectory.
POINT, SLOPE, MOMENTUM, TRAVEL = range(4)
# The bank of states: those of a growing subtree (see `_slot`), then these.
CURRENT, CANDIDATE, EARLIEST, LATEST = range(2 * MOST_DEPTH + 2, 2 * MOST_DEPTH + 6)
BANK_SIZE = LATEST + 1
DIVERGENT_ENERGY = 1000.0


@step
def _slot(leaf: int) -> int:
    """Where a subtree keeps its leaf with this number.

    A leaf is needed again only as the first or last of a finished run of 2^k leaves. Counting its
    number's equal trailing bits gives a slot that no leaf reuses before then.
    """
    if leaf == 0:
        return 0
    last_bit, run = leaf & 1, 0
    while leaf & 1 == last_bit:
        leaf >>= 1
        run += 1
    return run + last_bit * MOST_DEPTH


@step
def _leapfrog(
    target: Target, metric: PackedMetric, old: Array, new: Array, length: float, outputs: Array
) -> tuple[float, float]:
    """The new state's log density and energy."""
    size = old.shape[1]
    for i in range(0, size, 4):
        put(new[MOMENTUM], i, four(old[MOMENTUM], i) + 0.5 * length * four(old[SLOPE], i))
    move(metric, old[POINT], length, new[MOMENTUM], new[POINT])
    log_density = evaluate(target, metric, new[POINT], new[SLOPE], outputs)
    half, squares = math.copysign(0.5, length), zeros()
    for i in range(0, size, 4):
        momentum = four(new[MOMENTUM], i) + 0.5 * length * four(new[SLOPE], i)
        put(new[MOMENTUM], i, momentum)
        put(new[TRAVEL], i, four(old[TRAVEL], i) + half * (four(old[MOMENTUM], i) + momentum))
        squares = squares + momentum * momentum
    return log_density, 0.5 * across(squares) - log_density


@step
def _turns(first: Array, last: Array, direction: float) -> bool:
    """Whether either end of a stretch of trajectory has begun to head back towards the other."""
    at_first = at_last = zeros()
    for i in range(0, first.shape[1], 4):
        first_momentum, last_momentum = four(first[MOMENTUM], i), four(last[MOMENTUM], i)
        travel = four(last[TRAVEL], i) - four(first[TRAVEL], i)
        summed = direction * travel + 0.5 * (first_momentum + last_momentum)
        at_first, at_last = at_first + summed * first_momentum, at_last + summed * last_momentum
    return across(at_first) <= 0 or across(at_last) <= 0


@step
def _join_turns(bank: Array, first: int, before: int, after: int, last: int, direction: float) -> bool:
    """The test over two joined halves. The two extra stretches catch an orbit that closes at the join."""
    for stretch in range(1 if after == last else 3):
        if _turns(bank[before if stretch == 2 else first], bank[after if stretch == 1 else last], direction):
            return True
    return False


@step
def nuts_transition(
    target: Target,
    metric: PackedMetric,
    random: np.random.Generator,
    bank: Array,
    outputs: Array,
    log_density: float,
    length: float,
    most_depth: int,
    stop: Array,
) -> tuple[float, float, float, int, bool]:
    """Move bank[CURRENT]. Gives the log density, the energy, the mean acceptance, the steps and any divergence."""
    current, squares = bank[CURRENT], 0.0
    for i in range(target[3]):
        current[MOMENTUM, i] = random.standard_normal()
        current[TRAVEL, i] = 0.0
        squares += current[MOMENTUM, i] ** 2
    first_energy = energy = 0.5 * squares - log_density
    copy(current, bank[EARLIEST])
    copy(current, bank[LATEST])

    weight, acceptance, steps = 1.0, 0.0, 0
    for depth in range(most_depth):
        direction = 1.0 if random.random() < 0.5 else -1.0
        near, far = (LATEST, EARLIEST) if direction > 0 else (EARLIEST, LATEST)
        new_weight, candidate, previous = 0.0, (log_density, energy), near
        for leaf in range(1 << depth):
            slot = _slot(leaf)
            reached = _leapfrog(target, metric, bank[previous], bank[slot], direction * length, outputs)
            previous, steps, error = slot, steps + 1, reached[1] - first_energy
            if not -math.inf < error < DIVERGENT_ENERGY or stop[0]:
                return log_density, energy, acceptance / steps, steps, True
            leaf_weight = math.exp(min(-error, 600.0))
            acceptance += min(leaf_weight, 1.0)
            new_weight += leaf_weight
            if leaf == 0 or random.random() * new_weight < leaf_weight:
                copy(bank[slot], bank[CANDIDATE, :MOMENTUM])
                candidate = reached
            half = 1
            while leaf & half:
                first, before = leaf + 1 - 2 * half, leaf - half
                if _join_turns(bank, _slot(first), _slot(before), _slot(before + 1), slot, direction):
                    return log_density, energy, acceptance / steps, steps, False
                half *= 2
        # Favouring the newer half moves further, and still leaves the posterior unchanged.
        if random.random() * weight < new_weight:
            copy(bank[CANDIDATE], current[:MOMENTUM])
            log_density, energy = candidate
        weight += new_weight
        if depth + 1 == most_depth or _join_turns(bank, far, near, 0, previous, direction):
            break
        copy(bank[previous], bank[near])
    return log_density, energy, acceptance / steps, steps, False
