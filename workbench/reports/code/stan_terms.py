"""Terms as Stan expressions."""

import math
from dataclasses import dataclass, field, replace

from workbench.data.table import number_text
from workbench.reports.code.program import Law
from workbench.reports.code.spelling import is_operator, operation_text
from workbench.reports.code.terms import Datum, Definition, Size, Term, repeated

FAMILIES = {
    "Normal": "normal",
    "StudentT": "student_t",
    "Cauchy": "cauchy",
    "Laplace": "double_exponential",
    "Logistic": "logistic",
    "Exponential": "exponential",
    "Gamma": "gamma",
    "InverseGamma": "inv_gamma",
    "LogNormal": "lognormal",
    "Weibull": "weibull",
    "Uniform": "uniform",
    "Beta": "beta",
    "Dirichlet": "dirichlet",
    "Bernoulli": "bernoulli",
    "Binomial": "binomial",
    "BetaBinomial": "beta_binomial",
    "Poisson": "poisson",
    "NegativeBinomial": "neg_binomial_2",
    "OrderedLogistic": "ordered_logistic",
    "Categorical": "categorical",
    "Multinomial": "multinomial",
}
COMPARING = {
    "==": "is_equal",
    "!=": "is_unequal",
    "<": "is_less",
    "<=": "is_at_most",
    ">": "is_greater",
    ">=": "is_at_least",
}
_FUNCTIONS = {"min": "fmin", "max": "fmax"}
# Stan's integers end near 2e9, which a sum of these stays clear of.
_LARGEST_INTEGER = 10**7


def size_text(size: Size) -> str:
    return size.name or str(size.count)


def _is_integer(term: Term) -> bool:
    """Whether Stan might take it for one, and so round a division."""
    if term.operation == "number":
        return term.number % 1 == 0 and abs(term.number) <= _LARGEST_INTEGER
    if term.operation in ("negate", "abs", "+", "-", "*", "safe", "repeat"):
        return all(map(_is_integer, term.operands[: 1 if term.operation == "safe" else None]))
    whole = isinstance(term.variable, Datum) and term.variable.whole
    return whole or term.operation in ("indicator", "where")


@dataclass(frozen=True)
class StanSpelling:
    in_loop: bool = False
    """Whether a vector stands for its element `i`."""
    inline: bool = False
    """Whether to write out definitions that rest on parameters, which a parameter's bounds cannot name."""
    comparisons: set[str] = field(default_factory=set)
    """Those that were needed for whole vectors, for which Stan has no operators."""

    def counts(self, term: Term) -> str:
        """Where whole numbers are wanted."""
        return term.variable.name if isinstance(term.variable, Datum) and not self.in_loop else self(term)

    def arguments(self, law: Law) -> str:
        whole, arguments = replace(self, in_loop=False), list(map(self, law.arguments))
        if law.name in ("Binomial", "BetaBinomial"):
            arguments[0] = self.counts(law.arguments[0])
        if law.name in ("Categorical", "OrderedLogistic"):
            arguments[-1] = whole(law.arguments[-1])
        return ", ".join(arguments)

    def __call__(self, term: Term) -> str:
        operands, whole = term.operands, replace(self, in_loop=False)
        at = "[i]" if self.in_loop and term.size else ""
        match term.operation:
            case "number" if math.isinf(term.number):
                return "negative_infinity()" if term.number < 0 else "positive_infinity()"
            case "number":
                return number_text(term.number) if _is_integer(term) else repr(float(term.number))
            case "name":
                return self._name(term) + at
            case "list":
                items = f"[{', '.join(map(whole, operands))}]"
                return items + at if at else f"{items}'"
            case "element":
                return f"{whole._indexable(operands[0])}[{int(term.number) + 1}]"
            case "slice":
                assert term.size
                first, last = int(term.number) + 1, int(term.number) + term.size.count
                return f"{whole._indexable(operands[0])}[{first}:{last}]{at}"
            case "gather" | "pick":
                return f"{whole._indexable(operands[0])}[{self.counts(operands[1])}]"
            case "repeat" if not self.in_loop:
                assert term.size
                return f"rep_vector({self(operands[0])}, {size_text(term.size)})"
            case "repeat" | "safe":
                return self(operands[0])
            case "@":
                return operation_text(term, "*", whole, self.counts(operands[0]))
            case "mean" | "sd" | "sum":
                return f"{term.operation}({whole(operands[0])})"
            case "indicator" if term.size and not self.in_loop:
                self.comparisons.add(sign := operands[0].operation)
                sides = (self(repeated(each, term.size)) for each in operands[0].operands)
                return f"{COMPARING[sign]}({', '.join(sides)})"
            case "indicator":
                return f"({self(operands[0])})"
            case "where":
                return "({} ? {} : {})".format(*map(self, operands))
            case "log_density" | "log_below" | "log_above":
                law = Law(term.family, operands[1:])
                density = "lpmf" if law.discrete else "lpdf"
                ending = {"log_below": "lcdf", "log_above": "lccdf"}.get(term.operation, density)
                return f"{FAMILIES[law.name]}_{ending}({self(operands[0])} | {self.arguments(law)})"
        if is_operator(term):
            return self._operation(term)
        return f"{_FUNCTIONS.get(term.operation, term.operation)}({', '.join(map(self, operands))})"

    def _name(self, term: Term) -> str:
        variable = term.variable
        assert variable
        if self.inline and isinstance(variable, Definition) and term.varies:
            return f"({self(variable.formula)})"
        if isinstance(variable, Datum) and variable.whole and variable.size and not self.in_loop:
            return f"to_vector({variable.name})"
        return variable.name

    def _indexable(self, vector: Term) -> str:
        return f"({self(vector)})" if is_operator(vector) or vector.operation == "list" else self(vector)

    def _operation(self, term: Term) -> str:
        sign, first, last = term.operation, term.operands[0], term.operands[-1]
        left = None
        if term.size and not self.in_loop:
            if (sign == "*" and first.size and last.size) or (sign == "/" and last.size) or sign == "^":
                sign = f".{sign}"
        elif sign in ("/", "*") and _is_integer(first) and _is_integer(last):
            left = repr(float(first.number)) if first.operation == "number" else f"1.0 * {self._indexable(first)}"
        return operation_text(term, "||" if sign == "or" else sign, self, left)
