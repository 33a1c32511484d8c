"""A checked model: its structure, which is costly to prepare, and its settings, which are cheap to change."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.data.table import Table
from workbench.distributions.base import Distribution
from workbench.distributions.mixture import Mixture
from workbench.errors import InputError, ModelError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.evaluate import Values, evaluate_all
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.language.requirements import Requirement, Straight
from workbench.language.script import Script

if TYPE_CHECKING:
    from workbench.language.context import Context


@dataclass(frozen=True, eq=False)
class Quantity:
    """Something that is reported: a parameter, a known value or a derived quantity."""

    name: str
    line: int
    node: Node
    labels: tuple[str, ...] | None
    title: str
    prior: Distribution | None = None
    """None for a derived quantity."""
    form: str | None = None
    """`Centred` or `NonCentred`, if the user asked for one."""

    @property
    def is_typed(self) -> bool:
        """Whether it is a formula that was asked about after the fit, and so has no line."""
        return not self.line

    @cached_property
    def element_names(self) -> tuple[str, ...]:
        return (self.name,) if self.labels is None else tuple(f"{self.name}[{label}]" for label in self.labels)


@dataclass(frozen=True, eq=False)
class Parameter(Quantity):
    """A quantity to infer. Its node is a variable."""

    prior: Distribution = field(kw_only=True)

    @cached_property
    def smooth_prior(self) -> Distribution:
        """The prior without any Known values that it mixes in. Its weights then add up to less than 1."""
        if isinstance(self.prior, Mixture) and self.prior.atoms() and self.prior.spread_out:
            weights, components = zip(*self.prior.spread_out, strict=True)
            return Mixture(weights, components)
        return self.prior

    @cached_property
    def log_prior(self) -> Node:
        return self.smooth_prior.joint_log_density(self.node, self.node.length)


@dataclass(frozen=True, eq=False)
class Observation:
    name: str
    line: int
    title: str
    values: Node
    distribution: Distribution
    rows: Array
    """The rows that are used, counted from 0."""
    left_out: Array
    columns: tuple[str, ...]
    """The columns that it needs."""
    summarised: bool = False
    """Whether its values only stand in for data of which the mean and the sd are known. They must not be shown."""

    @cached_property
    def log_likelihood(self) -> Node:
        if not len(self.rows):
            return graph.constant(0)
        return self.distribution.joint_log_density(self.values, len(self.rows))


@dataclass(frozen=True, eq=False)
class Structure:
    table: Table
    quantities: tuple[Quantity, ...]
    """In the order of the text."""
    parameters: tuple[Parameter, ...]
    """Each after those that its prior depends on."""
    observations: tuple[Observation, ...]
    requirements: tuple[Requirement, ...]
    straights: tuple[Straight, ...]
    context: Context
    """What the checker knew at the end, for reading more formulas and more rows."""
    prepared: dict[object, Any] = field(default_factory=dict)
    preparing: threading.RLock = field(default_factory=threading.RLock)

    @cached_property
    def elements(self) -> Elements:
        return Elements(self)

    @property
    def dimension(self) -> int:
        return sum(graph.size(parameter.node) for parameter in self.parameters)

    @cached_property
    def counted(self) -> tuple[Observation, ...]:
        """The observations whose rows are counted: not one that only describes a column of an earlier one's rows."""
        kept: list[Observation] = []
        for each in self.observations:
            wider = (other for other in kept if each.columns and set(each.columns) <= set(other.columns))
            if not any(np.array_equal(each.rows, other.rows) for other in wider):
                kept.append(each)
        return tuple(kept)

    @property
    def rows_used(self) -> int:
        return sum(len(observation.rows) for observation in self.counted)

    @property
    def rows_left_out(self) -> int:
        return sum(len(observation.left_out) for observation in self.counted)

    @cached_property
    def guards(self) -> tuple[Requirement, ...]:
        """The requirements that depend on the parameters. The density is zero where one fails."""
        # A line with no rows must leave the prior as it is.
        idle = {observation.line for observation in self.observations if not len(observation.rows)}
        return tuple(each for each in self.requirements if each.condition.varies and each.line not in idle)

    def guard_terms(self, lines: set[int]) -> Node:
        return f.add_all(guard.log_term() for guard in self.guards if guard.line in lines)

    @cached_property
    def log_likelihood(self) -> Node:
        terms = (observation.log_likelihood for observation in self.observations)
        return f.add_all(terms) + self.guard_terms({observation.line for observation in self.observations})

    @cached_property
    def prior_guards(self) -> Node:
        return self.guard_terms({guard.line for guard in self.guards} - {each.line for each in self.observations})

    @cached_property
    def log_prior(self) -> Node:
        return f.add_all(parameter.log_prior for parameter in self.parameters) + self.prior_guards

    @property
    def proper(self) -> bool:
        return all(parameter.prior.proper for parameter in self.parameters)


class Elements(dict[str, tuple[Quantity, int]]):
    """Every reported number by its name, such as `beta[2]`, with its quantity and its place in that.

    Any other key is read as a formula of them, which is not listed, and raises `InputError` if it is faulty.
    """

    def __init__(self, structure: Structure) -> None:
        quantities = structure.quantities
        super().__init__((name, (each, place)) for each in quantities for place, name in enumerate(each.element_names))
        self._structure = structure
        self._typed: dict[str, tuple[Quantity, int]] = {}

    def __missing__(self, text: str) -> tuple[Quantity, int]:
        from workbench.language.typed import typed_element

        return self._typed.get(text) or self._typed.setdefault(text, typed_element(self._structure, text))

    def name_of(self, text: str) -> str:
        """A reported number's own name, however it was typed; or else the formula."""
        quantity, place = self[text.strip()]
        return quantity.element_names[place]

    def resolves(self, text: str | None) -> bool:
        try:
            return bool(text and self[text])
        except InputError:
            return False


def once_per_structure[Prepared](prepare: Callable[[Structure], Prepared]) -> Callable[[Structure], Prepared]:
    """Keep what `prepare` works out for as long as the structure lives, so that a drag does not repeat it."""

    @wraps(prepare)
    def prepared(structure: Structure) -> Prepared:
        if prepare not in structure.prepared:
            with structure.preparing:
                if prepare not in structure.prepared:
                    structure.prepared[prepare] = prepare(structure)
        found: Prepared = structure.prepared[prepare]
        return found

    return prepared


@dataclass(frozen=True, eq=False)
class Model:
    script: Script
    structure: Structure
    settings: Values

    def numbers(self, *nodes: Node, at: Values | None = None) -> list[Array]:
        return evaluate_all(nodes, {**self.settings, **(at or {})})

    def changed_settings(self, other: Model) -> set[Node]:
        return {node for node, value in self.settings.items() if value != other.settings[node]}

    def settled[AnyDistribution: Distribution](
        self, distribution: AnyDistribution, at: Values | None = None
    ) -> AnyDistribution:
        """The distribution with numbers for arguments."""
        nodes = [node for node in distribution.nodes() if not node.known]
        values = dict(zip(nodes, self.numbers(*nodes, at=at), strict=True))
        return distribution.map(lambda node: graph.data(values[node]) if node in values else node)

    def impossible(self, at: Values) -> ModelError:
        """The error for a density that is zero everywhere, with its cause as far as one point shows it."""
        for guard in self.structure.guards:
            if not self.numbers(guard.condition, at=at)[0].all():
                return ModelError(f"{guard.rule}, and no values that the priors allow make it so.", guard.line)
        observations = self.structure.observations
        lines = (
            each.line for each in observations if not np.isfinite(self.numbers(each.log_likelihood, at=at)[0]).all()
        )
        return ModelError(
            "no values that the priors allow were found to make the data possible. "
            "Look for a value outside its distribution's range, or a prior that rules out the truth.",
            next(lines, None),
        )
