"""Edits to an analysis that has a form. Its text follows the form and the data, and its priors stay put."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from workbench.analyses.form import Form, fill
from workbench.errors import InputError
from workbench.project.document import Analysis, Document
from workbench.project.pins import following_names
from workbench.project.sheet import Sheet


def followed(analysis: Analysis, sheet: Sheet, in_order: bool = False) -> Analysis:
    """A form that cannot be used keeps its last text, for the sake of its priors. The fit then says what is wrong."""
    if analysis.form is None:
        return analysis
    try:
        filled = fill(analysis.form, sheet.table, analysis.text, in_order)
    except InputError:
        return analysis
    return replace(analysis, form=filled.form, text=filled.text)


def following_data(document: Document) -> Document:
    return replace(document, analyses=tuple(followed(each, document.sheet) for each in document.analyses))


def reworded(document: Document, reword: Callable[[Form], Form], in_order: bool) -> Document:
    """The forms follow names that have changed in the sheet."""
    analyses = (replace(each, form=each.form and reword(each.form)) for each in document.analyses)
    pairs = ((each, followed(each, document.sheet, in_order)) for each in analyses)
    renamed = (following_names(old, new, document.sheet.names) if in_order else new for old, new in pairs)
    return replace(document, analyses=tuple(renamed))


def new_analysis(kind: str, sheet: Sheet) -> Analysis:
    plan, table = Form(kind, {}).plan_type, sheet.in_use
    # The last layout is the one in which numbers are typed. A new project has one column, with nothing in it.
    is_blank = not table.columns or (len(table.columns) == 1 and not table.rows)
    layouts = list(plan.layouts)[-1:] if is_blank else list(plan.layouts)
    settings = plan.suggestion(table) or max((plan.guessed(table, {"layout": each}) for each in layouts), key=len)
    return followed(Analysis(plan.title, "", form=Form(kind, settings)), sheet)


def with_settings(document: Document, **changes: str) -> Document:
    analysis, table = document.analysis, document.sheet.in_use
    assert analysis.form is not None
    plan, settings = analysis.form.plan_type, {**analysis.form.settings, **changes}
    if "layout" in changes:
        # One name can mean a column in one layout and typed numbers in another.
        names = [each.name for each in plan.settings()]
        settings = plan.guessed(table, {name: text for name, text in settings.items() if names.count(name) == 1})
    for level in (each for each in plan.settings() if each.of in changes):
        settings[level.name] = changes.get(level.name) or level.guess(table, settings)
    form = replace(analysis.form, settings={name: text for name, text in settings.items() if text})
    changed = followed(replace(analysis, form=form), document.sheet)
    assert changed.form is not None
    # The view is kept only if it is still about the same unknowns.
    unknowns = [[(each.key, each.basis) for each in one.supplied[:1]] for one in (analysis.form, changed.form)]
    view = analysis.view if unknowns[0] == unknowns[1] else replace(analysis.view, focus=None, question=None, plot=None)
    # A question that the form asked follows the form. One that the user asked stays.
    with suppress(InputError):
        if view.question and view.question == plan(analysis.form.settings, document.sheet.table).first_question:
            view = replace(view, question=None)
    return document.with_analysis(form=changed.form, text=changed.text, view=view)


def with_default_priors(document: Document) -> Document:
    """Scaled to the data as they are now."""
    assert document.analysis.form is not None
    filled = fill(replace(document.analysis.form, supplied=(), dormant=()), document.sheet.table)
    return document.with_analysis(form=filled.form, text=filled.text)
