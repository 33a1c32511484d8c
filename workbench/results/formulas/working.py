"""Arithmetic that is shown: a rule in symbols, the same with numbers, and a result that those digits really give."""

import math
import operator
from dataclasses import dataclass
from decimal import Decimal

from workbench.distributions.base import Distribution
from workbench.language import syntax
from workbench.language.parser import parse_line
from workbench.results.formulas.latex import exactly, number, symbol
from workbench.results.formulas.statements import Notation, call_latex

_DIGITS, _TYPED_DIGITS, _MOST_DIGITS = 4, 7, 15
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
_SYMBOLS = {"ybar": r"\bar{y}", "spread": r"\tilde{s}", "mean": r"\mathrm{E}(\tilde{y} \mid y)"}
_SYMBOLS["chance"] = r"P(\text{next is a success})"


@dataclass(frozen=True)
class Section:
    title: str
    role: str
    """The idea whose colour the title has."""
    formulas: tuple[str, ...]
    note: str = ""


def rounded(value: float, sd: float = math.inf, extra: int = 0) -> Decimal:
    """Short numbers are whole. Others have four digits, and a location reaches the fourth digit of its `sd`."""
    if not value:
        return Decimal(0)
    size = exactly(value).adjusted()
    place = min(size - _DIGITS + 1, 0 if size < _MOST_DIGITS else size)
    if 0 < sd < math.inf:
        place = min(place, exactly(sd).adjusted() - _DIGITS + 1)
    digits = min(size - place + 1 + extra, _MOST_DIGITS + extra)
    whole = Decimal(f"{value:.{_MOST_DIGITS - 1 + min(extra, 2) * (digits > _MOST_DIGITS)}e}").normalize()
    return whole if len(whole.as_tuple().digits) <= max(digits, _TYPED_DIGITS) else Decimal(f"{value:.{digits - 1}e}")


def shown(value: float, sd: float = math.inf) -> str:
    return number(rounded(value, sd)) if math.isfinite(value) else r"\infty" if value > 0 else r"-\infty"


def distribution_latex(distribution: Distribution) -> str:
    """Of a family whose arguments are single numbers."""
    values = [float(each.item()) for each in distribution.numbers()]
    name, sd = distribution.name, math.inf
    if name in ("Normal", "StudentT"):
        sd = values[-1]
    if name == "Bernoulli":
        values = values[1:]
    if name == "Flat":
        return call_latex(name, [] if values == [-math.inf, math.inf] else [shown(each) for each in values])
    # Two ends, or a value that is certain, mean nothing once rounded.
    written = [number(exactly(each)) if name in ("Known", "Uniform") else shown(each, sd) for each in values]
    return call_latex(name, written, ("mean", "dispersion") if name == "NegativeBinomial" else ())


def _symbol(name: str) -> str:
    return _SYMBOLS.get(name) or symbol(name)


def _value(part: syntax.Expression, values: dict[str, Decimal]) -> Decimal:
    if isinstance(part, syntax.Number):
        return exactly(part.value)
    if isinstance(part, syntax.Name):
        return values[part.name]
    found, *rest = (_value(each, values) for each in part.children())
    if isinstance(part, syntax.Chain):
        for sign, each in zip(part.operators, rest, strict=True):
            found = _OPERATIONS[sign](found, each)
    return found.sqrt() if isinstance(part, syntax.Call) else found


class Working:
    """Named numbers, and lines about them. Rules are written in the model language."""

    def __init__(self, **values: float) -> None:
        self.values = values
        self.sds: dict[str, float] = {}
        """For a location, the spread that says how many of its digits matter."""

    def listed(self, *names: str) -> str:
        return r", \quad ".join(f"{_symbol(name)} = {self._shown(name)}" for name in names)

    def defined(self, name: str, meaning: str) -> str:
        return f"{_symbol(name)} = {meaning} = {self._shown(name)}"

    def _shown(self, name: str) -> str:
        return shown(self.values[name], self.sds.get(name, math.inf))

    def line(self, rule: str, result: float) -> str:
        """The result is the engine's. The numbers put in get as many digits as it takes to arrive at it."""
        statement = parse_line(rule)
        assert statement and statement.name
        name, formula = statement.name, statement.value
        self.values[name] = result
        answer, sides = rounded(result, self.sds.get(name, math.inf)), [_symbol(name), Notation(_symbol).of(formula)]
        half = Decimal(5).scaleb(min(int(answer.as_tuple().exponent), answer.adjusted() - _DIGITS + 1) - 1)
        for extra in range(_MOST_DIGITS):
            given = {
                each: rounded(self.values[each], self.sds.get(each, math.inf), extra)
                for each in syntax.names_in(formula)
            }
            if abs(_value(formula, given) - answer) <= (half if answer else 0):
                sides.append(Notation({each: number(value) for each, value in given.items()}.__getitem__).of(formula))
                break
        return " = ".join(dict.fromkeys([*sides, number(answer)]))
