"""LaTeX formulas as outlines, which need no font where they are shown."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from functools import lru_cache

from workbench.errors import InputError

SIZE = 20
MOST_LETTERS = 2000
# The library keeps the state of its font between calls.
_LOCK = threading.Lock()


@dataclass(frozen=True)
class Typeset:
    """At a type size of `SIZE` pixels."""

    latex: str
    svg: bytes
    width: float
    height: float


@lru_cache(maxsize=256)
def typeset(latex: str, colour: str = "black") -> Typeset:
    import ziamath

    if len(latex) > MOST_LETTERS:
        raise InputError(f"A formula has at most {MOST_LETTERS:,} characters.")
    with _LOCK:
        # Qt and word processors read only the older SVG.
        ziamath.config.svg2 = False
        try:
            drawing = ziamath.Latex(latex, size=SIZE, color=colour)
            size = drawing.svgxml().attrib
            return Typeset(latex, drawing.svg().encode(), float(size["width"]), float(size["height"]))
        except Exception:
            # Its parser raises a class of its own for each kind of slip.
            raise InputError(f"This is not a formula that can be typeset: {latex}") from None
