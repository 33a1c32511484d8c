"""Carry draws over to a changed model, by the linear map that takes the old peak and its curvature to the new ones.

The same draws serve every frame of a drag, so the curves glide, and it takes a few dozen gradients in all.
"""

from dataclasses import dataclass, field

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.chains import Chains, Mixing
from workbench.inference.density import Density
from workbench.inference.job import Job
from workbench.inference.metric import MOST_DENSE, Metric
from workbench.inference.peaks import Peak, climb, curvature
from workbench.inference.start import Start
from workbench.inference.statistics import LOG_DENSITY
from workbench.language.model import Model, Quantity

# In the units of `Density.work`: what a frame can spend on the density at the moved draws.
_BUDGET = 5e7
_FEWEST_PROBES, _MOST_PROBES = 10, 100
# The sd of the log weights that may go uncorrected. No mean is then out by more than this share of its sd.
_MOST_MISFIT = 0.2
_MOST_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Moved(Chains):
    origin: Chains = field(kw_only=True)
    log_weights: Array | None = field(kw_only=True)
    """What corrects the map, where the density is cheap enough to be taken at every draw."""

    def mixing(self, quantity: Quantity, place: int) -> Mixing:
        return self.origin.mixing(quantity, place)


def _peak(density: Density, near: Peak, job: Job) -> Peak | None:
    point, metric = near.point, near.metric
    for _ in range(_MOST_ROUNDS):
        (point,), (height,) = climb(density, metric, point[None], job, 50, 1e-5)
        matrix = metric.matrix()
        if not abs(height) < 1e200 or (bend := curvature(density, point, matrix)) is None:
            return None
        values, vectors = np.linalg.eigh(bend)
        if not values[0] > 0:
            return None
        metric = Metric.full(matrix @ (vectors / np.sqrt(values)))
        # Differences over a width that is far from the true one are taken again.
        if values[0] > 0.1 and values[-1] < 10:
            return Peak(point, height, metric, True)
    return None


def moved(model: Model, origin: Chains, near: Peak, job: Job) -> Moved | None:
    """The new peak is sought from `near`. None unless the density at the moved draws shows that the map suits."""
    old, (*_, size) = origin.start.peaks[0], origin.points.shape
    if not old.settled or len(origin.start.peaks) > 1 or size > MOST_DENSE:
        return None
    density = Density(model, origin.density.extra_settings)
    if (new := _peak(density, near, job)) is None:
        return None
    # Of all the maps between the two normal approximations, the symmetric one moves each draw least.
    whitening = old.metric.whiten(np.eye(size))
    directions, stretches, _ = np.linalg.svd(whitening.T @ new.metric.matrix())
    mapping = old.metric.moves(whitening @ (directions * stretches) @ directions.T)
    points = new.point + (origin.points.reshape(-1, size) - old.point) @ mapping

    affordable = int(_BUDGET / density.work)
    whole = affordable >= origin.count
    probes = np.linspace(0, origin.count - 1, np.clip(affordable, _FEWEST_PROBES, _MOST_PROBES)).astype(int)
    chosen = slice(None) if whole else probes
    log_weights = density.function(points[chosen])[:, -1] - origin.statistics[..., LOG_DENSITY].ravel()[chosen]
    if not np.isfinite(log_weights).all() or not (whole or log_weights.std(ddof=1) < _MOST_MISFIT):
        return None
    return Moved(
        origin.sampler,
        Start(density, (new,)),
        origin.warm_up[:, :0],
        points.reshape(origin.points.shape),
        origin.statistics,
        new.metric,
        origin.step_size,
        origin.thinning,
        origin=origin,
        log_weights=log_weights if whole else None,
    )
