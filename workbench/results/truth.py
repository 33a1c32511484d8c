"""The values from which data were simulated, and their marks on the plots."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.expressions import graph
from workbench.language.model import Model, Structure, once_per_structure
from workbench.results.figures.marks import Dots, Figure, Label, Line, Mark
from workbench.results.wording import rounded


@dataclass(frozen=True)
class Truth:
    names: tuple[str, ...]
    values: tuple[float, ...]
    digest: str
    """Of the data, and of the lines that give the names their meaning. The truth applies while this matches."""

    def of(self, model: Model, names: Sequence[str]) -> list[float]:
        """For each element or formula; NaN where it has no true value."""
        known = dict(zip(self.names, self.values, strict=False)) if self.digest == digest(model) else {}
        return [known[name] if name in known else _of_formula(model, known, name) for name in names]


def _of_formula(model: Model, known: dict[str, float], name: str) -> float:
    quantity, place = model.structure.elements[name]
    if not known or not quantity.node.varies:
        return np.nan
    at = {
        each.node: np.array([[known.get(element, np.nan) for element in each.element_names]])
        for each in model.structure.parameters
    }
    return float(np.ravel(model.numbers(graph.element(quantity.node, place), at=at)[0])[0])


@once_per_structure
def _data_digest(structure: Structure) -> bytes:
    found, columns = hashlib.sha256(), structure.table.by_name
    for name in sorted({name for each in structure.observations for name in each.columns} & columns.keys()):
        # Single precision, because the last digits of a computed column may differ between machines.
        with np.errstate(over="ignore"):
            found.update(np.nan_to_num(columns[name].values).astype("<f4").tobytes())
    return found.digest()


def digest(model: Model) -> str:
    """Priors are no part of it: the truth is the same whatever one believes."""
    script, priors = model.script, {each.line for each in model.structure.quantities if each.prior is not None}
    lines = (
        script.source(line.number, (line.statement.target.span[0], line.statement.value.span[1]))
        for line in script.lines
        if line.number not in priors and not _only_sets_priors(model, line.number)
    )
    said = "\n".join(sorted("".join(line.split()) for line in lines))
    return hashlib.sha256(_data_digest(model.structure) + said.encode()).hexdigest()


def _only_sets_priors(model: Model, number: int) -> bool:
    """Whether the line is a named constant with a control."""
    return not model.script.line(number).distribution and any(each.line == number for each in model.script.controls)


def _words(value: float, low: float, high: float, arrows: str) -> str:
    beyond = arrows[0] if value < low else arrows[1] if value > high else ""
    is_short = float(f"{value:.6g}") == value
    return f"Truth {rounded(value, 0 if is_short else (high - low) / 200)} {beyond}".strip()


def _marked(figure: Figure, marks: dict[str, Mark]) -> Figure:
    return replace(figure, marks={**figure.marks, **marks})


def with_upright_truth(figure: Figure, value: float) -> Figure:
    if figure.message or np.isnan(value):
        return figure
    (low, high), top = figure.x_range, figure.y_range[1]
    label = Label(min(max(value, low), high), top, _words(value, low, high, "←→"), "data", (0.0, 0.1))
    return _marked(figure, {"truth": Line(np.full(2, value), np.array([0, top]), "data", "thin"), "truth label": label})


def with_level_truth(figure: Figure, value: float) -> Figure:
    if figure.message or np.isnan(value):
        return figure
    low, high = figure.y_range
    label = Label(figure.x_range[1], min(max(value, low), high), _words(value, low, high, "↓↑"), "data", (1.0, 1.0))
    line = Line(np.array(figure.x_range), np.full(2, value), "data", "thin")
    return _marked(figure, {"truth": line, "truth label": label})


def with_true_points(figure: Figure, x: Sequence[float], y: Sequence[float]) -> Figure:
    """One beyond the axes is drawn at their edge, and the caption says so."""
    points = np.array([x, y], dtype=float)
    points = points[:, np.isfinite(points).all(axis=0)]
    if figure.message or not points.size:
        return figure
    shown = np.array([np.clip(points[0], *figure.x_range), np.clip(points[1], *figure.y_range)])
    beyond = " One at the edge lies beyond it." * bool((shown != points).any())
    label = Label(shown[0, 0], shown[1, 0], "Truth", "data", (-0.1, 1.0))
    figure = _marked(figure, {"truth": Dots(shown[0], shown[1], "data", 11, hollow=True), "truth label": label})
    return replace(figure, caption=f"{figure.caption} Rings mark the truth.{beyond}")
