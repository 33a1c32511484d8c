"""What the review says about the priors: whether the data contradict them, and whether they sway the answer."""

import numpy as np

from workbench.expressions import functions as f
from workbench.inference.importance import power_sensitivity
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.inference.priors import stated_prior
from workbench.language.model import Parameter
from workbench.phrases import listed
from workbench.results.checks import Check, Remedy
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.review.conflict import Conflict, conflicts, top_level
from workbench.results.review.findings import OTHER_PRIORS, Review
from workbench.results.review.other_priors import OtherPriors
from workbench.results.review.widening import wider_priors
from workbench.results.wording import symbol_of

# The powers and the threshold of Kallioinen, Paananen, Bürkner and Vehtari (2023), as arviz-stats has them.
_POWERS, _SENSITIVE = (0.99, 1.01), 0.05
_POINTS, _MOST_WATCHED = 4000, 12
# A flat prior for a share is worth two cases. It passes from about 15 rows on, unless nearly all are of one kind.
_BARELY_NARROWED, _MOVED_BY_A_BOUND = 1 / 3, 0.4


def check_priors(review: Review, posterior: Posterior, main: str, job: Job) -> None:
    parameters = top_level(posterior.structure)
    if not any(each.prior.proper for each in parameters):
        detail = "The answer rests on the data alone." if parameters else ""
        review.checks.append(
            Check("prior", "ok", "The priors are flat" if parameters else "No prior meets the data", detail)
        )
        return
    review.exhibits[OTHER_PRIORS] = Exhibit("Check: other priors", OtherPriors(posterior, parameters).figure)
    if clashes := conflicts(posterior, job):
        review.checks.append(_conflict(posterior, clashes))
    else:
        review.checks.append(_sensitivity(posterior, parameters, main, job))


def _wider(posterior: Posterior, parameters: list[Parameter], factor: float) -> tuple[Remedy, ...]:
    priors = wider_priors(posterior.model, parameters, factor)
    return (Remedy("wider prior", "Compare with a wider prior", priors=priors),) if priors else ()


def _conflict(posterior: Posterior, clashes: list[Conflict]) -> Check:
    worst, names = clashes[0], [symbol_of(each.element) for each in clashes]
    side, size = "higher" if worst.distance > 0 else "lower", abs(worst.distance)
    detail = (
        f"The data put {names[0]} {side} than its prior expects, by {'over 7' if size > 7 else f'about {size:.0f}'} "
        "standard deviations. The answer is a compromise that neither may support. Check the prior and the units."
    )
    remedies = _wider(posterior, list(dict.fromkeys(each.parameter for each in clashes)), 10)
    headline = f"The data conflict with the prior{'s' * (len(names) > 1)} for {listed(names, 3)}"
    return Check("prior", "warning", headline, detail, "density", worst.element, remedies)


def _sensitivity(posterior: Posterior, parameters: list[Parameter], main: str, job: Job) -> Check:
    if any(each.prior.atoms() for each in parameters):
        detail = "The chance of an exact value always depends on how wide the rest of the prior is."
        return Check(
            "prior", "note", "The prior matters here", detail, OTHER_PRIORS, "", _wider(posterior, parameters, 4)
        )
    elements = (name for each in parameters for name in each.element_names[:_MOST_WATCHED])
    names = list(dict.fromkeys([main, *elements]))[:_MOST_WATCHED]
    found = power_scaling(posterior, parameters, names, job)
    swayed = [name for name, (sensitivity, _) in found.items() if sensitivity > _SENSITIVE]
    if swayed:
        shift = abs(found[swayed[0]][1])
        effect = f"moves it by {shift:.1f} of its posterior sd" if shift >= 0.1 else "changes how uncertain it is"
        detail = f"For {symbol_of(swayed[0])}, doubling the priors' weight {effect}. The data do not contradict them."
        own = [each for each in parameters if swayed[0] in each.element_names]
        return _matters(swayed, main, detail, _wider(posterior, own, 4) or _wider(posterior, parameters, 4))
    if thin := {name: reason for name in names if (reason := _too_few_data(posterior, name, job))}:
        return _matters(list(thin), main, thin.get(main) or next(iter(thin.values())))
    return Check("prior", "ok", "The prior hardly matters", "The data outweigh it, and agree with it.", OTHER_PRIORS)


def _matters(names: list[str], main: str, detail: str, remedies: tuple[Remedy, ...] = ()) -> Check:
    headline = "The prior matters " + ("here" if main in names else f"for {listed(map(symbol_of, names), 3)}")
    return Check("prior", "note", headline, detail, OTHER_PRIORS, "" if main in names else names[0], remedies)


def _too_few_data(posterior: Posterior, name: str, job: Job) -> str:
    """Why the prior counts even if it is flat, which power scaling cannot see: any power of it is as flat."""
    job.check()
    quantity, place = posterior.structure.elements[name]
    prior = stated_prior(posterior.model, quantity, place) if isinstance(quantity, Parameter) else None
    if prior is None or not prior.proper:
        return ""
    marginal, quartiles = posterior.marginal(name), np.array([0.25, 0.75])
    before, after = np.ptp(prior.quantile(quartiles)), np.ptp(marginal.quantile(quartiles))
    if after > _BARELY_NARROWED * before:
        left = "about as wide" if after > 0.85 * before else f"{round(after / before, 1):.0%} as wide"
        return f"The data are too few to outweigh it: for {symbol_of(name)}, the posterior is {left} as the prior."
    if tuple(posterior.bounds(quantity)) == (0, 1):
        shares = marginal.quantile((np.arange(200) + 0.5) / 200)
        weights = shares * (1 - shares)
        if shares.std() and abs(np.average(shares, weights=weights) - shares.mean()) > _MOVED_BY_A_BOUND * shares.std():
            return f"{symbol_of(name)} is close to {shares.mean():.0f}, where even a flat prior sways the answer."
    return ""


def power_scaling(
    posterior: Posterior, parameters: list[Parameter], names: list[str], job: Job
) -> dict[str, tuple[float, float]]:
    """Each element's sensitivity to the power of these priors, and the rate at which its mean moves, in its sds."""
    cloud = posterior.cloud(_POINTS).evened()
    log_prior = posterior.model.numbers(f.add_all(each.log_prior for each in parameters), at=cloud.values)[0]
    log_prior = np.broadcast_to(log_prior, (len(cloud.weights), 1))[:, 0]
    found = {}
    for name, values in zip(names, Joint.values_at(posterior, names, cloud).T, strict=True):
        job.check()
        usable = np.isfinite(values) & np.isfinite(log_prior)
        values, logs = values[usable], log_prior[usable]
        if len(values) > 1 and np.ptp(values) and np.ptp(logs):
            sensitivity = power_sensitivity(values, logs, _POWERS)
            found[name] = sensitivity, float(np.log(2) * np.cov(values, logs)[0, 1] / values.std())
    return found
