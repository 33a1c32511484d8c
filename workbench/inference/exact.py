"""Posteriors that are formulas."""

from functools import cached_property

import numpy as np
from scipy import special

from workbench.distributions import Known
from workbench.distributions.base import Distribution
from workbench.distributions.mixture import Mixture
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node, data
from workbench.expressions.operations import Array
from workbench.inference.conjugate import closed_predictive, kernel_of
from workbench.inference.derived import derived_marginal, values_of
from workbench.inference.draws import Draws
from workbench.inference.marginals import Blend, Certain, Formula, Marginal, marginal_of
from workbench.inference.posterior import NO_SINGLE_MODE, Cloud, Estimate, Evidence, Posterior
from workbench.inference.priors import draw_priors, informed, stated_prior
from workbench.inference.quadrature import Integral, first_panels, integrate, line_of
from workbench.inference.tails import moments_by_poles
from workbench.language.model import Model, Observation, Parameter, Quantity

_DRAWS_FOR_DERIVED = 100_000


def unmoved_posterior(model: Model) -> Posterior | None:
    stated = (stated_prior(model, parameter, 0) for parameter in model.structure.parameters)
    return Unmoved(model) if not informed(model.structure) and all(prior and prior.proper for prior in stated) else None


def components(prior: Distribution) -> list[tuple[float, Distribution]]:
    if not isinstance(prior, Mixture):
        return [(1.0, prior)]
    pairs = zip(prior.weights, prior.components, strict=True)
    return [(float(weight.value) * share, part) for weight, whole in pairs for share, part in components(whole)]


def mixed(parts: list[tuple[float, Distribution]]) -> Distribution:
    if len(parts) == 1:
        return parts[0][1]
    return Mixture(tuple(data(weight) for weight, _ in parts), tuple(part for _, part in parts))


def log_likelihood_at(model: Model, values: dict[Node, float]) -> float:
    at = {node: np.full(() if node.length is None else 1, value) for node, value in values.items()}
    return float(np.nan_to_num(model.numbers(model.structure.log_likelihood, at=at)[0], nan=-np.inf, neginf=-np.inf))


def log_height(distribution: Distribution, value: float) -> float:
    return float(distribution.log_density(data(value)).value)


def typical(distribution: Distribution) -> float:
    """A point where the density is neither zero nor infinite."""
    marginal = Formula(distribution)
    return marginal.median if marginal.mean is None else marginal.mean


def _integral(distribution: Distribution) -> Integral:
    line = line_of(distribution)
    panels = first_panels(line, distribution.quantile(np.linspace(0.01, 0.99, 9)))
    assert panels is not None
    return integrate(line, panels)


class Exact(Posterior):
    method = "exact"

    def formula(self, parameter: Parameter, place: int) -> Distribution:
        """The marginal posterior of one element."""
        raise NotImplementedError

    def _finite_moments(self, node: Node) -> int | None:
        """How many moments a derived number has, where the formulas show that it lacks one."""
        return None

    def _marginal(self, quantity: Quantity, place: int) -> Marginal:
        if isinstance(quantity, Parameter):
            return marginal_of(self.formula(quantity, place))
        node = graph.element(quantity.node, place)
        sources = [each for each in self.structure.parameters if each.node in graph.variables_in([node])]
        if len(sources) > 1 or graph.size(sources[0].node) > 1:
            cloud = self.cloud(_DRAWS_FOR_DERIVED).values

            def draws_of(part: Node) -> Array:
                return np.asarray(self.model.numbers(part, at=cloud)[0].T)

            finite = moments_by_poles(self.model, quantity.node, place, draws_of)
            finite = self._finite_moments(node) if finite is None else finite
            return Draws(draws_of(node), bounds=self.bounds(quantity), finite_moments=finite)
        source, parts = sources[0].node, components(self.formula(sources[0], 0))
        each = [
            Certain(float(values_of(self.model, node, source, part.value.value)[0]))
            if isinstance(part, Known)
            else derived_marginal(self.model, node, source, _integral(part))
            for _, part in parts
        ]
        return each[0] if len(each) == 1 else Blend([weight for weight, _ in parts], each)


class Unmoved(Exact):
    """With no data, or with nothing unknown, the posterior is the prior."""

    def __init__(self, model: Model) -> None:
        unknowns = bool(model.structure.parameters)
        super().__init__(
            model,
            "With no data the posterior is the prior."
            if unknowns
            else "Every value is given as known, so no data can move it.",
        )
        self.data_weight = 0.0 if model.structure.dimension <= 1 else None
        if not unknowns and log_likelihood_at(model, {}) == -np.inf:
            raise ModelError("The data are impossible under the values that are given as known.")

    def formula(self, parameter: Parameter, place: int) -> Distribution:
        prior = stated_prior(self.model, parameter, place)
        assert prior is not None
        return prior

    def cloud(self, most: int) -> Cloud:
        count = max(1, min(most, 20_000_000 // max(self.structure.dimension, 1))) if self.structure.parameters else 1
        drawn = draw_priors(self.model, [parameter.node for parameter in self.structure.parameters], count)
        return Cloud(drawn or {}, np.ones(count))

    def draw(self, random: np.random.Generator, count: int) -> dict[Node, Array]:
        nodes = [parameter.node for parameter in self.structure.parameters]
        if (drawn := draw_priors(self.model, nodes, count, int(random.integers(2**63)))) is None:
            raise ModelError("The priors are too wide to draw from. Narrow them, or add data.")
        return drawn

    def rule(self) -> Cloud:
        parameters = self.structure.parameters
        return (
            _rule(parameters[0].node, self.formula(parameters[0], 0))
            if self.structure.dimension == 1
            else super().rule()
        )

    def closed_predictive(self, observation: Observation, before: bool) -> Distribution | None:
        if not any(node.varies for node in observation.distribution.nodes()):
            return self.model.settled(observation.distribution)
        parameter = self.structure.parameters[0]
        return (
            _predictive(self.model, observation, self.formula(parameter, 0)) if self.structure.dimension == 1 else None
        )

    @cached_property
    def evidence(self) -> Evidence | None:
        return Evidence(log_likelihood_at(self.model, {}))

    @cached_property
    def mode(self) -> Estimate:
        values: dict[Node, Array] = {}
        for parameter in self.structure.parameters:
            peaks = [self.marginal(name).peak for name in parameter.element_names[:1000]]
            if None in peaks or len(peaks) < graph.size(parameter.node) or parameter.prior.name == "Dirichlet":
                return Estimate(None, NO_SINGLE_MODE)
            values[parameter.node] = np.array(peaks[0] if parameter.labels is None else peaks)
        return Estimate(values)

    @cached_property
    def best_fit(self) -> Estimate:
        return Estimate(None, "There are no data." if self.structure.parameters else "")


def _rule(parameter: Node, distribution: Distribution) -> Cloud:
    values, weights = [], []
    for weight, part in components(distribution):
        integral = None if isinstance(part, Known) else _integral(part)
        values.append(integral.values.ravel() if integral else part.numbers()[0].reshape(1))
        weights.append(weight * (integral.weights.ravel() if integral else np.ones(1)))
    return Cloud({parameter: np.concatenate(values)[:, None]}, np.concatenate(weights))


def _predictive(model: Model, observation: Observation, belief: Distribution) -> Distribution | None:
    family = observation.distribution.map(
        lambda node: graph.substitute([node], {key: data(value) for key, value in model.settings.items()})[0]
    )
    parameter, parts = model.structure.parameters[0].node, []
    for weight, part in components(belief):
        found = closed_predictive(family, parameter, part)
        if found is None:
            return None
        parts.append((weight, found))
    return mixed(parts)


class Conjugate(Exact):
    log_likelihoods: tuple[float, ...] = ()
    """Of the data under each component of the prior."""
    parts: tuple[tuple[float, Distribution], ...] = ()
    """Those components, with their weights. Any that the data rule out beforehand are left out of both."""

    def __init__(self, model: Model, how: str, prior: Distribution, belief: Distribution, log_evidence: float) -> None:
        super().__init__(model, how)
        self.prior, self.belief, self._log_evidence = prior, belief, log_evidence

    def formula(self, parameter: Parameter, place: int) -> Distribution:
        return self.belief

    def cloud(self, most: int) -> Cloud:
        parts = components(self.belief)
        chances = (np.arange(count := max(1, most // len(parts))) + 0.5) / count
        values = np.concatenate([part.quantile(chances) for _, part in parts])
        return Cloud(
            {self.structure.parameters[0].node: values[:, None]}, np.repeat([weight for weight, _ in parts], count)
        )

    def draw(self, random: np.random.Generator, count: int) -> dict[Node, Array]:
        return {self.structure.parameters[0].node: self.belief.draw(random, (count, 1))}

    def rule(self) -> Cloud:
        return _rule(self.structure.parameters[0].node, self.belief)

    def closed_predictive(self, observation: Observation, before: bool) -> Distribution | None:
        return _predictive(self.model, observation, self.prior if before else self.belief)

    @cached_property
    def evidence(self) -> Evidence | None:
        return Evidence(self._log_evidence) if self.prior.proper else None


def conjugate_posterior(model: Model, atoms_only: bool = False) -> Posterior | None:
    """`atoms_only` is for data that rule out all of the prior but its Known values."""
    if model.structure.dimension != 1:
        return None
    parameter, kernel = model.structure.parameters[0], kernel_of(model.structure)
    prior = stated_prior(model, parameter, 0)
    if prior is None:
        return None
    parts = [pair for pair in components(prior) if isinstance(pair[1], Known) or not atoms_only]
    if not parts or (model.structure.guards and not all(isinstance(part, Known) for _, part in parts)):
        return None
    statistics = [float(value) for value in model.numbers(*kernel.statistics)] if kernel else []
    beliefs, log_likelihoods, log_masses, update = [], [], [], None
    belief: Distribution
    for weight, part in parts:
        if isinstance(part, Known):
            belief, log_mass = part, log_likelihood_at(model, {parameter.node: float(part.value.value)})
        elif kernel and (update := kernel.update(part, *statistics)):
            # Bayes' rule holds at every point, so one point gives the evidence.
            belief, point = update.posterior, typical(update.posterior)
            log_mass = (
                log_likelihood_at(model, {parameter.node: point}) + log_height(part, point) - log_height(belief, point)
            )
        else:
            return None
        beliefs.append(belief)
        log_likelihoods.append(log_mass)
        log_masses.append(log_mass + np.log(weight) if weight > 0 else -np.inf)
    if max(log_masses) == -np.inf:
        raise ModelError("the data are impossible under every value that this prior allows.", parameter.line)
    belief = mixed(list(zip(special.softmax(log_masses), beliefs, strict=True)))
    how = f"This prior and {kernel.words if kernel else 'these data'} give a closed form."
    posterior = Conjugate(model, how, prior, belief, float(np.logaddexp.reduce(log_masses)))
    posterior.parts, posterior.log_likelihoods = tuple(parts), tuple(log_likelihoods)
    posterior.data_weight = update.data_weight if update and len(beliefs) == 1 else None
    return posterior
