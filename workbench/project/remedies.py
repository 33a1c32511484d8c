"""The edits that the checks offer. A change of model makes a second analysis, so that the two can be compared."""

from dataclasses import replace

from workbench.analyses.writing import DISPERSION, FREEDOM, free_name
from workbench.errors import InputError
from workbench.inference.options import LIMITS
from workbench.language.checker import observed_lines
from workbench.language.script import Line, Script, read_script
from workbench.language.summaries import is_summary
from workbench.language.syntax import names_in
from workbench.language.written import Written
from workbench.project.data_edits import with_rows_switched
from workbench.project.defaults import default_lines
from workbench.project.document import Document
from workbench.project.forms import with_settings
from workbench.project.pins import with_pin
from workbench.results.checks import Remedy

_LONGER = 4
# For each family that has a more forgiving one: the new parameter, its prior, and the new distribution.
_FORGIVING = {
    ("heavy tails", "Normal"): ("nu", FREEDOM, "StudentT({new}, {0}, {1})"),
    ("extra spread", "Poisson"): ("dispersion", DISPERSION, "NegativeBinomial({0}, {new})"),
    ("extra spread", "Binomial"): ("dispersion", DISPERSION, "BetaBinomial({0}, {new} * ({1}), {new} * (1 - ({1})))"),
}
_AS_SD = {"variance": "sqrt({})", "precision": "1 / sqrt({})"}


def with_remedy(document: Document, remedy: Remedy) -> Document:
    analysis = document.analysis
    match remedy.action:
        case "run longer":
            draws = min(_LONGER * analysis.options.draws, LIMITS["draws"][1])
            return document.with_analysis(options=replace(analysis.options, draws=max(draws, 1000)))
        case "switch off":
            return with_rows_switched(document, remedy.rows, True)
        case "wider prior":
            pinned = with_pin(document, "Wider prior", remedy.priors)
            return pinned.with_analysis(view=replace(analysis.view, plot="density"))
    view = replace(analysis.view, plot=None)
    added = document.with_added(replace(analysis, name=f"{analysis.name}, {remedy.action}", view=view))
    if analysis.form and (settings := analysis.form.plan_type.remedy(remedy.action, analysis.form.settings)):
        return with_settings(added, **settings)
    text, offered = _forgiving(document, remedy), default_lines(analysis) if analysis.form else analysis.offered_text
    # The new prior is the program's choice, so no Bayes factor may rest on it.
    return added.with_analysis(form=None, text=text, offered_text=f"{offered}\n{text.splitlines()[-1]}\n")


def _forgiving(document: Document, remedy: Remedy) -> str:
    """Every line about data that has a more forgiving family gets it, and they share the new parameter."""
    script, table = read_script(document.analysis.text), document.sheet.table
    observed = observed_lines(script, table.names)
    parts = [
        (line, part)
        for line in script.lines
        if line.distribution and line.number in observed
        for part in line.distribution.parts()
        if (remedy.action, part.name) in _FORGIVING and not is_summary(line.statement.target)
    ]
    if not parts:
        raise InputError("The model has changed since this was suggested.")
    name, (prior, title), _ = _FORGIVING[remedy.action, parts[0][1].name]
    sides = (side for line in script.lines for side in (line.statement.target, line.statement.value))
    taken = {each for side in sides for each in names_in(side)}
    while (name := free_name(name, table)) in taken:
        name += "_"
    changes = {
        (line.number, part.span): _FORGIVING[remedy.action, part.name][2].format(
            *_arguments(script, line, part), new=name
        )
        for line, part in parts
    }
    return f"{script.rewritten(changes).rstrip()}\n{name} ~ {prior}  #: {title}\n"


def _arguments(script: Script, line: Line, part: Written) -> list[str]:
    return [
        _AS_SD.get(field.name, "{}").format(script.source(line.number, given.span)) for field, given in part.arguments
    ]
