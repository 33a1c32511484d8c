"""What someone probably meant, when they write as they would in another program or on paper."""

import re
from collections.abc import Sequence

from workbench.language.syntax import did_you_mean, quoted
from workbench.phrases import listed

_NO_LOOPS = "There are no loops or blocks: a statement about a column covers all its rows."
_MARKS = {
    r"\*\*": "Write a power with ^, as in x^2.",
    r"<-": "Define a quantity with =, not <-.",
    r"[{}]|^\s*for\b": _NO_LOOPS,
    r";": "Put each statement on a line of its own, with no semicolon.",
    r"%\*%": "Multiply a matrix by a vector with @, as in X @ beta.",
    r"\d\s*%": "Write a percentage as a fraction, such as 0.05.",
    r"^\s*//": "Start a comment with #.",
    r"[&|]": "Combine conditions with arithmetic: (a > 0) * (b > 0) means both, and max(a > 0, b > 0) either.",
    r"\)\s*T\s*[\[(]": "Limit a distribution with Truncated(D, lower=, upper=).",
    r"\]\s*\[": "Put two indexes in one pair of brackets, as in theta[school, year].",
    r"=[<>]": "Write <= or >=.",
}
_NO_INFINITY = "Leave out a limit that is infinite, as in Truncated(Normal(0, 1), lower=0)."
_NAMES = {
    "pi": "For the number, add the line pi = 3.141592653589793. For an unknown, give it a prior.",
    "inf": _NO_INFINITY,
    "infinity": _NO_INFINITY,
    "true": "Write 1 for true and 0 for false.",
    "false": "Write 1 for true and 0 for false.",
}
_FUNCTIONS = {
    "ln": "Write log, which is the natural logarithm.",
    **dict.fromkeys(("expit", "sigmoid", "logistic", "plogis", "ilogit", "invlogit"), "Write inv_logit."),
    **dict.fromkeys(("pow", "power", "square"), "Write a power with ^, as in x^2."),
    **dict.fromkeys(("var", "variance"), "Write sd(x)^2."),
    **dict.fromkeys(("if", "ifelse", "step"), "A comparison gives 0 or 1, so write a + b * (x > 0)."),
    "log2": "Write log(x) / log(2).",
    "std": "Write sd.",
    "average": "Write mean.",
    "c": "Write a list in square brackets, as in [1, 2, 3].",
}
# BUGS gives the normal a precision, so its models cannot be copied by changing the name alone.
_DISTRIBUTIONS = {
    "dnorm": "Write Normal(mean, sd), or Normal(mean, precision=...) for a model from BUGS or JAGS.",
    "n": "Write Normal(mean, sd), or Normal(mean, variance=...) if the second number is a variance.",
    "gaussian": "Did you mean Normal?",
    "t": "Did you mean StudentT?",
    "u": "Did you mean Uniform?",
    "exp": "Did you mean Exponential?",
    "bernoullilogit": "Write Bernoulli(inv_logit(...)).",
    "binomiallogit": "Write Binomial(n, inv_logit(...)).",
    "poissonlog": "Write Poisson(exp(...)).",
    "truncatednormal": "Write Truncated(Normal(mean, sd), lower=, upper=).",
    "halfstudentt": "Write Truncated(StudentT(df, 0, scale), lower=0).",
    "chisquare": "Write Gamma(df / 2, 0.5).",
    "chisquared": "Write Gamma(df / 2, 0.5).",
}


def for_marks(line: str) -> str | None:
    """For a line that cannot be parsed."""
    code = re.sub(r'`[^`]*`|"[^"]*"|#.*', "_", line)
    return next((hint for mark, hint in _MARKS.items() if re.search(mark, code)), None)


def for_name(name: str, defined: Sequence[str], columns: Sequence[str]) -> str:
    if name.lower() in _NAMES:
        return f" {_NAMES[name.lower()]}"
    if name[-1] in "²³":
        return " Write a power with ^, as in x^2."
    if near := did_you_mean(name, (*defined, *columns)):
        return near
    if name in ("i", "j"):
        return f" {_NO_LOOPS}"
    data = f"use a column: {listed(map(quoted, columns))}" if columns else "load data"
    return f" Give it a prior, as in {quoted(name)} ~ Normal(0, 10), or {data}."


def for_function(name: str, functions: Sequence[str], is_value: bool) -> str:
    if is_value:
        return f" To multiply, write {quoted(name)} * (...). To pick an element, use square brackets."
    if name.lower() in _FUNCTIONS:
        return f" {_FUNCTIONS[name.lower()]}"
    return did_you_mean(name, functions) or f" The functions are {listed(functions, len(functions))}."


def for_arguments(function: str) -> str:
    if function == "lag":
        return "lag takes a column and a number of rows, as in lag(y, 1)."
    if function in ("min", "max"):
        return f"{function} takes two values and compares them row by row, as in {function}(x, 0)."
    return f"{function} takes one value, as in {function}(x)."


def for_distribution(name: str, distributions: Sequence[str]) -> str:
    if hint := _DISTRIBUTIONS.get(name.lower().replace("_", "")):
        return f" {hint}"
    return did_you_mean(name, distributions) or f" Some that exist are {listed(distributions)}."
