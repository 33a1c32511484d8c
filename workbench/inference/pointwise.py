"""The rows of one observed statement, each by itself, at many values of the parameters."""

import numpy as np

from workbench.distributions.base import Distribution
from workbench.distributions.truncated import Censored
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.rows import row_values, sources, take
from workbench.expressions.sums import distinct_rows
from workbench.inference.posterior import Cloud
from workbench.inference.prediction import uncensored
from workbench.language.model import Model, Observation


def _row_arguments(observation: Observation) -> list[Node]:
    nodes = [observation.values]

    def note(node: Node) -> Node:
        nodes.append(node)
        return node

    observation.distribution.map(note, rows_only=True)
    return nodes


def alike_rows(observation: Observation) -> tuple[Array, Array]:
    """One place for each set of identical rows, and each row's set. Places count the used rows from 0."""
    columns = [row_values(each) for each in sources(_row_arguments(observation)) if each.operation != "broadcast"]
    if not columns or any(column is None for column in columns):
        return np.arange(len(observation.rows)), np.arange(len(observation.rows))
    return distinct_rows([each for column in columns if column is not None for each in np.atleast_2d(column.T)])


def on_rows(observation: Observation, places: Array) -> tuple[Distribution, Node]:
    chosen = graph.index(places)
    family = observation.distribution.map(lambda node: take(node, chosen), rows_only=True)
    return family, graph.data(observation.values.value[places])


def widest_step(observation: Observation) -> int:
    """The longest vector that even one row needs at each point, as a mean over all rows' predictors would be."""
    parts = graph.walk(on_rows(observation, np.arange(1))[0].nodes(), lambda part: part.varies)
    return max((graph.size(part) for part in parts if part.varies), default=1)


def log_likelihoods(model: Model, observation: Observation, places: Array, cloud: Cloud) -> Array:
    """As (point, row)."""
    family, values = on_rows(observation, places)
    (found,) = model.numbers(family.log_density(values), at=cloud.values)
    return np.broadcast_to(found, (len(cloud.weights), len(places)))


def tail_chances(model: Model, observation: Observation, places: Array, cloud: Cloud, weights: Array) -> Array:
    """P(Y <= y) and P(Y >= y) for each row, averaged with (point, row) weights. A censored row has neither."""
    weights = weights / weights.sum(axis=0)
    family, node = on_rows(uncensored(observation), places)
    family, values = model.settled(family, cloud.values), node.value
    before = values - 1 if family.discrete else np.nextafter(values, -np.inf)
    at_most = (weights * np.nan_to_num(family.cdf(values))).sum(axis=0)
    at_least = 1 - at_most
    # The complement serves unless it has lost its digits, or the value has a probability of its own.
    if family.discrete or family.atoms() or at_least.min() < 1e-9:
        try:
            with np.errstate(all="ignore"):
                beyond = np.exp(family.log_survival_anywhere(graph.passing(before)).value)
        except NotImplementedError:
            beyond = 1 - family.cdf(before)
        at_least = (weights * np.nan_to_num(beyond)).sum(axis=0)
    chances = np.clip([at_most, at_least], 0, 1)
    return np.where(censoring(model, observation)[places] != 0, np.nan, chances)


def censoring(model: Model, observation: Observation) -> Array:
    """For each row, 1 if it is censored on the right, -1 if on the left, and otherwise 0."""
    family = observation.distribution
    sides = model.numbers(family.right - family.left)[0] if isinstance(family, Censored) else 0.0
    return np.broadcast_to(sides, len(observation.rows))
