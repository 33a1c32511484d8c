"""A rate of events, for one group or several."""

import math
import re
from collections.abc import Mapping

import numpy as np
from scipy import special

from workbench.analyses import roles
from workbench.analyses.scales import PlausibleRange, two_digits
from workbench.analyses.settings import Given, Names, Numbers, OneColumn, SettingError, Switch
from workbench.analyses.tallies import OWN_PRIORS, POOLING, GuessedColumn, Tallied, Tally, check_lengths, typed_column
from workbench.analyses.writing import DISPERSION, Writer, list_text
from workbench.data.table import Column, Table, Values
from workbench.distributions.base import COUNT, NOT_NEGATIVE
from workbench.inference.posterior import Posterior
from workbench.language.syntax import quoted
from workbench.results.figures.marks import Dots, Figure, Line, segments
from workbench.results.figures.tables import rank_columns
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.view import Question, View
from workbench.results.wording import Naming, column_naming

_ROWS, _TYPED = ("rows",), ("typed",)
_EVENTS = (
    r"count(s|\b|_)|event|fail|incident|accident|death|cases|calls|claim|defect|error|arrival|goals|visits|\bfalls"
    r"|injur|infection|seizure|attack|crash|admission|complaint"
)
_EXPOSURES = r"^(?!age\b).*(expos|time|hours|days|weeks|months|years|population|person|miles|\bkm\b|area|service)"


def _has_labels(given: Given) -> bool:
    return bool(given["names" if given["layout"] == "typed" else "group"])


def _is_grouped(given: Given) -> bool:
    return _has_labels(given) or Switch.is_on(given["each_row"])


class Rate(Tallied):
    kind, title, order = "rate", "Rate of events", 20
    question = "How many happen in a given time?"
    layouts = {"rows": "A column of counts", "typed": "Typed counts"}
    symbol, noun, size_header = "rate", "rate", "Exposure"
    measures = {"Ratio of {} to {}": np.divide, "{} minus {}": np.subtract}

    outcome = OneColumn("Events", roles.COUNTS, "How many events each row had.", hint=_EVENTS, layouts=_ROWS)
    exposure = OneColumn(
        "Exposure",
        roles.NOT_NEGATIVE,
        "The time, area or number at risk behind each count, if the rows differ in that.",
        hint=_EXPOSURES,
        only_hinted=True,
        layouts=_ROWS,
    ).optional()
    group = GuessedColumn("Group", roles.LABELS, "Each of its labels gets a rate of its own.", layouts=_ROWS).optional()
    typed_outcome = Numbers("Events", "One count, or several.", COUNT, layouts=_TYPED).named("outcome")
    typed_exposure = (
        Numbers("Exposure", "The time, area or number at risk behind each count.", NOT_NEGATIVE, layouts=_TYPED)
        .named("exposure")
        .optional()
    )
    names = Names("Names", "A name for each count, which then gets a rate of its own.", layouts=_TYPED).optional()
    each_row = Switch(
        "A rate for each row",
        "Compare the counts with each other, in place of one rate for all.",
        when=lambda given: not _has_labels(given),
    )
    pooling = Switch("Pool the groups", POOLING, when=_is_grouped)
    own_priors = Switch(
        "A prior for each", OWN_PRIORS, when=lambda given: _is_grouped(given) and not Switch.is_on(given["pooling"])
    )
    extra_spread = Switch(
        "Extra spread",
        "Let the counts vary more than chance alone would make them, by the negative binomial.",
        when=lambda given: not Switch.is_on(given["each_row"]),
    )
    plausible = PlausibleRange().optional()

    @classmethod
    def remedy(cls, change: str, given: Given) -> dict[str, str]:
        return {} if Switch.is_on(given.get("each_row", "")) else {"extra_spread": "yes"}

    @classmethod
    def picture(cls) -> Figure:
        x = np.array([0.12, 0.24, 0.33, 0.52, 0.61, 0.74, 0.88, 0.22, 0.56, 0.8])
        y, rows = np.repeat([0.7, 0.3], [7, 3]), np.array([0.7, 0.3])
        time = Line(*segments(np.full(2, 0.04), rows, np.full(2, 0.96), rows), "border", "thin", True)
        return Figure({"time": time, "many": Dots(x[:7], y[:7], "posterior", 7), "few": Dots(x[7:], y[7:], "prior", 7)})

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        """Few columns of whole numbers count events, so it goes by the name, or by zeros and an exposure."""
        given = super().suggestion(table)
        if not given or given["layout"] != "rows":
            return None
        is_exposed = "exposure" in given and roles.facts(table.by_name[given["outcome"]]).low == 0
        return given if is_exposed or re.search(_EVENTS, given["outcome"], re.IGNORECASE) else None

    def prepare(self) -> None:
        events, sizes, self.grouped_by = self._typed() if self.is_typed else self._columns()
        if (impossible := np.flatnonzero((events > 0) & (sizes == 0))).size:
            raise SettingError("exposure", f"Row {impossible[0] + 1} has events but no exposure. Correct one of them.")
        self.is_single = not (self.grouped_by or self.each_row) or bool(np.isnan(events).all())
        everything = Column("", np.zeros(len(events)), ("",))
        self.tally = Tally.of(events, sizes, everything if self.is_single else self.grouped_by)
        if not self.is_single and not self.tally.labels:
            raise SettingError("group", "The group's column is empty. Fill it in, or choose no group.")
        self.pooled, self.separate_priors = self.pooling and not self.is_single, self.own_priors

    def _columns(self) -> tuple[Values, Values, Column | None]:
        if self.outcome in (self.exposure, self.group):
            raise SettingError("outcome", "The events must be a different column from the exposure and the group.")
        check_lengths("outcome", self.outcome, self.exposure, self.group)
        per = "per row"
        if self.exposure:
            exposure = column_naming(self.exposure)
            per = f"per {exposure.unit.removesuffix('s') if _is_plural(exposure.unit) else exposure.unit}"
            per = per if exposure.unit else f"per unit of {exposure.words}"
        self.named = Naming("rate", f"rate of {column_naming(self.outcome).words}", per)
        return self.outcome.numbers, self.exposure.numbers if self.exposure else np.ones(self.outcome.rows), self.group

    def _typed(self) -> tuple[Values, Values, Column | None]:
        count = len(self.typed_outcome)
        if self.typed_exposure and len(self.typed_exposure) != count:
            raise SettingError("exposure", "Give one exposure for each count, or none at all.")
        self.named = Naming("rate", "rate of events", "per unit of exposure" if self.typed_exposure else "")
        group = typed_column("names", self.names, count) if self.names else None
        return np.array(self.typed_outcome), np.array(self.typed_exposure or [1.0] * count), group

    @property
    def basis(self) -> str:
        return "" if self.is_typed else f"{self.named.phrase}|{self.given['exposure']}"

    def write(self, text: Writer) -> None:
        if self.is_single:
            rate = text.prior("rate", self._default_prior, self.named.words, self.named.unit, follows=self.is_typed)
        else:
            rate = self._population(text) if self.pooled else self.declare_unpooled(text, self._default_prior)
        if self.is_typed:
            events = text.define("events", list_text(self.typed_outcome))
            exposure = text.define("exposure", list_text(self.typed_exposure)) if self.typed_exposure else ""
        else:
            events, exposure = quoted(self.outcome.name), quoted(self.exposure.name) if self.exposure else ""
        average = f"{rate} * {exposure}" if exposure else rate
        if self.extra_spread:
            text.observe(events, f"NegativeBinomial({average}, {text.prior('dispersion', *DISPERSION)})")
        else:
            text.observe(events, f"Poisson({average})")
        if self.is_pair:
            (one, two), (first, second) = map(self.typed_element, self.compared), map(self.words, self.compared)
            text.define("ratio", f"{one} / {two}", f"ratio of the {self.named.words} for {first} to that for {second}")
            text.define(
                "difference", f"{one} - {two}", f"difference in the rate ({first} minus {second})", self.named.unit
            )

    def _rates(self) -> Values:
        """Those of the groups that have data, with one more event each so that none is 0."""
        seen = self.tally.sizes > 0
        if not seen.any():
            raise SettingError(
                "range", "Give a plausible range for the rate. There are no data from which to scale the default prior."
            )
        return (self.tally.events[seen] + 1) / self.tally.sizes[seen]

    def _default_prior(self) -> str:
        if self.plausible:
            low, high = self.plausible
            if low < 0:
                raise SettingError("range", "A rate cannot be below 0, so start the range at 0 or above.")
            mean, sd = (low + high) / 2, (high - low) / 4
            return f"Gamma({two_digits((mean / sd) ** 2)}, {two_digits(mean / sd**2)})"
        if not self.tally.sizes.any() and not self.given["exposure"]:
            # Bare counts have no unit, so this is worth a thousandth of a row whatever they turn out to be.
            return "Gamma(1, 0.001)"
        # It spans a twentieth to seven times the highest rate, and is worth half an event at that rate. A few events
        # fix no scale, so it is then wider: never worth more than a fiftieth of the exposure behind that rate.
        rates, sizes = self._rates(), self.tally.sizes[self.tally.sizes > 0]
        return f"Gamma(1, {two_digits(min(0.5 / rates.max(), sizes[rates.argmax()] / 50))})"

    def _population(self, text: Writer) -> str:
        def inverse_scale() -> str:
            typical = sum(self.plausible) / 2 if self.plausible else float(np.median(self._rates()))
            return f"LogNormal({1 - math.log(abs(typical) or 1):.1f}, 2.5)"

        index = self.declare_index(text)
        alpha = text.prior("alpha", "LogNormal(1, 1.5)", "population's shape parameter")
        beta = text.prior("beta", inverse_scale, "population's rate parameter", follows=self.is_typed)
        rate = text.prior("rate", f"Gamma({alpha}, {beta})", self.named.words, self.named.unit, index)
        text.define("average", f"{alpha} / {beta}", f"population's average {self.named.words}", self.named.unit)
        return self.by_row(rate, index)

    @property
    def focus(self) -> str:
        if self.lone is not None:
            return self.element(self.lone)
        return self.name("rate") if self.is_single else self.name("ratio") if self.is_pair else self.extreme(True)

    @property
    def first_question(self) -> Question | None:
        return Question(1, math.inf) if self.is_pair and self.lone is None else None

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        if len(self.compared) < 2:
            return []
        if self.lone is not None:
            return [self.no_comparison]
        joint = self.joint(posterior)
        sides = (True,) if self.is_pair else (True, False)
        return list(dict.fromkeys(self.ranking(joint, highest) for highest in sides))

    def exhibits(self) -> Mapping[str, Exhibit]:
        return super().exhibits() if len(self.compared) > 1 else {}

    def rank_columns(self, joint: Joint) -> dict[str, list[str]]:
        return rank_columns(joint)

    def raw_estimates(self, level: float) -> Values:
        """With Garwood's intervals."""
        events, tail = self.tally.events, (1 - level) / 2
        low, high = (
            np.where(events > 0, special.gammaincinv(events, tail), 0),
            special.gammaincinv(events + 1, 1 - tail),
        )
        sizes = np.where(self.tally.sizes > 0, self.tally.sizes, np.nan)
        return np.column_stack([each / sizes for each in (events, low, high)])


def _is_plural(unit: str) -> bool:
    """One that reads better without its s after "per", as hours does, and as ms or 1000 hours does not."""
    return re.fullmatch(r"[a-z-]{3,}(?<!s)(?<!ie)(?<!he)s", unit) is not None
