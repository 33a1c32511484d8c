"""Quantities that are typed after the fit, such as `-alpha / beta` or `θ[A] - θ[B]`."""

import re
import unicodedata

from workbench.errors import InputError, ModelError
from workbench.expressions import graph
from workbench.language import syntax
from workbench.language.alignment import Value
from workbench.language.model import Quantity, Structure
from workbench.language.parser import parse_line
from workbench.language.syntax import PLAIN_NAME, did_you_mean, quoted
from workbench.phrases import listed

_MOST_CHARACTERS = 1000
_WORD = re.compile(rf'"[^"]*"|`(?:[^`]|``)+`|[0-9.]+[eE][-+]?[0-9]+|{PLAIN_NAME}')


def spelt_out(name: str) -> str:
    """With names for its Greek letters, as model text has them."""

    def letter(found: re.Match[str]) -> str:
        return unicodedata.name(unicodedata.normalize("NFKC", found[0])).split()[-1].lower().replace("lamda", "lambda")

    return re.sub("[α-ωµ]", letter, name)


def _as_model_text(structure: Structure, text: str) -> str:
    """Each element that is written as it is displayed becomes one quoted name."""
    scope, parts, done = structure.context.scope, [], 0
    while found := _WORD.search(text, done):
        word, end = found[0], found.end()
        name = word[1:-1].replace("``", "`") if word.startswith("`") else word
        if not scope.knows(name) and scope.knows(spelt_out(name)):
            word = quoted(name := spelt_out(name))
        # A label may itself hold a bracket.
        for close in re.finditer(r"\]", text[end:]) if text[end : end + 1] == "[" else ():
            label = text[end + 1 : end + close.start()].strip()
            options = (f"{name}[{each}]" for each in (label, re.sub(r"\s*,\s*", ",", label)))
            if element := next((each for each in options if each in structure.elements), None):
                word, end = quoted(element), end + close.end()
                break
        parts += [text[done : found.start()], word]
        done = end
    return "".join([*parts, text[done:]])


def typed_element(structure: Structure, text: str) -> tuple[Quantity, int]:
    """The reported number that the text stands for, or else a new quantity. Raises `InputError`."""
    if not text.strip() or len(text) > _MOST_CHARACTERS:
        raise InputError(f"Choose a quantity, or type a formula of at most {_MOST_CHARACTERS:,} characters.")
    scope = structure.context.scope.detached()
    try:
        statement = parse_line(f"_ = {_as_model_text(structure, text)}")
        assert statement is not None
        formula = syntax.bare(statement.value)
        if isinstance(formula, syntax.Name) and formula.name in structure.elements:
            return structure.elements[formula.name]
        for part, _ in syntax.descend(formula):
            if isinstance(part, syntax.Name | syntax.Index) and not scope.knows(part.name):
                scope.defined[part.name] = _element(structure, part.name, formula)
        value = scope.number(formula)
    except ModelError as error:
        raise InputError(f"In {text}, {error.reason.replace(' A statement must fit on one line.', '')}") from None
    if value.node.length is not None:
        fix = f"Pick one with its label in square brackets, such as [{value.labels[0]}]." if value.labels else ""
        raise InputError(f"{text} is {value.node.length:,} numbers, not one. {fix or 'Take its mean(...).'}")
    return Quantity(text, 0, value.node, None, ""), 0


def _element(structure: Structure, name: str, formula: syntax.Expression) -> Value:
    if name in structure.elements:
        quantity, place = structure.elements[name]
        return Value(graph.element(quantity.node, place))
    for part, _ in syntax.descend(formula):
        if isinstance(part, syntax.Index) and name in (getattr(each, "name", "") for each in part.operands):
            labels = next((each.labels for each in structure.quantities if each.name == part.name), None)
            if labels:
                raise InputError(f"{part.name} has no element {name}. It has {listed(labels)}.")
    names = [each.name for each in structure.quantities]
    raise InputError(f"The model has nothing called {name}.{did_you_mean(name, names) or f' It has {listed(names)}.'}")
