"""A prior read back in words."""

import numpy as np

from workbench.data.table import number_text
from workbench.distributions import Known
from workbench.distributions.base import Distribution
from workbench.distributions.matching import Match
from workbench.distributions.mixture import Mixture
from workbench.distributions.truncated import Truncated
from workbench.results.wording import Naming, level_text, rounded


def value_texts(values: list[float], distribution: Distribution) -> list[str]:
    """Rising values, each to the digits that tell it from its neighbours and from the ends of the range."""
    bounds = [float(end.value) for end in distribution.support()]
    finest = (values[-1] - values[0]) / 20
    rooms = (min(abs(value - bound) or np.inf for bound in bounds) for value in values)
    return [rounded(value, min(finest, room / 10)) for value, room in zip(values, rooms, strict=True)]


def between_text(distribution: Distribution, named: Naming, level: float = 0.95) -> str:
    low, high = value_texts(distribution.quantile(np.array([1 - level, 1 + level]) / 2).tolist(), distribution)
    return f"between {named.with_currency(low)} and {named.with_unit(high)}"


def _limits_text(distribution: Distribution, named: Naming) -> str:
    if not isinstance(distribution, Truncated):
        return ""
    ends = (("below", float(distribution.lower.value)), ("above", float(distribution.upper.value)))
    return " or ".join(f"{side} {named.with_unit(number_text(end))}" for side, end in ends if np.isfinite(end))


def cases_text(mixture: Mixture, named: Naming) -> str:
    pairs = zip(mixture.weights, mixture.components, strict=True)
    cases = (f"{piece_text(part, named)} (a chance of {share_text(float(weight.value))})" for weight, part in pairs)
    return ", or else ".join(cases)


def piece_text(distribution: Distribution, named: Naming) -> str:
    if isinstance(distribution, Known):
        return f"exactly {named.with_unit(number_text(float(distribution.value.value)))}"
    limits = _limits_text(distribution, named)
    return f"most likely {between_text(distribution, named)}" + f", and never {limits}" * bool(limits)


def share_text(weight: float) -> str:
    return f"{100 * weight:.3g}%" if weight < 0.999 else level_text(weight)


def belief_text(distribution: Distribution, named: Naming, level: float = 0.95) -> str:
    if not distribution.proper:
        return f"No value of {named.symbol} is preferred to another."
    if isinstance(distribution, Known):
        return ""
    if isinstance(distribution, Mixture):
        return f"You believe that {named.symbol} is {cases_text(distribution, named)}."
    limits = _limits_text(distribution, named)
    never = f" It cannot be {limits}." * bool(limits)
    return (
        f"You are {level_text(level)} sure that {named.symbol} lies {between_text(distribution, named, level)}.{never}"
    )


def match_text(match: Match, named: Naming) -> str:
    """What the fitted prior says, including what the user did not state and may not agree with."""
    distribution, chances = match.distribution, match.stated.chances if match.stated else ()
    level = chances[1] - chances[0] if len(chances) == 2 and abs(sum(chances) - 1) < 1e-12 else 0.95
    low, middle, high = value_texts(distribution.quantile(np.array([0.01, 0.5, 0.99])).tolist(), distribution)
    return (
        f"{belief_text(distribution, named, level)} It is as likely to be above {named.with_unit(middle)} as below. "
        f"There is 1 chance in 100 that it is under {named.with_currency(low)}, "
        f"and the same that it is over {named.with_unit(high)}."
    )


def misfit_text(match: Match, named: Naming) -> str:
    if match.stated is None:
        return ""
    if match.exact:
        return "It matches what you stated."
    worst = int(np.abs(match.misses).argmax())
    chance, value = match.stated.chances[worst], named.with_unit(f"{match.stated.values[worst]:.10g}")
    return (
        f"It cannot match all that you stated. It is furthest off at {value}: "
        f"you put {share_text(chance)} below that, and it puts {share_text(chance + match.misses[worst])}."
    )
