"""A meta-analysis of estimates with standard errors."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from workbench.analyses import roles
from workbench.analyses.plan import Plan
from workbench.analyses.scales import PlausibleRange, Scale
from workbench.analyses.settings import Names, Numbers, OneColumn, Option, SettingError
from workbench.analyses.tallies import GuessedColumn, check_lengths, typed_column
from workbench.analyses.writing import Writer, list_text
from workbench.data.table import Column
from workbench.distributions.base import POSITIVE
from workbench.inference.posterior import Posterior
from workbench.language.syntax import quoted
from workbench.phrases import listed
from workbench.results.answer import chance, region_text
from workbench.results.checks import Check
from workbench.results.figures.marks import Area, Dots, Figure, Line, segments
from workbench.results.figures.several import MOST_TREES, forest
from workbench.results.figures.tables import MOST_ROWS, estimates_table
from workbench.results.interpretation import Exhibit
from workbench.results.view import Question, View
from workbench.results.wording import Naming, coarse_resolution, column_naming, level_text, rounded

_ROWS, _TYPED = ("rows",), ("typed",)
# With more, each study's own effect is integrated out, which leaves three unknowns.
_MOST_STUDIES = 1000
_FEW_STUDIES = 4


class MetaAnalysis(Plan):
    kind, title, order = "meta-analysis", "Meta-analysis", 90
    question = "What do several studies say together?"
    layouts = {"rows": "A row per study", "typed": "Typed estimates"}

    estimate = OneColumn(
        "Estimate",
        roles.NUMBERS,
        "Each study's result. For a ratio, give its logarithm.",
        hint=r"effect|estim|log|smd|diff|^(yi?|d|g|te)$",
        layouts=_ROWS,
    )
    se = OneColumn(
        "Standard error",
        roles.POSITIVE,
        "The standard error of each estimate, and not its variance.",
        hint=r"(^|[\W_])(s\.?e\.?|sei|sete)($|[\W_])|st(an)?d(ard)?[\W_]*err",
        only_hinted=True,
        layouts=_ROWS,
    )
    label = GuessedColumn("Study", roles.LABELS, "What to call each study.", layouts=_ROWS).optional()
    typed_estimate = Numbers(
        "Estimates", "Each study's result. For a ratio, give its logarithm.", layouts=_TYPED
    ).named("estimate")
    typed_se = Numbers("Standard errors", "One for each estimate.", POSITIVE, layouts=_TYPED).named("se")
    typed_label = Names("Studies", "What to call each study.", layouts=_TYPED).named("label").optional()
    effects = Option(
        "True effects",
        {"random": "May differ", "common": "All the same"},
        "Whether each study has a true effect of its own (random effects), or all share one (common effect).",
    )
    plausible = PlausibleRange().optional()

    @classmethod
    def picture(cls) -> Figure:
        x, reach, y = np.array([0.38, 0.66, 0.5]), np.array([0.28, 0.24, 0.14]), np.array([0.88, 0.66, 0.44])
        return Figure(
            {
                "intervals": Line(*segments(x - reach, y, x + reach, y), "faint", "thin", True),
                "studies": Dots(x, y, "likelihood", 6),
                "overall": _diamond(0.34, 0.52, 0.7, 0.17, 0.11),
            }
        )

    def prepare(self) -> None:
        self.labels: Column | None
        if self.layout == "typed":
            count = len(self.typed_estimate)
            if len(self.typed_se) != count:
                raise SettingError("se", "Give one standard error for each estimate.")
            self.values, self.errors = np.array(self.typed_estimate), np.array(self.typed_se)
            self.labels = typed_column("label", self.typed_label, count) if self.typed_label else None
            self.named = Naming("", "effect")
        else:
            if self.estimate is self.se:
                raise SettingError("se", "The standard error must be a different column from the estimate.")
            check_lengths("se", self.estimate, self.se, self.label)
            self.values, self.errors, self.labels = self.estimate.numbers, self.se.numbers, self.label
            self.named = column_naming(self.estimate)
        self.rows = np.flatnonzero(~np.isnan(self.values + self.errors))
        self.has_effects = len(self.rows) > 0 and len(self.values) <= _MOST_STUDIES

    @cached_property
    def _repeated(self) -> list[str]:
        seen = Counter(map(self.labels.text, self.rows.tolist())) if self.labels and self.has_effects else {}
        return [label for label, count in seen.items() if count > 1 and label]

    @cached_property
    def _index(self) -> Column | None:
        """The labels, if they tell every study apart. Otherwise the studies go by their rows."""
        return self.labels if self.labels and not self._repeated and not self.labels.missing[self.rows].any() else None

    @cached_property
    def studies(self) -> dict[str, str]:
        """The words for each study's true effect, by its element's name."""
        return {
            f"{self.name('theta')}[{self._index.text(row) if self._index else row + 1}]": self._study_names[row]
            for row in (self.rows.tolist() if self.has_effects else ())
        }

    @cached_property
    def _study_names(self) -> list[str]:
        """By row."""
        labels = (self.labels.text(row) if self.labels else "" for row in range(len(self.values)))
        return [
            f"{label[:18]} (row {row})" if label in self._repeated else label or f"Study {row}"
            for row, label in enumerate(labels, 1)
        ]

    @property
    def basis(self) -> str:
        return "" if self.layout == "typed" else f"{self.estimate.name}|{self.se.name}"

    @cached_property
    def _scales(self) -> tuple[Scale, Scale]:
        """For the overall effect, on which the default takes no side; and for the spread between studies."""
        values = self.values[self.rows]
        if self.plausible or not len(values):
            return (Scale.of(values, self.plausible, "the effect"),) * 2
        error = float(np.median(self.errors[self.rows]))
        size, spread = (math.hypot(*each) / len(each) ** 0.5 for each in (values, values - values.mean()))
        return Scale(0, math.hypot(size, error)), Scale(0, math.hypot(spread, error))

    def write(self, text: Writer) -> None:
        words, unit, typed = self.named.words, self.named.unit, self.layout == "typed"
        mu = text.prior("mu", lambda: self._scales[0].location_prior(), f"overall {words}", unit, follows=typed)
        spread = "Known(0)" if self.effects == "common" else lambda: self._scales[1].spread_prior(2)
        tau = text.prior("tau", spread, "spread between studies", unit, follows=typed)
        if typed:
            index = text.define("study", list_text(self.typed_label)) if self.typed_label else ""
            estimate, se = text.define("estimate", list_text(self.values)), text.define("se", list_text(self.errors))
        else:
            index = quoted(self._index.name) if self._index else ""
            estimate, se = quoted(self.estimate.name), quoted(self.se.name)
        if self.has_effects:
            # Declared over a list, the effects have a population from which a new study can be predicted.
            labels = [] if index else self._study_names
            places = list_text(str(row + 1) for row in range(len(self.values)))
            index = index or text.define("row" if "study" in self.table.names else "study", places)
            theta = text.prior("theta", f"Normal({mu}, {tau})", f"true {words}", unit, index, labels=labels)
            text.observe(estimate, f"Normal({theta}[{index}], {se})")
        else:
            text.observe(estimate, f"Normal({mu}, variance={tau}^2 + {se}^2)")
        text.prior("theta_new", f"Normal({mu}, {tau})", f"true {words} in a new study", unit)

    @property
    def focus(self) -> str:
        return self.name("mu")

    @property
    def plot(self) -> str:
        return "studies"

    @property
    def first_question(self) -> Question:
        return Question(0, math.inf)

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        tau, new = (posterior.marginal(self.name(each)) for each in ("tau", "theta_new"))
        if tau.atoms() == [(0, 1)]:
            return ["Every study, and any new one, is taken to have this same true effect."]
        above = new.median >= 0
        side = chance(new, Question(0, math.inf) if above else Question(-math.inf, 0))
        return [
            self._heterogeneity(posterior, view),
            f"In a new study, the true effect lies {region_text(view.region(new), coarse_resolution(new))} with "
            f"{level_text(view.level)} probability, and {'above' if above else 'below'} 0 with {side}.",
        ]

    @cached_property
    def _typical_error(self) -> float:
        """That of Higgins and Thompson (2002), on which their I² rests."""
        errors = self.errors[self.rows]
        weights = (errors.min() / errors) ** 2
        pairs = 2 * weights[1:] @ np.cumsum(weights)[:-1]
        return float(errors.min() * np.sqrt((len(weights) - 1) * weights.sum() / pairs))

    def _heterogeneity(self, posterior: Posterior, view: View) -> str:
        tau = posterior.marginal(self.name("tau"))
        size = self.named.with_unit(rounded(tau.median, coarse_resolution(tau)))
        if tau.atoms():
            return f"The studies' true effects are taken to vary with an sd of {size}."
        if len(self.rows) < 2:
            return "How much studies differ is known only from the prior."
        spreads = np.array([tau.median, *tau.equal_tailed(view.level)])
        middle, low, high = (spreads / np.hypot(spreads, self._typical_error)) ** 2
        if low > 0.25:
            verdict = "The studies differ " + ("far " * bool(middle > 0.75)) + "more than chance explains"
        else:
            verdict = "The studies agree well" if high < 0.5 else "It is unclear how much the studies really differ"
        share = f"{middle:.0%}" if middle < 0.99 else "over 99%"
        return f"{verdict}: their true effects vary with an sd of about {size} (I² {share})."

    def checks(self, posterior: Posterior) -> list[Check]:
        found = []
        if self._repeated:
            detail = "Each row counts as an independent study. If they share participants, the answer is too sure."
            found.append(Check("rows", "note", f"More than one row is called {listed(self._repeated)}", detail))
        if 0 < len(self.rows) <= _FEW_STUDIES and not posterior.marginal(self.name("tau")).atoms():
            detail = "Its prior sets the width of the intervals, so choose that from what is usual in the field."
            headline = "There are too few studies to learn the spread between them"
            found.append(Check("prior", "warning" if len(self.rows) == 1 else "note", headline, detail))
        return found

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {"studies": Exhibit("Studies", self._forest), "table": Exhibit("Table of studies", self._table, True)}

    def _with_overall(self, most: int) -> dict[str, str]:
        first = dict(list(self.studies.items())[: most - 2])
        return {**first, self.name("mu"): "Overall effect", self.name("theta_new"): "A new study"}

    def _omitted(self, shown: int) -> str:
        return f" It shows {shown} of the {len(self.rows):,} studies." * (shown < len(self.rows))

    def _forest(self, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        names = self._with_overall(MOST_TREES)
        rows, raw = self.rows[: len(names) - 2], np.full((len(names), 3), np.nan)
        raw[:-2] = self.values[rows, None] + np.outer(self.errors[rows], [0, -1, 1]) * special.ndtri(
            0.5 + view.level / 2
        )
        # By name first, since a study may be called the same as a row of the summary.
        figure = forest({name: posterior.marginal(name) for name in names}, view, earlier, held, self.named.phrase, raw)
        words, last = list(names.values()), 1.0 - len(names)
        every = [int(-y) for y, _ in figure.y_ticks if y > last + len(names) / len(figure.y_ticks)]
        ticks = tuple((-float(at), words[at][:28]) for at in (*every, len(rows), len(rows) + 1))
        overall, new = (posterior.marginal(name) for name in list(names)[-2:])
        low, high = overall.equal_tailed(view.level)
        marks = {
            "centre": Line(np.full(2, overall.median), np.array([1.0, last + 1]), "posterior", "dotted"),
            **figure.marks,
            "overall": _diamond(low, overall.median, high, last + 1, 0.38),
            "new": Line(np.clip(new.equal_tailed(view.level), *figure.x_range), np.full(2, last), "prediction", "bar"),
        }
        return replace(figure, marks=marks, y_ticks=ticks, caption=figure.caption + self._omitted(len(rows)))

    def _table(self, posterior: Posterior, view: View, *_: object) -> Figure:
        names = self._with_overall(MOST_ROWS)
        rows, tau = self.rows[: len(names) - 2], posterior.marginal(self.name("tau")).median
        weights = (self.errors[self.rows].min(initial=np.inf) / np.hypot(self.errors[self.rows], tau)) ** 2
        further = {
            "Own estimate": [f"{each:.6g}" for each in self.values[rows]],
            "Standard error": [f"{each:.6g}" for each in self.errors[rows]],
            "Weight": [f"{each / weights.sum():.1%}" for each in weights[: len(rows)]],
        }
        caption = f"True effects. The weights are those at the median spread.{self._omitted(len(rows))}"
        padded = {header: [*cells, "", ""] for header, cells in further.items()}
        return estimates_table(posterior, view, names, "Study", padded, caption)


def _diamond(low: float, middle: float, high: float, y: float, height: float) -> Area:
    x = np.array([low, middle, high, middle, low])
    return Area(x, y + height * np.array([0, 1, 0, -1, 0]), "posterior", 0.85, y)
