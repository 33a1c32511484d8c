"""A posterior that is known through draws."""

from functools import cached_property

import numpy as np

from workbench.expressions.operations import Array
from workbench.expressions.ranges import Range
from workbench.inference.bridge import bridge_evidence
from workbench.inference.chains import Chains, Mixing, values_at
from workbench.inference.draws import Draws
from workbench.inference.existence import finite_moments
from workbench.inference.job import Job
from workbench.inference.marginals import Marginal, marginal_of
from workbench.inference.optimum import joint_mode, maximum_likelihood
from workbench.inference.posterior import WHILE_DRAGGING, Cloud, Estimate, Evidence, Posterior
from workbench.inference.priors import informed, stated_prior
from workbench.inference.sampling import HARMLESS_DIVERGENCES, wanted_ess
from workbench.inference.tails import moments_by_poles, moments_by_tails
from workbench.language.model import Model, Parameter, Quantity
from workbench.phrases import counted

_NAMES = {"nuts": "the No-U-Turn sampler", "metropolis": "random-walk Metropolis"}


class Sampled(Posterior):
    """With `weights`, the draws are those of a slightly different prior, reweighted for a preview."""

    is_random = True

    def __init__(
        self, model: Model, chains: Chains, seed: int, weights: Array | None = None, preview: bool = False
    ) -> None:
        count, length, _ = chains.points.shape
        super().__init__(model, f"{counted(count, 'chain')} of {length:,} draws by {_NAMES[chains.sampler]}.")
        self.method, self.chains, self.seed, self.weights, self.preview = chains.sampler, chains, seed, weights, preview
        self._facts: dict[Quantity, tuple[Range, int | None]] = {}

    def mixing(self, name: str) -> Mixing:
        return self.chains.mixing(*self.structure.elements[name])

    def _marginal(self, quantity: Quantity, place: int) -> Marginal:
        if isinstance(quantity, Parameter) and quantity.node not in informed(self.structure):
            if stated := stated_prior(self.model, quantity, place):
                return marginal_of(stated)
        chains, values = self.chains, self.chains.element(quantity, place)
        worth = 1.0 if self.weights is None else float(1 / (len(self.weights) * self.weights @ self.weights))
        if quantity not in self._facts:
            self._facts[quantity] = self.bounds(quantity), finite_moments(self.model, quantity)
        bounds, finite = self._facts[quantity]
        if finite is None and isinstance(quantity, Parameter):
            finite = moments_by_tails(chains.density, chains.points, quantity, place)
        elif finite is None:
            finite = moments_by_poles(
                self.model, quantity.node, place, lambda node: values_at(chains.density, node, chains.points)
            )
        return Draws(values, self.weights, bounds, lambda: worth * chains.mixing(quantity, place).ess_mean, finite)

    def cloud(self, most: int) -> Cloud:
        most = min(most, max(100, 2_000_000 // self.structure.dimension))
        step = -(-self.chains.count // most)
        weights = np.ones(self.chains.count) if self.weights is None else self.weights
        return Cloud(self.chains.thinned(step), weights[::step])

    def worth(self, cloud: Cloud) -> float:
        return super().worth(cloud) * min(1.0, self.chains.least_size[0] / len(cloud.weights))

    @cached_property
    def evidence(self) -> Evidence | None:
        return self._evidence(Job())

    def work_out_evidence(self, job: Job) -> None:
        if "evidence" not in vars(self):
            self.evidence = self._evidence(job)

    def _evidence(self, job: Job) -> Evidence | None:
        if self.preview or not self.structure.proper or self.chains.worst_rhat[0] > 1.1:
            return None
        if len(self.chains.start.peaks) > 1 and not self.chains.crosses_between_peaks:
            return None
        if (
            self.chains.divergences > HARMLESS_DIVERGENCES * self.chains.count
            or self.chains.least_size[0] < wanted_ess(self.chains.count) / 2
        ):
            # Draws that miss part of the posterior give too low a value, with an error that does not show it.
            return None
        if not informed(self.structure):
            return Evidence(float(self.model.numbers(self.structure.log_likelihood)[0]))
        return bridge_evidence(self.chains, self.seed, job)

    @cached_property
    def mode(self) -> Estimate:
        return WHILE_DRAGGING if self.preview else joint_mode(self.chains)

    @cached_property
    def best_fit(self) -> Estimate:
        return WHILE_DRAGGING if self.preview else maximum_likelihood(self.chains)
