"""Repeat the experiment many times, with the truth held fixed or drawn from the prior."""

import numpy as np

from workbench.inference.experiments import experiment_kind
from workbench.inference.job import Job
from workbench.inference.marginals import marginal_of
from workbench.inference.priors import stated_prior
from workbench.inference.repetition import Study, Tally
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.repeat_figures import RUNGS, Histograms, Tables, ladder, middle_of, risk_figure
from workbench.phrases import counted
from workbench.project.document import Settings
from workbench.results.figures.curves import extent
from workbench.results.figures.marks import Extent, padded
from workbench.results.wording import level_text, naming, rounded, tidy

_PLOTS = {"estimates": "Estimates", "intervals": "Intervals", "risk": "Error by truth"}
_SOURCES = {"fixed": "Held fixed", "prior": "From the prior"}


class TwoViews(Demonstration):
    name, title = "two-views", "Two views of estimation"
    help_page = "two-views"
    looks = ("plot", "interval")
    speeds = (1, 3, 10, 100, 1000)
    long_run = 10_000

    def begin(self, job: Job) -> None:
        model = self.result.model
        kind = experiment_kind(model)
        self._naming = naming(model.structure, model.structure.parameters[0].element_names[0])
        self._plot = self.pick("plot", "Show", _PLOTS, "What to plot about the two estimators.")
        source = self.pick("source", "Truth", _SOURCES, "One true value for all data sets, or a new one for each.")
        self._range, usual = self._truths()
        self._truth = None
        if source == "fixed":
            help = "The value that every data set is drawn from."
            self._truth = self.number("truth", f"True {self._naming.symbol}", usual, self._range, help)
        size = min(kind.usual_size(model), kind.most_rows)
        ends = (1, min(max(1000, 10 * size), kind.most_rows))
        help = "The rows in each data set; for a proportion, the trials."
        size = int(self.number("n", "n", size, ends, help, logarithmic=True, whole=True))
        interval = next(iter(kind.intervals))
        if self._plot == "intervals" and len(kind.intervals) > 1:
            interval = self.pick("interval", "Confidence", kind.intervals, "Which confidence interval to use.")

        study = self._study = Study(kind(model, size), self.view.level, interval, self.result.options.seed)
        # The first data sets are looked at in advance, to choose axes that can hold still.
        pilot = self._waiting = study.several(self._truth, 1000 if study.weight is not None else 120, job)
        self._recent, self._batches = pilot[:0], len(pilot.truths) // study.at_once
        self._tally = Tally(np.median(np.where(np.isfinite(pilot.errors), pilot.errors, 0.0), axis=1))
        coverage = study.exact_coverage(self._truth) if self._plot == "intervals" else []
        self._tables = Tables(self._tally, study.exact_moments(self._truth)[..., 0], coverage)
        self._histograms = Histograms(study, self._truth, pilot, self._naming.axis)
        low, high = middle_of(pilot.estimates[:, :200, 1:], 0.02)
        self._ladder_range = padded(min(low, self._truth or low), max(high, self._truth or high), 0.03)
        self._resolution = (high - low) / 200
        if self._plot == "risk":
            self._risk = risk_figure(study, self._range, self._truth, self._naming.axis, job)

    def _truths(self) -> tuple[Extent, float]:
        """The true values on offer, and the usual one, which stays put while the prior is dragged."""
        posterior, model = self.result.posterior, self.result.model
        (parameter,) = model.structure.parameters
        prior, after = stated_prior(model, parameter, 0), posterior.marginal(parameter.element_names[0])
        assert prior is not None
        lower, upper = (float(end.value) for end in prior.support())
        best = posterior.at(posterior.best_fit, parameter)
        usual = float(best[0]) if best is not None and lower < best[0] < upper else after.median
        ends = [usual, *extent(after), *(extent(marginal_of(prior)) if prior.proper else ())]
        # A vague prior would leave the slider no fine control.
        low, high = np.clip([min(ends), max(ends)], usual - 100 * after.width, usual + 100 * after.width)
        low, high = padded(low, high, 0.15)
        asked = self.settings.get("truth")
        if not isinstance(asked, str | None) and abs(asked - usual) < 20 * (high - low):
            # A truth that the user chose outlasts a prior that is narrowed away from it.
            while not low <= asked <= high:
                low, high = padded(low, high, 0.5)
        if upper - lower < 3 * (high - low) or (lower, upper) == (0, 1):
            low, high = lower, upper
        inset = (min(high, upper) - max(low, lower)) / 1000
        low, high = min(max(low, lower + inset), usual), max(min(high, upper - inset), usual)
        return (float(low), float(high)), min(max(tidy(usual, after.width / 3), float(low)), float(high))

    def advance(self, steps: int, job: Job) -> None:
        while steps:
            job.check()
            if not len(self._waiting.truths):
                self._waiting, self._batches = self._study.batch(self._truth, self._batches), self._batches + 1
            taken, self._waiting = self._waiting[:steps], self._waiting[steps:]
            self._tally.add(taken)
            self._histograms.add(taken)
            self._recent, steps = (self._recent + taken[-RUNGS:])[-RUNGS:], steps - len(taken.truths)

    def frame(self) -> Frame:
        if self._plot == "intervals":
            large = ladder(self._recent, self._ladder_range, self._truth, self._naming.symbol)
            return Frame((large, self._tables.of_intervals()), self._about_intervals())
        risk, doubt = self._plot == "risk", self._doubt()
        large = self._risk if risk else self._histograms.figure(self._tally.count, self._recent)
        drag = self._pointed if risk and self._truth is not None else None
        return Frame((large, self._tables.of_errors(risk)), doubt or self._about_latest(), alarm=bool(doubt), drag=drag)

    def _pointed(self, x: float, _: float) -> Settings:
        low, high = self._range
        return {"truth": min(max(tidy(x, (high - low) / 100), low), high)}

    def _about_intervals(self) -> str:
        study = self._study
        return (
            f"{counted(self._tally.count, 'data set')}, at {level_text(study.level)}. Confidence interval: "
            f"{study.experiment.intervals[study.interval]}. Credible interval: equal-tailed."
        )

    def _about_latest(self) -> str:
        if not self._tally.count:
            return "Each step draws a data set and estimates from it twice. The Bayes estimate is the posterior mean."
        recent = self._recent
        truth, best, mean = (
            rounded(each, self._resolution) for each in (recent.truths[-1], *recent.estimates[:, -1, 0])
        )
        return (
            f"Data set {self._tally.count:,} ({self._study.experiment.described(recent.samples[-1])}): "
            f"truth {truth}, maximum likelihood (ML) {best}, Bayes {mean}."
        )

    def _doubt(self) -> str:
        sets = counted(self._tally.count, "data set")
        if self._tally.infinite.any():
            return f"In {sets}, some gave no finite maximum-likelihood estimate, so it has no bias, variance or MSE."
        if self._tally.dominated:
            return f"One of the {sets} makes up much of a variance, which may be infinite. Do not trust it or the MSE."
        return ""
