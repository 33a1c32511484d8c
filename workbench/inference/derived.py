"""The distribution of a formula of one parameter, with no random error."""

import numpy as np

from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import value_range
from workbench.inference.draws import Cells
from workbench.inference.marginals import Marginal, weighted_moments
from workbench.inference.maxima import Curve, local_maxima
from workbench.inference.quadrature import Integral, Line, integrate
from workbench.language.model import Model

_POLES = {"reciprocal", "power"}
# Operations that give a formula a jump, a kink or a pole, which the parameter's own panels know nothing of.
_ROUGH = {"less", "less_equal", "abs", "min", "max", "log", "log1p", "sqrt", "sin", "cos", *_POLES}
# A pole where the density is less than this share of its greatest moves no digit of any average over draws.
_FAINT = 1e-9


def values_of(model: Model, node: Node, parameter: Node, values: Array) -> Array:
    found = model.numbers(node, at={parameter: values.reshape(-1, 1)})[0]
    return np.broadcast_to(found, (values.size, 1)).reshape(values.shape or 1)


def derived_marginal(model: Model, node: Node, parameter: Node, integral: Integral) -> Marginal:
    # Written in the free coordinate, p / (1 - p) and log(rate) keep their digits where the parameter rounds to a bound.
    line = Line.between(*integral.line.bounds)
    (formula,) = graph.substitute([node], {parameter: graph.broadcast(line.value, parameter.length)})

    def function(points: Array) -> Array:
        return values_of(model, formula, line.free, points)

    finite = 2
    operations = {part.operation for part in graph.walk([node]) if part.varies}
    if operations & _POLES and not np.isfinite(value_range(node, {parameter: integral.line.bounds})).all():
        finite = _moments_despite_poles(function, integral)
    if operations & _ROUGH:
        rough = Cells(function(integral.points.ravel()), integral.weights.ravel(), (None, None))
        centre, width = rough.median, rough.width or 1.0

        def squashed(points: Array) -> Array:
            return np.asarray(np.nan_to_num(2 + np.arctan((function(points) - centre) / width)))

        integral = integrate(integral.line, integral.panels, also=squashed)
    values, weights = function(integral.points.ravel()), integral.weights.ravel()
    defined = ~np.isnan(values)
    mean, sd = weighted_moments(values[defined], weights[defined]) if weights[defined].any() else (None, None)
    middles, masses = integral.cells()
    return Cells(function(middles), masses, (mean if finite > 0 else None, sd if finite > 1 else None))


def _moments_despite_poles(function: Curve, integral: Integral) -> int:
    """Near a pole the size grows as distance^-k, and the moment of order m exists only if m k < 1."""

    def size(points: Array) -> Array:
        return np.nan_to_num(np.abs(function(points)), nan=0.0, posinf=1e300)

    weights = integral.weights.ravel()
    knots = np.unique(integral.points.ravel()[weights > _FAINT * weights.max()])
    places, _ = local_maxima(size, knots, size(knots))
    places = places[(places > knots[0]) & (places < knots[-1])]
    after = np.searchsorted(knots, places)
    step = np.maximum(1e-5 * (knots[after] - knots[after - 1]), 1e3 * np.spacing(np.abs(places)))
    near, far = (np.maximum(size(places - reach), size(places + reach)) for reach in (step, 10 * step))
    with np.errstate(all="ignore"):
        power = np.nan_to_num(np.log10(near / far), posinf=0.0).max(initial=0)
    return int(power < 0.99) + int(power < 0.49)
