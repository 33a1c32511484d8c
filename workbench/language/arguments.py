"""Turn a written distribution into one whose arguments are nodes, and note what they must satisfy."""

from dataclasses import dataclass

import numpy as np

from workbench.distributions import FAMILIES
from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, REAL, ZERO, Distribution, Field
from workbench.distributions.categorical import Categorical, Multinomial, OrderedLogistic
from workbench.distributions.dirichlet import Dirichlet
from workbench.distributions.mixture import Mixture
from workbench.distributions.ordered import Ordered
from workbench.distributions.truncated import Censored, Truncated
from workbench.distributions.uniform import Flat, Known, Uniform
from workbench.errors import ModelError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import value_range
from workbench.language.alignment import Value
from workbench.language.requirements import Demands, Requirement, Straight, parameter_behind
from workbench.language.syntax import Expression, quoted
from workbench.language.written import FLAG, Written

MOST_CLASSES = 200
_OUTERMOST_ONLY = (Dirichlet, Multinomial, Ordered, Censored)


@dataclass(frozen=True, eq=False)
class Argument:
    """An argument, put on a statement's rows or elements."""

    node: Node
    rows: Array | None = None
    """The table's row for each element."""
    column: str | None = None

    @classmethod
    def on_rows(cls, node: Node, value: Value, rows: Array) -> Argument:
        return cls(node, rows - value.shift, value.columns[0]) if value.columns else cls(node)


def shared_vector(field: Field, value: Value, expression: Expression) -> Argument:
    """An argument that is one vector for all rows, such as cutpoints."""
    length = value.node.length
    if value.columns and value.node.varies:
        reason = f"all rows share one {field.name} vector, so it cannot vary by row. Write its name with no index."
    elif value.grouping and field.name == "cutpoints":
        reason = "there is one cutpoint fewer than there are classes. For 4 classes, declare c[1:3]."
    elif length is None or value.missing is not None or length > MOST_CLASSES:
        reason = f"{field.name} must be a vector of at most {MOST_CLASSES} elements with none missing, such as c[1:3]."
    else:
        return Argument.on_rows(value.node, value, np.arange(length))
    raise ModelError(reason, span=expression.span)


@dataclass
class Builder:
    """Builds one statement's distribution. `rows` are the table's rows that an observation uses."""

    line: int
    demands: Demands
    arguments: dict[Expression, Argument]
    rows: Array | None = None

    def build(self, written: Written) -> Distribution:
        distribution = self._build(written)
        if isinstance(distribution, Categorical | Multinomial) and not distribution.p.length:
            # The classes come from rows that do not exist yet.
            return distribution
        by_row = [each for each in self.arguments.values() if each.column and each.node.length is not None]
        rows, column = (by_row[0].rows, by_row[0].column) if by_row else (self.rows, None)
        for condition, rule in distribution.conditions():
            located = rows is not None and len(rows) == condition.length
            self.demands.require(
                Requirement(self.line, condition, f"in {written.name}, {rule}", None, rows if located else None, column)
            )
        return distribution

    def _argument(self, written: Written, field: Field, expression: Expression) -> Node:
        argument = self.arguments[expression]
        node, domain = argument.node, field.domain
        what = f"the {field.name}= flag of Censored" if domain is FLAG else f"the {field.name} of {written.name}"
        if domain is FLAG and not node.known:
            raise ModelError("a censoring flag must come from the data.", span=expression.span)
        if node.varies:
            if domain.whole:
                raise ModelError(
                    f"{what} must be {domain.words}, so it cannot depend on a parameter. Use a number or a column.",
                    span=expression.span,
                )
            if domain is not REAL and (parameter := parameter_behind(node)):
                self.demands.straights.append(Straight(self.line, parameter, domain, what))
                return node
            low, high = value_range(node, self.demands.ranges)
            if domain.low <= low and high <= domain.high:
                return node
            if node.length != 0 and (high <= domain.low or low >= domain.high):
                raise ModelError(
                    f"{what} must be {domain.words}, and with these priors this formula never is. Check its signs.",
                    span=expression.span,
                )
        rule, advice = f"{what} must be {domain.words}", self._advice(field, argument)
        link = "inv_logit" if domain.high == 1 else "exp" if domain.low == 0 else ""
        self.demands.require(
            Requirement(self.line, domain.holds(node), rule, node, argument.rows, argument.column, advice, link)
        )
        return node

    def _advice(self, field: Field, argument: Argument) -> str:
        if field.domain is FLAG:
            return " It says whether each row is censored: give a column of 0 and 1, or a test such as y >= 10."
        if argument.column:
            return " Correct that cell" + ("." if self.rows is None else ", or empty it to leave the row out.")
        if field.name == "sd" and self.rows is None:
            return " For a value that is certain, write Known(value)."
        return " Write a percentage as a fraction, such as 0.05." if field.domain.high == 1 else ""

    def _build(self, written: Written) -> Distribution:
        given = {field.name: self._argument(written, field, expression) for field, expression in written.arguments}
        if written.form:
            distribution = FAMILIES[written.name](*written.form.convert(*given.values()))
            if isinstance(distribution, Categorical | Multinomial) and distribution.p.length:
                whole = graph.add_up(distribution.p, distribution.p.length)
                fix = " Declare them with Dirichlet, as in p[1:3] ~ Dirichlet(1), with one for each class."
                self._require_always_one(whole, f"in {written.name}, the chances must always add up to 1", fix)
            if isinstance(distribution, OrderedLogistic):
                self._check_cutpoints(distribution.cutpoints, written)
            # Between two bounds, flat is a proper distribution.
            return Uniform(*given.values()) if isinstance(distribution, Flat) and len(given) == 2 else distribution

        inner = [self._build(part) for part in written.inner]
        for part, built in zip(written.inner, inner, strict=True):
            _check_inner(written, part, built)
        match written.name:
            case "Mixture":
                if len({part.discrete for part in inner if not isinstance(part, Known)}) > 1:
                    raise ModelError(
                        "a mixture cannot hold both counts and continuous values. For extra zeros, use Known(0).",
                        span=written.span,
                    )
                fix = " Write w and 1 - w for two, or declare w[1:3] ~ Dirichlet(1) for three."
                self._require_always_one(f.add_all(given.values()), "the weights must always add up to 1", fix)
                return Mixture(tuple(given.values()), tuple(inner))
            case "Truncated":
                return Truncated(given.get("lower", BELOW_ALL), given.get("upper", ABOVE_ALL), inner[0])
            case "Censored":
                right = 1 - given["event"] if "event" in given else given.get("right", ZERO)
                return Censored(inner[0], right, given.get("left", ZERO))
            case "Ordered":
                if any(node.length is not None for node in inner[0].nodes()):
                    raise ModelError("inside Ordered, each argument must be a single number.", span=written.span)
                return Ordered(inner[0])
        raise ModelError(f"{written.name} must enclose the whole of a parameter's prior.", span=written.span)

    def _require_always_one(self, whole: Node, rule: str, fix: str) -> None:
        """Free parameters add up to 1 only by chance, so one arbitrary point tells whether they are tied."""
        if not whole.varies:
            return
        point = {}
        for number, (variable, prior) in enumerate(self.demands.priors.items()):
            numbers = np.random.default_rng(number).uniform(0.1, 0.9, variable.length)
            point[variable] = graph.data(numbers / np.sum(numbers) if isinstance(prior, Dirichlet) else numbers)
        (there,) = graph.substitute([whole], point)
        self.demands.require(Requirement(self.line, 1 - f.less(1e-8, f.absolute(there - 1)), rule, advice=fix))

    def _check_cutpoints(self, cutpoints: Node, written: Written) -> None:
        prior = self.demands.priors.get(cutpoints)
        if prior and graph.size(cutpoints) > 1 and not isinstance(prior, Ordered):
            name = quoted(cutpoints.payload)
            raise ModelError(
                f"cutpoints must rise, but the prior of {name} allows any order. "
                f"Write {name}[1:{cutpoints.length}] ~ Ordered(Normal(0, 5)).",
                span=written.arguments[1][1].span,
            )


def _check_inner(outer: Written, written: Written, inner: Distribution) -> None:
    problem = ""
    if isinstance(inner, _OUTERMOST_ONLY):
        problem = f". {written.name} must come straight after ~."
    elif inner.atoms() and not (outer.name == "Mixture" and isinstance(inner, Known)):
        problem = ", because it holds a Known value. List Known values directly in one outer Mixture."
    elif isinstance(inner, Known) and inner.value.varies:
        problem = " when its value depends on a parameter. Give it a number."
    elif not inner.proper and outer.name != "Ordered":
        problem = ", because it is not a true distribution. Use Flat(lower=, upper=) or a wide prior."
    elif outer.name in ("Truncated", "Censored") and not all(
        FAMILIES[part.name].has_cdf_formula for part in written.parts() if part.form
    ):
        problem = ", because its cumulative probability has no formula."
    if problem:
        raise ModelError(f"{written.name} cannot go inside {outer.name}{problem}", span=written.span)
