"""What the review says about the fit: features that simulations do not reproduce, and rows that stand out."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import special

from workbench.distributions import Categorical, StudentT
from workbench.distributions.truncated import Censored
from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.loo import LeftOut, leave_suspects_out
from workbench.inference.pointwise import tail_chances
from workbench.inference.posterior import Posterior
from workbench.inference.prediction import uncensored
from workbench.language.model import Observation
from workbench.results.checks import Check, Remedy, rows_that, showing
from workbench.results.review import figures
from workbench.results.review.features import Feature, features
from workbench.results.review.findings import Review
from workbench.results.review.replicates import Replicates
from workbench.results.wording import outcome_naming

_FALSE_ALARMS, _LEEWAY = 0.02, 4
# Among fewer rows than this, ordinary ones have unreliable weights too.
_FEWEST_FOR_LEEWAY = 20
_MOST_SWITCHED, _MOST_FORGIVEN = 5, 100
_GROSS = 50
_CURES = {
    ("heavy tails", "Normal"): "Use heavy tails",
    ("extra spread", "Poisson"): "Use the negative binomial",
    ("extra spread", "Binomial"): "Use the beta-binomial",
}


def check_fit(review: Review, posterior: Posterior, job: Job) -> None:
    structure = posterior.structure
    observations = [each for each in structure.observations if len(each.rows) and not each.summarised]
    if not observations:
        detail = "A mean and an sd say nothing about shape or outliers."
        review.checks.append(Check("fit", "note", "The fit cannot be checked without the rows", detail))
        return
    if structure.rows_used == 1 and structure.parameters:
        # One value has no shape, and no others to stand out from. If it surprises, that is the prior's check to make.
        return
    left_out = leave_suspects_out(posterior, job)
    tested = {each: left_out[each].observation if each in left_out else each for each in observations}
    outcomes = [_Outcome(review, posterior, each, tested[each], len(observations)) for each in observations]
    found = [check for each in outcomes for check in each.checks(left_out.get(each.observation), job)]
    if not any(check.level == "warning" for check in found):
        if all(isinstance(each.distribution, Censored) for each in observations):
            headline, detail = (
                "No row is out of line",
                "Censored data cannot be simulated, so their shape is unchecked.",
            )
        else:
            headline = "Otherwise it reproduces the data" if found else "The model reproduces the data"
            detail = "Simulations from the model look like them."
        found.insert(0, Check("fit", "ok", headline, detail, outcomes[0].overlay))
    review.checks += found


@dataclass(eq=False)
class _Outcome:
    review: Review
    posterior: Posterior
    observation: Observation
    tested: Observation
    """With the rows that are tested one by one."""
    outcomes: int
    """How many share the allowance of false alarms."""
    overlay: str = ""

    def _titled(self, title: str) -> str:
        return f"{title} ({self.observation.name})" if self.outcomes > 1 else title

    @property
    def _axis(self) -> str:
        return outcome_naming(self.posterior.structure, self.observation).phrase

    def checks(self, left_out: LeftOut | None, job: Job) -> list[Check]:
        missed: list[tuple[Feature, Check]] = []
        if not isinstance(self.observation.distribution, Censored):
            replicates = Replicates(self.posterior, self.observation, job)
            overlay = figures.overlay_figure(replicates, self._axis)
            self.overlay = self.review.plot(self._titled("simulations"), lambda: overlay)
            rare = (each for each in features(replicates) if each.chance < each.limit / self.outcomes)
            missed = [
                (each, self._missed(each, replicates)) for each in sorted(rare, key=lambda each: not each.matters)
            ]
        far, swaying = self._rows(left_out, missed) if left_out else ([], [])
        if far and self._gross.any():
            # Everything else that is amiss follows from it.
            return far
        if (
            missed
            and missed[0][0].name == "average"
            and any(each.topic == "prior" and each.level == "warning" for each in self.review.checks)
        ):
            # A prior has pulled every prediction off, and a more forgiving family would only hide that.
            return [missed[0][1]]
        if far and not self.observation.distribution.discrete:
            # A far value is by itself enough to upset the statistics of shape.
            wide = (pair for pair in missed if pair[0].name != "spread" or pair[0].statistic.as_high < 0.5)
            shape = [check for feature, check in wide if feature.matters and not feature.cure][:1]
            lopsided = [check for feature, check in missed if feature.name == "skewness" and self._is_skewed()]
            return [*far, *(shape or lopsided)]
        grave = [check for feature, check in missed if feature.matters and not (far and "value" in feature.name)]
        return [
            *(grave[: 3 if self.observation.distribution.discrete else 2] or [check for _, check in missed[: not far]]),
            *far,
            *swaying,
        ]

    @cached_property
    def _gross(self) -> Array:
        """Values so far beyond the bulk that they are more likely a code or a slip than a measurement."""
        values = self.tested.values.value
        low, high = np.quantile(values, [0.1, 0.9], method="nearest")
        return np.asarray((high > low) & (np.maximum(low - values, values - high) / _GROSS > high - low))

    def _is_skewed(self) -> bool:
        """In its bulk, which a few far values do not reach."""
        low, middle, high = np.quantile(self.observation.values.value, [0.1, 0.5, 0.9])
        return bool(abs(high + low - 2 * middle) > 0.35 * (high - low))

    def _cure(self, cure: str) -> tuple[Remedy, ...]:
        written = self.posterior.model.script.line(self.observation.line).distribution
        families = [part.name for part in written.parts() if part.form] if written else []
        label = _CURES.get((cure, families[0])) if len(families) == 1 else None
        return (Remedy("heavy tails" if cure == "heavy tails" else "extra spread", label),) if label else ()

    def _missed(self, feature: Feature, replicates: Replicates) -> Check:
        found, plot, count = feature.statistic, self.overlay, len(feature.statistic.simulated)
        said = [feature.advice] if feature.matters else ["The gap is too small to matter much."]
        if feature.plot == "statistic":
            draw = partial(figures.statistic_figure, found, f"{feature.name} of {self._axis}")
            plot = self.review.plot(self._titled(feature.name), draw)
            said.insert(0, f"The {feature.name} is {found.value:.5g}, where it expects about {found.typical:.3g}.")
        elif feature.plot == "pattern":
            pattern = figures.pattern_figure(replicates, self._axis, feature.along)
            plot = self.review.plot(self._titled(feature.name), lambda: pattern)
        sample = f" of {len(replicates.seen):,} of the rows" * replicates.is_sample
        said.append(f"Of {count:,} simulations{sample}, {round(feature.chance * count) or 'none'} went so far.")
        headline = self._titled(f"The model {feature.complaint}")
        if not feature.matters:
            return Check(
                "fit", "note", self._titled(f"The model slightly misses the {feature.name}"), " ".join(said), plot
            )
        return Check("fit", "warning", headline, " ".join(filter(None, said)), plot, "", self._cure(feature.cure))

    def _row_remedies(self, places: Array) -> tuple[Remedy, ...]:
        rows = self.tested.rows[places]
        shown = showing(self.posterior.structure, self.tested, rows)
        few = len(rows) <= min(_MOST_SWITCHED, len(self.tested.rows) / 3)
        label = "Switch this row off" if len(rows) == 1 else "Switch them off"
        return (*shown, *[Remedy("switch off", label, rows)] * (bool(shown) and few))

    def _rows(self, left_out: LeftOut, missed: list[tuple[Feature, Check]]) -> tuple[list[Check], list[Check]]:
        """Those that the other rows do not predict, and those that sway the fit."""
        observation, values = self.tested, self.tested.values.value
        limit, plot = _FALSE_ALARMS / 2 / len(self.observation.rows) / self.outcomes, ""
        far = np.zeros(len(values), bool)
        if not isinstance(observation.distribution, Categorical):
            at_most = left_out.at_most
            if not observation.distribution.discrete and (lower := observation.distribution.support()[0]).known:
                # A value on the very end of the range has been rounded.
                at_most = np.where(values == lower.value, np.nan, at_most)
            tails = np.minimum(at_most, left_out.at_least)
            scores = special.ndtri(tails.clip(1e-20, 0.5)) * np.where(at_most < left_out.at_least, 1, -1)
            # Unreliable weights overstate a row's chance, and most of all an outlier's.
            unreliable = left_out.doubtful & (len(values) >= _FEWEST_FOR_LEEWAY)
            far = self._unforgiven(tails < np.where(unreliable, _LEEWAY * limit, limit), limit)
            # Such a value drags the fit away from all the others, which are not to blame.
            far = far & self._gross if (far & self._gross).any() else far
            draw = partial(figures.rows_figure, observation.rows, scores, -special.ndtri(limit), far, left_out.doubtful)
            plot = self.review.plot(self._titled("unusual rows"), draw)
            self.overlay = self.overlay or plot
        outliers = [self._far(np.flatnonzero(far), scores, plot, missed)] if far.any() else []
        places = np.flatnonzero(left_out.doubtful & ~far)
        # With a parameter for each row, every row is bound to sway its own.
        if not len(places) or self.posterior.structure.rows_used <= self.posterior.structure.dimension:
            return outliers, []
        headline = "One row sways the fit" if len(places) == 1 else f"{len(places):,} rows sway the fit"
        detail = (
            f"{rows_that(observation.rows[places], 'is', 'are')} influential (Pareto k above {left_out.k_limit:.1f})."
        )
        if self.posterior.structure.rows_used < 10 * self.posterior.structure.dimension:
            detail += " That is usual when rows are few for the parameters."
        return outliers, [Check("fit", "note", self._titled(headline), detail, plot, "", self._row_remedies(places))]

    def _unforgiven(self, far: Array, limit: float) -> Array:
        """Heavy tails learn their weight from the far rows, so such a row is judged with itself included."""
        family, places = uncensored(self.tested).distribution, np.flatnonzero(far)[:_MOST_FORGIVEN]
        if isinstance(family, StudentT) and family.df.varies and len(places):
            cloud = self.posterior.cloud(1000)
            weights = np.repeat(cloud.weights[:, None], len(places), axis=1)
            tails = tail_chances(self.posterior.model, self.tested, places, cloud, weights)
            far[places] = tails.min(axis=0) < limit
        return far

    def _far(self, places: Array, scores: Array, plot: str, missed: list[tuple[Feature, Check]]) -> Check:
        observation, values = self.tested, self.tested.values.value
        # The scores of very far rows are all cut off at the same size.
        worst = places[np.lexsort([np.abs(values[places] - np.median(values)), np.abs(scores[places])])[-1]]
        low, subject = scores[worst] < 0, rows_that(observation.rows[places], "is", "are")
        headline = f"The model cannot reproduce {'one row' if len(places) == 1 else f'{len(places):,} rows'}"
        if values[worst] == (values.min() if low else values.max()):
            name = "smallest value" if low else "largest value"
            headline = f"The model cannot reproduce the {name}"
            plot = next((check.plot for feature, check in missed if feature.name == name and feature.matters), plot)
        which = "Its value" if len(places) == 1 else "The worst"
        detail = f"{subject} far from what the other rows predict. {which} is {values[worst]:.6g}."
        cure = self._cure("extra spread" if observation.distribution.discrete else "heavy tails")
        return Check("fit", "warning", self._titled(headline), detail, plot, "", (*cure, *self._row_remedies(places)))
