"""The short form. Parts are taken in order of importance for as long as they are sure to fit one page."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.reports import answer_section as answer
from workbench.reports.data_section import rows_said
from workbench.reports.description import (
    LETTER,
    MARGIN,
    TABLE_SIZE,
    TYPE_SIZES,
    WIDTH,
    Block,
    Paragraph,
    Picture,
    Table,
    said,
)
from workbench.reports.figures_section import main_figure
from workbench.reports.findings import Finding
from workbench.reports.methods_section import computation
from workbench.reports.model_section import statement_text
from workbench.reports.tables import PADDING, column_widths, rough_width
from workbench.results.answer import Sentence
from workbench.results.wording import shortened

_ROOM = LETTER.height - 2 * MARGIN
_HEIGHT, _TALLEST, _FEW_ROWS = 235, 340, 9
_LONGEST_ANSWER, _LONGEST_WARNINGS = 500, 1000


def _text_height(text: str, size: float, width: float = WIDTH) -> float:
    return 1.3 * size * sum(max(1, math.ceil(rough_width(line, size) / width)) for line in text.split("\n"))


def _height(block: Block) -> float:
    """On the high side, since a word processor cannot be asked."""
    if isinstance(block, Paragraph):
        return _text_height(str(block.words), TYPE_SIZES[block.look], WIDTH - 24) + (
            20 if block.look == "warning" else 9
        )
    if isinstance(block, Picture):
        return block.height + _text_height(f"Figure 1. {block.caption}", TABLE_SIZE) + 20
    assert isinstance(block, Table)
    widths = [each - 2 * PADDING for each in column_widths(block, lambda text: rough_width(text, TABLE_SIZE))]
    rows = (zip(row, widths, strict=True) for row in (block.grid.headers, *block.grid.rows))
    cells = sum(max(_text_height(text, TABLE_SIZE, width) for text, width in row) + 6 for row in rows)
    return cells + _text_height(f"Table 1. {block.caption}\n{block.note}", TABLE_SIZE) + 28


def _fits(blocks: Sequence[Block], room: float = _ROOM) -> bool:
    return sum(map(_height, blocks)) <= room


def _figure(finding: Finding) -> list[Block]:
    for plot in (None, "density"):
        for each in main_figure(finding.scene, plot):
            if isinstance(each, Picture) and each.height <= _TALLEST:
                return [each if len(each.figure.y_ticks) > _FEW_ROWS else replace(each, height=_HEIGHT)]
    return []


def _warnings(finding: Finding) -> list[Paragraph]:
    """With their details if those take little room, and otherwise by their headlines."""
    found = answer.warnings(finding.scene)
    if _fits(found, _ROOM / 5):
        return found
    headlines = (shortened(each.words.estimate, max(30, _LONGEST_WARNINGS // len(found))) for each in found)
    return [said(shortened(" ".join(headlines), _LONGEST_WARNINGS), "warning")]


def one_page(finding: Finding, sections: Collection[str], opening: Sequence[Block]) -> list[Block]:
    scene, script = finding.scene, finding.scene.result.model.script
    sentence = scene.sentence
    if len(str(sentence)) > _LONGEST_ANSWER:
        sentence = Sentence(
            shortened(sentence.before, 200), shortened(sentence.estimate, 60), shortened(sentence.after, 240)
        )
    model = "; ".join(statement_text(script, line.number) for line in script.lines)
    checks = " ".join(
        f"{each.headline}." for each in scene.result.checks if each.level in ("ok", "note") and each.topic != "rows"
    )
    notes, figure = finding.analysis.notes.strip(), _figure(finding) if answer.has_numbers(scene) else []
    # In the order of the page: each part's rank, its section, its name and its blocks.
    parts: list[tuple[int, str, str, Sequence[Block]]] = [
        (1, "answer", "conclusions", list(answer.conclusions(scene))),
        *((3, "answer", "saved questions", [each]) for each in answer.replies(scene)),
        (2, "figures", "the figure", figure),
        (4, "answer", "pinned priors", answer.pinned(scene)),
        (8, "answer", "the summary table", answer.summary(scene)),
        (0, "data", "the data", [said(shortened(rows_said(finding), 400), "small", "Data.")]),
        (2, "model", "the model", [said(model, "small", "Model.")]),
        (6, "checks", "checks that raised no warning", [said(checks, "small", "Checks.")] * bool(checks)),
        (7, "notes", "notes", [said(" ".join(notes.split()), "small", "Notes.")] * bool(notes)),
        (5, "methods", "methods", [said(computation(scene), "small", "Methods.")]),
    ]
    parts = [part for part in parts if part[1] in sections and part[3]]
    stated = [*answer.question(scene), Paragraph(sentence, "answer")] * ("answer" in sections)
    blocks, taken = [*opening, *stated, *_warnings(finding)], set[int]()

    def page(places: set[int]) -> list[Block]:
        omitted = ", ".join(dict.fromkeys(part[2] for place, part in enumerate(parts) if place not in places))
        closing = [said(f"Left to the full report: {omitted}.", "small")] * bool(omitted)
        return [*blocks, *(each for place in sorted(places) for each in parts[place][3]), *closing]

    for place in sorted(range(len(parts)), key=lambda place: parts[place][0]):
        if _fits(page(taken | {place})):
            taken.add(place)
    return page(taken)
