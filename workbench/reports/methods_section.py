"""A paragraph for a paper. It says only what is true of the method that was really used."""

import math
from collections.abc import Iterator

from workbench import __version__
from workbench.analyses.writing import distributions_in
from workbench.inference.draws import Draws
from workbench.inference.posterior import Posterior
from workbench.inference.sampled import Sampled
from workbench.language.script import Script
from workbench.language.syntax import names_in, quoted
from workbench.phrases import counted, listed
from workbench.reports.answer_section import has_numbers
from workbench.reports.data_section import filter_said
from workbench.reports.description import Block, said
from workbench.reports.findings import Finding
from workbench.reports.model_section import statement_text
from workbench.results.checks import rows_text
from workbench.results.play import part_in_use
from workbench.results.scene import Scene
from workbench.results.wording import level_text, shortened

_SAMPLERS = {"nuts": "the No-U-Turn sampler (Hoffman and Gelman, 2014)", "metropolis": "random-walk Metropolis"}
_INTERVALS = {
    "equal-tailed": "equal-tailed credible intervals",
    "highest-density": "highest-density credible intervals",
    "at-least": "one-sided credible intervals, with a lower limit",
    "at-most": "one-sided credible intervals, with an upper limit",
}
_SELF_EXPLAINING = ("Flat", "Known", "Bernoulli", "Poisson")
_MOST_STATED, _LONGEST = 12, 200


def _subject(posterior: Posterior) -> str:
    return "posterior" if posterior.structure.rows_used else "prior"


def _sampling(posterior: Sampled) -> Iterator[str]:
    chains = posterior.chains
    count, length, _ = chains.points.shape
    # Only a random walk is thinned while it warms up.
    warm_up = chains.warm_up.shape[1] * (chains.thinning if chains.sampler == "metropolis" else 1)
    yield (
        f"The {_subject(posterior)} was sampled by {_SAMPLERS[chains.sampler]}, with {counted(count, 'chain')} "
        f"of {length:,} draws after {warm_up:,} warm-up iterations{' each' * (count > 1)} (seed {posterior.seed})."
    )
    if chains.thinning > 1:
        yield f"One iteration in {chains.thinning} was kept as a draw."
    if chains.attempts > 1:
        yield f"The chains continued from {counted(chains.attempts - 1, 'earlier run')}, whose draws were discarded."
    rhat, size = chains.worst_rhat[0], chains.least_size[0]
    if math.isfinite(rhat) and math.isfinite(size):
        varying = sum(len(each.element_names) for each in posterior.structure.quantities if each.node.varies)
        among = f", among {len(chains.watched):,} quantities that include the worst parameters by a quicker test"
        yield (
            f"The largest R-hat was {rhat:.3f} and the smallest bulk or tail effective sample size {size:,.0f} "
            f"(Vehtari et al., 2021){among * (len(chains.watched) < varying)}."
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
        sentences = [f"The {_subject(posterior)} was computed {how}."]
        firsts = (name for each in posterior.structure.quantities for name in each.element_names[:1])
        if any(isinstance(posterior.marginal(name), Draws) for name in (str(scene.view.focus), *firsts)):
            sentences.append("Derived quantities with no closed form were summarised by simulation from it.")
    if has_numbers(scene):
        sentences.append(f"Estimates are given with {level_text(scene.view.level)} {_INTERVALS[scene.view.interval]}.")
    else:
        sentences.append("The result could not be relied on, so no estimates are given.")
    return " ".join([*sentences, f"The software was Bayes Workbench {__version__}."])


def _definitions(script: Script, lines: set[int]) -> list[int]:
    """The further lines that these rest on. The rest only derive something from the posterior."""
    statements = (script.line(number).statement for number in lines)
    # An outcome may itself be defined, as a log or a difference.
    needed = {name for each in statements for part in (each.target, each.value) for name in names_in(part)}
    more = {line.number for line in script.lines if line.statement.name in needed} - lines
    return sorted([*more, *_definitions(script, lines | more)]) if more else []


def _notation(script: Script, lines: list[int]) -> str:
    """Textbooks differ on whether a number is an sd or a variance, a rate or a scale."""
    parts = (part for number in lines if (whole := script.line(number).distribution) for part in whole.parts())
    named = (each for each in parts if each.name not in _SELF_EXPLAINING)
    forms = dict.fromkeys(f"{each.name}({', '.join(each.form.names)})" for each in named if each.form)
    return f"The notation is {listed(forms, _MOST_STATED)}." * bool(forms)


def _defaults(finding: Finding) -> str:
    """A referee must be told of a prior that has seen the data."""
    form, model = finding.analysis.form, finding.scene.result.model
    if form is None:
        return ""
    lines = (line for line in model.script.lines if line.distribution)
    names = [
        quoted(str(line.statement.name))
        for line, prior, supplied in zip(lines, distributions_in(model.script.text), form.supplied, strict=True)
        if supplied.is_scaled and prior == supplied.default
    ]
    basis = "with the help of a stated plausible range" if form.settings.get("range") else "to the data"
    opening = f"priors for {listed(names)} were the software's defaults"
    if len(names) == 1:
        opening = f"prior for {names[0]} was the software's default"
    return f"The {opening}, scaled {basis}." * bool(names)


def _bayes_factor(scene: Scene) -> str:
    factor = scene.bayes_factor
    if not (has_numbers(scene) and factor and factor.log_value is not None):
        return ""
    compared = f"the hypothesis that {factor.alternative} with the hypothesis that {factor.null}"
    return f"The Bayes factor compares {compared}. {factor.remark}".strip()


def methods_section(finding: Finding) -> Iterator[Block]:
    result = finding.scene.result
    script, structure = result.model.script, result.model.structure

    def stated(lines: list[int]) -> str:
        return listed((shortened(statement_text(script, each), _LONGEST) for each in lines), _MOST_STATED)

    priors = [each.line for each in structure.quantities if each.prior]
    observed = [each.line for each in structure.observations]
    defined = _definitions(script, {*priors, *observed})
    part = part_in_use(structure.table)
    counts = f"{structure.rows_used:,} used, from only the first {part}" if part else rows_text(structure)
    sentences = [
        f"A Bayesian model was fitted to the data ({counts[0].lower()}{counts[1:]})."
        if structure.rows_used
        else "No data were used, so the results describe the prior.",
        filter_said(finding) * bool(structure.rows_used),
        f"The likelihood was {stated(observed)}." * bool(observed),
        f"The model defined {stated(defined)}." * bool(defined),
        f"The prior{'s were' if len(priors) > 1 else ' was'} {stated(priors)}." * bool(priors),
        _notation(script, [*observed, *priors]),
        _defaults(finding),
        _bayes_factor(finding.scene),
        computation(finding.scene),
    ]
    yield said(" ".join(filter(None, sentences)))
