"""A program as Stan code, with its data and a key to its level numbers."""

import json
from collections.abc import Iterable
from dataclasses import replace

from workbench import __version__
from workbench.inference.options import FitOptions
from workbench.reports.code.densities import (
    HALVES,
    is_plain_truncation,
    log_density,
    log_density_inside,
    without_constant,
)
from workbench.reports.code.names import one_line
from workbench.reports.code.program import Choice, Factor, Law, Program, Unknown, terms_of, with_needs
from workbench.reports.code.spelling import wrapped
from workbench.reports.code.stan_terms import COMPARING, FAMILIES, StanSpelling, size_text
from workbench.reports.code.terms import ONE, ZERO, Datum, Definition, Term, Variable, call, repeated

MODEL, DATA, KEY = FILES = ("model.stan", "stan-data.json", "stan-levels.txt")
# For each family, the argument that may go through a link, that link's inverse, and Stan's name for the pair.
_LINKS = {
    "Bernoulli": (0, "inv_logit", "bernoulli_logit"),
    "Binomial": (1, "inv_logit", "binomial_logit"),
    "Poisson": (0, "exp", "poisson_log"),
    "NegativeBinomial": (0, "exp", "neg_binomial_2_log"),
}
_HEADER = """\
// Written by Bayes Workbench {version}.{key}
//
// To run it in R, with CmdStanR:
//   fit <- cmdstanr::cmdstan_model("{model}")$sample(
//     data = "{data}", chains = {chains}, iter_sampling = {draws}, seed = {seed})
//   fit$summary()
// Or in Python, with CmdStanPy:
//   from cmdstanpy import CmdStanModel
//   fit = CmdStanModel(stan_file="{model}").sample(
//       data="{data}", chains={chains}, iter_sampling={draws}, seed={seed})
//   print(fit.summary())
"""
_COMPARISON = """\
  vector {name}(vector left, vector right) {{
    vector[rows(left)] holds;
    for (i in 1:rows(left)) holds[i] = left[i] {sign} right[i];
    return holds;
  }}"""


def stan_files(program: Program, options: FitOptions) -> dict[str, str]:
    settings = {"chains": options.chains, "draws": options.draws, "seed": options.seed % 2**31}
    key = f" {KEY} says which number stands for which level." * bool(program.levels)
    header = _HEADER.format(version=__version__, model=MODEL, data=DATA, key=key, **settings)
    remarks = "".join(f"// {one_line(each)}\n" for each in program.remarks)
    data = {size.name: size.count for size in program.sizes} | program.data(first_position=1)
    return {MODEL: f"{remarks}{header}\n{_Writer(program).code()}", DATA: json.dumps(data), KEY: _key(program)}


def _key(program: Program) -> str:
    lines = []
    for levels in program.levels:
        numbered = (f"{number:>5}  {one_line(label)}" for number, label in enumerate(levels.labels, 1))
        lines += [f"Numbers for {one_line(levels.words)}:", *numbered, ""]
    return "\n".join(lines) or "This model has no levels.\n"


def _line(code: str, note: str = "", depth: int = 1) -> list[str]:
    return wrapped(code, "  " * depth, "//", note)


def _shape(variable: Variable, bounds: str = "") -> str:
    return f"vector{bounds}[{size_text(variable.size)}]" if variable.size else f"real{bounds}"


class _Writer:
    def __init__(self, program: Program) -> None:
        self.program, self.spell = program, StanSpelling()

    def code(self) -> str:
        program = self.program
        definitions, choices = program.all(Definition), program.all(Choice)
        varying = [each for each in definitions if each.formula.varies]
        factors: list[Unknown | Factor] = [each for each in program.steps if isinstance(each, Unknown | Factor)]
        chosen = [each for each in factors if choices and isinstance(each, Factor) and each.observed]
        factors = [each for each in factors if each not in chosen]
        # Whatever is both reported and part of the density is worked out once. The rest need not be in the output.
        in_density = _among(varying, with_needs(factors))
        shared = _among(varying, with_needs(each for each in in_density if each.reported))
        afterwards = _among(varying, with_needs(each for each in varying if each.reported))
        blocks = {
            "data": [
                *(line for size in program.sizes for line in _line(f"int<lower=1> {size.name};")),
                *(line for each in program.all(Datum) for line in self._datum(each)),
            ],
            "transformed data": self._definitions(each for each in definitions if not each.formula.varies),
            "parameters": [line for each in program.all(Unknown) for line in self._unknown(each)],
            "transformed parameters": [
                *self._definitions(shared),
                *(line for each in choices for line in self._chances(each, chosen, varying)),
            ],
            "model": [
                *self._definitions(each for each in in_density if each not in shared),
                *(line for each in factors for line in self._factor(each)),
                *(f"  target += log_sum_exp({each.log_weights});" for each in choices),
            ],
            "generated quantities": [
                *(f"  int {each.name} = categorical_rng(softmax({each.log_weights}));" for each in choices),
                *self._definitions(each for each in afterwards if each not in shared),
            ],
        }
        helpers = [_COMPARISON.format(name=COMPARING[sign], sign=sign) for sign in sorted(self.spell.comparisons)]
        filled = {name: lines for name, lines in ({"functions": helpers} | blocks).items() if lines}
        return "".join("\n".join([f"{name} {{", *lines, "}\n"]) for name, lines in filled.items())

    def _datum(self, datum: Datum) -> list[str]:
        kind = _shape(datum)
        if datum.size and datum.values.ndim == 2:
            kind = f"matrix[{size_text(datum.size)}, {datum.values.shape[1]}]"
        elif datum.size and datum.whole:
            bounds = f"<lower=1, upper={size_text(datum.picks_from)}>" if datum.picks_from else ""
            kind = f"array[{size_text(datum.size)}] int{bounds}"
        return _line(f"{kind} {datum.name};", datum.note)

    def _definitions(self, definitions: Iterable[Definition], depth: int = 1) -> list[str]:
        return [
            line
            for each in definitions
            for line in _line(f"{_shape(each)} {each.name} = {self.spell(each.formula)};", each.note, depth)
        ]

    def _unknown(self, unknown: Unknown) -> list[str]:
        bound = replace(self.spell, inline=True)
        ends = [f"{side}={bound(end)}" for side, end in zip(("lower", "upper"), unknown.bounds, strict=True) if end]
        kind = _shape(unknown, f"<{', '.join(ends)}>" if ends else "")
        if unknown.ordered or unknown.law.name == "Dirichlet":
            kind = kind.replace("vector", "ordered" if unknown.ordered else "simplex", 1)
        return _line(f"{kind} {unknown.name};", unknown.note)

    def _factor(self, step: Unknown | Factor) -> list[str]:
        law, note = step.law, step.note if isinstance(step, Factor) else ""
        value = step.value if isinstance(step, Factor) else step.term
        if law is None:
            return _line(f"target += {self.spell(Term('sum', (value,)) if value.size else value)};", note)
        if law.name == "Flat":
            return [f"  // {step.name} has a flat prior."]
        is_prior, limits = not (isinstance(step, Factor) and step.observed), ""
        law = without_constant(law) if is_prior else law
        if is_plain_truncation(law) and not any(end and end.size for end in law.ends):
            limits, law = f" T[{', '.join(self.spell(end) if end else '' for end in law.ends)}]", law.inner[0]
        if law.name in HALVES:
            law = Law(HALVES[law.name], (ZERO, *law.arguments))
        if law.name not in FAMILIES:
            return self._summed("target", (log_density_inside if is_prior else log_density)(law, value), step, note)
        left = self.spell.counts(value) if law.discrete else self.spell(value)
        return _line(f"{left} ~ {self._law(law, step)}{limits};", note)

    def _law(self, law: Law, step: Variable) -> str:
        name, arguments = FAMILIES[law.name], list(law.arguments)
        if law == Law("Normal", (ZERO, ONE)):
            return "std_normal()"
        if law.name in _LINKS:
            place, inverse, linked = _LINKS[law.name]
            if arguments[place].operation == inverse:
                name, arguments[place] = linked, arguments[place].operands[0]
        if law.name == "OrderedLogistic":
            arguments[0] = repeated(arguments[0], step.size)
        return f"{name}({self.spell.arguments(replace(law, arguments=tuple(arguments)))})"

    def _summed(self, total: str, formula: Term, step: Variable, note: str, depth: int = 1) -> list[str]:
        addition = f"{total} += {replace(self.spell, in_loop=True)(formula)};"
        if not step.size:
            return _line(addition, note, depth)
        opening = _line(f"for (i in 1:{size_text(step.size)}) {{", note, depth)
        return [*opening, *_line(addition, depth=depth + 1), *_line("}", depth=depth)]

    def _chances(self, choice: Choice, observed: list[Factor], varying: list[Definition]) -> list[str]:
        """Stan has no whole-number parameters, so the choice is summed out here and drawn afterwards."""
        assert choice.weights.size
        count, total = choice.weights.size.count, f"{choice.log_weights}[{choice.name}]"
        needed = with_needs(each for step in observed for term in terms_of(step) for each in term.variables())
        lines = [
            *_line(f"vector[{count}] {choice.log_weights} = {self.spell(call('log', choice.weights))};", choice.note),
            *_line(f"for ({choice.name} in 1:{count}) {{"),
            *self._definitions(_among(varying, needed), depth=2),
        ]
        for step in observed:
            if step.law and step.law.name == "Multinomial":
                counts, chances = self.spell.counts(step.value), self.spell.arguments(step.law)
                lines += _line(f"{total} += multinomial_lpmf({counts} | {chances});", depth=2)
            else:
                formula = log_density(step.law, step.value) if step.law else step.value
                lines += self._summed(total, formula, step, step.note, depth=2)
        return [*lines, "  }"]


def _among(definitions: list[Definition], wanted: Iterable[Variable]) -> list[Definition]:
    found = set(wanted)
    return [each for each in definitions if each in found]
