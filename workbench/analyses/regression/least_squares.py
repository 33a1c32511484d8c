"""What the design alone can say: the Bayes factors of a normal regression, and whether the outcome is separated."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from workbench.analyses.regression.families import Family, Ordinal
from workbench.analyses.regression.terms import Coefficient, Term, contains, term_label
from workbench.analyses.testing import regression_factor
from workbench.expressions.operations import Array
from workbench.inference.design import Design, separating_direction
from workbench.language.model import Parameter
from workbench.phrases import listed
from workbench.results.bayes_factor import BayesFactor, ratio_text
from workbench.results.figures.marks import Figure, Grid

# In columns of length 1. Less than this is what rounding leaves of an exact relation.
_NEGLIGIBLE = 1e-7


def _standardised(columns: Sequence[Array]) -> Array:
    matrix = np.array([each - each.mean() if np.ptp(each) else 0 * each for each in columns]).T
    lengths = np.linalg.norm(matrix, axis=0)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))


class LeastSquares:
    def __init__(self, family: Family, coefficients: Sequence[Coefficient], scale: float) -> None:
        self.family, self.coefficients, self.scale = family, coefficients, scale
        self.rows = int(family.usable.sum())

    @cached_property
    def _triangle(self) -> Array:
        """It has the columns' inner products, in as many rows as there are columns."""
        columns = [*(each.column() for each in self.coefficients), self.family.values]
        return np.asarray(np.linalg.qr(_standardised(columns), mode="r"))

    def _fit(self, without: Term | None = None) -> tuple[int, float]:
        """The rank and R^2."""
        kept = [place for place, each in enumerate(self.coefficients) if not (without and contains(each.term, without))]
        if not kept:
            return 0, 0.0
        design, outcome = self._triangle[:, kept], self._triangle[:, -1]
        slopes, _, rank, _ = np.linalg.lstsq(design, outcome, rcond=_NEGLIGIBLE)
        left = float(np.linalg.norm(outcome - design @ slopes))
        return int(rank), max(1 - left**2, 0.0) if left > _NEGLIGIBLE else 1.0

    @cached_property
    def _terms(self) -> list[Term]:
        return list(dict.fromkeys(each.term for each in self.coefficients))

    @cached_property
    def factor(self) -> BayesFactor:
        names = list(dict.fromkeys(variable.words for term in self._terms for variable in term))
        outcome, predictors = self.family.words, listed(names, 4)
        clauses = f"{outcome} depends on {predictors}", f"{outcome} is unrelated to {predictors}"
        if not names:
            return BayesFactor(*clauses, None, "There are no predictors to test.")
        if self.rows < 3 or not np.ptp(self.family.values):
            return BayesFactor(*clauses, None, "It takes at least 3 rows, and an outcome that varies.")
        return regression_factor(clauses, self.rows, *self._fit(), self.scale)

    @cached_property
    def table(self) -> Figure:
        if self.factor.log_value is None:
            return Figure(message=self.factor.sentence)
        whole, rows = self._fit(), []
        for term in self._terms:
            lesser = self._fit(term)
            log_value = regression_factor(("", ""), self.rows, *whole, self.scale, lesser).log_value
            ratios = ("none",) * 2 if log_value is None else (ratio_text(log_value), ratio_text(-log_value))
            rows.append((term_label(term), *ratios, f"{lesser[1]:.3f}"))
        caption = (
            f"The whole model, whose least-squares R² is {whole[1]:.3f}, against the same without each term and any "
            f"product that contains it. {self.factor.remark}"
        )
        return Figure(grid=Grid(("Term", "For keeping", "For dropping", "R² without"), tuple(rows)), caption=caption)


def is_separated(family: Family, coefficients: Sequence[Coefficient], parameter: Parameter) -> bool:
    """Whether some coefficients could grow for ever, and fit some rows better and none worse."""
    matrix = _standardised([each.column() for each in coefficients])
    # Only the span matters, and the search needs independent columns.
    basis, sizes, _ = np.linalg.svd(matrix, full_matrices=False)
    matrix = basis[:, sizes > _NEGLIGIBLE]
    if isinstance(family, Ordinal):
        ranks, cuts = family.ranks.astype(np.intp), np.eye(len(family.classes) - 1)
        over, under = ranks > 0, ranks < len(cuts)
        matrix = np.block([[matrix[over], cuts[ranks[over] - 1]], [matrix[under], cuts[ranks[under]]]])
        sides = np.repeat([1.0, -1.0], [over.sum(), under.sum()])
    elif (found := family.sides()) is not None:
        matrix, sides = np.column_stack([matrix, np.ones(len(matrix))]), found
    else:
        return False
    return separating_direction(Design([(parameter, "")] * matrix.shape[1], matrix, sides)) is not None
