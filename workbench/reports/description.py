"""A report as plain data, from which every format is written. All text is plain, and sizes are in 1/96 inch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from workbench.results.answer import Sentence
from workbench.results.figures.marks import Figure, Grid

WIDTH = 624
"""Of the text. It leaves good margins on both A4 and Letter."""
MARGIN = 76
"""Above and below the text."""
INK, MUTED, ACCENT, RULE, WARNING, WARNING_GROUND = "1b2433", "566277", "0072b2", "c9d0db", "c44e00", "fdf0e7"

Look = Literal["title", "subtitle", "answer", "body", "item", "warning", "small"]
TYPE_SIZES: dict[Look, int] = {
    "title": 26,
    "subtitle": 12,
    "answer": 17,
    "body": 14,
    "item": 14,
    "warning": 14,
    "small": 12,
}
HEADING_SIZES = {1: 19, 2: 15}
TABLE_SIZE = 12


@dataclass(frozen=True)
class Paper:
    name: Literal["A4", "letter"]
    width: float
    height: float


A4, LETTER = Paper("A4", 793.7, 1122.5), Paper("letter", 816, 1056)


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    words: Sentence
    """Its middle part is bold."""
    look: Look = "body"
    introduces: bool = False
    """Whether it stays on one page with what follows."""


@dataclass(frozen=True)
class Formula:
    svg: bytes
    width: float
    height: float
    text: str
    """The same in the model language, for a reader who cannot see it."""
    continues: bool
    """Whether it stays on one page with the next."""


@dataclass(frozen=True)
class Picture:
    figure: Figure
    height: int
    caption: str
    number: int = 0

    @property
    def alternative(self) -> str:
        axes = (("Horizontal", self.figure.x_label), ("Vertical", self.figure.y_label))
        return " ".join([self.caption, *(f"{side} axis: {label}." for side, label in axes if label)])


@dataclass(frozen=True)
class Table:
    grid: Grid
    caption: str
    note: str = ""
    of_words: bool = False
    """Whether every column holds words, whatever digits are among them."""
    number: int = 0


Block = Heading | Paragraph | Formula | Picture | Table


@dataclass(frozen=True)
class Report:
    title: str
    blocks: tuple[Block, ...]
    one_page: bool = False


@dataclass(frozen=True)
class Press:
    """What only a drawing library can do."""

    paper: Paper
    figure_svg: Callable[[Figure, int, int], bytes]
    figure_png: Callable[[Figure, int, int, int], bytes]
    formula_png: Callable[[Formula, int], bytes]
    pdf: Callable[[Report, Paper, Callable[[float], None]], bytes]
    """It tells the last argument what share is done."""


def said(text: str, look: Look = "body", lead: str = "") -> Paragraph:
    """`lead` comes first, in bold."""
    return Paragraph(Sentence("", lead, " " * bool(lead and text) + text), look)


def caption_of(block: Picture | Table) -> Sentence:
    return Sentence("", f"{'Table' if isinstance(block, Table) else 'Figure'} {block.number}.", f" {block.caption}")
