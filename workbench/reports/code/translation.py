"""From a checked model to a program, one statement at a time."""

from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.table import UNSEEN
from workbench.distributions.categorical import Classes
from workbench.errors import InputError, ModelError
from workbench.expressions import graph
from workbench.expressions.ranges import value_range
from workbench.inference.priors import informed
from workbench.language import syntax
from workbench.language.building import parameter_ranges
from workbench.language.coordinates import coordinates
from workbench.language.model import Model, Observation, Parameter, Quantity
from workbench.language.syntax import Expression
from workbench.language.written import Written
from workbench.phrases import counted
from workbench.reports.code.densities import extreme, support
from workbench.reports.code.formulas import Formulas, Rows, note_on, title_note
from workbench.reports.code.laws import Laws, pooled
from workbench.reports.code.program import Bounds, Choice, Factor, Law, Program, Unknown, with_needs
from workbench.reports.code.terms import (
    ONE,
    ZERO,
    Definition,
    Levels,
    Size,
    Term,
    Variable,
    call,
    named,
    repeated,
)

# With this many rows for each member, the data pin it down, and the centred form samples better.
_ROWS_FOR_CENTRING = 30


def translate(model: Model, title: str) -> Program:
    if not model.structure.parameters:
        raise InputError("Nothing in this model is unknown, so Stan and PyMC would have nothing to sample.")
    return _Translation(model).program(title)


class _Translation:
    def __init__(self, model: Model) -> None:
        self.model, self.structure = model, model.structure
        self.formulas, self.ranges = Formulas(model), parameter_ranges(model)
        self.names = self.formulas.names
        self.steps: list[Variable] = []
        self.classes: list[Levels] = []

    def program(self, title: str) -> Program:
        quantities = [each for each in self.structure.context.quantities if graph.size(each.node)]
        for quantity in quantities:
            if self.model.script.line(quantity.line).distribution:
                self._declare(quantity)
            elif isinstance(definition := self.formulas.define(quantity.name), Definition):
                definition.reported = True
                self.steps.append(definition)
        remarks = [title, *map(self._observe, self.structure.observations)]
        if UNSEEN in self.structure.table.excluded:
            remarks.append("Only the rows that had been played in are included.")
        steps = with_needs(sorted(self.steps, key=lambda step: step.line))
        sizes = tuple(self.formulas.sizes.values())
        levels = (*(size.levels for size in sizes if size.levels), *self.classes)
        return Program(tuple(filter(None, remarks)), tuple(steps), sizes, levels)

    def _written(self, line: int) -> Written:
        written = self.model.script.line(line).distribution
        assert written
        return written

    # Parameters

    def _declare(self, quantity: Quantity) -> None:
        formulas, written = self.formulas, self._written(quantity.line)
        shape = formulas.scope.defined[quantity.name]
        rows = formulas.every_row(shape, quantity.name, quantity.line)

        def one_row_of_each_group(expression: Expression) -> Rows | None:
            value, groups = formulas.value(expression), shape.grouping
            if not (groups and value.columns):
                return None
            masks = [each for each in (groups.missing, value.missing) if each is not None]
            filled = np.flatnonzero(~np.any([np.zeros(graph.size(groups.rows), bool), *masks], axis=0))
            return replace(rows, positions=filled[np.unique(groups.rows.value[filled], return_index=True)[1]])

        written = written.unwrapped
        law = Laws(formulas, self.ranges, rows, shape.grouping, one_row_of_each_group).law(written)
        name = self.names.claim(quantity.name)
        size = None if quantity.node.length is None else rows.size
        outline = Variable(name, size, note_on(quantity.name, name, quantity.title), quantity.line)
        if isinstance(quantity, Parameter):
            step = self._parameter(quantity, outline, law, rows)
        else:
            step = _defined(outline, repeated(law.arguments[0] if law.name == "Known" else pooled(law), size))
        formulas.declared[quantity.name] = step
        self.steps.append(step)

    def _parameter(self, parameter: Parameter, outline: Variable, law: Law, rows: Rows) -> Variable:
        if parameter.prior.atoms():
            return self._with_atoms(outline, law)
        if law.name == "Ordered":
            return self._ordered(parameter, outline, law.inner[0])
        if law.name == "Dirichlet":
            return Unknown(**vars(outline), law=Law(law.name, (repeated(law.arguments[0], outline.size),)))
        if self._is_better_standardised(parameter):
            *shape, location, scale = law.arguments
            standard = Law("Normal" if law.name == "LogNormal" else law.name, (*shape, ZERO, ONE))
            z = named(Unknown(**self._beside(outline, "z", "standardised (non-centred)"), law=standard))
            inner = location + scale * z
            return _defined(outline, call("exp", inner) if law.name == "LogNormal" else inner)
        return Unknown(**vars(outline), law=law, bounds=self._bounds(parameter, law, rows))

    def _beside(self, outline: Variable, suffix: str, words: str) -> dict[str, Any]:
        """The fields of a variable that helps to state another."""
        name = self.names.fresh(f"{outline.name} {suffix}")
        return vars(outline) | {"name": name, "note": f"{outline.name}, {words}"}

    def _is_better_standardised(self, parameter: Parameter) -> bool:
        if not any(each.parameter is parameter for each in coordinates(self.structure).hierarchies):
            return False
        if any(guard.line == parameter.line for guard in self.structure.guards):
            # Only the centred form rules out a scale that comes to less than 0.
            return False
        if parameter.form:
            return parameter.form == "NonCentred"
        few_rows = self.structure.rows_used < _ROWS_FOR_CENTRING * graph.size(parameter.node)
        return few_rows or parameter.node not in informed(self.structure)

    def _bounds(self, parameter: Parameter, law: Law, rows: Rows) -> Bounds:
        """The prior's, narrowed by any that the data set, as those of Uniform(0, top) do."""
        bounds, narrowed = list(support(law)), coordinates(self.structure).supports[parameter]
        for side, (end, own) in enumerate(zip(narrowed, parameter.prior.support(), strict=True)):
            if end is not own and not end.varies:
                (numbers,), word = self.model.numbers(end), ("least", "most")[side]
                wall = self.formulas.datum(f"{word} {parameter.name}", numbers, rows, f"the {word} that the data allow")
                bounds[side] = extreme(("max", "min")[side], wall, bounds[side])
        return bounds[0], bounds[1]

    def _ordered(self, parameter: Parameter, outline: Variable, law: Law) -> Variable:
        lower, upper = support(law)
        if not (lower or upper):
            return Unknown(**vars(outline), law=law, ordered=True)
        # Neither target has vectors that are both ordered and bounded, so an unbounded one is bent into the range.
        free = named(Unknown(**self._beside(outline, "free", "without its bounds"), law=Law("Flat"), ordered=True))
        if lower and upper:
            share = call("inv_logit", free)
            value = lower + (upper - lower) * share
            stretch = call("log", (upper - lower) * share * call("inv_logit", -free))
        elif lower:
            value, stretch = lower + call("exp", free), free
        elif upper:
            value, stretch = upper - call("exp", -free), -free
        definition, (low, high) = _defined(outline, value), value_range(parameter.node, self.ranges)
        inside = replace(named(definition), low=low, high=high)
        self.steps.append(Factor(**self._beside(outline, "prior", "prior"), value=inside, law=law))
        self.steps.append(Factor(**self._beside(outline, "jacobian", "change of variables"), value=stretch))
        return definition

    def _with_atoms(self, outline: Variable, law: Law) -> Variable:
        """One candidate for each part of the prior, and a choice between them (Carlin and Chib 1995)."""
        if self.structure.guards:
            raise ModelError(
                "a Mixture prior with Known values cannot be exported when some values of the parameter make a "
                "formula or the data impossible. Export each part of the prior as an analysis of its own.",
                outline.line,
            )
        candidates = tuple(
            part.arguments[0]
            if part.name == "Known"
            else named(Unknown(**self._beside(outline, "slab", "if not a Known value"), law=part, bounds=support(part)))
            for part in law.inner
        )
        size = Size(len(candidates))
        fields = self._beside(replace(outline, size=None), "part", "which part of its prior holds")
        weights = Term("list", law.arguments, size=size)
        choice = Choice(**fields, weights=weights, log_weights=self.names.fresh("log weight"))
        picked = Term("pick", (Term("list", candidates, size=size), named(choice)))
        return _defined(outline, repeated(picked, outline.size))

    # Data

    def _observe(self, observation: Observation) -> str:
        """Returns a remark on its rows, if they need one."""
        formulas, count, line = self.formulas, len(observation.rows), observation.line
        if not count:
            return f"There are no rows of {observation.name}, so its line is left out."
        written, target = self._written(line), self.model.script.line(line).statement.target
        words = formulas.wording(target, line) if syntax.names_in(target) else "observed"
        if observation.summarised:
            self._summary(observation, target, written)
            return ""
        key = (observation.rows.tobytes(), self.structure.context.outcomes[line].node.length)
        if key not in formulas.sizes:
            alone = len(self.structure.counted) == 1 or count == self.structure.table.rows
            formulas.sizes[key] = Size(count, self.names.fresh("N" if alone else f"N {words}"))
        rows = Rows(observation.rows, formulas.sizes[key], words, line)
        values = [formulas.value(expression) for part in written.parts() for _, expression in part.arguments]
        groups = next((value.grouping for value in values if value.grouping), None)
        if written.name == "Multinomial" and groups:
            law = Laws(formulas, self.ranges, replace(rows, positions=groups.rows.value)).law(written)
        else:
            law = Laws(formulas, self.ranges, rows, groups).law(written)

        numbers = np.broadcast_to(self.model.numbers(observation.values)[0], count)
        if law.discrete or formulas.value(target).node.length is None:
            outcome = formulas.datum(words, numbers, rows, whole=law.discrete)
        elif (outcome := formulas.term(target, rows)).variable is None:
            outcome = named(Definition(self.names.fresh(words), rows.size, observation.name, line, formula=outcome))
        column = formulas.scope.column(target)
        if written.name == "Categorical" and (groups or (column and column.is_text)):
            labels = (groups or formulas.scope.detached().grouping([target])).labels
            self.classes.append(Levels(self.names.fresh(f"{words} class"), f"the classes of {words}", labels))
        outcome = replace(outcome, low=float(numbers.min()), high=float(numbers.max()))
        self._add_observed(observation, outcome, law)
        left_out = len(observation.left_out)
        return f"The data hold {counted(count, 'row')} of {words}, with {left_out:,} left out." if left_out else ""

    def _add_observed(self, observation: Observation, outcome: Term, law: Law) -> None:
        assert outcome.variable
        name = outcome.variable.name
        note = title_note(observation.title, int(isinstance(observation.distribution, Classes)))
        if any(isinstance(step, Factor) and step.name == name for step in self.steps):
            name = self.names.fresh(name)
        self.steps.append(Factor(name, outcome.size, note, observation.line, value=outcome, law=law, observed=True))

    def _summary(self, observation: Observation, target: Expression, written: Written) -> None:
        assert isinstance(target, syntax.Call)
        formulas, line = self.formulas, observation.line
        rows = Rows(np.arange(1), Size(1), "", line)
        given = {
            name: formulas.datum(f"sample {name}", formulas.numbers(formulas.value(expression), rows), rows)
            for name, expression in zip(target.keywords, target.operands, strict=True)
        }
        count, mean, sd = (given[name] for name in ("n", "mean", "sd"))
        location, scale = Laws(formulas, self.ranges, rows).law(written).arguments
        self._add_observed(observation, mean, Law("Normal", (location, scale / call("sqrt", count))))
        spread = -(count - 1) * (call("log", scale) + (sd / scale) ** 2 / 2)
        name, note = self.names.fresh("sample spread"), "what the sample's sd adds to its mean"
        self.steps.append(Factor(name, None, note, line, value=spread, observed=True))


def _defined(outline: Variable, formula: Term) -> Definition:
    return Definition(**vars(outline), formula=formula, reported=True)
