"""What every distribution offers.

A distribution's arguments are nodes. Its density and CDF are expressions, stated once, which serve the
compiled sampler and the plots alike. Quantiles, moments and draws need arguments that are known numbers.
"""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from workbench.distributions.search import search_quantile
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, constant, passing
from workbench.expressions.operations import Array
from workbench.expressions.sums import total

Shape = tuple[int, ...]
ZERO, ONE = constant(0), constant(1)
BELOW_ALL, ABOVE_ALL = constant(-math.inf), constant(math.inf)


@dataclass(frozen=True)
class Domain:
    """The values that an argument may take."""

    words: str
    low: float = -math.inf
    high: float = math.inf
    includes_ends: bool = False
    whole: bool = False

    def contains(self, number: float) -> bool:
        return bool(self.holds(passing(number)).value)

    def holds(self, value: Node) -> Node:
        below = f.less_equal if self.includes_ends else f.less
        inside = below(self.low, value) * below(value, self.high)
        return inside * f.equal(f.nearest(value), value) if self.whole else inside


REAL = Domain("a finite number")
POSITIVE = Domain("above 0", 0)
NOT_NEGATIVE = Domain("0 or more", 0, includes_ends=True)
PROBABILITY = Domain("from 0 to 1", 0, 1, includes_ends=True)
FRACTION = Domain("between 0 and 1", 0, 1)
CORRELATION = Domain("between -1 and 1", -1, 1)
COUNT = Domain("a whole number, 0 or more", 0, includes_ends=True, whole=True)


@dataclass(frozen=True)
class Field:
    name: str
    domain: Domain
    usual: float = 1.0
    """A starting value, for when there is nothing better to go by."""
    held: bool = False
    """Whether it stays as it is when the distribution is fitted to a belief, as degrees of freedom do."""
    whole_vector: bool = False
    """Whether it is one vector that all rows share, such as cutpoints."""


@dataclass(frozen=True)
class Form:
    """One way to write a family's arguments. `convert` maps them to those of the first form."""

    fields: tuple[Field, ...]
    convert: Callable[..., tuple[Node, ...]] = lambda *arguments: arguments

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)


@dataclass(frozen=True, eq=False)
class Distribution:
    forms: ClassVar[tuple[Form, ...]] = ()
    help: ClassVar[str] = ""
    has_cdf_formula: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def discrete(self) -> bool:
        return False

    @property
    def proper(self) -> bool:
        return True

    @property
    def takes_ends(self) -> bool:
        """Whether data may lie exactly on a finite end of the support."""
        return True

    # Expressions. Each assumes that x lies in the support.

    def support(self) -> tuple[Node, Node]:
        return BELOW_ALL, ABOVE_ALL

    def log_density(self, x: Node) -> Node:
        raise NotImplementedError

    def log_cdf(self, x: Node) -> Node:
        raise NotImplementedError

    def log_survival(self, x: Node) -> Node:
        """log P(X > x)."""
        return f.log1mexp(self.log_cdf(x))

    def joint_log_density(self, x: Node, length: int | None) -> Node:
        return total(self.log_density(x), length)

    def conditions(self) -> list[tuple[Node, str]]:
        """What must hold between the arguments, each with its rule in words."""
        return [condition for part in self.parts() if isinstance(part, Distribution) for condition in part.conditions()]

    # The same expressions for any x.

    def interior(self) -> Node:
        """Some point inside the support."""
        lower, upper = self.support()
        if lower is BELOW_ALL:
            return ZERO if upper is ABOVE_ALL else upper - 1
        middle = lower + 1 if upper is ABOVE_ALL else 0.5 * (lower + upper)
        return f.floor(middle) if self.discrete else middle

    def anywhere(
        self,
        method: Callable[[Node], Node],
        x: Node,
        below: float,
        above: float,
        ends: tuple[bool, bool] = (True, True),
    ) -> Node:
        """method(x) in the support, and the given values on either side of it. `ends` says which ends are inside."""
        lower, upper = self.support()
        under = ZERO if lower is BELOW_ALL else (f.less if ends[0] else f.less_equal)(x, lower)
        over = ZERO if upper is ABOVE_ALL else (f.less if ends[1] else f.less_equal)(upper, x)
        # An untaken branch still enters the gradient, so it is given an x at which it is finite.
        inside = f.select(under + over, self.interior(), x)
        return f.select(under, below, f.select(over, above, method(inside)))

    def log_density_anywhere(self, x: Node) -> Node:
        return self.anywhere(self.log_density, x, -math.inf, -math.inf)

    def log_cdf_anywhere(self, x: Node) -> Node:
        return self._tail_anywhere(self.log_cdf, x, -math.inf, 0.0)

    def log_survival_anywhere(self, x: Node) -> Node:
        return self._tail_anywhere(self.log_survival, x, 0.0, -math.inf)

    def _tail_anywhere(self, method: Callable[[Node], Node], x: Node, below: float, above: float) -> Node:
        # On an end the answer is known, and the formula's gradient may be 0 * infinity.
        lower_holds_mass = self.discrete or bool(self.atoms())
        return self.anywhere(method, f.floor(x) if self.discrete else x, below, above, (lower_holds_mass, False))

    # Numbers

    def log_densities(self, x: Any) -> Array:
        with np.errstate(all="ignore"):
            return np.where(np.isinf(x), -np.inf, self.log_density_anywhere(passing(x)).value)

    def density(self, x: Any) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(self.log_densities(x)))

    def cdf(self, x: Any) -> Array:
        with np.errstate(all="ignore"):
            inside = np.exp(np.minimum(self.log_cdf_anywhere(passing(x)).value, 0.0))
        return np.where(np.isinf(x), np.greater(x, 0), inside)

    def quantile(self, probability: Any) -> Array:
        lower, upper = self.support()
        return search_quantile(self.cdf, probability, lower.value, upper.value, self.discrete)

    def moments(self) -> tuple[Array, Array]:
        """The mean and the variance; NaN where one does not exist."""
        raise NotImplementedError

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return self.quantile(random.random(shape))

    def atoms(self) -> list[tuple[Node, Node]]:
        """The single values that hold probability of their own in a continuous distribution, with their weights."""
        return []

    # Arguments

    def parts(self) -> list[Node | Distribution]:
        values = (getattr(self, field.name) for field in dataclasses.fields(self))
        return [part for value in values for part in (value if isinstance(value, tuple) else (value,))]

    def nodes(self) -> list[Node]:
        return [node for part in self.parts() for node in ([part] if isinstance(part, Node) else part.nodes())]

    def numbers(self) -> list[Array]:
        return [node.value for node in self.nodes()]

    def map(self, change: Callable[[Node], Node], rows_only: bool = False) -> Self:
        """The same family with changed arguments; with `rows_only`, whole-vector arguments stay as they are."""
        shared = {field.name for form in self.forms for field in form.fields if field.whole_vector and rows_only}

        def changed(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return change(value) if isinstance(value, Node) else value.map(change, rows_only)

        names = (field.name for field in dataclasses.fields(self) if field.name not in shared)
        return dataclasses.replace(self, **{name: changed(getattr(self, name)) for name in names})


class Positive(Distribution):
    def support(self) -> tuple[Node, Node]:
        return ZERO, ABOVE_ALL


class VanishesAtZero(Positive):
    """The density tends to 0 there, but its formula gives infinity minus infinity."""

    @property
    def takes_ends(self) -> bool:
        return False

    def log_density_anywhere(self, x: Node) -> Node:
        return self.anywhere(self.log_density, x, -math.inf, -math.inf, ends=(False, False))


class Counts(Positive):
    @property
    def discrete(self) -> bool:
        return True


def where_exists(condition: Any, value: Any) -> Array:
    return np.where(condition, value, np.nan)
