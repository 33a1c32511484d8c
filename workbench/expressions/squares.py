"""Sufficient statistics for a sum of squares of a linear expression.

An orthogonal change of rows leaves a sum of squares as it is, so n rows can be replaced by one for
each unknown. This is what makes a normal likelihood cost the same for any number of rows.
"""

import numpy as np

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.linear import ONE, linear_terms
from workbench.expressions.operations import Array

# Up to this many unknowns, written-out arithmetic beats a loop.
_WRITTEN_OUT = 6
_MOST_WORK = 2e10
_CHUNK = 8192
# The smallest singular value, for columns of length 1, at which the design's inverse keeps enough digits.
_WELL_POSED = 1e-5


def sum_of_squares(vector: Node, weights: Array | None) -> Node | None:
    """sum(weights * vector^2) in fewer rows, or None if it cannot be shortened."""
    rows = graph.size(vector)
    terms = linear_terms(vector)
    if terms is None or (weights is not None and (weights < 0).any()):
        return None
    gathers = [atom for atom in terms if atom.length is not None]
    scalars = [atom for atom in terms if atom.length is None and atom is not ONE]
    if len({(atom.operands[1], atom.operands[0].length) for atom in gathers}) > 1:
        return None
    groups = graph.size(gathers[0].operands[0]) if gathers else 0
    if groups * len(gathers) + len(scalars) >= rows or rows * len(terms) ** 2 > _MOST_WORK:
        return None

    columns = np.empty((len(gathers) + len(scalars) + 1, rows))
    for column, atom in zip(columns, [*gathers, *scalars, ONE], strict=True):
        column[:] = terms.get(atom, 0.0)
    if weights is not None:
        columns *= np.sqrt(weights)
    if not (np.abs(columns).max(axis=1) < 1e140).all():
        return None
    by_group = [_split_off(columns[stage:], gathers[stage:], scalars) for stage in range(len(gathers))]
    return f.add_all([*by_group, _whole(columns[len(gathers) : -1], columns[-1], scalars)])


def _split_off(columns: Array, gathers: list[Node], scalars: list[Node]) -> Node:
    """One step of modified Gram-Schmidt inside every group at once. It changes the columns in place."""
    source, positions = gathers[0].operands
    groups, group = graph.size(source), positions.value
    norms = np.sqrt(np.bincount(group, columns[0] ** 2, groups))
    direction = columns[0] / np.where(norms > 0, norms, 1.0)[group]
    parts = np.zeros((len(columns), groups))
    parts[0] = norms
    for part, column in zip(parts[1:], columns[1:], strict=True):
        # The second pass removes what rounding left of a large offset.
        for _ in range(2):
            share = np.bincount(group, direction * column, groups)
            column -= direction * share[group]
            part += share
    own = f.add_all(graph.data(part) * atom.operands[0] for part, atom in zip(parts, gathers, strict=False))
    shared = _combine(parts[len(gathers) : -1].T, scalars)
    return graph.add_up(f.square(own + graph.data(parts[-1]) + shared), groups)


def _whole(design: Array, offset: Array, unknowns: list[Node]) -> Node:
    """|offset + design' b|^2, expanded about its minimum so that data near 1e9 keep their digits."""
    count = len(unknowns)
    if not count:
        return graph.data(offset @ offset)
    triangle = _triangle(design, offset)
    square, projected = triangle[:count, :count], triangle[:count, count]
    norms = np.linalg.norm(square, axis=0)
    norms[norms == 0] = 1
    inverse = np.linalg.pinv(square / norms, rcond=1e-12) / norms[:, None]
    best = -inverse @ projected
    residual = offset + best @ design
    if np.linalg.svd(square / norms, compute_uv=False)[-1] > _WELL_POSED:
        leftover = inverse.T @ (design @ residual)
        floor = graph.data(max(residual @ residual - leftover @ leftover, 0.0))
    else:
        # The inverse cannot be trusted, and may have dropped a direction that is weak but real.
        triangle = _triangle(design, residual)
        square, leftover, floor = triangle[:count, :count], triangle[:count, count], graph.data(triangle[-1, -1] ** 2)

    steps = [unknown - graph.data(centre) for unknown, centre in zip(unknowns, best, strict=True)]
    if count > _WRITTEN_OUT:
        return floor + graph.add_up(f.square(_combine(square, steps) + graph.data(leftover)), count)
    lines = (
        f.add_all([graph.data(leftover[row]), *(graph.data(square[row, at]) * steps[at] for at in range(row, count))])
        for row in range(count)
    )
    return floor + f.add_all(map(f.square, lines))


def _triangle(design: Array, offset: Array) -> Array:
    """R of the QR factorisation of the design's columns and the offset."""
    triangle = np.empty((0, len(design) + 1))
    for start in range(0, len(offset), _CHUNK):
        chunk = np.vstack([design[:, start : start + _CHUNK], offset[start : start + _CHUNK]]).T
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, chunk]), mode="r"))
    return triangle


def _combine(coefficients: Array, scalars: list[Node]) -> Node:
    if len(scalars) > _WRITTEN_OUT:
        return graph.matvec(graph.matrix(coefficients), graph.stack(scalars))
    return f.add_all(graph.data(column) * scalar for column, scalar in zip(coefficients.T, scalars, strict=True))
