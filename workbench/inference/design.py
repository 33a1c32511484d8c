"""How the arguments of a model's distributions move with its parameters, as a matrix for rank and separation."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.distributions import Binomial, Exponential, Gamma, NegativeBinomial, OrderedLogistic, Poisson, Weibull
from workbench.distributions.base import ABOVE_ALL, BELOW_ALL
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.ordered import Ordered
from workbench.distributions.truncated import Censored
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.rows import take
from workbench.inference.posterior import Cloud
from workbench.language.coordinates import location_scale, without_link
from workbench.language.model import Model, Observation, Parameter

_MOST_COLUMNS = 400
_MOST_CELLS = 30_000_000
_SAMPLE_ROWS = 2000

# An expression, and for each of its rows the direction (+1 or -1) in which it can go on for ever at no cost, or 0.
_Block = tuple[Node, Array]


def open_ends(parameter: Parameter) -> int:
    lower, upper = parameter.prior.support()
    return (lower is BELOW_ALL) + (upper is ABOVE_ALL)


@dataclass(frozen=True)
class Design:
    """How far each argument of each row moves when one element of a parameter rises by 1."""

    names: list[tuple[Parameter, str]]
    matrix: Array
    harmless: Array
    """For each row, the direction (+1 or -1) in which its argument can go on for ever at no cost, or 0."""

    def null_direction(self, tolerance: float = 1e-12) -> Array | None:
        if not self.matrix.any(axis=0).all():
            return np.asarray(~self.matrix.any(axis=0), dtype=float)
        _, sizes, directions = np.linalg.svd(np.linalg.qr(self.matrix, mode="r"))
        return directions[-1] if len(sizes) < len(self.names) or sizes[-1] < tolerance * sizes[0] else None

    def involved(self, direction: Array) -> tuple[int, list[str]]:
        chosen = [self.names[place] for place in np.flatnonzero(np.abs(direction) > 1e-6 * np.abs(direction).max())]
        return chosen[0][0].line, [name for _, name in chosen]


def _harmless(model: Model, observation: Observation, argument: Node) -> Array:
    distribution, values = observation.distribution, observation.values.value
    linked = without_link(argument) is not argument
    if isinstance(distribution, Censored):
        inner, shape = distribution.inner, location_scale(distribution.inner)
        later = (shape and argument is shape.location) or (isinstance(inner, Weibull) and argument is inner.scale)
        sooner = isinstance(inner, Exponential | Gamma) and argument is inner.rate and linked
        side = distribution.right.value - distribution.left.value
        return np.broadcast_to(side * (bool(later) - sooner), len(values))
    if linked and isinstance(distribution, Binomial):
        return np.asarray((values == model.numbers(distribution.trials)[0]).astype(float) - (values == 0))
    counted = isinstance(distribution, Poisson | NegativeBinomial) and argument is distribution.nodes()[0]
    return np.where((values == 0) & (counted and linked), -1.0, 0.0)


def _data_blocks(model: Model, observation: Observation) -> list[_Block]:
    distribution, count = observation.distribution, len(observation.rows)
    if isinstance(distribution, OrderedLogistic):
        # Each row is best served by the cutpoint above it rising, and by the one below it falling.
        classes, blocks = observation.values.value.astype(np.intp), []
        for side, places in ((1.0, classes - 1), (-1.0, classes - 2)):
            if len(rows := np.flatnonzero((places >= 0) & (places < distribution.classes - 1))):
                cutpoints = graph.gather(distribution.cutpoints, graph.index(places[rows]))
                blocks.append((cutpoints - take(distribution.eta, graph.index(rows)), np.full(len(rows), side)))
        return blocks
    return [
        (without_link(node), _harmless(model, observation, node) if node.length in (None, count) else _fixed(node))
        for node in (distribution.nodes() if count else ())
        if node.varies
    ]


def _fixed(node: Node) -> Array:
    return np.zeros(graph.size(node))


def _prior_blocks(parameter: Parameter) -> list[_Block]:
    prior, node, size = parameter.prior, parameter.node, graph.size(parameter.node)
    arguments = prior.nodes()
    if isinstance(prior, LocationScale):
        # A member and its location can move together at no cost.
        arguments = [node - prior.location, *(each for each in arguments if each is not prior.location)]
    blocks = [(argument, _fixed(argument)) for argument in arguments]
    if open_ends(parameter) == 1:
        blocks.append((node, np.full(size, 1.0 if prior.support()[1] is ABOVE_ALL else -1.0)))
    if isinstance(prior, Ordered) and size > 1:
        earlier, later = (graph.gather(node, graph.index(np.arange(size - 1) + shift)) for shift in (0, 1))
        blocks.append((later - earlier, np.ones(size - 1)))
    return blocks


def _some_rows(block: _Block) -> _Block:
    node, harmless = block
    rows = np.arange(0, len(harmless), 1 + len(harmless) // _SAMPLE_ROWS)
    return take(node, graph.index(rows)), harmless[rows]


def has_harmless_rows(model: Model) -> bool:
    return any(rows.any() for each in model.structure.observations for _, rows in _data_blocks(model, each))


def design_of(
    model: Model,
    moved: list[Parameter],
    through_priors: bool,
    size: float = 1.0,
    near: Cloud | None = None,
    sampled: bool = False,
) -> Design | None:
    """None if it would be too large, or is not finite.

    A curved formula has a different matrix everywhere. It is taken at values of this `size`, or `near` some draws.
    If `sampled`, it has only some of the rows, which is enough to show that its rank is full.
    """
    structure, nodes = model.structure, {parameter.node for parameter in moved}
    blocks = [block for each in structure.observations for block in _data_blocks(model, each)]
    blocks += [block for each in structure.parameters if through_priors for block in _prior_blocks(each)]
    blocks = [block for block in blocks if graph.variables_in([block[0]]) & nodes]
    blocks = list(map(_some_rows, blocks)) if sampled else blocks
    names = [(parameter, name) for parameter in moved for name in parameter.element_names]
    if not names or len(names) > _MOST_COLUMNS or len(names) * sum(len(rows) for _, rows in blocks) > _MOST_CELLS:
        return None

    # The others sit at arbitrary values, at which no product vanishes by accident.
    random = np.random.default_rng(0)
    at = {each.node: size * random.uniform(0.3, 0.7, (1, graph.size(each.node))) for each in structure.parameters}
    steps = np.split(np.eye(len(names) + 1)[:, 1:], np.cumsum([graph.size(each.node) for each in moved])[:-1], axis=1)
    linear = {parameter.node: step for parameter, step in zip(moved, steps, strict=True)}
    bases = [linear, {node: step + at[node] for node, step in linear.items()}]
    if near:
        at = {node: values[:1] for node, values in near.values.items()}
        bases = [{node: at[node] + step * near.values[node].std(axis=0) for node, step in linear.items()}]
    for base in bases:
        found = model.numbers(*(node for node, _ in blocks), at=at | base)
        parts = [
            np.broadcast_to(each, (len(names) + 1, len(rows))) for each, (_, rows) in zip(found, blocks, strict=True)
        ]
        with np.errstate(invalid="ignore"):
            matrix = np.hstack([np.empty((len(names), 0)), *(part[1:] - part[0] for part in parts)]).T
        # From 0 a linear formula gives its coefficients exactly, but a product of unknowns gives nothing.
        if np.isfinite(matrix).all() and matrix.any(axis=0).all():
            break
    if not np.isfinite(matrix).all():
        return None
    sizes = np.abs(matrix).max(axis=0, initial=0)
    return Design(names, matrix / np.where(sizes > 0, sizes, 1), np.concatenate([[], *(rows for _, rows in blocks)]))


def separating_direction(design: Design) -> Array | None:
    """A direction that fits some rows better for ever and no row worse (Konis 2007)."""
    if not design.harmless.any():
        return None
    from scipy.optimize import linprog

    def search(part: Design) -> Array | None:
        # In orthogonal columns, or a predictor such as a timestamp would hide its spread within the tolerance.
        turn = np.linalg.inv(np.linalg.qr(part.matrix, mode="r"))
        turn /= np.abs(part.matrix @ turn).max(axis=0)
        matrix, harmless = part.matrix @ turn, part.harmless
        gains, fixed = (matrix * harmless[:, None])[harmless != 0], matrix[harmless == 0]
        best = linprog(-gains.sum(axis=0), -gains, np.zeros(len(gains)), fixed, np.zeros(len(fixed)), bounds=(-1, 1))
        return np.asarray(turn @ best.x) if best.success and -best.fun > 1e-4 else None

    # Rows that already overlap, and determine every coefficient, settle it for the rest.
    stride = len(design.matrix) // _SAMPLE_ROWS
    if stride > 1:
        some = replace(design, matrix=design.matrix[::stride], harmless=design.harmless[::stride])
        if some.harmless.any() and some.null_direction() is None and search(some) is None:
            return None
    return search(design)
