"""Match a distribution, as it is written, to a family and one of its forms."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.distributions import COUNTS, FAMILIES
from workbench.distributions.base import PROBABILITY, REAL, Domain, Field, Form
from workbench.errors import ModelError
from workbench.language import hints
from workbench.language.syntax import Call, Expression, Name, Span, bare

FLAG = Domain("0 or 1", 0, 1, includes_ends=True, whole=True)
HIERARCHY_FORMS = ("Centred", "NonCentred")
# Each wraps one distribution, which the arguments listed here follow.
WRAPPERS: dict[str, tuple[Field, ...]] = {
    "Truncated": (Field("lower", REAL), Field("upper", REAL)),
    "Censored": (Field("right", FLAG), Field("left", FLAG), Field("event", FLAG)),
    "Ordered": (),
    **dict.fromkeys(HIERARCHY_FORMS, ()),
}
DISTRIBUTION_NAMES = (*FAMILIES, *WRAPPERS, "Mixture")
MOST_WRAPPING = 5
MOST_PARTS = 50
DATA_ONLY = (*(family.__name__ for family in COUNTS), "Censored")
PRIOR_ONLY = ("Flat", "Known", "Dirichlet", "Ordered", *HIERARCHY_FORMS)


@dataclass(frozen=True)
class Written:
    name: str
    span: Span
    arguments: tuple[tuple[Field, Expression], ...]
    form: Form | None = None
    inner: tuple[Written, ...] = ()

    def parts(self) -> Iterator[Written]:
        yield self
        for inner in self.inner:
            yield from inner.parts()

    @property
    def unwrapped(self) -> Written:
        """Without Centred or NonCentred, which change only how it is sampled."""
        return self.inner[0] if self.name in HIERARCHY_FORMS else self

    @property
    def depth(self) -> int:
        return 1 + max((inner.depth for inner in self.inner), default=0)


def read_distribution(expression: Expression) -> Written:
    written = _read(expression)
    if written.depth > MOST_WRAPPING:
        raise ModelError(f"distributions can be nested at most {MOST_WRAPPING} deep.", span=written.span)
    if len(list(written.parts())) > MOST_PARTS:
        raise ModelError(f"a statement can hold at most {MOST_PARTS} distributions.", span=written.span)
    return written


def _read(expression: Expression) -> Written:
    expression = bare(expression)
    if isinstance(expression, Name) and expression.name in DISTRIBUTION_NAMES:
        raise ModelError(f"write {usage(expression.name)}, with brackets.", span=expression.span)
    if not isinstance(expression, Call):
        raise ModelError(
            "one distribution is needed here, with any formula inside it, as in y ~ Normal(a + b * x, sigma). "
            "To define a quantity by a formula alone, use =.",
            span=expression.span,
        )
    name = expression.name
    if name not in DISTRIBUTION_NAMES:
        hint = hints.for_distribution(name, DISTRIBUTION_NAMES)
        raise ModelError(f"there is no distribution called {name}.{hint}", span=expression.span)
    if name == "Mixture":
        return _mixture(expression)
    if name in WRAPPERS:
        return _wrapper(expression)
    # Another form is chosen only by naming an argument.
    for form in FAMILIES[name].forms[: None if any(expression.keywords) else 1]:
        given = _match(form.fields, expression.keywords, expression.operands)
        if given is not None and len(given) == len(form.fields):
            return Written(name, expression.span, given, form)
    raise _misuse(expression)


def usage(name: str) -> str:
    """How a distribution is written, in all its forms."""
    if name == "Mixture":
        return "Mixture(w1, D1, w2, D2, ...)"
    if name in WRAPPERS:
        return f"{name}({', '.join(['D', *(field.name + '=' for field in WRAPPERS[name])])})"
    forms = FAMILIES[name].forms
    return " or ".join(form_text(name, form, [f"<{field}>" for field in form.names]) for form in forms)


def form_text(name: str, form: Form, values: list[str]) -> str:
    """A call to a family. Arguments are named from the point where the form departs from the first."""
    usual, parts, named = FAMILIES[name].forms[0].names, [], False
    for position, (field, value) in enumerate(zip(form.names, values, strict=True)):
        named = named or usual[position : position + 1] != (field,)
        parts.append(f"{field}={value}" if named else value)
    return f"{name}({', '.join(parts)})"


def _misuse(call: Call) -> ModelError:
    return ModelError(f"these arguments do not fit {call.name}. Write {usage(call.name)}.", span=call.span)


def _match(
    fields: tuple[Field, ...], keywords: tuple[str | None, ...], values: tuple[Expression, ...]
) -> tuple[tuple[Field, Expression], ...] | None:
    positional = keywords.count(None)
    if any(keywords[:positional]) or positional > len(fields):
        return None
    names = [field.name for field in fields[:positional]] + [keyword for keyword in keywords if keyword]
    given = dict(zip(names, values, strict=True))
    matched = tuple((field, given[field.name]) for field in fields if field.name in given)
    return matched if len(matched) == len(values) else None


def _wrapper(call: Call) -> Written:
    fields = WRAPPERS[call.name]
    given = _match(fields, call.keywords[1:], call.operands[1:])
    # A lone bound or flag without its name could mean either side.
    unclear = call.keywords[1:].count(None) > 0 and (call.name, len(call.operands)) != ("Truncated", 3)
    if not call.operands or call.keywords[0] or given is None or unclear or (fields and not given):
        raise _misuse(call)
    if {"right", "event"} <= {field.name for field, _ in given}:
        raise ModelError("give right= or event=, not both: each is the other's opposite.", span=call.span)
    return Written(call.name, call.span, given, inner=(read_distribution(call.operands[0]),))


def _mixture(call: Call) -> Written:
    if len(call.operands) < 4 or len(call.operands) % 2 or any(call.keywords):
        raise _misuse(call)
    weights = tuple(
        (Field(f"weight {number}", PROBABILITY), weight) for number, weight in enumerate(call.operands[::2], 1)
    )
    return Written("Mixture", call.span, weights, inner=tuple(map(read_distribution, call.operands[1::2])))
