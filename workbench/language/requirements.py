"""What must hold for a model to make sense, and what to say when it does not."""

from dataclasses import dataclass, field

import numpy as np

from workbench.distributions.base import Distribution, Domain
from workbench.errors import ModelError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.evaluate import Values, evaluate, evaluate_all
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import Range
from workbench.expressions.sums import total
from workbench.language.syntax import quoted


@dataclass(frozen=True, eq=False)
class Requirement:
    line: int
    condition: Node
    """1 where it holds."""
    rule: str
    shown: Node | None = None
    """The value to quote where it fails."""
    rows: Array | None = None
    """The table's row for each element."""
    column: str | None = None
    advice: str = ""
    link: str = ""
    """For an argument's range, the function that would keep a formula within it."""

    def log_term(self) -> Node:
        return total(f.require(self.condition), self.condition.length)

    def check(self, values: Values) -> None:
        holds = np.atleast_1d(evaluate(self.condition, values)) != 0
        if holds.all():
            return
        place, cell, reason = int(holds.argmin()), None, self.rule
        where = ""
        if self.condition.length is not None and self.rows is not None:
            row = int(self.rows[place])
            cell = (self.column, row) if self.column else None
            where = f" in row {row + 1}" + (f" of {quoted(self.column)}" if self.column else "")
        if self.shown is not None:
            shown = np.broadcast_to(evaluate_all([self.shown], values)[0], holds.shape)[place]
            reason += f", but{where} it is {'undefined' if np.isnan(shown) else format(shown, '.12g')}"
        elif where:
            reason += f", which fails{where}"
        raise ModelError(f"{reason}.{self.advice}", self.line, cell=cell)


@dataclass(frozen=True, eq=False)
class Straight:
    """A parameter that is passed, as it is, to an argument with a limited range."""

    line: int
    parameter: Node
    domain: Domain
    argument: str


@dataclass
class Demands:
    """What the statements so far require."""

    requirements: list[Requirement] = field(default_factory=list)
    straights: list[Straight] = field(default_factory=list)
    ranges: dict[Node, Range] = field(default_factory=dict)
    """Bounds on the parameters that hold whatever the settings are."""
    priors: dict[Node, Distribution] = field(default_factory=dict)

    def require(self, requirement: Requirement) -> None:
        if requirement.condition.known:
            requirement.check({})
        else:
            self.requirements.append(requirement)


def parameter_behind(node: Node) -> Node | None:
    while node.operation in ("gather", "element", "broadcast"):
        node = node.operands[0]
    return node if node.operation == "variable" and graph.size(node) else None
