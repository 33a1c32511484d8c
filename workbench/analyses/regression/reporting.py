"""What a fitted regression says: its sentence, its tables and plots, and its own checks."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.analyses.regression.equation import Equation
from workbench.analyses.regression.families import FAMILY_PARAMETERS, LogNormal, Normal, Ordinal
from workbench.analyses.regression.least_squares import is_separated
from workbench.analyses.regression.terms import Coefficient, present_labels
from workbench.analyses.scales import two_digits
from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.language.syntax import quoted
from workbench.phrases import counted, listed
from workbench.results.answer import chance
from workbench.results.checks import Check
from workbench.results.figures.marks import Figure, Grid
from workbench.results.figures.several import MOST_TREES, forest
from workbench.results.figures.tables import MOST_ROWS, estimate_cells, estimate_headers
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.view import Question, View
from workbench.results.wording import Naming, coarse_resolution, level_text, rounded, shortened, titled

ABOVE_ZERO = Question(0.0, math.inf)
# With one sd of a predictor worth less uncertainty than this, in logs, nothing is running off to infinity.
_PINNED = 0.35


def _ratios(marginal: Marginal, level: float, step: float = 1.0) -> tuple[str, str]:
    """The median and the equal-tailed interval of the exponential, each to the digits that mean something."""

    def text(value: float) -> str:
        ratio = math.exp(min(value * step, 700))
        return rounded(ratio, ratio * min(coarse_resolution(marginal) * step / 2, 0.1) or ratio / 1000)

    return text(marginal.median), " to ".join(map(text, marginal.equal_tailed(level)))


def _step(coefficient: Coefficient) -> tuple[float, str]:
    """A change of a predictor that the data can speak of, and its words."""
    (variable,), (size,) = coefficient.variables, coefficient.sizes
    if variable.level:
        return 1.0, f"having {variable.words} “{variable.level}” rather than “{variable.reference}”"
    if variable.formula == f"log({quoted(variable.columns[0])})":
        return math.log(2), f"each doubling of {variable.columns[0]}"
    if size is None:
        return 1.0, f"having {variable.words} at 1 rather than 0"
    if not size or 0.3 <= size < 30:
        return 1.0, f"each extra {variable.one_unit} of {variable.words}"
    step = 10.0 ** math.floor(math.log10(size))
    return (
        step,
        f"each extra {Naming('', '', variable.unit or 'units').with_unit(rounded(step, step))} of {variable.words}",
    )


def conclusions(equation: Equation, posterior: Posterior, view: View) -> list[str]:
    """About the coefficient that is in focus, or else the first."""
    family, names = equation.family, equation.names
    coefficient = next((each for each, name in names.items() if name == view.focus), equation.coefficients[0])
    order = [f"From low to high, {family.words} is {family.order_words}."] if isinstance(family, Ordinal) else []
    if len(coefficient.variables) > 1:
        first, *rest = coefficient.variables
        parts = (
            f"{each.words} goes from {each.reference} to {each.level}" if each.level else f"{each.words} rises by 1"
            for each in rest
        )
        if set(rest) == {first}:
            return [f"This is how far the line in {first.words} bends: upwards if it is above 0.", *order]
        return [f"This is how far the effect of {first.label} changes when {listed(parts)}.", *order]
    marginal, (step, change) = posterior.marginal(names[coefficient]), _step(coefficient)
    if family.ratio:
        ratio, ends = _ratios(marginal, view.level, step)
        effect = f"{ratio} times the {family.subject} ({level_text(view.level)} interval {ends})"
    else:
        middle = marginal.median if marginal.mean is None else marginal.mean
        size, way = rounded(abs(middle) * step, coarse_resolution(marginal) * step), "lower" if middle < 0 else "higher"
        effect = f"{family.subject} about {Naming('', '', family.unit).with_unit(size)} {way}"
    setting = [f"where {listed(held)}"] if (held := equation.held(coefficient)) else []
    linked = {variable for each in names if coefficient.term[0] in each.term for variable in each.term}
    if any(variable not in linked for each in names for variable in each.term):
        setting.append("with the other predictors held fixed")
    if equation.group:
        setting.append(f"in {'a typical' if coefficient in equation.varying else 'the same'} {equation.group.name}")
    sentence = ", ".join([*setting, f"{change} goes with {effect}."])
    return [sentence[0].upper() + sentence[1:], *_all_levels(equation, coefficient, posterior), *order]


def _all_levels(equation: Equation, coefficient: Coefficient, posterior: Posterior) -> list[str]:
    """One contrast says little about a predictor with several labels."""
    names = {each.variables[0].level: name for each, name in equation.names.items() if each.term == coefficient.term}
    if len(names) < 2:
        return []
    joint, variable = Joint.of(posterior, list(names.values())), coefficient.variables[0]
    joint = replace(joint, values=np.column_stack([np.zeros(len(joint.values)), joint.values]))
    if not np.ptp(joint.values, axis=1).any():
        return []
    labels = [variable.reference, *names]
    highest, lowest = (
        f"“{labels[shares.argmax()]}” ({joint.chance(shares.max())})" for shares in (joint.highest, joint.lowest)
    )
    return [
        f"Of all {len(labels)} labels of {variable.words}, the highest {equation.family.subject} most likely goes "
        f"with {highest}, and the lowest with {lowest}. The table “Coefficients” has each contrast."
    ]


def exhibits(equation: Equation) -> dict[str, Exhibit]:
    found = {
        "coefficients": Exhibit("Coefficients", partial(_table, equation), is_table=True),
    }
    if equation.coefficients:
        found["coefficient-plot"] = Exhibit("Coefficient plot", partial(_plot, equation))
    if group := equation.group:
        for name, words in equation.by_group.items():
            found[f"groups {name}"] = Exhibit(f"{words[0].upper()}{words[1:]} by {group.name}", partial(_groups, name))
        found["groups"] = Exhibit(f"Table by {group.name}", partial(_group_table, equation, group.name), is_table=True)
    return found


def _table(equation: Equation, posterior: Posterior, view: View, *_: object) -> Figure:
    family, rows = equation.family, []
    slopes = {name: each.label for each, name in equation.names.items()}
    shown = {*slopes, *equation.intercepts, *equation.spreads, *equation.by_group}
    rest = {
        name: _own_words(equation, name)
        for each in posterior.structure.quantities
        if each.name not in shown
        for name in each.element_names
    }
    for name, words in (equation.intercepts | slopes | equation.spreads | rest).items():
        marginal = posterior.marginal(name)
        sign = chance(marginal, ABOVE_ZERO) if name in slopes else ""
        ratios = (_ratios(marginal, view.level) if name in slopes else ("", "")) if family.ratio else ()
        rows.append((words, *estimate_cells(marginal, view), sign, *ratios))
    headers = ("Term", *estimate_headers(view), "Above 0", *((family.ratio, "Its interval") if family.ratio else ()))
    said = [f"Change in {family.linear_words} for one unit of each predictor.", _explained(equation, posterior)]
    if equation.centres:
        typical = (f"{each.words} {rounded(centre, 0)}" for each, centre in equation.centres.items())
        products = any(len(each.variables) > 1 for each in equation.coefficients)
        said.append(f"Typical values{', from which products are measured' * products}: {listed(typical, 5)}.")
    return Figure(grid=Grid(headers, tuple(rows)), caption=" ".join(filter(None, said)))


def _own_words(equation: Equation, name: str) -> str:
    """For a parameter of the family."""
    if isinstance(family := equation.family, Ordinal):
        place = int(name[name.rindex("[") + 1 : -1])
        return f"Cut {family.classes[place - 1]} | {family.classes[place]}"
    return FAMILY_PARAMETERS[name.rstrip("_")]


def _explained(equation: Equation, posterior: Posterior) -> str:
    family = equation.family
    if type(family) not in (Normal, LogNormal) or len(values := family.values) < 3 or not np.ptp(values):
        return ""
    total = float(np.var(np.log(values) if family.ratio else values, ddof=1))
    name = next(each.name for each in reversed(posterior.structure.quantities) if each.name.rstrip("_") == "sigma")
    share = max(1 - posterior.marginal(name).median ** 2 / total, 0)
    return f"The model accounts for about {share:.0%} of the variance (R², allowing for overfitting)."


def _reach(coefficient: Coefficient) -> float:
    return math.prod(size or 1.0 for size in coefficient.sizes)


def _plot(equation: Equation, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
    joint, rows = Joint.of(posterior, list(equation.names.values())), {}
    for place, each in enumerate(equation.coefficients):
        words = each.label
        if len(each.sizes) == 1 and each.sizes[0]:
            words = f"{shortened(words, 30)} +{two_digits(_reach(each))} {each.variables[0].unit}".strip()
        rows[words + " " * place * (words in rows)] = joint.marginal(joint.values[:, place] * _reach(each))
    family = equation.family
    figure = forest(
        rows, view, earlier, held, f"change in {family.linear_words}{f' ({family.unit})' * bool(family.unit)}"
    )
    low, high = figure.x_range
    room = 0.04 * (high - low)
    return replace(
        figure,
        x_range=(min(low, -room) if low > 0 else low, max(high, room) if high < 0 else high),
        caption=f"{figure.caption} So that they can be compared, each number moves by one standard deviation.",
    )


def _elements(posterior: Posterior, name: str) -> dict[str, str]:
    """By label."""
    quantity = next(each for each in posterior.structure.quantities if each.name == name)
    return dict(zip(quantity.labels or (), quantity.element_names, strict=True))


def _groups(name: str, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
    if not (elements := _elements(posterior, name)):
        return Figure(message="There are no groups yet.")
    rows = {label: posterior.marginal(element) for label, element in list(elements.items())[:MOST_TREES]}
    # In a drag the rows must not swap places, so they keep the order of the data.
    quantity = posterior.structure.elements[next(iter(elements.values()))][0]
    figure = forest(rows, view, earlier, held, titled(name, quantity.title).phrase)
    cut = f" These are the first {MOST_TREES} of {len(elements):,}." * (len(elements) > MOST_TREES)
    return replace(figure, caption=figure.caption + cut)


def _group_table(equation: Equation, group: str, posterior: Posterior, view: View, *_: object) -> Figure:
    columns = [_elements(posterior, name) for name in equation.by_group]
    rows = tuple(
        (label, *(cell for each in columns for cell in estimate_cells(posterior.marginal(each[label], False), view)))
        for label in list(columns[0])[:MOST_ROWS]
    )
    headers = (part for words in equation.by_group.values() for part in (words, estimate_headers(view)[1]))
    cut = f" These are the first {MOST_ROWS:,} of {len(columns[0]):,}." * (len(columns[0]) > MOST_ROWS)
    return Figure(grid=Grid((group, *headers), rows), caption=f"Medians, each pulled towards the other groups'.{cut}")


def checks(equation: Equation, posterior: Posterior) -> list[Check]:
    family, coefficients = equation.family, equation.coefficients
    found, rows = family.checks(), int(family.usable.sum())
    for column in dict.fromkeys(variable.factor for each in coefficients for variable in each.term if variable.factor):
        present = present_labels(column, family.usable)
        if absent := [label for label in column.levels or column.groups[0] if label not in present]:
            detail = f"Nothing is estimated for {listed(absent)}. The other labels are compared with {present[0]}."
            found.append(Check("rows", "note", f"Not every label of {column.name} has usable rows", detail))
    if 0 < rows < len(coefficients) + 1 + family.is_measured:
        detail = (
            f"{counted(rows, 'row')} cannot settle {counted(len(coefficients), 'coefficient')} and the rest of the "
            "model, so the result rests on the priors. Drop a predictor, or add data."
        )
        return [*found, Check("prior", "warning", "There are too few rows for so many coefficients", detail)]
    parameters, sides = posterior.structure.parameters, family.sides() if rows else None
    if sides is not None and abs(sides.sum()) == rows:
        detail = "With nothing to tell the rows apart by, every effect here rests on the prior."
        return [*found, Check("prior", "warning", "The outcome is at the same extreme in every row", detail)]
    if rows and coefficients and parameters and not family.is_measured:
        widest = max(posterior.marginal(name).width * _reach(each) for each, name in equation.names.items())
        if widest > _PINNED and is_separated(family, coefficients, parameters[0]):
            detail = (
                "For some rows the outcome is foretold without a single exception, so the data set no limit on how "
                "large an effect is. Its size here rests on the prior."
            )
            found.append(Check("prior", "warning", "The outcome is perfectly separated", detail))
    return found
