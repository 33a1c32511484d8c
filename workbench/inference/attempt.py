"""One attempt at MCMC. The chains warm up in step and pool what they learn, then draw.

Each has a random stream of its own, so the numbers do not depend on the threads.
"""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference import metric as metrics
from workbench.inference.chains import Chains
from workbench.inference.engine import kernels
from workbench.inference.job import Job, Progress
from workbench.inference.options import FitOptions
from workbench.inference.start import Start
from workbench.inference.statistics import COLUMNS, MOST_DEPTH, STEP_SIZE, STEPS
from workbench.language.model import Structure, once_per_structure
from workbench.system.children import give_way

MOST_FOR_A_RANDOM_WALK = 30
_WORTH_A_THREAD = 1e7
_REPORT_SECONDS = 0.04
# In radians. A quarter of an orbit is 1.57, and the next doubling is tried from this far short of it.
_LEAST_TURN = 1.3


@dataclass(frozen=True)
class Effort:
    warm_up: tuple[int, ...]
    """The lengths of its stages. The metric is estimated anew after each but the last."""
    acceptance: float
    thinning: int = 1


@once_per_structure
def has_jumps(structure: Structure) -> bool:
    """Whether a parameter is compared with something, as a change point is. A gradient cannot feel that."""
    distributions = [each.distribution for each in structure.observations] + [
        each.prior for each in structure.parameters
    ]
    nodes = graph.walk([node for each in distributions for node in each.nodes()], lambda node: node.varies)
    return any(node.varies and node.operation in ("less", "less_equal") for node in nodes)


def _quarter_orbit(step_size: float) -> int:
    """The doublings that carry a draw about a quarter of the way round a standard normal's orbit.

    It is then independent of the last. Going on to the U-turn costs twice as much, and lands on the far side at
    the same distance from the centre, which is no help to the tails.
    """
    return int(np.clip(1 + np.ceil(np.log2(_LEAST_TURN / step_size)), 2, MOST_DEPTH))


def _give_way() -> None:
    """Let the window's threads go first. Other systems favour the foreground by themselves."""
    if sys.platform == "linux":
        give_way(threading.get_native_id())


class Attempt:
    def __init__(
        self,
        sampler: str,
        start: Start,
        metric: metrics.Metric,
        effort: Effort,
        options: FitOptions,
        job: Job,
        attempt: int,
    ) -> None:
        self.sampler, self.start, self.metric, self.effort = sampler, start, metric, effort
        self.options, self.job, self.attempt = options, job, attempt
        self.density, count = start.density, options.chains
        self.trusting = attempt == 1 and sampler == "nuts" and start.peaks[0].settled
        """Whether to take the short cuts that a nearly normal posterior allows. A retry takes none."""
        size = self.density.space.dimension
        self.step_size = size**-0.25 if sampler == "nuts" else 2.4 / size**0.5
        self.steps_each, self.most_depth = 4.0, MOST_DEPTH
        self.warm_up = np.empty((count, sum(effort.warm_up), size))
        self.points = np.empty((count, options.draws, size))
        self.statistics = np.zeros((count, options.draws, COLUMNS))
        # A cache line apart, or the threads would fight over their counters.
        self.progress = np.zeros((count, 16), dtype=np.int64)
        self.workspaces = [self.density.function.new_workspace() for _ in range(count)]

    def chains(self, points: Array, streams: list[np.random.Generator]) -> Chains:
        stages = list(self.effort.warm_up)
        while stages:
            done, length = int(self.progress[0, 0]), stages.pop(0)
            stage = self.warm_up[:, done : done + length]
            slopes, statistics = np.empty(stage.shape), np.zeros((len(stage), length, COLUMNS))
            self._advance(points, streams, (stage, slopes, statistics), self.effort.acceptance)
            points, later = stage[:, -1], statistics[:, length // 3 :]
            self.step_size = float(np.exp(np.log(later[..., STEP_SIZE]).mean()))
            self.steps_each = float(later[..., STEPS].mean())
            stage, slopes, self.most_depth = stage[:, length // 6 :], slopes[:, length // 6 :], MOST_DEPTH
            if self.trusting and metrics.is_round(self.metric, stage, slopes):
                # Only the step is left to tune.
                stages, self.most_depth = stages[-1:], _quarter_orbit(self.step_size)
                self.warm_up = self.warm_up[:, : done + length + sum(stages)]
            elif stages:
                self.metric = self._estimate(stage, slopes)
        self._advance(points, streams, (self.points, self.points, self.statistics), 0.0)
        return self._so_far()

    def _estimate(self, points: Array, slopes: Array) -> metrics.Metric:
        structure = self.density.model.structure
        rough = has_jumps(structure) or (self.sampler == "metropolis" and structure.guards)
        if rough and structure.dimension <= MOST_FOR_A_RANDOM_WALK:
            return metrics.estimate_from_draws(self.metric, points)
        return metrics.estimate(self.metric, points, slopes, self.density.work)

    def _so_far(self) -> Chains:
        """The iterations that every chain has reached."""
        reached = int(self.progress[:, 0].min())
        drawn = max(reached - self.warm_up.shape[1], 0)
        return Chains(
            self.sampler,
            self.start,
            self.warm_up[:, :reached],
            self.points[:, :drawn],
            self.statistics[:, :drawn],
            self.metric,
            self.step_size,
            self.effort.thinning,
            self.attempt,
        )

    def _advance(
        self, points: Array, streams: list[np.random.Generator], records: tuple[Array, Array, Array], acceptance: float
    ) -> None:
        thinning = self.effort.thinning if self.sampler == "metropolis" or not acceptance else 1
        plan = (self.sampler == "nuts", self.step_size, acceptance, thinning, self.most_depth)
        run_chain, packed, flag = kernels().run_chain, self.metric.packed, self.job.flag

        def run(chain: int) -> None:
            own = tuple(record[chain] for record in records)
            target = self.density.target(self.workspaces[chain])
            run_chain(target, packed, streams[chain], points[chain], plan, own, (flag, self.progress[chain]))

        count, length, size = records[0].shape
        work = length * thinning * self.steps_each * (self.density.work + 50 * size + 1000)
        # A single thread serves only to keep a long run open to Ctrl-C.
        alone = self.options.threads == 1 and not self.job.watcher
        if work < _WORTH_A_THREAD * (100 if alone else 1):
            for chain in range(count):
                run(chain)
        else:
            self._on_threads(run)
        self.job.check()

    def _on_threads(self, run: Callable[[int], None]) -> None:
        count, total = len(self.points), self.warm_up.shape[1] + self.points.shape[1]
        activity = "Sampling" if self.attempt == 1 else f"Sampling again, with more care (attempt {self.attempt})"
        # Someone who is watching sees all the chains grow together.
        workers = count if self.job.watcher else min(count, self.options.threads)
        with ThreadPoolExecutor(workers, "chain", _give_way if self.job.watcher else None) as pool:
            futures = [pool.submit(run, chain) for chain in range(count)]
            try:
                while wait(futures, _REPORT_SECONDS).not_done:
                    partial = self._so_far() if self.job.watcher else None
                    self.job.report(Progress(activity, float(self.progress[:, 0].mean() / total), partial))
            except BaseException:
                # Such as Ctrl-C: the pool waits for its threads, so they must be told to end.
                self.job.stop()
                raise
        for future in futures:
            future.result()
