"""The answer to one saved question, and the wording that all such answers share."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import InputError
from workbench.inference.marginals import Marginal
from workbench.results.answer import Sentence
from workbench.results.interpretation import Exhibit
from workbench.results.query import Query
from workbench.results.view import Question


@dataclass(frozen=True, eq=False)
class Reply:
    query: Query
    sentences: tuple[Sentence, ...]
    figures: Callable[[], Mapping[str, Any]] = field(default=dict, repr=False)
    """The numbers behind the sentences, worked out only when they are wanted."""
    exhibit: Exhibit | None = field(default=None, repr=False)
    answered: bool = True
    """If not, the sentence says why."""

    def __str__(self) -> str:
        return " ".join(map(str, self.sentences))

    @property
    def plot(self) -> str:
        """The name of its exhibit."""
        return f"asked {self.query}"

    def to_dict(self) -> dict[str, Any]:
        return {"question": str(self.query), "answer": str(self), **self.figures()}


def described(marginal: Marginal, level: float) -> dict[str, Any]:
    return {"mean": marginal.mean, "sd": marginal.sd, "median": marginal.median, "eti": marginal.equal_tailed(level)}


def asked_range(query: Query, marginal: Marginal | None = None) -> Question:
    """The open interval that holds just the values asked about. `between` includes its ends."""
    first, last = query.values[0], query.values[-1]
    under, over = math.nextafter(first, -math.inf), math.nextafter(last, math.inf)
    if query.relation == "=" and marginal and not marginal.discrete and first not in dict(marginal.atoms()):
        raise InputError("A measurement has no chance of being exactly one value. Ask for a range instead.")
    ends = {">": (first, math.inf), ">=": (under, math.inf), "<": (-math.inf, first), "<=": (-math.inf, over)}
    return Question(*ends.get(query.relation, (under, over)))
