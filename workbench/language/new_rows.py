"""An observation's distribution at rows that are not in the data. The parameters are the fitted model's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.cells import parse_cell
from workbench.data.table import Column, Table, number_text
from workbench.distributions.base import Distribution
from workbench.errors import InputError, ModelError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.rows import take
from workbench.language import arithmetic, pooling, syntax
from workbench.language.alignment import Value, by_level
from workbench.language.arguments import Argument, Builder
from workbench.language.grouping import Grouping
from workbench.language.indexing import indexed
from workbench.language.model import Observation, Structure
from workbench.language.requirements import Requirement, parameter_behind
from workbench.language.syntax import Expression, Span, closest, quoted
from workbench.language.values import Scope
from workbench.language.written import Written
from workbench.phrases import listed

Cells = Mapping[str, Sequence[str | float]]
"""For some columns, a label or a number for each new row."""


@dataclass(frozen=True, eq=False)
class NewRows:
    distribution: Distribution
    count: int
    newcomers: tuple[tuple[Node, Distribution], ...]
    """Variables for levels that the data lack, each with its population; parents first."""
    new_levels: frozenset[str]
    """The columns that name such a level."""
    requirements: tuple[Requirement, ...]
    used: Mapping[str, Column]
    """Every column that was needed, with typical values where none were given."""


def new_rows(structure: Structure, observation: Observation, cells: Cells) -> NewRows:
    """Raises `InputError`, with a plain reason, for values or models that allow no prediction."""
    scope = RowScope(structure, observation, cells)
    distribution = scope.distribution(observation.line, written_family(structure, observation))
    return NewRows(
        distribution,
        scope.count,
        tuple(scope.newcomers),
        frozenset(scope.new_levels),
        tuple(scope.demands.requirements),
        scope.used,
    )


def written_family(structure: Structure, observation: Observation) -> Written:
    """A new case is what would be seen without any censoring."""
    written = structure.context.script.line(observation.line).distribution
    assert written is not None
    if written.name == "Multinomial":
        raise InputError(f"All of {observation.name} is one observation, so there is no single new row to predict.")
    return written.inner[0] if written.name == "Censored" else written


def fitted_column(structure: Structure, observation: Observation, name: str) -> Column | None:
    """A column of the data, or a list that the text gives in its place, on the rows that the observation uses."""
    scope, script = structure.context.scope, structure.context.script
    column = structure.table.by_name.get(name) or scope.typed_columns.get(name)
    if column is None and (value := scope.defined.get(name)) and value.node.known:
        if isinstance(script.defining(name).statement.value, syntax.ListOf):
            column = Column(name, value.node.value)
    if column is None or not len(observation.left_out) or column.rows <= observation.rows.max(initial=0):
        return column
    return replace(column, values=column.values[observation.rows])


def typical_value(column: Column) -> str | float:
    """The commonest label, or the middle number. Either occurs in the data, so the model can take it."""
    values = column.values[~column.missing]
    if not len(values):
        raise InputError(f"{column.name} has no values yet, so a prediction needs one to be given.")
    if column.levels is not None:
        return column.levels[int(np.bincount(values.astype(np.intp)).argmax())]
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])


def _column_like(fitted: Column, cells: Sequence[str | float]) -> Column:
    known = set(fitted.levels or ())
    by_number = {number: label for label, number in fitted.label_numbers.items()}
    numbers: dict[str, float] = {}
    texts = []
    for cell in cells:
        number = parse_cell(cell) if isinstance(cell, str) else float(cell)
        number = np.nan if number is None else number
        text = cell if isinstance(cell, str) else number_text(cell)
        if text not in known and np.isfinite(number):
            text = by_number.get(number) or number_text(number)
        numbers[text] = fitted.label_numbers.get(text, number)
        texts.append(text)
    places = {text: place for place, text in enumerate(numbers)}
    behind = None if fitted.is_text else tuple(numbers.values())
    return Column(fitted.name, np.array([places[text] for text in texts], float), tuple(places), level_numbers=behind)


class RowScope(Scope):
    """Reads the formulas again on new rows. Whatever does not follow the rows keeps its fitted meaning."""

    def __init__(self, structure: Structure, observation: Observation, cells: Cells) -> None:
        self.fitted = structure.context.scope.detached()
        super().__init__(Table(extras=structure.table.extras), demands=self.fitted.demands)
        self.structure, self.observation, self.cells = structure, observation, cells
        self.count = max(map(len, cells.values()), default=1)
        self.used: dict[str, Column] = {}
        self.as_labels: set[str] = set()
        self.open_to_new: set[str] = set()
        """The columns that group a parameter which has a population."""
        self.products: set[tuple[str, str]] = set()
        """Pairs of columns whose terms multiply each other."""
        self.newcomers: list[tuple[Node, Distribution]] = []
        self.new_levels: set[str] = set()

    def argument(self, line: int, expression: Expression) -> Value:
        outer, self.line = self.line, line
        setting = self.structure.context.setting(line, expression)
        value = Value(setting) if setting else self.number(expression)
        self.line = outer
        return value

    def distribution(self, line: int, written: Written, without: Expression | None = None) -> Distribution:
        arguments = {}
        for part in written.parts():
            for field, expression in part.arguments:
                if field.whole_vector:
                    node = self.fitted.number(expression).node
                else:
                    node = graph.constant(1) if expression is without else self.argument(line, expression).node
                arguments[expression] = Argument(node)
        try:
            return Builder(line, self.demands, arguments, np.arange(self.count)).build(written)
        except ModelError as error:
            raise InputError(f"The model cannot take these values: {error.reason}") from None

    def _column(self, name: str, span: Span) -> Column | None:
        if name not in self.used and (fitted := fitted_column(self.structure, self.observation, name)):
            cells = self.cells.get(name) or [typical_value(fitted)] * self.count
            self.used[name] = _column_like(fitted, cells)
        return self.used.get(name)

    def _load(self, name: str, span: Span) -> Value:
        if column := self._column(name, span):
            if column.is_text or not np.isfinite(column.numbers).all():
                wrong = 0 if column.is_text else int(np.isfinite(column.numbers).argmin())
                raise InputError(f'{name} needs a number, and "{column.text(wrong)}" is not one.')
            return Value(graph.data(column.numbers), (name,))
        value = self.fitted._named(name, span)
        if value.node.length is None:
            return value
        if value.grouping:
            return self._by_level(name, value, value.grouping, span)
        line = self.structure.context.script.defining(name)
        if line.distribution or isinstance(line.statement.value, syntax.ListOf):
            raise InputError(
                f"Each row has its own element of {name}, and a new row has none. "
                f"Declare it over a column, as in {quoted(name)}[group]."
            )
        return self.argument(line.number, line.statement.value)

    def number(self, expression: Expression) -> Value:
        match expression:
            case syntax.Call(name="lag"):
                raise InputError("This model uses lag, and a new row has no rows before it to look back on.")
            case syntax.Call() if expression.name in arithmetic.SUMMARIES:
                return self.fitted.number(expression)
            case syntax.ListOf():
                raise InputError("A list stands where a column would. Name it on a line of its own, as in x = [1, 2].")
            case syntax.Index():
                vector = self.fitted._named(expression.name, expression.span)
                names = tuple(getattr(syntax.bare(each), "name", None) for each in expression.operands)
                if vector.grouping and names == vector.grouping.columns:
                    return self._named(expression.name, expression.span)
                self.as_labels.update(name for name in names if name)
                try:
                    return indexed(self, vector, expression)
                except ModelError as error:
                    raise InputError(f"The model cannot take these values: {error.reason.split('. ')[0]}.") from None
        return super().number(expression)

    def _matrix_product(self, left: Expression, right: Expression) -> Value:
        raise InputError(
            "This model takes its predictors from a matrix, whose columns have no names to give values to."
        )

    def _apply(self, name: str, values: Sequence[Value], span: Span) -> Value:
        if name == "*":
            self.products.update((one, other) for one in values[0].columns for other in values[1].columns)
        try:
            return super()._apply(name, values, span)
        except ModelError:
            formula = self.structure.context.script.source(self.line, span)
            raise InputError(f"The model cannot take these values: {formula} has no finite value there.") from None

    def _same_label(self, left: Expression, right: Expression) -> Value | None:
        left, right = sorted(map(syntax.bare, (left, right)), key=lambda side: isinstance(side, syntax.Text))
        if not isinstance(right, syntax.Text) or not (column := self.column(left)):
            return None
        self.as_labels.add(column.name)
        fitted = fitted_column(self.structure, self.observation, column.name)
        assert fitted is not None
        for label in column.groups[0]:
            if label not in fitted.groups[0]:
                raise _unknown_label(column.name, label, fitted.groups[0])
        return Value(graph.data([column.text(row) == right.value for row in range(self.count)]), (column.name,))

    def _by_level(self, name: str, vector: Value, own: Grouping, span: Span) -> Value:
        """Each row's element of a grouped vector."""
        rows = self.grouping([syntax.Name(span, column) for column in own.columns])
        self.as_labels.update(own.columns)
        line = self.structure.context.script.defining(name)
        behind = self.structure.context.declared_behind[name]
        grouped = [each for each in behind if self.fitted.defined[each].grouping]
        if has_population := all(map(self._has_population, grouped)):
            self.open_to_new.update(own.columns)
        places = np.array([own.places.get(label, -1) for label in rows.labels])
        is_new, level = places < 0, rows.rows.value
        known = graph.gather(vector.node, graph.index(np.maximum(places, 0)[level])) if own.labels else graph.data(0)
        if not is_new.any():
            return by_level(graph.broadcast(known, self.count), rows)
        if not has_population:
            raise _unknown_label(own.words, rows.labels[int(is_new.argmax())], own.labels)
        self.new_levels.update(own.columns)
        if line.distribution is None:
            return self.argument(line.number, line.statement.value)
        written = line.distribution.unwrapped
        if written.name == "Known":
            fresh = self.argument(line.number, written.arguments[0][1]).node
        elif own.labels and vector.node.operation != "variable":
            spread = (written.inner[0] if written.inner else written).arguments[-1][1]
            fresh = pooling.limit(self.distribution(line.number, written, spread))
        else:
            first = graph.index([rows.first_row(int(each)) for each in np.flatnonzero(is_new)])
            variable = graph.variable(("new", name), first.length)
            self.newcomers.append((variable, self.distribution(line.number, written).map(lambda at: take(at, first))))
            fresh = graph.gather(variable, graph.index(np.maximum(is_new.cumsum() - 1, 0)[level]))
        node = fresh if is_new.all() else f.select(graph.data(is_new[level]), fresh, known)
        return by_level(graph.broadcast(node, self.count), rows)

    def _has_population(self, name: str) -> bool:
        """Whether its elements share an unknown or Known centre or spread, so that they say what another is like."""
        context, node = self.structure.context, self.fitted.defined[name].node
        line = context.script.defining(name)
        if line.distribution and line.distribution.name in ("Dirichlet", "Ordered", "Flat"):
            return False
        if context.declared_in(line.statement.value):
            return True
        # A standardised effect, as in tau * z[group].
        products = (part for part in graph.walk(self.observation.distribution.nodes()) if part.operation == "multiply")
        return any(
            scale.length is None and not scale.known and parameter_behind(effect) is node
            for part in products
            for scale, effect in (part.operands, part.operands[::-1])
        )


def _unknown_label(column: str, label: str, known: Sequence[str]) -> InputError:
    near = closest(label, known[:1000])
    hint = f'Did you mean "{near}"?' if near else f"Its levels are {listed(known)}." if known else "It has no rows yet."
    return InputError(f'{column} has no level "{label}" in the data, and this model says nothing of a new one. {hint}')
