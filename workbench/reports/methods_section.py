"""A paragraph for a paper. It says only what is true of the method that was really used."""

import math
from collections.abc import Iterator

from workbench import __version__
from workbench.inference.draws import Draws
from workbench.inference.sampled import Sampled
from workbench.language.script import Script
from workbench.language.syntax import names_in
from workbench.phrases import counted, listed
from workbench.reports.description import Block, said
from workbench.reports.findings import Finding
from workbench.reports.model_section import statement_text
from workbench.results.checks import rows_text
from workbench.results.scene import Scene
from workbench.results.wording import level_text, shortened

_SAMPLERS = {"nuts": "the No-U-Turn sampler (Hoffman and Gelman, 2014)", "metropolis": "random-walk Metropolis"}
_INTERVALS = {
    "equal-tailed": "equal-tailed credible intervals",
    "highest-density": "highest-density credible intervals",
    "at-least": "one-sided credible intervals, with a lower limit",
    "at-most": "one-sided credible intervals, with an upper limit",
}
_MOST_STATED, _LONGEST = 12, 200


def _sampling(posterior: Sampled) -> Iterator[str]:
    chains = posterior.chains
    count, length, _ = chains.points.shape
    # Only a random walk is thinned while it warms up.
    warm_up = chains.warm_up.shape[1] * (chains.thinning if chains.sampler == "metropolis" else 1)
    yield (
        f"The posterior was sampled by {_SAMPLERS[chains.sampler]}, with {counted(count, 'chain')} of {length:,} draws "
        f"after {warm_up:,} warm-up iterations{' each' * (count > 1)} (seed {posterior.seed})."
    )
    if chains.thinning > 1:
        yield f"One iteration in {chains.thinning} was kept as a draw."
    if chains.attempts > 1:
        yield f"The chains continued from {counted(chains.attempts - 1, 'earlier run')}, whose draws were discarded."
    rhat, size = chains.worst_rhat[0], chains.least_size[0]
    if math.isfinite(rhat) and math.isfinite(size):
        yield (
            f"The largest R-hat was {rhat:.3f} and the smallest effective sample size {size:,.0f} "
            "(Vehtari et al., 2021)."
        )
    if chains.sampler == "nuts" and chains.thinning > 1 and chains.divergences:
        yield f"About {chains.divergences:,} in {chains.count:,} transitions diverged."
    elif chains.sampler == "nuts":
        yield f"{counted(chains.divergences, 'transition') if chains.divergences else 'No transition'} diverged."


def computation(scene: Scene) -> str:
    """How the numbers were got, and by what."""
    posterior = scene.result.posterior
    if isinstance(posterior, Sampled):
        sentences = list(_sampling(posterior))
    else:
        how = "by numerical integration" if posterior.method == "quadrature" else "in closed form"
        sentences = [f"The posterior was computed {how}."]
        firsts = (name for each in posterior.structure.quantities for name in each.element_names[:1])
        if any(isinstance(posterior.marginal(name), Draws) for name in (str(scene.view.focus), *firsts)):
            sentences.append("Derived quantities with no closed form were summarised by simulation from it.")
    sentences.append(f"Estimates are given with {level_text(scene.view.level)} {_INTERVALS[scene.view.interval]}.")
    return " ".join([*sentences, f"The software was Bayes Workbench {__version__}."])


def _definitions(script: Script, lines: set[int]) -> list[int]:
    """The further lines that these rest on. The rest only derive something from the posterior."""
    needed = {name for number in lines for name in names_in(script.line(number).statement.value)}
    more = {line.number for line in script.lines if line.statement.name in needed} - lines
    return sorted([*more, *_definitions(script, lines | more)]) if more else []


def methods_section(finding: Finding) -> Iterator[Block]:
    result = finding.scene.result
    script, structure = result.model.script, result.model.structure

    def stated(lines: list[int]) -> str:
        return listed((shortened(statement_text(script, each), _LONGEST) for each in lines), _MOST_STATED)

    priors = [each.line for each in structure.quantities if each.prior]
    observed = [each.line for each in structure.observations]
    defined = _definitions(script, {*priors, *observed})
    counts = rows_text(structure)
    sentences = [
        f"A Bayesian model was fitted to the data ({counts[0].lower()}{counts[1:]})."
        if structure.rows_used
        else "No data were used, so the results describe the prior.",
        f"The likelihood was {stated(observed)}." * bool(observed),
        f"The model defined {stated(defined)}." * bool(defined),
        f"The prior{'s were' if len(priors) > 1 else ' was'} {stated(priors)}." * bool(priors),
        computation(finding.scene),
    ]
    yield said(" ".join(filter(None, sentences)))
