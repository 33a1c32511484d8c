"""The log density of a distribution that is built from others, as a formula of those that both targets have."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from workbench.reports.code.program import Bounds, Law
from workbench.reports.code.terms import IMPOSSIBLE, ONE, ZERO, Term, call, literal

HALVES = {"HalfNormal": "Normal", "HalfCauchy": "Cauchy"}
_FROM_ZERO = (*HALVES, "Exponential", "Gamma", "InverseGamma", "LogNormal", "Weibull", "Poisson", "NegativeBinomial")
_DEFINED_EVERYWHERE = ("Uniform", *HALVES)


def support(law: Law) -> Bounds:
    match law.name:
        case "Uniform":
            return law.arguments[0], law.arguments[1]
        case "Known":
            return law.arguments[0], law.arguments[0]
        case "Flat":
            return law.ends
        case "Beta" | "Bernoulli":
            return ZERO, ONE
        case "StretchedBeta":
            return -ONE, ONE
        case "Binomial" | "BetaBinomial":
            return ZERO, law.arguments[0]
        case "Categorical" | "OrderedLogistic":
            size = law.arguments[-1].size
            assert size
            return ONE, literal(size.count + (law.name == "OrderedLogistic"))
        case "Truncated":
            lowers, uppers = zip(support(law.inner[0]), law.ends, strict=True)
            return extreme("max", *lowers), extreme("min", *uppers)
        case "Mixture":
            lowers, uppers = zip(*map(support, law.inner), strict=True)
            return extreme("min", *lowers) if all(lowers) else None, extreme("max", *uppers) if all(uppers) else None
        case "Censored":
            return support(law.inner[0])
    return ZERO if law.name in _FROM_ZERO else None, None


def extreme(which: str, *terms: Term | None) -> Term | None:
    """The `min` or the `max` of those given, which is one of the terms themselves where their ranges decide it."""

    def of_two(first: Term, second: Term) -> Term:
        for small, large in ((first, second), (second, first)):
            if small == large or small.high <= large.low:
                return small if which == "min" else large
        return call(which, first, second)

    return reduce(of_two, filter(None, terms)) if any(terms) else None


def _test(sign: str, left: Term, right: Term) -> Term | bool:
    """left < right, or left <= right."""
    if left.high < right.low or (sign == "<=" and left.high <= right.low):
        return True
    if left.low > right.high or (sign == "<" and left.low >= right.high):
        return False
    return call(sign, left, right)


def _interior(law: Law) -> Term:
    lower, upper = support(law)
    if lower is None:
        return upper - 1 if upper else ZERO
    if law.discrete:
        return lower
    if all(end.operation == "number" for end in (lower, upper) if end):
        return literal((lower.number + upper.number) / 2 if upper else lower.number + 1)
    return (lower + upper) / 2 if upper else lower + 1


def _unless(condition: Term | bool, instead: Term, law: Law, formula: Callable[[Term], Term], x: Term) -> Term:
    if isinstance(condition, bool):
        return instead if condition else formula(x)
    if law.name in _DEFINED_EVERYWHERE:
        return call("where", condition, instead, formula(x))
    # PyMC works out both branches, and an undefined one spoils the gradient. There, `safe` moves x out of the way.
    safe = replace(call("safe", x, condition, _interior(law)), low=x.low, high=x.high)
    return call("where", condition, instead, formula(safe))


def _within(law: Law, formula: Callable[[Term], Term], x: Term, outside: tuple[Term, Term], signs: str) -> Term:
    """The formula inside the support, and the given values below and above. `signs` are the two tests for outside."""
    (lower, upper), (under, over) = support(law), signs.split()

    def below_top(x: Term) -> Term:
        return _unless(_test(over, upper, x) if upper else False, outside[1], law, formula, x)

    return _unless(_test(under, x, lower) if lower else False, outside[0], law, below_top, x)


def _primitive(operation: str, law: Law, x: Term) -> Term:
    shared = law.name in ("Categorical", "OrderedLogistic")
    size = call(operation, x, *law.arguments[: -1 if shared else None]).size
    return Term(operation, (x, *law.arguments), family=law.name, size=size)


def _blend(law: Law, of_part: Callable[[Law], Term], parts: Callable[[Law], bool] = lambda _: True) -> Term:
    pairs = zip(law.arguments, law.inner, strict=True)
    terms = [call("log", weight) + of_part(part) for weight, part in pairs if parts(part)]
    return reduce(partial(call, "log_sum_exp"), terms) if terms else IMPOSSIBLE


def _as_truncated(law: Law) -> Law:
    return Law("Truncated", inner=(Law(HALVES[law.name], (ZERO, *law.arguments)),), ends=(ZERO, None))


def log_density(law: Law, x: Term) -> Term:
    """For any x."""
    if law.name == "Known":
        return call("where", call("==", x, law.arguments[0]), ZERO, IMPOSSIBLE)
    if law.name == "Censored":
        return _censored(law, x)
    if law.name == "Mixture":
        return _mixture(law, x)
    signs = "<= <" if law.name in ("LogNormal", "InverseGamma") and not x.varies else "< <"
    return _within(law, partial(log_density_inside, law), x, (IMPOSSIBLE, IMPOSSIBLE), signs)


def log_density_inside(law: Law, x: Term) -> Term:
    """For an x that is known to lie in the support."""
    match law.name:
        case "Flat":
            return ZERO
        case "Mixture" | "Censored":
            return log_density(law, x)
        case "Truncated":
            inner = log_density_inside(law.inner[0], x)
            return inner - _log_mass(law, law.ends[1])
        case "HalfNormal" | "HalfCauchy":
            return _primitive("log_density", _as_truncated(law).inner[0], x) + call("log", 2)
        case "StretchedBeta":
            return _primitive("log_density", replace(law, name="Beta"), (x + 1) / 2) - call("log", 2)
    return _primitive("log_density", law, x)


def _mixture(law: Law, x: Term) -> Term:
    atoms = [part.arguments[0] for part in law.inner if part.name == "Known"]
    if law.discrete or not atoms:
        return _blend(law, partial(log_density, x=x))

    def spread_out(x: Term) -> Term:
        x = replace(x, low=math.nextafter(x.low, math.inf)) if literal(x.low) in atoms else x
        return _blend(law, partial(log_density, x=x), lambda part: part.name != "Known")

    # A single value's probability outweighs any density there.
    on_atom = reduce(partial(call, "or"), (call("==", x, each) for each in atoms))
    chance = _blend(law, lambda part: log_density(part, x) if atoms[1:] else ZERO, lambda part: part.name == "Known")
    return _unless(on_atom, chance, next((each for each in law.inner if each.name != "Known"), law), spread_out, x)


def _censored(law: Law, x: Term) -> Term:
    (inner,), (left, right) = law.inner, law.ends
    formula = log_density(inner, x)
    if left:
        formula = call("where", call("==", left, 1), _log_tail(inner, x, above=False), formula)
    if right:
        formula = call("where", call("==", right, 1), _log_tail(inner, _just_below(inner, x), above=True), formula)
    return formula


def _just_below(law: Law, x: Term) -> Term:
    if not law.discrete:
        return x
    return literal(x.number - 1) if x.operation == "number" else replace(x - 1, low=x.low - 1, high=x.high - 1)


def _log_mass(law: Law, end: Term | None) -> Term:
    """The log of the probability, before truncation, from the lower limit up to `end`."""
    inner, start = law.inner[0], law.ends[0] and _just_below(law, law.ends[0])
    return _log_between(inner, start, end)


def _log_between(law: Law, start: Term | None, end: Term | None) -> Term:
    if start is None or end is None:
        return _log_tail(law, start or end or literal(math.inf), above=end is None)
    larger, smaller = _log_tail(law, end, above=False), _log_tail(law, start, above=False)
    return larger if smaller == IMPOSSIBLE else call("log_diff_exp", larger, smaller)


def _log_tail(law: Law, x: Term, above: bool) -> Term:
    """log P(X > x), or log P(X <= x), for any x."""
    if law.name == "Mixture":
        return _blend(law, partial(_log_tail, x=x, above=above))
    if law.name in HALVES:
        law = _as_truncated(law)

    def inside(x: Term) -> Term:
        match law.name:
            case "Truncated":
                part = _log_between(law.inner[0], x, law.ends[1]) if above else _log_mass(law, x)
                return part - _log_mass(law, law.ends[1])
            case "StretchedBeta":
                return _primitive("log_above" if above else "log_below", replace(law, name="Beta"), (x + 1) / 2)
            case "Categorical":
                below = call("log", Term("pick", (call("cumulative_sum", law.arguments[0]), x), size=x.size))
                return call("log_diff_exp", ZERO, below) if above else below
            case "OrderedLogistic":
                gap = Term("pick", (law.arguments[1], x), size=x.size) - law.arguments[0]
                return call("log", call("inv_logit", -gap if above else gap))
        return _primitive("log_above" if above else "log_below", law, x)

    outside = (ZERO, IMPOSSIBLE) if above else (IMPOSSIBLE, ZERO)
    return _within(law, inside, x, outside, "< <=" if law.discrete else "<= <=")


def without_constant(prior: Law) -> Law:
    """A parameter's bounds do the cutting, and with nothing unknown in a prior, its rescaling is a constant."""
    return prior.inner[0] if prior.name == "Truncated" and not any(each.varies for each in prior.terms()) else prior


def is_plain_truncation(law: Law) -> bool:
    """Whether it is one ordinary continuous family, cut off inside its own range."""
    if law.name != "Truncated" or law.discrete:
        return False
    inner = law.inner[0]
    if inner.inner or inner.name in (*HALVES, "StretchedBeta"):
        return False
    lower, upper = support(inner)
    ends = list(filter(None, law.ends))
    return all((not lower or lower.high <= end.low) and (not upper or end.high <= upper.low) for end in ends)
