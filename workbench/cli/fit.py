"""The `fit` command."""

import argparse
import json
import textwrap
from collections.abc import Sequence
from dataclasses import fields, replace

from workbench.cli.reading import read_data, read_options, with_flags
from workbench.data.text import read_text
from workbench.inference.job import Job
from workbench.inference.options import FitOptions
from workbench.inference.sampled import Sampled
from workbench.project.document import Analysis
from workbench.project.sheet import Sheet
from workbench.results.answer import evidence_text, prediction_text
from workbench.results.fitting import fit, interpreted
from workbench.results.interpretation import Interpretation
from workbench.results.query import read_query
from workbench.results.reply import Reply
from workbench.results.result import Result
from workbench.results.view import View
from workbench.results.wording import fine_resolution, level_text, percent, rounded

_MOST_ROWS = 200
_MARKS = {"ok": "ok", "note": "note", "warning": "WARNING", "problem": "PROBLEM"}


def run_fit(given: argparse.Namespace) -> int:
    analysis = Analysis(given.model.stem, read_text(given.model))
    return run(given, analysis, read_data(given.data, read_options(given)), Interpretation())


def run(given: argparse.Namespace, analysis: Analysis, sheet: Sheet, interpretation: Interpretation) -> int:
    if given.save:
        from workbench.cli.saving import project_to_join, save

        joined = project_to_join(given.save, given.data)
    queries = tuple(dict.fromkeys(map(read_query, given.ask)))
    analysis = replace(analysis, view=View(queries=queries))
    options = {field.name: getattr(given, field.name) for field in fields(FitOptions)}
    result = interpreted(fit(analysis.text, with_flags(sheet.table), level=given.level, **options), interpretation)
    # A person has the answer at once, and the checks when they are done.
    result = replace(result, reviews_itself=given.json)
    replies = [result.ask(query) for query in queries]
    if given.save:
        save(given.save, joined, analysis, sheet, result)
    if given.json:
        print(json.dumps(result.to_dict(replies), allow_nan=False))
    else:
        print(for_a_person(result, replies), end="\n\n", flush=True)
        print(_checks(result.reviewed(Job())))
    return 0


def for_a_person(result: Result, replies: Sequence[Reply] = ()) -> str:
    factor = result.bayes_factor
    said = factor and f"Bayes factor. {factor.sentence} {factor.remark if factor.log_value is not None else ''}"
    tables = (
        "\n".join([title, aligned([table.grid.headers, *table.grid.rows]), textwrap.fill(table.caption, 100)]).strip()
        for title, table in result.tables.items()
        if table.grid
    )
    asked = (
        f"{reply.query}\n{textwrap.fill(str(reply), 100, initial_indent='  ', subsequent_indent='  ')}"
        for reply in replies
    )
    paragraphs = [textwrap.fill(result.answer, 100), textwrap.fill(said or "", 100), *asked, *tables, _table(result)]
    return "\n\n".join(filter(None, [*paragraphs, "\n".join(_extras(result))]))


def _checks(result: Result) -> str:
    return "\n".join(
        textwrap.fill(f"{_MARKS[check.level]:8}{check.text}", 100, subsequent_indent=" " * 8) for check in result.checks
    )


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)]).rstrip() for row in rows
    )


def _table(result: Result) -> str:
    names, sampled = list(result.model.structure.elements), isinstance(result.posterior, Sampled)
    rows = [
        [
            "",
            "mean",
            "sd",
            "median",
            "MAP",
            "MLE",
            f"{level_text(result.level)} from",
            "to",
            *["ESS", "R-hat"] * sampled,
        ]
    ]
    for name in names[:_MOST_ROWS]:
        summary, resolution = result.summary(name), fine_resolution(result.posterior.marginal(name))
        figures = (summary.mean, summary.sd, summary.median, summary.map, summary.mle, *summary.eti)
        rows.append([name, *("none" if figure is None else rounded(figure, resolution) for figure in figures)])
        if sampled:
            known = summary.ess_bulk is None or summary.ess_tail is None
            rows[-1] += (
                ["", ""]
                if known
                else [f"{min(summary.ess_bulk or 0, summary.ess_tail or 0):.0f}", f"{summary.rhat:.3f}"]
            )
    more = [f"... and {len(names) - _MOST_ROWS:,} more, which --json gives."] * (len(names) > _MOST_ROWS)
    return "\n".join([aligned(rows), *more])


def _extras(result: Result) -> list[str]:
    posterior, lines = result.posterior, []
    if posterior.data_weight is not None:
        lines.append(f"Weight on the data: {percent(posterior.data_weight, certain=posterior.data_weight in (0, 1))}")
    if marginal := result.predictive_marginal:
        lines.append(f"A new observation: {prediction_text(marginal, result.level, posterior)}")
    if result.rows.used and posterior.evidence:
        lines.append(f"Log evidence: {evidence_text(posterior.evidence)}")
    return lines
