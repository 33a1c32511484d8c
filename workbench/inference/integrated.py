"""The posterior of a single parameter, by quadrature."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import special

from workbench.errors import NoPosteriorError
from workbench.expressions import graph
from workbench.expressions.evaluate import Values
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.derived import derived_marginal, values_of
from workbench.inference.exact import components, conjugate_posterior, log_likelihood_at
from workbench.inference.job import Job
from workbench.inference.likelihood import curve_maker, data_landmarks, likelihood_along
from workbench.inference.marginals import FAR, Blend, Certain, Marginal
from workbench.inference.maxima import Curve
from workbench.inference.posterior import NO_BEST_FIT, WHILE_DRAGGING, Cloud, Estimate, Evidence, Posterior
from workbench.inference.quadrature import Integral, Line, Panels, first_panels, integrate
from workbench.language.coordinates import coordinates
from workbench.language.model import Model, Parameter, Quantity, Structure, once_per_structure
from workbench.language.syntax import quoted

# Rows times points: what an even scan of the prior's range may cost.
_SCAN_WORK = 2_000_000


def suits_quadrature(structure: Structure) -> bool:
    return structure.dimension == 1 and not coordinates(structure).hierarchies


@once_per_structure
def _likelihood(structure: Structure) -> Callable[[Values, Job], Curve]:
    space = coordinates(structure)
    return curve_maker(space.variables[0], space.log_likelihood)


def _line(model: Model, job: Job) -> Line:
    space, parameter = coordinates(model.structure), model.structure.parameters[0]
    lower, upper = (float(end.reshape(())) for end in model.numbers(*space.supports[parameter]))
    likelihood = _likelihood(model.structure)(model.settings, job)
    value = space.values[parameter.node]
    return Line(
        space.variables[0], value, space.log_prior, space.log_jacobian, model.settings, (lower, upper), likelihood
    )


def _landmarks(model: Model) -> Array:
    parameter = model.structure.parameters[0]
    found = [data_landmarks(model.structure), np.array(list(model.settings.values()))]
    prior = model.settled(parameter.smooth_prior.map(lambda node: graph.element(node, 0)))
    if prior.proper and prior.name != "Ordered":
        found += [part.quantile(special.expit(np.linspace(-7, 7, 29))) for _, part in components(prior)]
        low, high = prior.quantile(np.array([1e-3, 1 - 1e-3]))
        if _may_ripple(model.structure) and np.isfinite(high - low):
            found.append(np.linspace(low, high, min(2000, _SCAN_WORK // max(model.structure.rows_used, 1))))
    return np.concatenate(found)


@once_per_structure
def _may_ripple(structure: Structure) -> bool:
    """Whether the parameter enters through a formula, which can put modes far from any value of the data."""
    arguments = [node for each in structure.observations for node in each.distribution.nodes()]
    return any(node.varies and node.operands for node in arguments)


def integrated_posterior(model: Model, job: Job, earlier: Panels | None = None) -> Posterior:
    """`earlier` may hold panels of the same likelihood, from which a preview starts at no cost for each row."""
    parameter, line = model.structure.parameters[0], _line(model, job)
    integral = integrate(line, earlier, job.check) if earlier else None
    if integral is None or integral.is_cut_off:
        panels = first_panels(line, _landmarks(model)) if line.bounds[0] < line.bounds[1] else None
        if panels is None:
            if only_atoms := conjugate_posterior(model, atoms_only=True):
                return only_atoms
            raise model.impossible({parameter.node: line.values(np.zeros(1))[:, None]})
        integral = integrate(line, panels, job.check)
    _refuse_improper(parameter, integral)
    # The result outlives the job, so its later questions must not be stopped with it.
    return Integrated(
        model, Integral(_line(model, Job()), integral.panels, integral.converged), preview=earlier is not None
    )


def _refuse_improper(parameter: Parameter, integral: Integral) -> None:
    name, points, weights = quoted(parameter.name), integral.points, integral.weights
    escaped = (np.abs(points) > FAR) | ((np.abs(integral.values) > FAR) & (not parameter.prior.proper))
    heaviest = weights.argmax()
    # Where a density rises until the arithmetic overflows, all its weight lands just before that.
    crowded = np.isfinite(integral.line.bounds).any() and weights[np.abs(np.abs(points) - 500) < 250].sum() > 0.99
    if not np.isfinite(integral.log_total) or weights[escaped].sum() > 1e-3 or crowded:
        value = integral.values.flat[heaviest]
        reason = (
            f"the data do not rule out huge values of {name}, and neither does its prior. "
            "Give it a proper prior, or add data."
            if abs(value) > FAR
            else f"its density grows without limit as {name} nears {round(value, 12):g}. "
            "This happens when the data show no spread at all."
        )
        raise NoPosteriorError(f"the posterior does not exist: {reason}", parameter.line)
    # Next to a bound the coordinate is finer than the values, but elsewhere this is all the detail there is.
    value, lower, upper = integral.values.flat[heaviest], *integral.line.bounds
    grain = np.spacing(max(abs(value), abs(lower) if np.isfinite([lower, upper]).all() else 0.0))
    if (
        min(value - lower, upper - value) > 1e3 * grain
        and weights[abs(integral.values - value) < 20 * grain].sum() > 0.3
    ):
        raise NoPosteriorError(
            f"the posterior may not exist: around {name} = {value:g} it is narrower than numbers can be told apart. "
            "Look for data with no spread, or for a prior that is far too wide.",
            parameter.line,
        )


class Integrated(Posterior):
    method = "quadrature"

    def __init__(self, model: Model, integral: Integral, preview: bool = False) -> None:
        super().__init__(model, "With one parameter, the posterior is integrated numerically, with no random error.")
        self.integral, self.parameter = integral, model.structure.parameters[0]
        self.preview = preview
        atoms = [list(map(float, model.numbers(*atom))) for atom in self.parameter.prior.atoms()]
        self._atoms = np.array([value for value, _ in atoms])
        with np.errstate(divide="ignore"):
            masses = [
                np.log(weight) + log_likelihood_at(model, {self.parameter.node: value}) for value, weight in atoms
            ]
        self._log_masses = np.array([integral.log_total, *masses])
        self._shares = special.softmax(self._log_masses)

    def _marginal(self, quantity: Quantity, place: int) -> Marginal:
        node, source = graph.element(quantity.node, place), self.parameter.node
        own = quantity is self.parameter
        smooth = self.integral if own else derived_marginal(self.model, node, source, self.integral)
        atoms = [Certain(float(value)) for value in values_of(self.model, node, source, self._atoms)]
        return Blend(list(self._shares), [smooth, *atoms]) if atoms else smooth

    def _with_atoms(self, values: Array, weights: Array) -> Cloud:
        weights = np.concatenate([self._shares[0] * weights / weights.sum(), self._shares[1:]])
        return Cloud({self.parameter.node: np.concatenate([values, self._atoms])[:, None]}, weights)

    def cloud(self, most: int) -> Cloud:
        return self._with_atoms(self.integral.quantile((np.arange(most) + 0.5) / most), np.ones(most))

    def draw(self, random: np.random.Generator, count: int) -> dict[Node, Array]:
        parts, smooth = random.choice(len(self._shares), count, p=self._shares), random.random(count)
        values = np.where(parts, np.append(0.0, self._atoms)[parts], self.integral.quantile(smooth))
        return {self.parameter.node: values[:, None]}

    def rule(self) -> Cloud:
        return self._with_atoms(self.integral.values.ravel(), self.integral.weights.ravel())

    @cached_property
    def mode(self) -> Estimate:
        return WHILE_DRAGGING if self.preview else super().mode

    @cached_property
    def best_fit(self) -> Estimate:
        if self.preview:
            return WHILE_DRAGGING
        heights, values = self.integral.panels.log_likelihoods.ravel(), self.integral.values.ravel()
        middle = heights[1:-1]
        with np.errstate(invalid="ignore"):
            tops = 1 + np.flatnonzero((middle > heights[:-2] + 1e-9) & (middle > heights[2:] + 1e-9))
        tops = tops[np.argsort(-heights[tops])[:8]]
        # The panels have met every peak that matters. A lone one needs no hint, so a drag finds the answer kept.
        hints = values[tops[:, None] + np.arange(-1, 2)].ravel() if len(tops) > 1 or _may_ripple(self.structure) else ()
        best = likelihood_along(self.structure, self.parameter.node).best(self.model, tuple(hints))
        return Estimate.single(self.parameter.node, best, NO_BEST_FIT)

    @cached_property
    def evidence(self) -> Evidence | None:
        return Evidence(float(special.logsumexp(self._log_masses))) if self.structure.proper else None
