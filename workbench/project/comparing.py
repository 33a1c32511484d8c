"""Compare a project's analyses with the one on screen, fitting only those that are about the same values."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from workbench.analyses.form import Form, fill
from workbench.analyses.plan import Plan
from workbench.analyses.testing import SECTION
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.inference.solve import one_thread_of_algebra
from workbench.language.building import build_model
from workbench.language.model import Model
from workbench.language.syntax import did_you_mean
from workbench.phrases import listed
from workbench.project.defaults import stated_priors
from workbench.project.document import Analysis, Document, Inputs
from workbench.project.file import open_project
from workbench.project.settled import Settled
from workbench.results.answer import Sentence
from workbench.results.comparison.comparison import Comparison, compared
from workbench.results.comparison.entry import Entry, in_quotes
from workbench.results.comparison.outcomes import Outcome
from workbench.results.play import part_in_use
from workbench.results.result import Result

ALONE = "A comparison needs two analyses of the same outcome."


def _compare(
    analyses: Sequence[Analysis],
    model_of: Callable[[Analysis], Model],
    result_of: Callable[[Analysis, Model], Result],
    job: Job,
) -> Comparison:
    """The first analysis sets the outcome."""
    entries: list[Entry] = []
    refused: dict[str, str] = {}
    reference: Outcome | None = None
    for analysis in analyses:
        job.check()
        try:
            model = model_of(analysis)
            outcome = Outcome(model)
            reference = reference or outcome
            places = reference.places_in(outcome, in_quotes(analyses[0].name))
            result = result_of(analysis, model)
            if problem := next((check for check in result.checks if check.level == "problem"), None):
                raise InputError(f"Its fit is unreliable. {problem.text}")
            entries.append(Entry(analysis.name, result, places, stated_priors(analysis, model)))
        except InputError as error:
            if not entries:
                return impossible(analysis.name, error)
            played = "" if analysis.rows_seen is None else f" It is played to row {analysis.rows_seen:,}."
            refused[analysis.name] = f"{error}{played}"
    found, parts = compared(entries, refused, job), ((each, each.result.model.structure.table) for each in entries)
    partial = (f"{in_quotes(each.name)} has seen only {part}." for each, table in parts if (part := part_in_use(table)))
    return replace(found, remarks=(*partial, *found.remarks), legend=_legend(entries))


def _legend(entries: Sequence[Entry]) -> str:
    """Each one's settings that are not common to all, or where those are alike, its lines."""
    for traits in (list(map(_settings, entries)), list(map(_statements, entries))):
        if all(traits) and len(set(traits)) == len(traits):
            common = set(traits[0]).intersection(*traits)
            own = ([trait for trait in each if trait not in common] for each in traits)
            said = zip(entries, own, strict=True)
            return " ".join(f"{in_quotes(entry.name)} has {listed(each, 3)}." for entry, each in said if each)
    return ""


def _settings(entry: Entry) -> tuple[str, ...]:
    plan = entry.result.interpretation
    if not isinstance(plan, Plan):
        return ()
    # The settings of an analysis's own Bayes factor play no part in a comparison.
    asked = (each for each in plan.asked(plan.given) if each.section != SECTION)
    chosen = ((each.label.lower(), plan.given[each.name].replace(",", ", ")) for each in asked)
    said = (label if text == "yes" else f"{label}: {text}" for label, text in chosen if text not in ("", "no"))
    return (f"the form {plan.title}", *map(_short, said))


def _statements(entry: Entry) -> tuple[str, ...]:
    """The data's lines first."""
    script, data = entry.result.model.script, {each.line for each in entry.result.model.structure.observations}
    lines = sorted(script.lines, key=lambda line: line.number not in data)
    spans = ((line.number, (line.statement.target.span[0], line.statement.value.span[1])) for line in lines)
    return tuple(_short(script.source(*each)) for each in spans)


def _short(text: str) -> str:
    return shorten(text, 70, placeholder=" …")


def impossible(name: str, error: InputError) -> Comparison:
    return Comparison(Sentence(f"{in_quotes(name)} cannot be compared with anything."), remarks=(str(error),))


def compare_analyses(
    document: Document, settled: Settled, job: Job, fitted: Callable[[Inputs, Result], None] = lambda *_: None
) -> Comparison:
    """`fitted` is given each new result as it comes, so that stopping loses none."""

    def model_of(analysis: Analysis) -> Model:
        inputs = document.inputs(analysis)
        if known := settled.result(inputs):
            return known.model
        inputs.interpretation()
        return build_model(inputs.text, inputs.table)

    def result_of(analysis: Analysis, model: Model) -> Result:
        inputs, activity = document.inputs(analysis), f"Fitting {in_quotes(analysis.name)}"
        if known := settled.result(inputs):
            return known
        named = replace(job, watcher=lambda progress: job.report(Progress(activity, progress.fraction)))
        named.report(Progress(activity))
        result = settled.fit(model, inputs, named, time.perf_counter(), inputs.interpretation())
        fitted(inputs, result)
        return result

    others = [each for each in document.analyses if each is not document.analysis]
    return _compare([document.analysis, *others], model_of, result_of, job)


def compare(analyses: str | os.PathLike[str] | Mapping[str, Result], *, first: str | None = None) -> Comparison:
    """Compare the analyses in a project file, or named results of `workbench.fit` and `workbench.analyse`.

    The others are compared with `first`, which is otherwise the one that was on screen, or the first result.
    If no two can be compared, this raises `workbench.InputError` with the reasons.
    """
    with one_thread_of_algebra():
        found = _of_results(analyses, first) if isinstance(analyses, Mapping) else _of_project(Path(analyses), first)
    if not found.bayes_factors:
        raise InputError(" ".join([found.answer, *found.refusals]))
    return found


def _place(names: list[str], first: str | None, usual: int) -> int:
    if len(names) < 2:
        raise InputError(ALONE)
    if first is not None and first not in names:
        raise InputError(f"There is no analysis called {first}.{did_you_mean(first, names)}")
    return usual if first is None else names.index(first)


def _of_project(path: Path, first: str | None) -> Comparison:
    contents = open_project(path)
    document = contents.document
    current = _place([each.name for each in document.analyses], first, document.current)
    return compare_analyses(replace(document, current=current), Settled(contents.chains), Job())


def _of_results(results: Mapping[str, Result], first: str | None) -> Comparison:
    if not all(isinstance(each, Result) for each in results.values()):
        raise InputError("Give each name a result of workbench.fit or workbench.analyse.")
    analyses = []
    for name, result in results.items():
        plan, model = result.interpretation, result.model
        # Filling the form afresh shows what its defaults were.
        form = fill(Form(plan.kind, plan.given), model.structure.table).form if isinstance(plan, Plan) else None
        analyses.append(Analysis(name, model.script.text, form=form))
    analyses.insert(0, analyses.pop(_place(list(results), first, 0)))
    return _compare(analyses, lambda each: results[each.name].model, lambda each, _: results[each.name], Job())
