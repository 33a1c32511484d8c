"""Whether to trust a fit, in plain words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from workbench.data.doubts import current_notes
from workbench.data.table import Rows
from workbench.distributions import Multinomial
from workbench.expressions import graph
from workbench.expressions.ranges import EVERYTHING, value_range
from workbench.inference.existence import unidentified
from workbench.inference.integrated import Integrated
from workbench.inference.posterior import Posterior
from workbench.inference.priors import ancestors, draw_priors, informed
from workbench.inference.sampled import Sampled
from workbench.inference.sampling import HARMLESS_DIVERGENCES, wanted_ess, wanted_rhat
from workbench.inference.statistics import ENERGY
from workbench.language.building import parameter_ranges
from workbench.language.model import Model, Observation, Structure
from workbench.language.syntax import quoted
from workbench.phrases import counted, listed
from workbench.results.play import part_in_use
from workbench.results.wording import naming, outcome_naming

Level = Literal["ok", "note", "warning", "problem"]
Topic = Literal["sampling", "rows", "prior", "fit"]
ENERGY_PLOT = "energy"
_LEAST_ENERGY_SHARE = 0.2


@dataclass(frozen=True)
class Remedy:
    action: Literal["run longer", "show", "switch off", "wider prior", "heavy tails", "extra spread"]
    label: str
    rows: Rows = field(default_factory=lambda: np.empty(0, int), compare=False)
    priors: Mapping[str, str] = field(default_factory=dict, compare=False)


_LONGER = (Remedy("run longer", "Run longer"),)


@dataclass(frozen=True)
class Check:
    topic: Topic
    level: Level
    headline: str
    detail: str
    plot: str = ""
    """What shows it: `trace`, or a plot of the Posterior panel."""
    about: str = ""
    """The element that the plot should be about."""
    remedies: tuple[Remedy, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.headline}. {self.detail}".strip()


def run_checks(posterior: Posterior) -> tuple[Check, ...]:
    found = [
        *_sampling(posterior),
        *_rows(posterior.structure),
        *_undefined(posterior),
        *_unlinked(posterior.structure),
        *_cut_priors(posterior.model),
    ]
    if isinstance(posterior, Sampled) and (names := _rest_on_the_prior(posterior)):
        alone = len(names) == 1
        detail = "The data say nothing about it" if alone else "The data cannot tell them apart"
        words = [naming(posterior.structure, name).words for name in names]
        subject = f"The {listed(words)}" if all(words) else listed(names)
        headline = f"{subject} {'is' if alone else 'are'} not identified"
        found.append(
            Check(
                "prior", "warning", headline, f"{detail}, so the result rests on the prior. Drop a term, or add data."
            )
        )
    return tuple(found)


def _rest_on_the_prior(posterior: Sampled) -> list[str]:
    """Unidentified parameters, unless their priors pin the free direction well, as a population of abilities does."""
    names, structure = unidentified(posterior.model, posterior.chains), posterior.structure
    if not 1 < len(names) <= structure.rows_used:
        return names
    draws = np.array([posterior.chains.element(*structure.elements[name]).ravel() for name in names])
    with np.errstate(all="ignore"):
        shared = np.linalg.eigvalsh(np.nan_to_num(np.corrcoef(draws)))[-1] / len(names)
    return names if shared > 0.4 else []


def _cut_priors(model: Model) -> Iterator[Check]:
    """A formula that the priors let leave its argument's range, which is the mark of a forgotten link function."""
    for guard in (each for each in model.structure.guards if each.link):
        # A bound that has a control, as in Flat(lower=0), may keep the formula in range as things stand.
        low, high = value_range(guard.shown, parameter_ranges(model)) if guard.shown else EVERYTHING
        if low >= 0 and (guard.link == "exp" or high <= 1):
            continue
        count = int(np.clip(2_000_000 // max(graph.size(guard.condition), model.structure.dimension), 2, 400))
        drawn = draw_priors(model, [guard.condition], count)
        if drawn is None or not model.numbers(guard.condition, at=drawn)[0].all():
            detail = (
                f"On line {guard.line}, {guard.rule}, but the priors allow otherwise. Those values are ruled out, "
                f"which changes the priors and lowers the evidence. Did you mean to write {guard.link}(...) there?"
            )
            yield Check("prior", "warning", "A formula can leave its range", detail)


def _unlinked(structure: Structure) -> Iterator[Check]:
    """Parameters that meet neither the data nor anything that does. One may be a prediction, or a slip."""
    linked = informed(structure)
    names = [
        quoted(each.name)
        for each in structure.parameters
        if each.node not in linked
        and linked.isdisjoint(relative.node for relative in ancestors(structure, [each.node]))
    ]
    if names and structure.rows_used:
        detail = "No line about the data uses it, so what is shown is only the prior."
        yield Check("prior", "note", f"The data say nothing about {listed(names)}", detail)


def _undefined(posterior: Posterior) -> Iterator[Check]:
    """Derived quantities that take the log or the root of something which may be negative."""
    for quantity in posterior.structure.quantities:
        risky = any(node.operation in ("log", "log1p", "sqrt", "power") for node in graph.walk([quantity.node]))
        if risky and quantity.node.varies:
            cloud = posterior.cloud(2000)
            undefined = np.isnan(posterior.model.numbers(quantity.node, at=cloud.values)[0]).any(axis=-1)
            if share := float(np.average(undefined, weights=cloud.weights)):
                yield Check(
                    "fit",
                    "warning",
                    f"{quoted(quantity.name)} is not always defined",
                    f"For about {100 * share:.2g}% of the posterior it needs the log or the root of a negative number. "
                    "Its figures describe only the rest.",
                )


def _sampling(posterior: Posterior) -> Iterator[Check]:
    if isinstance(posterior, Sampled):
        yield from _chains(posterior)
    elif not isinstance(posterior, Integrated):
        yield Check("sampling", "ok", "Computed exactly", posterior.how)
    elif posterior.integral.converged:
        yield Check("sampling", "ok", "Computed by quadrature", posterior.how)
    else:
        yield Check(
            "sampling",
            "problem",
            "The integral did not converge",
            "The posterior is too jagged to follow. Narrow the prior.",
        )


def _chains(posterior: Sampled) -> Iterator[Check]:
    chains = posterior.chains
    (rhat, worst), (size, scarcest) = chains.worst_rhat, chains.least_size
    figures = f"The worst R-hat is {rhat:.3f} ({worst}), and the least effective size {size:,.0f} ({scarcest})."
    more = f"{figures} Ask for more draws."
    peaks, limit = len(chains.start.peaks), 2 * wanted_rhat(chains) - 1
    unvisited = peaks > len(chains.points) and not chains.crosses_between_peaks
    if (rhat > limit and (peaks > 1 or _each_mixes(posterior, worst))) or unvisited:
        advice = "If labels or signs can be swapped, fix them with Ordered or with a positive prior."
        detail = f"They cannot weigh one against another. {figures} {advice}"
        yield Check("sampling", "problem", "The chains are stuck in different modes", detail, "trace", worst)
    elif rhat > limit + 0.03:
        detail = f"{figures} Use more informative priors, or more draws."
        yield Check("sampling", "problem", "The chains disagree", detail, "trace", worst, _LONGER)
    elif rhat > limit or size < wanted_ess(chains.count):
        yield Check("sampling", "warning", "The chains mix slowly", more, "trace", scarcest, _LONGER)
    elif size < 100:
        yield Check("sampling", "warning", "There are few draws", more, "trace", scarcest, _LONGER)
    else:
        thinned = f" Every draw took {chains.thinning} steps of the sampler." if chains.thinning > 1 else ""
        yield Check("sampling", "ok", "The chains agree", f"{posterior.how} {figures}{thinned}", "trace")

    if missed := chains.start.missed_share:
        detail = f"It holds about {100 * missed:.1g}% of the probability. The intervals stand, but the sd is too small."
        yield Check("sampling", "warning", "A small, distant mode is left out", detail)
    if chains.divergences:
        share = chains.divergences / chains.count
        few = share <= HARMLESS_DIVERGENCES and rhat <= limit and size >= wanted_ess(chains.count)
        level: Level = "note" if few else "warning" if share < 0.1 else "problem"
        detail = "That is too few to matter."
        if level != "note":
            centred = chains.density.space.forces_centring
            advice = "Without Centred it will do better." if centred else "More informative priors usually help."
            detail = f"The sampler could not follow the posterior there, so the answer may be biased. {advice}"
        headline = f"{chains.divergences:,} of {chains.count:,} draws diverged"
        if chains.thinning > 1:
            headline = f"About {chains.divergences:,} in {chains.count:,} steps of the sampler diverged"
        yield Check("sampling", level, headline, detail, "joint")
    if (
        chains.sampler == "nuts"
        and chains.points.shape[1] >= 100
        and (share := _energy_share(posterior)) < _LEAST_ENERGY_SHARE
    ):
        level = "note" if rhat <= limit and size >= wanted_ess(chains.count) else "warning"
        detail = f"Its steps in energy are small (E-BFMI {share:.2f}), so it may miss the far tails."
        yield Check("sampling", level, "The sampler explores slowly", detail, ENERGY_PLOT, "", _LONGER)
    if chains.too_deep > 0.1 * chains.count:
        yield Check(
            "sampling",
            "note",
            "Sampling was slow",
            "Many trajectories reached their limit of length. That costs time, not accuracy.",
            "trace",
        )


def _energy_share(posterior: Sampled) -> float:
    """The worst chain's E-BFMI (Betancourt 2016). It needs no import, so that it can come with the answer."""
    energies = posterior.chains.statistics[..., ENERGY]
    with np.errstate(all="ignore"):
        return float((np.square(np.diff(energies)).mean(axis=1) / energies.var(axis=1, ddof=1)).min())


def _each_mixes(posterior: Sampled, name: str) -> bool:
    """Whether every chain is steady by itself, so that their disagreement is about where to be."""
    draws = posterior.chains.element(*posterior.structure.elements[name])
    first, second = np.array_split(draws, 2, axis=1)
    steady = np.abs(first.mean(axis=1) - second.mean(axis=1)) < 0.5 * draws.std(axis=1)
    return bool(steady.all() and np.ptp(draws.mean(axis=1)) > 3 * draws.std(axis=1).min())


def _has_rows(structure: Structure, observation: Observation) -> bool:
    return observation.summarised or any(name in structure.table.names for name in observation.columns)


def rows_text(structure: Structure) -> str:
    if structure.rows_used and not any(_has_rows(structure, each) for each in structure.counted):
        # Such numbers stand in the model's text, and may sum up any number of rows.
        is_table = isinstance(structure.counted[0].distribution, Multinomial)
        return f"{counted(structure.rows_used, 'cell')} of counts used" if is_table else "The typed numbers are used"
    noun = "row" if len(structure.counted) < 2 else "observation"
    if part := part_in_use(structure.table):
        return f"Only {part} played in"
    return f"{counted(structure.rows_used, noun)} used, {structure.rows_left_out:,} left out"


def _why_left_out(structure: Structure, observation: Observation, rows: Rows) -> str:
    columns, everywhere = structure.table.by_name, np.ones(len(rows), dtype=bool)
    read = (name for name in observation.columns if name not in structure.context.scope.typed_columns)
    gaps = {name: columns[name].missing[rows] if name in columns else everywhere for name in read}
    names = [name for name, missing in gaps.items() if missing.any()]
    where = listed(names, last="and" if all(each.all() or not each.any() for each in gaps.values()) else "or")
    lagged = not np.any([~everywhere, *gaps.values()], axis=0).all()
    return ", or ".join([f"a missing value in {where}"] * bool(names) + ["no earlier value for lag to use"] * lagged)


def _rows(structure: Structure) -> Iterator[Check]:
    if notes := "\n".join(current_notes(structure.table)):
        yield Check("rows", "note", "How the data were read", notes.replace("`", ""))
    aside = {reason: np.flatnonzero(mask) for reason, mask in structure.table.excluded.items()}
    if aside or not structure.rows_left_out:
        said = [f"{rows_that(rows, 'is', 'are')} {reason}." for reason, rows in aside.items()]
        said += [] if structure.rows_used else ["With no data, this is the prior alone."]
        masks = [*structure.table.excluded.values()]
        shown = (Remedy("show", "Show them", np.flatnonzero(np.any(masks, axis=0))),) if aside else ()
        yield Check("rows", "note" if said else "ok", rows_text(structure), " ".join(said), remedies=shown)
    for observation in structure.counted:
        # Rows that the user set aside look missing to the model, but are no cause for concern.
        rows = observation.left_out
        for mask in structure.table.excluded.values():
            rows = rows[~np.append(mask, False)[np.minimum(rows, len(mask))]]
        if count := len(rows):
            used, more = len(observation.rows), " more" * (count < len(observation.left_out))
            outcome = f" of {outcome_naming(structure, observation).words}" * (len(structure.counted) > 1)
            headline = f"{counted(used, 'row')}{outcome} used, {count:,}{more} left out"
            level: Level = "warning" if count > 0.2 * (count + used) else "note"
            if len(structure.counted) > 1 and len(observation.columns) == 1 and used and rows[0] > observation.rows[-1]:
                yield Check("rows", "note", f"{observation.name} is a shorter column", f"All {used:,} values are used.")
                continue
            cause = _why_left_out(structure, observation, rows)
            detail = f"{rows_that(rows, 'has', 'have')} {cause}."
            yield Check("rows", level, headline, detail, remedies=showing(structure, observation, rows))


def showing(structure: Structure, observation: Observation, rows: Rows) -> tuple[Remedy, ...]:
    """Numbers that are typed into the model have no rows in the Data panel."""
    in_table = set(observation.columns) & set(structure.table.by_name) and rows.max() < structure.table.rows
    return (Remedy("show", "Show it" if len(rows) == 1 else "Show them", rows),) if in_table else ()


def rows_that(rows: Rows, one: str, several: str) -> str:
    """The start of a sentence about some rows, up to its verb."""
    numbers = listed([str(row + 1) for row in rows[:8]] + [f"{len(rows) - 8:,} more"] * (len(rows) > 8), 9)
    return f"Row {numbers} {one}" if len(rows) == 1 else f"Rows {numbers} {several}"
