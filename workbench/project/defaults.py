"""Which of an analysis's priors the program supplied, and which the user chose."""

from contextlib import suppress

from workbench.analyses.writing import Supplied
from workbench.errors import InputError
from workbench.inference.priors import informed
from workbench.language.model import Model
from workbench.language.script import Line, Script, read_script
from workbench.project.document import Analysis
from workbench.results.comparison.entry import StatedPrior


def _source(script: Script, line: Line) -> str:
    return "".join(script.right_side(line.number).split())


def _supplied(analysis: Analysis, script: Script) -> dict[int, Supplied]:
    stated = (line.number for line in script.lines if line.distribution)
    return dict(zip(stated, analysis.form.supplied if analysis.form else (), strict=False))


def stated_priors(analysis: Analysis, model: Model) -> tuple[StatedPrior, ...]:
    script, structure = model.script, model.structure
    supplied = _supplied(analysis, script)
    offered: set[tuple[str | None, str]] = set()
    with suppress(InputError):
        earlier = read_script(analysis.offered_text)
        offered = {(line.statement.name, _source(earlier, line)) for line in earlier.lines}

    def is_default(line: Line) -> bool:
        if analysis.form is None:
            return (line.statement.name, _source(script, line)) in offered
        return line.number not in supplied or "".join(supplied[line.number].default.split()) == _source(script, line)

    unknowns, adjustable = {each.name for each in structure.parameters}, {each.line for each in script.controls}
    found = []
    for parameter in structure.parameters:
        own = script.line(parameter.line)
        constants = script.feeding([own.statement.value], priors=False) - unknowns
        lines = [own, *(line for line in script.lines if line.statement.name in constants)]
        # A group's prior such as Normal(mu, tau) has no number of its own to choose.
        if parameter.node in informed(structure) and any(line.number in adjustable for line in lines):
            key = supplied[own.number].key if own.number in supplied else ""
            text = " ".join(_source(script, line) for line in lines)
            found.append(StatedPrior(parameter.name, key, text, all(map(is_default, lines))))
    return tuple(found)


def default_lines(analysis: Analysis) -> str:
    """A form's model with its default priors and without its data, to be remembered once the form is left behind."""
    try:
        script = read_script(analysis.text)
    except InputError:
        return ""
    supplied, kept = _supplied(analysis, script), []
    for line in script.lines:
        given, statement = supplied.get(line.number), line.statement
        if not (given and given.key.startswith("data ")):
            value = given.default if given else script.right_side(line.number)
            kept.append(f"{script.source(line.number, statement.target.span)} {statement.relation} {value}\n")
    return "".join(kept)
