"""The model and its priors, in words and in formulas."""

from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

from workbench.analyses.plan import Plan
from workbench.analyses.settings import Option, items
from workbench.distributions import Known
from workbench.distributions.mixture import Mixture
from workbench.errors import InputError
from workbench.language.beliefs import stated_distribution
from workbench.language.model import Model, Quantity
from workbench.language.script import Script
from workbench.language.syntax import names_in
from workbench.phrases import listed
from workbench.reports.description import INK, WIDTH, Block, Formula, Paragraph, said
from workbench.reports.findings import Finding
from workbench.reports.tables import bounded, row_name
from workbench.results.answer import Sentence
from workbench.results.beliefs import cases_text, piece_text
from workbench.results.figures.marks import Grid
from workbench.results.formulas.statements import model_latex
from workbench.results.formulas.updates import MOST_STATEMENTS
from workbench.results.result import Result
from workbench.results.typesetting import SIZE, jointed, lines_of
from workbench.results.wording import Naming, naming, outcome_naming, shortened, symbol_of, titled

_SCALE = 15.5 / SIZE
_INDENT = 24
_KEPT_WHOLE = 8
_LONGEST_STATEMENT, _LONGEST_SETTING = 600, 200


def statement_text(script: Script, number: int) -> str:
    statement = script.line(number).statement
    return script.source(number, (statement.target.span[0], statement.value.span[1]))


def settings(result: Result) -> list[Paragraph]:
    """What was chosen in the form, if there is one."""
    plan = result.interpretation
    if not isinstance(plan, Plan):
        return []
    chosen = []
    for setting in plan.asked(plan.given):
        text = plan.given[setting.name]
        text = setting.options.get(text, text) if isinstance(setting, Option) else text
        text = listed(items(text)) if setting.several else text
        chosen += [f"{setting.label}: {shortened(' '.join(text.split()), _LONGEST_SETTING)}."] * bool(text)
    return [said(" ".join(chosen), lead=f"{plan.title}.")]


def likelihood_said(model: Model) -> str:
    sentences = []
    for each in model.structure.observations[:MOST_STATEMENTS]:
        line = model.script.line(each.line)
        assert line.distribution
        name = outcome_naming(model.structure, each).phrase
        parts = listed(dict.fromkeys(map(symbol_of, names_in(line.statement.value))))
        depends = f", which depends on {parts}" * bool(parts)
        name = name if "“" in name else f"“{name}”"
        sentences.append(f"The outcome {name} is modelled by the {line.distribution.name} distribution{depends}.")
    return " ".join(dict.fromkeys(sentences))


def _formula(latex: str, text: str, continues: bool) -> Formula:
    """In one drawing, broken into lines that fit the page."""
    drawing, top, room = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg"), 0.0, WIDTH - _INDENT
    for indent, pieces in lines_of(jointed(latex, f"#{INK}"), room / _SCALE):
        scale = min(_SCALE, room / (indent + sum(each.width for each in pieces)))
        left, base = _INDENT + indent * scale, top + scale * max(each.ascent for each in pieces)
        for piece in pieces:
            own = ElementTree.fromstring(piece.svg.replace(b' xmlns="http://www.w3.org/2000/svg"', b""))
            start = left - scale * float(own.attrib["viewBox"].split()[0])
            ElementTree.SubElement(drawing, "g", transform=f"translate({start:g} {base:g}) scale({scale:g})").extend(
                own
            )
            left, top = left + piece.width * scale, max(top, base + (piece.height - piece.ascent) * scale)
    # In a PDF, Qt would outline each letter unless the line has no width.
    drawing.set("stroke-width", "0")
    drawing.attrib |= {"width": f"{WIDTH}", "height": f"{top:g}", "viewBox": f"0 0 {WIDTH} {top:g}"}
    return Formula(ElementTree.tostring(drawing), WIDTH, top, text, continues)


def formulas(script: Script) -> Iterator[Formula | Paragraph]:
    for line, latex in zip(script.lines[:MOST_STATEMENTS], model_latex(script), strict=False):
        text = shortened(statement_text(script, line.number), _LONGEST_STATEMENT)
        block: Formula | Paragraph = said(text)
        # One that is too long to typeset stays as it was typed.
        with suppress(InputError):
            continues = len(script.lines) <= _KEPT_WHOLE and line is not script.lines[-1]
            block = _formula(latex, text, continues) if len(latex) < 3 * _LONGEST_STATEMENT else block
        yield block
    if len(script.lines) > MOST_STATEMENTS:
        yield said(f"These are the first {MOST_STATEMENTS} of {len(script.lines):,} statements.", "small")


def _meaning(script: Script, quantity: Quantity, named: Naming) -> str:
    line = script.line(quantity.line)
    stated = stated_distribution(script, line.number, line.distribution) if line.distribution else None
    if stated is None:
        parents = listed(dict.fromkeys(map(symbol_of, names_in(line.statement.value))), 4)
        return f"depends on {parents}" * bool(parents)
    if not stated.proper:
        return "flat: no allowed value is preferred to another"
    if isinstance(stated, Mixture):
        return cases_text(stated, named)
    return "taken to be " * isinstance(stated, Known) + piece_text(stated, named)


def _priors(model: Model) -> Iterator[tuple[str, str, str]]:
    script = model.script
    for each in (each for each in model.structure.quantities if each.prior):
        is_single = each.labels is None
        named = naming(model.structure, each.name) if is_single else titled(symbol_of(each.name), each.title)
        written = script.right_side(each.line)
        yield row_name(named) + ", each" * (not is_single), written, _meaning(script, each, named)


def model_section(finding: Finding) -> Iterator[Block]:
    result = finding.scene.result
    yield from settings(result)
    yield Paragraph(Sentence(f"{likelihood_said(result.model)} In full, the model is:".strip()), introduces=True)
    yield from formulas(result.model.script)
    if rows := tuple(_priors(result.model)):
        note = "“Most likely” means with 95% probability." * any("most likely" in row[2] for row in rows)
        yield from bounded(Grid(("Quantity", "Prior", "In words"), rows), "The priors.", note, of_words=True)
