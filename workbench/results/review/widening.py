"""The same priors, wider or narrower. Only their numbers change, so the model's structure can be used again."""

from collections.abc import Iterable, Mapping

from workbench.data.table import number_text
from workbench.distributions.base import Domain
from workbench.language.model import Model, Parameter
from workbench.language.script import Place, read_script
from workbench.results.review.conflict import natural_range

# The power of the width to which each argument is proportional.
_POWERS = {"sd": 1, "scale": 1, "sigma": 1, "variance": 2, "precision": -2, "size": -2}
_OWN_POWERS = {
    "Exponential": {"rate": -1, "mean": 1, "scale": 1},
    "InverseGamma": {"shape": -2, "scale": -2},
    "Weibull": {"shape": -1},
    "Flat": {},
    "Known": {},
}


def _shape(value: float, factor: float) -> float:
    """Widening tends to a flat density, where dividing would pile the mass up at the ends."""
    if factor < 1:
        return value / factor**2
    return 1 + (value - 1) / factor**2 if value > 1 else min(value, 0.5)


def _scaled(family: str, values: Mapping[str, float], factor: float, domain: Domain) -> dict[str, float]:
    if family == "Uniform" and len(values) == 2:
        low, high = values["lower"], values["upper"]
        if (low, high) == (domain.low, domain.high) and factor > 1:
            return {}
        # A range from 0 is taken to be that of something positive.
        centre = 0.0 if low == 0 and high != domain.high else (low + high) / 2
        low, high = (centre + factor * (end - centre) for end in (low, high))
        return {"lower": max(low, domain.low), "upper": min(high, domain.high)}
    if family == "Gamma" and "shape" in values:
        shape = values["shape"]
        new = shape if shape <= 1 < factor else _shape(shape, factor)
        change = new / shape if new != shape else 1 / factor
        others = {name: value * change ** (1 if name == "rate" else -1) for name, value in values.items()}
        return others | {"shape": new}
    if values.keys() & {"a", "b", "concentration"}:
        return {name: _shape(value, factor) for name, value in values.items()}
    powers = _OWN_POWERS.get(family, _POWERS)
    return {name: value * factor ** powers[name] for name, value in values.items() if name in powers}


def widened(model: Model, parameters: Iterable[Parameter], factor: float) -> dict[Place, str]:
    """Changes to the text that make these priors about `factor` times as wide."""
    script, changes = model.script, {}
    constants = {control.place: control.value for control in script.controls}
    for parameter in parameters:
        written = script.line(parameter.line).distribution
        for part in (each for each in (written.parts() if written else ()) if each.form):
            places = {field.name: (parameter.line, given.span) for field, given in part.arguments}
            values = {name: constants[place] for name, place in places.items() if place in constants}
            for name, value in _scaled(part.name, values, factor, natural_range(model.structure, parameter)).items():
                if value != values[name]:
                    changes[places[name]] = number_text(float(f"{value:.{12 if part.name == 'Uniform' else 3}g}"))
    return changes


def wider_priors(model: Model, parameters: Iterable[Parameter], factor: float) -> dict[str, str]:
    """The text of each of these priors that can be widened, by its parameter's name."""
    changes = widened(model, parameters := list(parameters), factor)
    script, lines = read_script(model.script.rewritten(changes)), {line for line, _ in changes}
    return {each.name: script.right_side(each.line) for each in parameters if each.line in lines}
