"""A program as a PyMC script, with its data."""

import json
import re

from workbench import __version__
from workbench.inference.options import FitOptions
from workbench.reports.code.densities import (
    is_plain_truncation,
    log_density,
    log_density_inside,
    support,
    without_constant,
)
from workbench.reports.code.names import one_line
from workbench.reports.code.program import Choice, Factor, Law, Program, Unknown
from workbench.reports.code.pymc_terms import FAMILIES, FROM_ZERO, arguments, spell, unnamed
from workbench.reports.code.spelling import wrapped
from workbench.reports.code.terms import ZERO, Datum, Definition, Term, Variable, call

SCRIPT, DATA = FILES = ("pymc_model.py", "pymc-data.json")
_HEADER = f'''\
"""Written by Bayes Workbench {__version__}. To run it, keep {DATA} in the same folder:

    pip install pymc arviz
    python {SCRIPT}
"""
'''
_IMPORTS = {
    "az": "import arviz as az",
    "np": "import numpy as np",
    "pm": "import pymc as pm",
    "pt": "import pytensor.tensor as pt",
    "special": "from scipy import special",
}
_INDENT = "    "


def pymc_files(program: Program, options: FitOptions) -> dict[str, str]:
    lines = [f'data = json.loads(Path(__file__).with_name("{DATA}").read_text(encoding="utf-8"))']
    for datum in program.all(Datum):
        source = f'data["{datum.name}"]'
        note = ", ".join(filter(None, [datum.note, "numbered from 0" if datum.picks_from else ""]))
        lines += wrapped(f"{datum.name} = {f'np.array({source})' if datum.size else source}", "", "#", note)
    definitions = [each for each in program.all(Definition) if not each.formula.varies]
    lines += [line for each in definitions for line in _assignment(each, spell(each.formula), "")]
    lines += ["", f"with pm.Model({'coords=data["coords"]' * bool(program.levels)}) as model:"]
    lines += [line for step in program.steps if step not in definitions for line in _step(step)]
    lines += [
        "",
        'if __name__ == "__main__":',
        f"    trace = pm.sample({options.draws}, chains={options.chains}, random_seed={options.seed}, model=model)",
        "    print(az.summary(trace))",
    ]
    code = "\n".join(lines)
    imports = "\n".join(line for name, line in _IMPORTS.items() if re.search(rf"\b{name}\.", code))
    remarks = "".join(f"# {one_line(each)}\n" for each in program.remarks)
    data = program.data(first_position=0) | {"coords": {each.name: each.labels for each in program.levels}}
    script = f"{_HEADER}\n{remarks}\nimport json\nfrom pathlib import Path\n\n{imports}\n\n{code}\n"
    return {SCRIPT: script, DATA: json.dumps(data)}


def _assignment(variable: Variable, code: str, indent: str = _INDENT) -> list[str]:
    if len(wrapped(f"{variable.name} = {code}", indent)) > 1 and not code.startswith("pm."):
        code = f"({code})"
    return wrapped(f"{variable.name} = {code}", indent, "#", variable.note)


def _made(kind: str, name: str, *parts: str) -> str:
    return f"pm.{kind}({', '.join([f'"{name}"', *filter(None, parts)])})"


def _dimensions(variable: Variable) -> str:
    return f'dims="{variable.size.levels.name}"' if variable.size and variable.size.levels else ""


def _potential(name: str, formula: Term, note: str = "") -> list[str]:
    # A potential must be a tensor, and a new one, since PyMC renames it.
    code = spell(formula) if formula.varies and formula.operands else f"pt.sum({spell(formula)})"
    return wrapped(_made("Potential", name, code), _INDENT, "#", note)


def _ready_made(law: Law) -> tuple[str, list[str]] | None:
    """PyMC's own class for a distribution, and its arguments."""
    if law.name in FAMILIES:
        return law.name, arguments(law)
    if is_plain_truncation(law):
        ends = [f"{side}={spell(end)}" for side, end in zip(("lower", "upper"), law.ends, strict=True) if end]
        return "Truncated", [unnamed(law.inner[0]), *ends]
    return None


def _step(step: Variable) -> list[str]:
    match step:
        case Definition() if step.reported:
            return _assignment(step, _made("Deterministic", step.name, spell(step.formula), _dimensions(step)))
        case Definition():
            return _assignment(step, spell(step.formula))
        case Choice():
            return _assignment(step, f"{_made('Categorical', step.name, f'p={spell(step.weights)}')} + 1")
        case Unknown():
            return _unknown(step)
        case Factor():
            return _factor(step)
    return []


def _unknown(unknown: Unknown) -> list[str]:
    law, size, (lower, upper) = unknown.law, unknown.size, unknown.bounds
    shape = [_dimensions(unknown) or f"shape={size.count}"] if size else []
    if unknown.ordered and size:
        shape += ["default_transform=pm.distributions.transforms.ordered", f"initval=np.linspace(-1, 1, {size.count})"]
    # PyMC starts other truncated families at their centre, even if that is on a limit, where no sampler can begin.
    starts_inside = law.name != "Truncated" or law.inner[0].name == "Normal"
    if unknown.bounds == support(law) and starts_inside and (found := _ready_made(law)):
        return _assignment(unknown, _made(found[0], unknown.name, *found[1], *shape))

    # A flat distribution over the right range, and then the density as a term of its own.
    formula = log_density_inside(without_constant(law), unknown.term)
    if lower and upper:
        code = _made("Uniform", unknown.name, f"lower={spell(lower)}", f"upper={spell(upper)}", *shape)
        formula = formula + call("log", upper - lower) if lower.varies or upper.varies else formula
    elif (end := lower or upper) and lower != ZERO:
        distance = _made("HalfFlat", f"{unknown.name}__distance", *shape)
        shifted = f"{spell(end)} {'+' if lower else '-'} {distance}"
        code = _made("Deterministic", unknown.name, shifted, _dimensions(unknown))
    else:
        code = _made("HalfFlat" if lower else "Flat", unknown.name, *shape)
    return [*_assignment(unknown, code), *([] if formula == ZERO else _potential(f"{unknown.name}__prior", formula))]


def _factor(factor: Factor) -> list[str]:
    law, value = factor.law, factor.value
    if law is None or not factor.observed:
        return _potential(factor.name, log_density_inside(law, value) if law else value, factor.note)
    found = _ready_made(law)
    if law.name == "Mixture" and not any(weight.size for weight in law.arguments):
        if all(part.name in FAMILIES and support(part) == (None, None) for part in law.inner):
            weights = f"w=[{', '.join(map(spell, law.arguments))}]"
            found = law.name, [weights, f"comp_dists=[{', '.join(map(unnamed, law.inner))}]"]
    if found is None:
        return _potential(factor.name, log_density(law, value), factor.note)
    extra = {"Multinomial": f"n={spell(value)}.sum()", "OrderedLogistic": "compute_p=False"}.get(law.name, "")
    observed = f"observed={spell(value - 1 if law.name in FROM_ZERO else value)}"
    return wrapped(_made(found[0], factor.name, *found[1], extra, observed), _INDENT, "#", factor.note)
