"""Rules that show when a posterior, or one of its moments, does not exist, and what the data cannot tell apart."""

from collections.abc import Iterator

import numpy as np

from workbench.distributions import Flat
from workbench.distributions.base import ABOVE_ALL, BELOW_ALL
from workbench.distributions.location_scale import LocationScale
from workbench.errors import NoPosteriorError
from workbench.expressions import graph
from workbench.expressions.linear import as_power
from workbench.inference.attempt import has_jumps
from workbench.inference.chains import Chains
from workbench.inference.design import design_of, has_harmless_rows, open_ends, separating_direction
from workbench.inference.marginals import Formula
from workbench.inference.posterior import Cloud
from workbench.inference.priors import ancestors, informed, stated_prior
from workbench.inference.spreads import check_spreads
from workbench.language.coordinates import location_scale
from workbench.language.model import Model, Parameter, Quantity, Structure
from workbench.language.requirements import parameter_behind
from workbench.language.syntax import quoted
from workbench.phrases import listed

_ADVICE = "such as Normal(0, 10) on a scale that suits the data"


def _flat_reals(structure: Structure) -> list[Parameter]:
    return [each for each in structure.parameters if isinstance(each.prior, Flat) and open_ends(each) == 2]


def _tail_power(model: Model, spread: Parameter) -> tuple[float, float, list[Parameter]] | None:
    """For a flat prior on a spread: the power at which the posterior falls, the sd's power, and flat locations."""
    structure = model.structure
    if (
        not isinstance(spread.prior, Flat)
        or spread.labels
        or spread.prior.lower is BELOW_ALL
        or spread.prior.upper is not ABOVE_ALL
    ):
        return None
    users = [(each.distribution, len(each.rows)) for each in structure.observations]
    users += [(each.prior, graph.size(each.node)) for each in structure.parameters if each.node in informed(structure)]
    users = [user for user in users if spread.node in graph.variables_in(user[0].nodes())]
    shape = location_scale(users[0][0]) if len(users) == 1 else None
    power = as_power(shape.scale, spread.node) if shape else None
    if shape is None or power is None or power[1] <= 0:
        return None
    flat = [each for each in ancestors(structure, [shape.location]) if each in _flat_reals(structure)]
    return power[1] * (users[0][1] - sum(graph.size(each.node) for each in flat)), power[1], flat


def check_existence(model: Model) -> None:
    """Raise if a rule shows that the posterior is improper."""
    structure = model.structure
    if not structure.proper and check_existence not in structure.prepared:
        for parameter in structure.parameters:
            if not parameter.prior.proper and parameter.node not in informed(structure):
                reason = "has a flat prior, and no data to settle it. Add data, or give it a proper prior."
                _refuse(parameter.line, f"{quoted(parameter.name)} {reason}")
        _check_directions(model)
        _check_counts(model)
        structure.prepared[check_existence] = True
    check_spreads(model)


def _check_directions(model: Model) -> None:
    """Look for a direction in which parameters with flat priors can move for ever, and fit the data no worse."""
    structure = model.structure
    # A flat prior with one bound is usually on a spread, and matters here only as a coefficient that may separate.
    least_ends = 1 if has_harmless_rows(model) else 2
    flat = [each for each in structure.parameters if not each.prior.proper and open_ends(each) >= least_ends]
    members = [
        each for each in structure.parameters if isinstance(each.prior, LocationScale) and each.prior.location.varies
    ]
    design = design_of(model, flat + members, through_priors=True) if flat else None
    if design and design.null_direction() is not None:
        # A curve such as exp(-k * year) may have been merely flat where it was tried.
        design = design_of(model, flat + members, through_priors=True, size=1e-4)
    if design and (direction := design.null_direction()) is not None:
        line, names = design.involved(direction)
        cause = "have too few rows to" if structure.rows_used < len(design.names) else "cannot"
        cause = "say nothing about it" if len(names) == 1 else f"{cause} tell them apart"
        _refuse(
            line,
            f"{listed(names)} {'is' if len(names) == 1 else 'are'} not identified: the prior is flat, and the data "
            f"{cause}. Drop a term that repeats others, add data, or use a proper prior, {_ADVICE}.",
        )
    if design and (direction := separating_direction(design)) is not None:
        line, names = design.involved(direction)
        _refuse(
            line,
            "the data are perfectly separated (or a group's outcomes are all at one extreme, such as 0), "
            f"so ever more extreme values of {listed(names)} fit ever better. "
            f"In place of the flat prior use a proper one, {_ADVICE}.",
        )


def _check_counts(model: Model) -> None:
    for parameter in model.structure.parameters:
        if (tail := _tail_power(model, parameter)) and tail[0] <= 1:
            more = int((1 - tail[0]) / tail[1]) + 1
            _refuse(
                parameter.line,
                f"there are too few rows or groups for a flat prior on {quoted(parameter.name)}; it needs {more} more. "
                "Add data, or use a proper prior such as HalfNormal.",
            )


def _refuse(line: int, reason: str) -> None:
    raise NoPosteriorError(f"the posterior does not exist: {reason}", line)


def unidentified(model: Model, chains: Chains) -> list[str]:
    """Parameters that only their priors tell apart."""
    moved = _suspects(model)
    if not moved or has_jumps(model.structure):
        return []
    # A curved formula may have been merely flat where it was tried, so it is tried again among the draws.
    points = chains.points[0, :: -(-chains.points.shape[1] // 50)]
    design = design_of(model, moved, False, near=Cloud(chains.density.parameters(points), np.ones(len(points))))
    direction = design.null_direction(1e-8) if design else None
    return design.involved(direction)[1] if design and direction is not None else []


def _suspects(model: Model) -> list[Parameter]:
    """The parameters with priors of plain numbers, if the data seem unable to tell some of them apart."""
    structure = model.structure
    if _suspects not in structure.prepared:
        arguments = [node for each in structure.observations for node in each.distribution.nodes()]
        # A vector times an unknown scale is a hierarchy written out by hand, whose prior is part of the model.
        scaled = {
            parameter_behind(vector)
            for node in graph.walk(arguments)
            if node.operation == "multiply" and all(operand.varies for operand in node.operands)
            for vector in node.operands
            if vector.length is not None
        }
        used = graph.variables_in(arguments) - scaled
        roots = [each for each in structure.parameters if not any(node.varies for node in each.prior.nodes())]
        moved = [each for each in roots if each.node in used and each.prior.name != "Dirichlet"]
        designs = (design_of(model, moved, False, sampled=sampled) for sampled in (True, False))
        possible = structure.rows_used and structure.dimension > 1
        deficient = possible and all(design and design.null_direction() is not None for design in designs)
        structure.prepared[_suspects] = moved if deficient else []
    return list(structure.prepared[_suspects])


def _limits_from_spreads(model: Model, quantity: Quantity) -> Iterator[int]:
    """A location with a flat prior wanders as far as its spread lets it, and so has only the spread's moments."""
    structure = model.structure
    flat = _flat_reals(structure)
    shape = location_scale(structure.observations[0].distribution) if len(structure.observations) == 1 else None
    spreads = ancestors(structure, [shape.scale]) if shape and quantity in flat else []
    if shape is None or len(spreads) != 1 or spreads[0].labels or not open_ends(spreads[0]):
        return
    locations = [each for each in ancestors(structure, [shape.location]) if each in flat]
    spare = structure.rows_used - sum(graph.size(each.node) for each in locations)
    logs, is_logarithm = np.array([[50.0], [100.0], [-50.0], [-100.0]]), open_ends(spreads[0]) == 2
    at = {spreads[0].node: logs if is_logarithm else np.exp(logs)}
    scales, priors = model.numbers(graph.element(shape.scale, 0), spreads[0].log_prior, at=at)
    with np.errstate(all="ignore"):
        widened, gained = (
            np.diff(each.reshape(2, 2))[:, 0] for each in (np.log(scales), priors + logs * (not is_logarithm))
        )
        # The power of the spread at which the posterior of its log falls.
        falls = (spare - gained / widened)[widened > 1]
    if quantity in locations:
        yield from (int(power > 1.001) + int(power > 2.001) for power in falls if power <= 2.001)


def finite_moments(model: Model, quantity: Quantity) -> int | None:
    """How many of the mean and the variance exist, where a rule can tell."""
    limits = []
    for spread in model.structure.parameters:
        if tail := _tail_power(model, spread):
            falls, power, locations = tail
            if quantity is spread or quantity in locations:
                limits.append(sum(falls - order * (1 if quantity is spread else power) > 1 for order in (1, 2)))
    limits += _limits_from_spreads(model, quantity)
    if limits:
        return min(limits)
    if isinstance(quantity, Parameter) and quantity.node not in informed(model.structure):
        if isinstance(quantity.prior, LocationScale):
            # With no data of its own, it has the tails of whichever parent has the heaviest.
            parents = ancestors(model.structure, [quantity.prior.location, quantity.prior.scale])
            priors = [stated_prior(model, each, 0) for each in parents if each.node not in informed(model.structure)]
            counts = [sum(moment is not None for moment in Formula(prior).moments) for prior in priors if prior]
            if min(counts, default=2) < 2:
                return min(counts)
    prior = stated_prior(model, quantity, 0)
    return 2 if prior and prior.proper and Formula(prior).sd is not None else None
