"""Put a report together from a project."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from datetime import date
from functools import partial
from typing import Any

from workbench import __version__
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.project.comparing import compare_analyses
from workbench.project.document import Analysis
from workbench.reports.answer_section import answer_section, checks_section, warnings
from workbench.reports.choices import SECTIONS, Choices
from workbench.reports.data_section import data_section
from workbench.reports.description import Block, Heading, Paragraph, Picture, Report, Table, said
from workbench.reports.figures_section import figures_section, shown_as
from workbench.reports.findings import Finding, Sources
from workbench.reports.methods_section import methods_section
from workbench.reports.model_section import model_section
from workbench.reports.one_page import one_page
from workbench.reports.tables import bounded
from workbench.results.comparison.comparison import MEANING
from workbench.results.comparison.entry import in_quotes
from workbench.results.figures.edits import edited
from workbench.results.figures.marks import Figure
from workbench.results.wording import shortened

_LONGEST_TITLE, _LONGEST_FAULT = 100, 1000
# XML has no way to hold these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# The end of a name in Arabic or Hebrew. Left unmarked, it would move the next number to its own left.
_DRAWS_IN_A_NUMBER = re.compile(r"(?<=[\u05d0-\u065f\u066e-\u06d3])(?= ?[^\w\s]\W*\d)")


def _notes(analysis: Analysis) -> list[Paragraph]:
    return [said(each.strip()) for each in re.split(r"\n\s*\n", analysis.notes) if each.strip()]


_WRITERS: dict[str, Callable[[Finding], Iterable[Block]]] = {
    "answer": answer_section,
    "data": data_section,
    "model": model_section,
    "figures": figures_section,
    "checks": checks_section,
    "notes": lambda finding: _notes(finding.analysis),
    "methods": methods_section,
}


def _failure(error: InputError) -> Paragraph:
    return said(shortened(str(error), _LONGEST_FAULT), "warning", "This analysis has no result.")


def _sections(finding: Finding, choices: Choices, level: int, job: Job) -> Iterator[Block]:
    if "answer" not in choices.sections:
        yield from warnings(finding.scene)
    for name in (name for name in SECTIONS if name in choices.sections):
        blocks: list[Block] = []
        for block in _WRITERS[name](finding):
            job.check()
            blocks.append(block)
        if blocks:
            yield from (Heading(SECTIONS[name], level), *blocks)


def _comparison(sources: Sources, choices: Choices, job: Job) -> Iterator[Block]:
    """Of the analysis on screen, as in the Compare panel; or else of the first that has a rival."""
    document = sources.document
    for place in dict.fromkeys([document.current, *range(len(document.analyses))]):
        found = compare_analyses(replace(document, current=place), sources.settled, job)
        if found.bayes_factors:
            break
    else:
        return
    yield Heading("Comparison of the analyses", 1)
    yield Paragraph(found.sentence, "answer")
    yield from (said(each, "warning", "Warning:") for each in found.warnings)
    texts = (" ".join(found.remarks), found.legend, *(each.text for each in found.bayes_factors), *found.refusals)
    yield from map(said, filter(None, texts))
    if found.scores:
        yield from bounded(found.grid, "How well each analysis predicts.", MEANING)
    if "figures" in choices.sections:
        figure = edited(found.figure, "comparison", document.analyses[place].view.edits)
        yield from shown_as(figure, "Each analysis's score, against the best", 130)


def _writable(value: Any) -> Any:
    if isinstance(value, str):
        is_english = re.search("[a-z]", value)
        return _UNWRITABLE.sub(" ", _DRAWS_IN_A_NUMBER.sub("\N{LEFT-TO-RIGHT MARK}", value) if is_english else value)
    if isinstance(value, tuple):
        return tuple(map(_writable, value))
    if is_dataclass(value) and not isinstance(value, type | Figure):
        return replace(value, **{each.name: _writable(getattr(value, each.name)) for each in fields(value)})
    return value


def _numbered(blocks: Iterable[Block]) -> Iterator[Block]:
    counts = Counter[type]()
    for block in blocks:
        counts[type(block)] += 1
        yield replace(block, number=counts[type(block)]) if isinstance(block, Picture | Table) else block


def _report_as(activity: str, job: Job, step: Progress) -> None:
    job.report(Progress(activity, step.fraction))


def compose(sources: Sources, choices: Choices, job: Job) -> Report:
    document = sources.document
    place = document.current if choices.short and choices.analysis is None else choices.analysis
    analyses = document.analyses if place is None else document.analyses[place : place + 1]
    several = len(analyses) > 1
    title, project = (
        shortened(" ".join(each.split()), _LONGEST_TITLE)
        for each in (sources.title if several else analyses[0].name, sources.title)
    )
    about = [project] * (project != title) + [date.today().isoformat(), f"Bayes Workbench {__version__}"]
    blocks: list[Block] = [said(title, "title"), said(" · ".join(about), "subtitle")]
    overview: list[Block] = [Heading("Summary", 1)]
    for analysis in analyses:
        activity = f"Reporting on {in_quotes(analysis.name)}"
        named = replace(job, watcher=partial(_report_as, activity, job))
        named.report(Progress(activity))
        blocks += [Heading(shortened(analysis.name, _LONGEST_TITLE), 1)] * several
        try:
            finding = sources.finding(analysis, named)
        except InputError as error:
            overview.append(said("It has no result.", "item", f"{analysis.name}."))
            blocks += [_failure(error), *_notes(analysis) * ("notes" in choices.sections and not choices.short)]
            continue
        overview.append(said(str(finding.scene.sentence), "item", f"{analysis.name}."))
        if choices.short:
            blocks = one_page(finding, choices.sections, blocks)
        else:
            blocks += _sections(finding, choices, 1 + several, job)
    if several and "answer" in choices.sections:
        blocks[2:2] = [*overview, *_comparison(sources, choices, job)]
    report: Report = _writable(Report(title, tuple(_numbered(blocks)), choices.short))
    return report
