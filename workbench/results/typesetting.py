"""LaTeX formulas as outlines, which need no font where they are shown. The faults of ziamath are mended here."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import cycle
from typing import Any
from xml.etree import ElementTree

from workbench.errors import InputError
from workbench.results.formulas.latex import TEXT, clauses, plain_text

SIZE = 20
MOST_LETTERS = 2000
# The library keeps the state of its font between calls.
_LOCK = threading.Lock()
_DIGITS = "0123456789"
_DIGIT = re.compile("[0-9]")
_RELATIONS, _SIGNS = set("=∼~∝≈≠≤≥<>→⇒∈≡"), set("+−-×·⋅±")
_MARGIN = 1.5
_INDENT = 0.9 * SIZE


@dataclass(frozen=True)
class Typeset:
    """At a type size of `SIZE` pixels."""

    latex: str
    svg: bytes
    width: float
    height: float
    ascent: float
    """How much of the height is above the baseline."""


@dataclass(frozen=True)
class Jointed:
    """A formula in pieces, between which its line may be broken."""

    latex: str
    clauses: tuple[tuple[Typeset, ...], ...]


@dataclass(frozen=True)
class _Layout:
    """A drawing with gaps for digits."""

    start: str
    gaps: tuple[tuple[str, dict[str, str]], ...]
    """For each gap: its position, and the outline of each digit."""
    size: tuple[float, float, float]


def jointed(latex: str, colour: str = "black") -> Jointed:
    return Jointed(latex, tuple(tuple(typeset(piece, colour) for piece in clause) for clause in clauses(latex)))


def lines_of(formula: Typeset | Jointed, room: float) -> list[tuple[float, list[Typeset]]]:
    """Its lines in so much room, each with its indent."""
    lines: list[tuple[float, list[Typeset]]] = [(0, [])]
    used = 0.0
    for place, clause in enumerate(formula.clauses if isinstance(formula, Jointed) else ((formula,),)):
        whole = sum(each.width for each in clause)
        for order, piece in enumerate(clause):
            # A clause moves down whole, unless that would leave a lone symbol behind and still need breaking.
            moves = not order and (place > 1 or whole + _INDENT <= room)
            if lines[-1][1] and used + (whole if moves else piece.width) > room:
                used = min(_INDENT * (2 if order else 1), max(room - piece.width, 0))
                lines.append((used, []))
            lines[-1][1].append(piece)
            used += piece.width
    return [line for line in lines if line[1]]


@lru_cache(maxsize=512)
def typeset(latex: str, colour: str = "black") -> Typeset:
    """All digits are equally wide, so formulas that differ only in their digits share one slow layout."""
    if len(latex) > MOST_LETTERS:
        raise InputError(f"A formula has at most {MOST_LETTERS:,} characters.")
    digits = cycle(_DIGITS)
    try:
        layout = _layout(_DIGIT.sub(lambda _: next(digits), latex), colour, True) or _layout(latex, colour, False)
    except Exception:
        # Its parser raises a class of its own for each kind of slip.
        raise InputError(f"This is not a formula that can be typeset: {latex}") from None
    assert layout is not None
    filled = (
        f'<path transform="translate({position})" fill="{colour}" d="{outlines[digit]}"/>'
        for (position, outlines), digit in zip(layout.gaps, _DIGIT.findall(latex), strict=False)
    )
    return Typeset(latex, f"{layout.start}{''.join(filled)}</svg>".encode(), *layout.size)


@lru_cache(maxsize=2048)
def _layout(latex: str, colour: str, with_gaps: bool) -> _Layout | None:
    """None if gaps are asked for, and the digits are not drawn in the order in which they are written."""
    import ziamath

    with _LOCK:
        # Qt and word processors read only the older SVG.
        ziamath.config.svg2 = False
        drawing = ziamath.Math(_mended(latex, colour), size=SIZE, margin=_MARGIN)
        gaps: list[tuple[str, str, dict[str, str]]] = []
        for node in _nodes(drawing.node):
            if with_gaps and getattr(node, "char", "?") in _DIGITS and not node.phantom:
                node.draw = partial(_leave_gap, gaps, node, drawing.font)
            elif node.mtag == "mspace" and node.element.get("letters"):
                node.draw = partial(_write_letters, node, colour)
        svg = drawing.svgxml()
    if with_gaps and [digit for digit, _, _ in gaps] != _DIGIT.findall(latex):
        return None
    box = drawing.node.bbox
    left, width = min(box.xmin, 0), max(box.xmax, drawing.node.xadvance()) - min(box.xmin, 0) + _MARGIN / 2
    ascent = max(box.ymax, 0.7 * SIZE) + _MARGIN
    height = ascent + max(-box.ymin, 0.2 * SIZE) + _MARGIN
    svg.attrib |= {
        "width": f"{width:g}",
        "height": f"{height:g}",
        "viewBox": f"{left:g} {-ascent:g} {width:g} {height:g}",
    }
    start = ElementTree.tostring(svg, encoding="unicode", short_empty_elements=False).removesuffix("</svg>")
    return _Layout(start, tuple(gap[1:] for gap in gaps), (width, height, ascent))


def _nodes(node: Any) -> Iterator[Any]:
    yield node
    for child in node.nodes:
        yield from _nodes(child)


def _leave_gap(gaps: list[Any], node: Any, font: Any, x: float, y: float, svg: object) -> None:
    from ziamath.nodes.nodetools import subglyph

    glyphs = {digit: font.findglyph(digit, node.style.mathvariant) for digit in _DIGITS}
    if glyphs[node.char].index != node.glyph.index:
        glyphs = {digit: subglyph(glyph, font) for digit, glyph in glyphs.items()}
    gaps.append((node.char, f"{x:.2f} {y:.2f}", {digit: _outline(glyph, node.size) for digit, glyph in glyphs.items()}))


@lru_cache(maxsize=256)
def _outline(glyph: Any, size: float) -> str:
    return str(glyph.place(0, 0, size).get("d"))


def _write_letters(node: Any, colour: str, x: float, y: float, svg: ElementTree.Element) -> None:
    place = {"x": f"{x + node.bbox.xmax / 2:g}", "y": f"{y:g}", "text-anchor": "middle", "fill": colour}
    ElementTree.SubElement(svg, "text", place | {"font-size": f"{0.9 * node.glyphsize:g}"}).text = node.element.get(
        "letters"
    )


def _mended(latex: str, colour: str) -> ElementTree.Element:
    from ziamath.tex import tex2mml
    from ziamath.zmath import denamespace

    # The converter knows no escapes and takes some letters for markup, so text goes round it.
    texts = {f"T{place}T": plain_text(found) for place, found in enumerate(TEXT.findall(latex))}
    keys = iter(texts)
    root: ElementTree.Element = denamespace(
        ElementTree.fromstring(tex2mml(TEXT.sub(lambda _: rf"\text{{{next(keys)}}}", latex)))
    )
    root.set("mathcolor", colour)
    for parent in root.iter():
        for before, element in zip([None, *parent], parent, strict=False):
            if element.tag == "mtext" and element.text in texts:
                _set_text(element, texts[element.text])
            elif parent.tag == "mover" and before is not None:
                if element.text == "\N{COMBINING CIRCUMFLEX ACCENT}" and len("".join(before.itertext())) == 1:
                    # As an operator it would be stretched wider than its letter.
                    element.tag, element.text = "mtext", "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"
            elif element.tag in ("mo", "mi"):
                _space(element, before)
            elif element.tag == "mspace" and (width := re.fullmatch(r"([\d.]+)em", element.get("width", ""))):
                # Its em is a third too wide.
                element.set("width", f"{0.75 * float(width[1]):.3f}em")
    return root


def _set_text(element: ElementTree.Element, text: str) -> None:
    from ziamath.zmath import loadedfonts

    font = loadedfonts["default"]
    if all(font.glyphindex(letter) and not unicodedata.combining(letter) for letter in text):
        # A plain hyphen would be drawn as a rule.
        element.text = text.replace("-", "\N{HYPHEN}") or " "
        return
    # Letters that the maths font lacks are left to the viewer's own fonts, in a space that is wide enough.
    ems = sum(0.72 if unicodedata.east_asian_width(letter) in "WF" else 0.46 for letter in text)
    element.tag, element.text = "mspace", None
    element.attrib |= {"width": f"{ems:.2f}em", "height": "0.6em", "depth": "0.2em", "letters": text}


def _space(element: ElementTree.Element, before: ElementTree.Element | None) -> None:
    """TeX's spaces round operators, and brackets that grow only where they are asked to."""
    sign = element.text or ""
    follows_value = before is not None and (before.tag != "mo" or before.text in (")", "]", "}", "!", "′", "…", "⋯"))
    if sign in _RELATIONS:
        spaces = 0.2, 0.2
    elif sign in _SIGNS:
        spaces = (0.15, 0.15) if follows_value else (0, 0)
    elif sign in ("∣", ",", "/"):
        spaces = {"∣": (0.12, 0.12), ",": (0, 0.17), "/": (0, 0)}[sign]
    else:
        if sign in ("(", ")", "[", "]") and "minsize" not in element.attrib:
            element.attrib.setdefault("stretchy", "false")
        return
    element.tag, element.text = "mo", {"~": "∼", "-": "−"}.get(sign, sign)
    element.attrib |= {"lspace": f"{spaces[0]}em", "rspace": f"{spaces[1]}em"}
    element.attrib.setdefault("stretchy", "false")
