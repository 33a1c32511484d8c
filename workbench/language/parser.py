"""Parse one line of model text. Nothing in it is ever executed."""

import math
import re
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from workbench.errors import ModelError
from workbench.language import hints, syntax
from workbench.language.syntax import PLAIN_NAME, Expression, Statement

MOST_NESTING = 60

_GRAMMAR = rf"""
!statement: comparison ("~" | "=") comparison [COMMENT]
!?comparison: sum (("==" | "!=" | "<=" | ">=" | "<" | ">") sum)?
!?sum: product (("+" | "-") product)*
!?product: signed (("*" | "/" | "@") signed)*
!?signed: power | ("-" | "+") signed -> sign
!?power: atom ("^" signed)?
!?atom: NUMBER -> number
    | TEXT -> text
    | NAME -> name
    | "(" comparison ")" -> brackets
    | "[" comparison ("," comparison)* "]" -> list_of
    | NAME "[" position ("," position)* "]" -> index
    | NAME "(" (argument ("," argument)*)? ")" -> call
?position: comparison | comparison ":" comparison -> range
argument: comparison | NAME "=" comparison

NAME: /{PLAIN_NAME}/ | /`(?:[^`]|``)+`/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
TEXT: /"(?:[^"]|"")*"/ | /'[^']*'/ | /[“”][^“”]*[“”]/ | /[‘’][^‘’]*[‘’]/
COMMENT: /#.*/
%ignore /[\s\ufeff\u200b]+/
"""
# Signs as a word processor or a PDF gives them.
_SIGNS = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "∼": "~", "˜": "~", "≤": "<=", "≥": ">=", "≠": "!="}
for _typed, _plain in _SIGNS.items():
    _GRAMMAR = _GRAMMAR.replace(f'"{_plain}"', f'"{_plain}" | "{_typed}"')


def _span(first: Any, last: Any) -> syntax.Span:
    start = first.start_pos if isinstance(first, Token) else first.span[0]
    end = last.end_pos if isinstance(last, Token) else last.span[1]
    return start or 0, end or 0


def _name(token: str) -> str:
    return token[1:-1].replace("``", "`") if token.startswith("`") else str(token)


def _sign(token: str) -> str:
    return _SIGNS.get(token, str(token))


def _without_punctuation(parts: list[Any]) -> tuple[Any, ...]:
    return tuple(part for part in parts if not isinstance(part, Token))


class _Builder(Transformer[Token, Any]):
    def statement(self, parts: list[Any]) -> Statement:
        target, relation, value, comment = parts
        if isinstance(syntax.bare(target), syntax.Name | syntax.Index):
            target = syntax.bare(target)
        return Statement(target, _sign(relation), value, comment[2:].strip() if str(comment)[:2] == "#:" else "")

    def chain(self, parts: list[Any]) -> Expression:
        return syntax.Chain(_span(parts[0], parts[-1]), tuple(parts[::2]), tuple(map(_sign, parts[1::2])))

    comparison = sum = product = power = chain

    def sign(self, parts: list[Any]) -> Expression:
        return (syntax.Brackets if parts[0] == "+" else syntax.Negation)(_span(*parts), (parts[1],))

    def number(self, parts: list[Token]) -> Expression:
        span = _span(parts[0], parts[0])
        if math.isinf(float(parts[0])):
            raise ModelError("this number is too large; the largest is about 1e308.", span=span)
        if float(parts[0]) == 0 and re.match(r"[0.]*[1-9]", parts[0]):
            raise ModelError("this number is too small; the smallest is about 1e-308.", span=span)
        return syntax.Number(span, float(parts[0]))

    def text(self, parts: list[Token]) -> Expression:
        return syntax.Text(_span(parts[0], parts[0]), parts[0][1:-1].replace('""', '"'))

    def name(self, parts: list[Token]) -> Expression:
        return syntax.Name(_span(parts[0], parts[0]), _name(parts[0]))

    def brackets(self, parts: list[Any]) -> Expression:
        return syntax.Brackets(_span(parts[0], parts[-1]), (parts[1],))

    def list_of(self, parts: list[Any]) -> Expression:
        return syntax.ListOf(_span(parts[0], parts[-1]), _without_punctuation(parts))

    def range(self, parts: list[Any]) -> Expression:
        return syntax.Range(_span(*parts), tuple(parts))

    def index(self, parts: list[Any]) -> Expression:
        return syntax.Index(_span(parts[0], parts[-1]), _without_punctuation(parts), _name(parts[0]))

    def argument(self, parts: list[Any]) -> tuple[str | None, Expression]:
        return _name(parts[0]) if len(parts) == 2 else None, parts[-1]

    def call(self, parts: list[Any]) -> Expression:
        arguments = _without_punctuation(parts)
        values, keywords = tuple(value for _, value in arguments), tuple(keyword for keyword, _ in arguments)
        return syntax.Call(_span(parts[0], parts[-1]), values, _name(parts[0]), keywords)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="statement", parser="lalr", transformer=_Builder())


@lru_cache(maxsize=2048)
def parse_line(line: str) -> Statement | None:
    """The statement on a line, or None for a blank or a comment. Errors have a span but no line number."""
    if re.match(r"[\s\ufeff\u200b]*(#|$)", line):
        return None
    try:
        statement: Any = _parser().parse(line)
    except UnexpectedInput as error:
        raise _explain(line, error) from None
    assert isinstance(statement, Statement)
    if any(depth > MOST_NESTING for side in (statement.target, statement.value) for _, depth in syntax.descend(side)):
        raise ModelError(f"this is nested more than {MOST_NESTING} deep. Split it into named steps with =.")
    for part, _ in syntax.descend(statement.value):
        start, end = part.span
        # Nobody writes 050 for 50, so this is the tail of a number such as 1,050 or 0,05.
        if isinstance(part, syntax.Number) and re.fullmatch(r"\d,0\d", line[max(start - 2, 0) : start + 2]):
            reason = "a comma always separates values. Write numbers as 1000 and 0.05, with no comma inside."
            raise ModelError(reason, span=(start - 2, end))
    return statement


def _explain(line: str, error: UnexpectedInput) -> ModelError:
    token = error.token if isinstance(error, UnexpectedToken) else None
    at_end = token is not None and token.type in ("$END", "COMMENT")
    start = error.pos_in_stream or 0
    span = (start, start + len(token or " "))
    before = line[: span[1]] if token is None or token.type == "$END" else line[:start]
    unclosed = next((pair[1] for pair in ("()", "[]") if before.count(pair[0]) > before.count(pair[1])), None)

    if hint := hints.for_marks(line):
        reason = f"this cannot be read. {hint}"
    elif isinstance(error, UnexpectedCharacters) and line[start] in "`\"'“‘":
        reason = f"this {line[start]} is never closed."
    elif isinstance(error, UnexpectedCharacters):
        reason = f"{line[start]!r} has no meaning here. Put backticks around a name that has spaces or symbols."
    elif not set("~=∼˜") & set(line):
        reason = "a statement needs ~ or =, as in mu ~ Normal(0, 1)."
    elif at_end and unclosed:
        reason = f"a closing {unclosed} is missing. A statement must fit on one line."
    elif at_end:
        reason = "the line ends too early. A statement must fit on one line."
    elif token in ("<", "<=", ">", ">=") and re.search(r"[<>][^,]*$", before):
        reason = "comparisons cannot be chained. For a range, write (a < x) * (x < b)."
    elif token == "=":
        reason = "= is not expected here. To compare, write ==. Each statement needs a line of its own."
    elif token is not None and token.type in ("NAME", "NUMBER", "LPAR") and before.strip():
        reason = (
            f"something is missing before {token}: a comma, or a sign such as *. A name with spaces needs backticks."
        )
    else:
        reason = f"{token} is not expected here. Look for a missing value before it, or a stray comma or bracket."
    return ModelError(reason, span=span)
