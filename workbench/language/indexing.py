"""Pick elements of a vector: by label if it was declared over groups, and otherwise by position."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.data.table import Column, number_text
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.language import syntax
from workbench.language.alignment import Value, by_level, positions
from workbench.language.grouping import Grouping, grouping_of
from workbench.language.syntax import Expression, quoted

if TYPE_CHECKING:
    from workbench.language.values import Scope


def indexed(scope: Scope, vector: Value, index: syntax.Index) -> Value:
    name = quoted(index.name)
    if vector.node.length is None:
        raise ModelError(
            f"{name} is a single number, so it has no elements. Remove the index, "
            f"or declare it as {name}[1:3] or {name}[group].",
            span=index.span,
        )
    if vector.grouping:
        return _by_label(scope, vector, vector.grouping, index)
    if len(index.operands) > 1:
        raise ModelError(f"{name} takes one index.", span=index.span)
    return _by_position(vector, _wanted(scope, vector.node.length, index), index)


def _wanted(scope: Scope, length: int, index: syntax.Index) -> Value:
    name, operand = quoted(index.name), index.operands[0]
    if isinstance(operand, syntax.Range):
        first, last = map(scope.whole_number, operand.operands)
        if not 1 <= first <= last <= length:
            raise ModelError(f"{name} has elements 1 to {length}, so a range must rise within those.", span=index.span)
        return Value(graph.data(np.arange(first, last + 1)), labels=positions(last - first + 1))
    column = scope.column(operand)
    if isinstance(operand, syntax.Text) or (column and column.is_text):
        group = quoted(column.name) if column else "group"
        raise ModelError(
            f"the elements of {name} are numbered, so text cannot pick one. "
            f"For one element for each level, declare a parameter with [{group}] left of ~.",
            span=index.span,
        )
    where = scope.number(operand)
    if not where.node.known:
        raise ModelError("an index must be a number or a column, not a parameter.", span=index.span)
    return where


def _by_position(vector: Value, where: Value, index: syntax.Index) -> Value:
    name, length = quoted(index.name), graph.size(vector.node)
    present = np.ones(graph.size(where.node), bool) if where.missing is None else ~where.missing
    numbers = np.atleast_1d(where.node.value)
    wrong = np.flatnonzero(present & ~((numbers >= 1) & (numbers <= length) & (numbers == np.rint(numbers))))
    if wrong.size:
        cell = where.cell(int(wrong[0]))
        reason = f"{name} has elements 1 to {length}, and no element {number_text(numbers[wrong[0]])}"
        if cell:
            reason += f", which row {cell[1] + 1} of {quoted(cell[0])} asks for. Correct that cell, or declare"
            reason += f" a parameter with [{quoted(cell[0])}] left of ~ to have one element for each level"
        raise ModelError(f"{reason}.", span=index.span, cell=cell)
    if _already_by_row(vector, where, numbers[present]):
        raise ModelError(
            f"{name} already has a value in every row, and this index would pick other rows' values. "
            f"Write {name} alone.",
            span=index.span,
        )
    places = np.where(present, numbers - 1, 0).astype(np.intp)
    absent = ~present if vector.missing is None or not present.any() else ~present | vector.missing[places]
    if where.node.length is not None:
        return replace(where, node=_gather(vector.node, graph.index(places)), missing=absent if absent.any() else None)
    if absent[0]:
        raise ModelError(
            f"that cell of {name} is empty. Fill it, or pick another.",
            span=index.span,
            cell=None if vector.shift else vector.cell(int(places[0])),
        )
    return Value(graph.element(vector.node, int(places[0])))


def _already_by_row(vector: Value, where: Value, numbers: Array) -> bool:
    """Whether a full column is indexed by a group, as if it were a short table with one row for each group."""
    if not (vector.columns and where.columns) or vector.node.length != where.node.length or not numbers.size:
        return False
    beyond = slice(int(numbers.max()), None)
    filled_beyond = vector.missing is None or not vector.missing[beyond].all()
    return filled_beyond and len(np.unique(numbers)) < len(numbers)


def _by_label(scope: Scope, vector: Value, own: Grouping, index: syntax.Index) -> Value:
    name = quoted(index.name)
    if len(index.operands) != len(own.columns):
        raise ModelError(f"write {name}[{own.text}], with one index for each.", span=index.span)
    labels = [_label(scope, own, name, operand) for operand in index.operands]
    if None not in labels:
        (place,) = own.places_of([",".join(map(str, labels))], index.span)
        return Value(graph.element(vector.node, int(place)))
    rows = scope.grouping([operand for operand, label in zip(index.operands, labels, strict=True) if label is None])
    if len(rows.columns) < len(labels):
        columns = [
            scope.group_column(operand)
            if label is None
            else Column(own.columns[number], np.zeros(graph.size(rows.rows)), (label,))
            for number, (operand, label) in enumerate(zip(index.operands, labels, strict=True))
        ]
        rows = replace(grouping_of(columns, index.span), sources=rows.sources, lagged=rows.lagged)
    places = rows.rows
    if rows is not own and rows.labels:
        places = graph.gather(graph.index(own.places_for(rows, index.span)), places)
    return by_level(_gather(vector.node, places), rows)


def _label(scope: Scope, own: Grouping, name: str, operand: Expression) -> str | None:
    """The one label that an index stands for, or None if it is a column."""
    if isinstance(operand, syntax.Text):
        return operand.value
    if isinstance(operand, syntax.Range):
        raise ModelError(f"{name} is indexed by the labels of {own.words}, so it takes no range.", span=operand.span)
    if scope.column(operand):
        return None
    if isinstance(operand, syntax.Name) and not scope.knows(operand.name):
        if any(operand.name in label.split(",") for label in own.labels):
            raise ModelError(f'put a label in quotes: "{operand.name}".', span=operand.span)
    node = scope.number(operand).node
    return number_text(float(node.value)) if node.known and node.length is None else None


def _gather(vector: Node, places: Node) -> Node:
    # With no levels at all, every row is missing and none will be used.
    return graph.broadcast(graph.gather(vector, places) if vector.length else graph.constant(0), places.length)
