"""Terms as Python expressions: NumPy's for data, and PyTensor's for what rests on a parameter."""

import math

from workbench.data.table import number_text
from workbench.reports.code.program import Law
from workbench.reports.code.spelling import is_operator, operation_text
from workbench.reports.code.terms import Datum, Term

FAMILIES = {
    "Normal": ("mu", "sigma"),
    "StudentT": ("nu", "mu", "sigma"),
    "Cauchy": ("alpha", "beta"),
    "Laplace": ("mu", "b"),
    "Logistic": ("mu", "s"),
    "HalfNormal": ("sigma",),
    "HalfCauchy": ("beta",),
    "Exponential": ("lam",),
    "Gamma": ("alpha", "beta"),
    "InverseGamma": ("alpha", "beta"),
    "LogNormal": ("mu", "sigma"),
    "Weibull": ("alpha", "beta"),
    "Uniform": ("lower", "upper"),
    "Beta": ("alpha", "beta"),
    "Dirichlet": ("a",),
    "Bernoulli": ("p",),
    "Binomial": ("n", "p"),
    "BetaBinomial": ("n", "alpha", "beta"),
    "Poisson": ("mu",),
    "NegativeBinomial": ("mu", "alpha"),
    "OrderedLogistic": ("eta", "cutpoints"),
    "Categorical": ("p",),
    "Multinomial": ("p",),
}
"""PyMC has our names for them, and these for their arguments."""
FROM_ZERO = ("Categorical", "OrderedLogistic")
"""PyMC numbers their classes from 0."""
_COMPARING = {"==": "eq", "!=": "neq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "or": "or_"}
_FUNCTIONS = {"min": "minimum", "max": "maximum", "log_sum_exp": "logaddexp", "cumulative_sum": "cumsum"}
# For data, and for what rests on a parameter.
_SPECIAL = {"inv_logit": ("special.expit", "pm.math.invlogit"), "logit": ("special.logit", "pm.math.logit")}
_DENSITIES = {"log_density": "logp", "log_below": "logcdf", "log_above": "logccdf"}


def arguments(law: Law) -> list[str]:
    return [
        f"logit_p={spell(term.operands[0])}"
        if law.name in ("Bernoulli", "Binomial") and term.operation == "inv_logit"
        else f"{name}={spell(term)}"
        for name, term in zip(FAMILIES[law.name], law.arguments, strict=True)
    ]


def unnamed(law: Law) -> str:
    return f"pm.{law.name}.dist({', '.join(arguments(law))})"


def _is_symbolic(term: Term) -> bool:
    return term.varies or term.operation in _DENSITIES or any(map(_is_symbolic, term.operands))


def spell(term: Term) -> str:
    operands, symbolic = term.operands, _is_symbolic(term)
    module = "pt" if symbolic else "np"
    match term.operation:
        case "number":
            return "-" * (term.number < 0) + "np.inf" if math.isinf(term.number) else number_text(term.number)
        case "name":
            assert term.variable
            return term.variable.name
        case "list":
            items = ", ".join(map(spell, operands))
            return f"pt.stack([{items}])" if symbolic else f"np.array([{items}], dtype=float)"
        case "element":
            return f"{_indexable(operands[0])}[{int(term.number)}]"
        case "slice":
            assert term.size
            return f"{_indexable(operands[0])}[{int(term.number)}:{int(term.number) + term.size.count}]"
        case "gather":
            return f"{_indexable(operands[0])}[{spell(operands[1])}]"
        case "pick":
            return f'{module}.take({spell(operands[0])}, {spell(operands[1] - 1)}, mode="clip")'
        case "repeat":
            assert term.size
            return f'{module}.full({term.size.count}, {spell(operands[0])}, dtype="float64")'
        case "safe":
            return f"{module}.where({spell(operands[1])}, {spell(operands[2])}, {spell(operands[0])})"
        case "indicator":
            return f"{module}.where({spell(operands[0])}, 1.0, 0.0)"
        case "sd":
            return f"{module}.std({spell(operands[0])}, ddof=1)"
        case "log_diff_exp":
            return f"pm.math.logdiffexp({spell(operands[0])}, {spell(operands[1])})"
        case "log_density" | "log_below" | "log_above":
            x = operands[0] - 1 if term.family in FROM_ZERO else operands[0]
            return f"pm.{_DENSITIES[term.operation]}({unnamed(Law(term.family, operands[1:]))}, {spell(x)})"
        case "^" if any(isinstance(each, Datum) and each.whole for each in operands[0].variables()):
            # NumPy's whole numbers overflow, and take no negative power.
            return operation_text(term, "**", spell, f"(1.0 * {_indexable(operands[0])})")
        case sign if sign in _COMPARING and symbolic:
            return f"pt.{_COMPARING[sign]}({spell(operands[0])}, {spell(operands[1])})"
        case "or":
            return f"np.logical_or({spell(operands[0])}, {spell(operands[1])})"
    if is_operator(term):
        return operation_text(term, "**" if term.operation == "^" else term.operation, spell)
    name = term.operation
    function = _SPECIAL[name][symbolic] if name in _SPECIAL else f"{module}.{_FUNCTIONS.get(name, name)}"
    return f"{function}({', '.join(map(spell, operands))})"


def _indexable(vector: Term) -> str:
    return f"({spell(vector)})" if is_operator(vector) else spell(vector)
