"""A distribution as it was written, with terms for arguments."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from workbench.errors import ModelError
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import Range, value_range
from workbench.language.grouping import Grouping
from workbench.language.syntax import Expression
from workbench.language.written import Written
from workbench.reports.code.densities import extreme
from workbench.reports.code.formulas import Formulas, Rows
from workbench.reports.code.program import Law
from workbench.reports.code.terms import ZERO, Term, call, literal


@dataclass
class Laws:
    """Reads one statement's distribution."""

    formulas: Formulas
    ranges: dict[Node, Range]
    rows: Rows
    groups: Grouping | None = None
    rows_for: Callable[[Expression], Rows | None] = lambda _: None
    """For an argument that needs other rows than the statement's."""

    def law(self, written: Written) -> Law:
        inner = tuple(map(self.law, written.inner))
        given = {field.name: expression for field, expression in written.arguments}
        match written.name:
            case "Truncated" if inner[0].discrete:
                ends = self._limit(given.get("lower"), np.ceil), self._limit(given.get("upper"), np.floor)
                return Law(written.name, inner=inner, ends=ends)
            case "Truncated" | "Flat":
                lower, upper = (self.argument(given[end]) if end in given else None for end in ("lower", "upper"))
                if written.name == "Flat" and lower and upper:
                    return Law("Uniform", (lower, upper))
                return Law(written.name, inner=inner, ends=(lower, upper))
            case "Censored":
                flags = {name: self._whole(expression) for name, expression in given.items()}
                right = 1 - flags["event"] if "event" in flags else flags.get("right")
                return Law(written.name, inner=inner, ends=(flags.get("left"), right))
        arguments = [
            self._whole(expression) if field.domain.whole else self.argument(expression, field.whole_vector)
            for field, expression in written.arguments
        ]
        if written.name == "Gamma" and "sd" in given and arguments[-1].low < 0:
            # It is about to be squared, and a negative one must stay impossible.
            arguments[-1] = call("sqrt", arguments[-1]) ** 2
        if "variance" in given or "precision" in given:
            root = call("sqrt", arguments[-1])
            arguments[-1] = root if "variance" in given else 1 / root
        elif written.form and written.name != "Bernoulli":
            # The other forms are plain arithmetic, which serves terms as it does nodes.
            arguments = list(cast(Any, written.form.convert)(*arguments))
        return Law(written.name, tuple(arguments), inner)

    def argument(self, expression: Expression, shared: bool = False) -> Term:
        formulas, value = self.formulas, self.formulas.value(expression)
        own = formulas.every_row(value, self.rows.owner, self.rows.line) if shared else self.rows_for(expression)
        term = formulas.term(expression, own) if own else formulas.lined_up(expression, self.rows, self.groups)
        if value.node.varies:
            low, high = value_range(value.node, self.ranges)
        else:
            (numbers,) = formulas.model.numbers(value.node)
            low, high = float(np.fmin.reduce(numbers, None)), float(np.fmax.reduce(numbers, None))
        return replace(term, low=low, high=high)

    def _whole(self, expression: Expression, rounded: Callable[[Array], Array] = np.rint) -> Term:
        """Stan cannot work out a whole number from real ones, so it is given as data."""
        formulas, rows = self.formulas, self.rows
        numbers = rounded(formulas.numbers(formulas.value(expression), rows))
        if not numbers.ndim:
            return literal(float(numbers))
        return formulas.datum(formulas.wording(expression, rows.line), numbers, rows, whole=True)

    def _limit(self, expression: Expression | None, rounded: Callable[[Array], Array]) -> Term | None:
        if expression and self.formulas.value(expression).node.varies:
            raise ModelError(
                "counts that are Truncated at an unknown limit cannot be exported: the density moves in steps, "
                "which the samplers of Stan and PyMC cannot follow. Give the limit as a number or a column.",
                self.rows.line,
            )
        return self._whole(expression, rounded) if expression else None


def pooled(law: Law) -> Term:
    """The one value that is left of a prior whose spread is Known(0)."""
    match law.name:
        case "Truncated":
            raised = extreme("max", pooled(law.inner[0]), law.ends[0])
            return cast(Term, extreme("min", raised, law.ends[1]))
        case "LogNormal":
            return call("exp", law.arguments[0])
        case "Gamma":
            # Its rate is mean / sd^2.
            return law.arguments[1].operands[0]
        case "HalfNormal" | "HalfCauchy" | "Exponential":
            return ZERO
    return law.arguments[-2]
