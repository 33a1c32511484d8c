"""The model text of a regression: a prior for each coefficient, and the sum that they make."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from workbench.analyses.regression.families import FAMILY_PARAMETERS, Family, Ordinal
from workbench.analyses.regression.terms import Coefficient, Term, Variable, contains, is_indicator, key_of
from workbench.analyses.scales import Scale, two_digits
from workbench.analyses.settings import SettingError
from workbench.analyses.writing import Writer, free_name, plain_name
from workbench.data.table import Column, Table, number_text
from workbench.language.syntax import quoted
from workbench.results.wording import tidy

# A default prior's sd, in sds of the outcome (or in logs) for each sd of the predictor.
_WIDTH = 2.5
_CUTPOINT_WIDTH = 4.0


class Equation:
    """With `centred`, numbers are measured from typical values, which keeps the priors apart from where 0 lies."""

    def __init__(
        self,
        table: Table,
        family: Family,
        coefficients: Sequence[Coefficient],
        centred: bool,
        group: Column | None,
        varying: Collection[Coefficient],
    ) -> None:
        self.family, self.coefficients, self.centred, self.group = family, coefficients, centred, group
        self._taken = {*table.names, *(free_name(each, table) for each in FAMILY_PARAMETERS)}
        self._named = {each: self._free(each) for each in ("intercept", "baseline", "prediction", "tau")}
        alone = len(coefficients) == 1 and coefficients[0].name.startswith("slope_")
        self.names = {each: self._free("slope" if alone else each.name) for each in coefficients}
        self.varying = [each for each in coefficients if each in varying]
        self.centres: dict[Variable, float] = {}
        """Known once the text is written, since they stay as the earlier text has them."""
        self.intercepts: dict[str, str] = {}
        """Their words, by name."""
        self.by_group: dict[str, str] = {}
        """The words for each quantity that has an element for each group."""
        self.spreads: dict[str, str] = {}
        self._centre_names: dict[Variable, str] = {}

    def _free(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def write(self, text: Writer) -> None:
        for each in self.coefficients:
            references = " ".join(variable.reference for variable in each.variables)
            basis = references + ("" if self.centred else self._about(each.variables))
            prior = partial(self._slope_prior, each)
            text.prior(self.names[each], prior, *self._title(each), basis=basis, key=":".join(key_of(each.variables)))
        self._write_centres(text)
        base = self._write_base(text)
        ordinal = isinstance(self.family, Ordinal)
        first, slopes = "" if ordinal else base, {each: quoted(name) for each, name in self.names.items()}
        if self.group:
            kind = "shift" if ordinal else "baseline" if self.centres else "intercept"
            first = self._write_by_group(text, self.group, kind, first or "0", None)
            slopes |= {
                each: self._write_by_group(text, self.group, self.names[each], slopes[each], each)
                for each in self.varying
            }
        parts = (f"{slopes[each]} * {self._product(each.variables)}" for each in self.coefficients)
        linear = " + ".join(filter(None, [first, *parts])) or "0"
        linear = text.define(self._named["prediction"], linear) if self.coefficients else linear
        self.family.observe(text, f"{linear}, {base}" if ordinal else linear)
        if self.centres and not ordinal:
            self._write_intercept(text, base)

    # Lines

    def _write_centres(self, text: Writer) -> None:
        variables = dict.fromkeys(variable for each in self.coefficients for variable in each.variables)
        for variable in variables if self.centred else ():
            if not variable.level:
                name = self._free(f"typical_{variable.name}")
                if (centre := text.constant(name, partial(self._typical, variable))) is not None:
                    self.centres[variable], self._centre_names[variable] = centre, quoted(name)

    def _write_base(self, text: Writer) -> str:
        """The intercept, the baseline that stands in for it, or the cutpoints."""
        family, basis = self.family, "" if self.centred else self._about(())
        if isinstance(family, Ordinal):
            return family.cutpoints(text, lambda: self._widened(_CUTPOINT_WIDTH, ()), basis)

        def prior() -> str:
            scale = family.scale
            return scale.location_prior(self._widened(_WIDTH * scale.spread, ()) / scale.spread)

        name = self._named["baseline" if self.centres else "intercept"]
        self.intercepts[name] = "At typical values" if self.centres else "Intercept"
        title = "baseline at typical values" if self.centres else "intercept"
        return text.prior(name, prior, title, family.unit, basis=basis, key="intercept")

    def _write_intercept(self, text: Writer, baseline: str) -> None:
        formula = baseline
        for each in self.coefficients:
            if all(variable in self.centres for variable in each.variables):
                centres = " * ".join(self._centre_names[variable] for variable in each.variables)
                formula += f" {'-' if len(each.variables) % 2 else '+'} {quoted(self.names[each])} * {centres}"
        self.intercepts[self._named["intercept"]] = "Intercept (all at 0)"
        text.define(self._named["intercept"], formula, "intercept", self.family.unit)

    def _write_by_group(self, text: Writer, group: Column, name: str, middle: str, slope: Coefficient | None) -> str:
        words, unit = self._title(slope) if slope else (name, self.family.unit)
        spread_name = self._free(f"tau_{name}") if slope else self._named["tau"]
        key = ":".join(("tau", *key_of(slope.variables if slope else ())))

        def prior() -> str:
            return f"HalfNormal({two_digits(self._width(slope) / _WIDTH if slope else self.family.scale.spread)})"

        short = (f"slope on {slope.label}" if len(self.varying) > 1 else "slope") if slope else name
        title = f"spread of the {short} across {group.name}"
        spread = text.prior(spread_name, prior, title, unit, basis=group.name, key=key)
        own = self._free(plain_name(f"{name} by {group.name}"))
        self.by_group[own] = short
        self.spreads[spread_name] = f"Spread of the {self.by_group[own]}"
        over = quoted(group.name)
        return f"{text.prior(own, f'Normal({middle}, {spread})', words, unit, over)}[{over}]"

    def _product(self, variables: Term) -> str:
        return " * ".join(
            (f"({each.formula} - {self._centre_names[each]})" if each in self.centres else each.formula)
            + f"^{power}" * (power > 1)
            for each, power in Counter(variables).items()
        )

    def _title(self, coefficient: Coefficient) -> tuple[str, str]:
        family, first = self.family, coefficient.variables[0]
        units = [each.one_unit for each in coefficient.variables if not each.level]
        known = family.unit or any(each.unit for each in coefficient.variables)
        if family.logs and not any(each.unit for each in coefficient.variables):
            units = []
        unit = " per ".join([family.unit, *units]).strip() if known else ""
        if len(coefficient.variables) > 1:
            return f"coefficient of {coefficient.label}", unit
        if first.level:
            return f"difference{f' in {family.words}' * (not family.ratio)} for {coefficient.label}", unit
        return f"slope{f' of {family.words}' * (not family.ratio)} on {first.words}", unit

    # Default priors

    def _typical(self, variable: Variable) -> float | None:
        values = variable.values[self.family.usable]
        if is_indicator(values):
            return None
        return tidy(float(values.mean()), float(values.std()) / 2)

    def _width(self, coefficient: Coefficient) -> float:
        # A difference between two halves of the rows is up to two sds of a measured outcome.
        step = 0.5 if self.family.is_measured else 1.0
        width = _WIDTH * self.family.scale.spread
        for variable, size in zip(coefficient.variables, coefficient.sizes, strict=True):
            if size == 0:
                raise SettingError(
                    "predictors",
                    f"{variable.words} does not vary, so its effect cannot be seen. Leave it out, or add rows.",
                )
            width /= size or step
        return width

    def _slope_prior(self, coefficient: Coefficient) -> str:
        return Scale(0.0, self._widened(self._width(coefficient), coefficient.variables)).location_prior(1)

    def _above(self, variables: Term) -> list[Coefficient]:
        return [
            each for each in self.coefficients if each.variables != variables and contains(each.variables, variables)
        ]

    def _about(self, variables: Term) -> str:
        """Uncentred, what a coefficient means depends on the products that it is part of."""
        return " ".join(sorted(":".join(key_of(each.variables)) for each in self._above(variables)))

    def _widened(self, width: float, variables: Term) -> float:
        """Uncentred, a coefficient must also undo what each greater product does between 0 and the data."""
        reaches = [0.0]
        for each in () if self.centred else self._above(variables):
            rest = (Counter(each.variables) - Counter(variables)).elements()
            reaches.append(self._width(each) * math.prod(self._typical(variable) or 0.0 for variable in rest))
        # Twice as wide, so that this prior does not in effect narrow those of the slopes.
        return math.hypot(width, 2 * math.hypot(*reaches))

    def held(self, coefficient: Coefficient) -> list[str]:
        """Where the things that it interacts with stand, when a coefficient applies by itself."""
        own = coefficient.variables
        others = (part for each in self._above(own) for part in Counter(each.variables) - Counter(own))
        places = (f"{each.words} is {each.reference or number_text(self.centres.get(each, 0))}" for each in others)
        return list(dict.fromkeys(places))
