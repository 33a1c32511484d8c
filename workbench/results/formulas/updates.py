"""The way from prior to posterior, with today's numbers wherever there is a closed form."""

import math

from workbench.distributions import Beta, Flat, Gamma, InverseGamma, Known, Normal, Uniform
from workbench.distributions.base import Distribution
from workbench.expressions.graph import data
from workbench.inference.exact import Conjugate, Unmoved, components
from workbench.inference.independent import Independent
from workbench.inference.mean_and_variance import MeanAndVariance
from workbench.inference.posterior import Posterior
from workbench.language.model import Quantity
from workbench.results.formulas import kernels, predictions
from workbench.results.formulas.kernels import numbers_of, prior_counts
from workbench.results.formulas.latex import symbol, text
from workbench.results.formulas.predictions import NEXT, blend_latex, is_family
from workbench.results.formulas.statements import call_latex, model_latex
from workbench.results.formulas.working import Section, Working, distribution_latex
from workbench.results.wording import element_label

MOST_GROUPS = 6
MOST_STATEMENTS = 40
# The working's own letters. A parameter with such a name is set upright, to tell the two apart.
_TAKEN = {*"nywtSPABmed", "a_0", "b_0", "a_n", "b_n", "m_0", "s_0", "m_n", "s_n"}


def update_sections(posterior: Posterior, focus: str = "") -> list[Section]:
    """Where there are too many groups to show, the element in `focus` is among those that are."""
    if isinstance(posterior, Conjugate):
        return _conjugate(posterior)
    if isinstance(posterior, MeanAndVariance):
        return _mean_and_variance(posterior)
    if isinstance(posterior, Independent):
        return _independent(posterior, focus)
    if isinstance(posterior, Unmoved):
        return _unmoved(posterior)
    rule = (
        r"p(\theta \mid y) = \frac{p(y \mid \theta)\,p(\theta)}{p(y)}",
        r"p(y) = \int p(y \mid \theta)\,p(\theta)\,d\theta",
    )
    note = "Here θ stands for all the unknowns, and y for the data. The posterior was computed numerically."
    return [_model(posterior), Section("Bayes' rule", "posterior", rule, note), predictions.by_integral()]


def _name(quantity: Quantity, place: int = 0) -> str:
    name = text(quantity.name) if quantity.name in _TAKEN else symbol(quantity.name)
    return name if quantity.labels is None else f"{name}[{text(quantity.labels[place])}]"


def _model(posterior: Posterior) -> Section:
    lines = model_latex(posterior.model.script)
    more = f"The first {MOST_STATEMENTS} of {len(lines):,} statements." if len(lines) > MOST_STATEMENTS else ""
    return Section("Model", "muted", tuple(lines[:MOST_STATEMENTS]), more)


def _after(name: str, belief: Distribution) -> str:
    return rf"{name} \mid y \sim {blend_latex(belief)}"


def _before(name: str, prior: Distribution) -> list[str]:
    """The prior, and the letters that the rules use for its numbers."""
    stated = rf"{name} \sim {distribution_latex(prior)}"
    if isinstance(prior, Known) or (isinstance(prior, Flat) and numbers_of(prior)[0] == -math.inf):
        return [stated]
    if isinstance(prior, Normal | Beta | Gamma | InverseGamma):
        letters = ["m_0", "s_0"] if isinstance(prior, Normal) else ["a_0", "b_0"]
        return [rf"{name} \sim {call_latex(prior.name, letters)} = {distribution_latex(prior)}"]
    a, b = prior_counts(prior)
    family = call_latex("Beta" if isinstance(prior, Uniform) else "Gamma", ["a_0", "b_0"])
    return [f"{stated} = {family}", Working(a_0=a, b_0=b).listed("a_0", "b_0")]


def _unmoved(posterior: Unmoved) -> list[Section]:
    structure, lines, belief, name = posterior.structure, [r"p(\theta \mid y) = p(\theta)"], None, r"\theta"
    if structure.dimension == 1:
        belief, name = posterior.formula(structure.parameters[0], 0), _name(structure.parameters[0])
        lines = [_after(name, belief)] if all(is_family(part) for _, part in components(belief)) else lines
    elif not structure.parameters:
        known = [each for each in structure.quantities if each.prior and each.labels is None][:MOST_STATEMENTS]
        values = posterior.model.numbers(*(each.node for each in known))
        lines = [_after(_name(each), Known(data(value))) for each, value in zip(known, values, strict=True)] or lines
    note = posterior.how + (" So a letter marked n has the prior's value." if belief else "")
    found = [_model(posterior), Section("Posterior", "posterior", tuple(lines), note)]
    return found + ([predictions.prediction(posterior, belief, name)] if structure.observations else [])


def _conjugate(posterior: Conjugate) -> list[Section]:
    name = _name(posterior.structure.parameters[0])
    evidence, beliefs = kernels.evidence_of(posterior.model, name), components(posterior.belief)
    counted = [Section("Data", "likelihood", evidence.statistics, evidence.note)] if evidence else []
    ending = [
        Section("Posterior", "posterior", (_after(name, posterior.belief),)),
        predictions.prediction(posterior, posterior.belief, name),
    ]
    if evidence and len(components(posterior.prior)) == 1:
        update = Section("Update", "muted", tuple(evidence.update(posterior.prior, posterior.belief)))
        return [Section("Prior", "prior", tuple(_before(name, posterior.prior))), *counted, update, *ending]
    is_plain = all(is_family(part) for _, part in components(posterior.prior))
    found = [
        Section("Prior", "prior", (rf"{name} \sim {blend_latex(posterior.prior)}",)) if is_plain else _model(posterior)
    ]
    found += counted
    for place, ((_, prior), (_, belief)) in enumerate(zip(posterior.parts, beliefs, strict=True), 1):
        if evidence and not isinstance(prior, Known):
            found.append(
                Section(f"Update of part {place}", "muted", (*_before(name, prior), *evidence.update(prior, belief)))
            )
    return [*found, _weights(posterior), *ending]


def _weights(posterior: Conjugate) -> Section:
    work, places = Working(), range(1, len(posterior.parts) + 1)
    best = max(fit for (weight, _), fit in zip(posterior.parts, posterior.log_likelihoods, strict=True) if weight)
    for place, (weight, _), fit in zip(places, posterior.parts, posterior.log_likelihoods, strict=True):
        work.values |= {f"q_{place}": weight, f"L_{place}": math.exp(fit - best) if weight else 0.0}
    total = sum(work.values[f"q_{place}"] * work.values[f"L_{place}"] for place in places)
    lines = [work.listed(*(f"L_{place}" for place in places))]
    lines.append(work.line("T = " + " + ".join(f"q_{place} * L_{place}" for place in places), total))
    for place, (weight, _) in zip(places, components(posterior.belief), strict=True):
        lines.append(work.line(f"w_{place} = q_{place} * L_{place} / T", weight))
    note = "For each part that the data allow, q is its prior weight, and L the data's probability under it, "
    return Section("Weights", "muted", tuple(lines), note + "relative to the best part.")


def _mean_and_variance(posterior: MeanAndVariance) -> list[Section]:
    model, shape, before, after = posterior.model, posterior.shape, posterior.before, posterior.after
    mean, spread, (a, b) = _name(shape.mean), _name(shape.spread), numbers_of(after.spread)
    worth, average, squares = map(float, model.numbers(*shape.statistics[2:]))
    student, count = posterior.formula(shape.mean, 0), kernels.count_of(model)
    work = Working(n=count, W=worth, ybar=average, S=squares, m_0=before.centre, kappa_0=before.worth)
    work.values["a_0"], work.values["b_0"] = prior_counts(before.spread)
    work.sds = dict.fromkeys(("ybar", "m_0", "m_n"), scale := numbers_of(student)[2])
    unit = {shape.spread.node: 1.0}
    if not count or kernels.factor_of(model, unit) == 1:
        size, note, sums = "n", "", [work.listed("n", "ybar"), work.defined("S", r"\Sigma\,(y_i - \bar{y})^2")]
    else:
        size, note = "W", "Each value has a weight c, in proportion to its precision. The average uses these weights."
        sums = [work.listed("n", "ybar"), work.defined("W", r"\Sigma\,c_i")]
        sums.append(work.defined("S", r"\Sigma\,c_i\,(y_i - \bar{y})^2"))
    if before.worth:
        width = (
            rf"\text{{variance}}\;{spread} / \kappa_0"
            if shape.power > 0
            else rf"\text{{precision}}\;\kappa_0\,{spread}"
        )
        priors = [rf"{mean} \mid {spread} \sim \mathrm{{Normal}}(m_0, {width})", work.listed("m_0", "kappa_0")]
        rules = f"kappa_0 + {size}", f"m_0 + {size} * (ybar - m_0) / kappa_n", "n / 2"
        extra = f" + (kappa_0 * {size} / (2 * kappa_n)) * (ybar - m_0)^2"
    else:
        priors, rules, extra = [rf"{mean} \sim \mathrm{{Flat}}()"], (size, "ybar", "(n - 1) / 2"), ""
    update = (
        work.line(f"kappa_n = {rules[0]}", after.worth),
        work.line(f"m_n = {rules[1]}", after.centre),
        work.line(f"a_n = a_0 + {rules[2]}", a),
        work.line(f"b_n = b_0 + S / 2{extra}", b),
        work.line("s_n = sqrt(b_n / (a_n * kappa_n))", scale),
    )
    degrees = "The Student t has 2aₙ degrees of freedom, centre mₙ and scale sₙ."
    ahead, (first, *others) = predictions.by_integral(), model.structure.observations
    if not others and not any(node.length for node in first.distribution.nodes()):
        closed = posterior.closed_predictive(first, False)
        assert closed is not None
        work.values["c"] = float(model.numbers(first.distribution.nodes()[-1], at=unit)[0]) ** -2
        own = "b_n" if work.values["c"] == 1 else "b_n / c"
        line = work.line(f"spread = sqrt(s_n^2 + {own} / a_n)", numbers_of(closed)[2])
        ahead = predictions.section(line, NEXT + distribution_latex(closed))
    return [
        Section("Prior", "prior", (*priors, *_before(spread, before.spread))),
        Section("Data", "likelihood", tuple(sums) if count else (work.listed("n"),), note),
        Section("Update", "muted", update),
        Section("Posterior", "posterior", (_after(mean, student), _after(spread, after.spread)), degrees),
        ahead,
    ]


def _independent(posterior: Independent, focus: str) -> list[Section]:
    structure, tally = posterior.structure, posterior.tally
    groups = [(each, place) for each in structure.parameters for place in range(len(each.element_names))]
    chosen = groups[:MOST_GROUPS]
    if (wanted := structure.elements.get(focus)) in groups[MOST_GROUPS:]:
        chosen[-1] = groups[groups.index(wanted)]
    found: list[Section] = []
    for parameter, place in chosen:
        at, name, belief = (
            tally.places[parameter.node].start + place,
            _name(parameter, place),
            posterior.formula(parameter, place),
        )
        prior = posterior.family(posterior.before[:, at])
        evidence = (kernels.chance_evidence if tally.of_chances else kernels.count_evidence)(
            tally.first[at], tally.second[at]
        )
        ahead = [predictions.chance_line(belief)] if tally.of_chances else predictions.count_lines(belief)
        lines = (
            *_before(name, prior),
            *evidence.statistics,
            *evidence.update(prior, belief),
            _after(name, belief),
            *ahead,
        )
        title = element_label(structure, parameter.element_names[place]) or parameter.element_names[place]
        note = evidence.note + ("" if tally.of_chances else " The prediction is for an exposure of 1.")
        found.append(Section(title, "posterior", lines, "" if found else note))
    if len(groups) > MOST_GROUPS:
        note = (
            f"{MOST_GROUPS} of {len(groups):,} groups are shown. Choose another in the Posterior panel to see it here."
        )
        found.append(Section("Other groups", "muted", (), note))
    return found
