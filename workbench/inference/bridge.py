"""The evidence from draws, by bridge sampling (Meng and Wong 1996), with its error (Frühwirth-Schnatter 2004)."""

import numpy as np
from scipy import special

from workbench.expressions.functions import LOG_ROOT_TWO_PI
from workbench.expressions.operations import Array
from workbench.inference.chains import Chains, mixing
from workbench.inference.density import Density
from workbench.inference.job import Job
from workbench.inference.metric import MOST_DENSE, Metric
from workbench.inference.posterior import Evidence
from workbench.inference.statistics import LOG_DENSITY

# With a larger error the draws and the normal proposal barely overlap, and the error itself is in doubt.
_LARGEST_ERROR = 0.5
_WORK_BETWEEN_STOPS = 100_000_000


def _heights(density: Density, points: Array, job: Job) -> Array:
    heights, step = np.empty(len(points)), max(1, _WORK_BETWEEN_STOPS // density.work)
    for first in range(0, len(points), step):
        job.check()
        heights[first : first + step] = density.function(points[first : first + step])[:, -1]
    return heights


def bridge_evidence(chains: Chains, seed: int, job: Job) -> Evidence | None:
    count, length, size = chains.points.shape
    # The proposal is fitted to one half and judged on the other, or the estimate would be too low.
    fitting, judging = chains.points[:, : length // 2], chains.points[:, length // 2 :]
    centre, metric = fitting.mean(axis=(0, 1)), chains.metric
    if size <= MOST_DENSE and fitting[..., 0].size > 20 * size:
        whitened = metric.whiten(fitting.reshape(-1, size) - centre)
        spread = whitened.T @ whitened / len(whitened) + 1e-9 * np.eye(size)
        if size > 30:
            spread = np.diag(np.diag(spread))
        metric = Metric.full(metric.matrix() @ np.linalg.cholesky(spread))

    def log_proposal(whitened: Array) -> Array:
        return np.asarray(-0.5 * np.square(whitened).sum(axis=1) - size * LOG_ROOT_TWO_PI - metric.log_volume())

    random, own, proposed = np.random.default_rng([seed, 1]), [], []
    for points, statistics in zip(judging, chains.statistics[:, length // 2 :], strict=True):
        own.append(statistics[:, LOG_DENSITY] - log_proposal(metric.whiten(points - centre)))
        noise = random.standard_normal(points.shape)
        heights = _heights(chains.density, centre + metric.moves(noise), job)
        proposed.append(np.where(heights < np.inf, heights, -np.inf) - log_proposal(noise))
    at_draws, at_proposals = np.concatenate(own), np.concatenate(proposed)

    estimate = float(np.median(at_draws))
    for _ in range(200):
        above, below = special.expit(at_proposals - estimate), special.expit(estimate - at_draws)
        if not above.mean() > 0 or not below.mean() > 0:
            return None
        change = float(np.log(above.mean() / below.mean()))
        estimate += change
        if abs(change) < 1e-9:
            break
    effective = mixing(below.reshape(count, -1)).ess_mean
    error = float(np.sqrt(above.var() / above.mean() ** 2 / len(above) + below.var() / below.mean() ** 2 / effective))
    return Evidence(estimate, error) if error < _LARGEST_ERROR else None
