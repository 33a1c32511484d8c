"""Chains as plain numbers, so that a saved project shows the same draws on every processor."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.data.table import UNSEEN
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.chains import Chains
from workbench.inference.density import Density
from workbench.inference.metric import Metric
from workbench.inference.options import FitOptions
from workbench.inference.peaks import Peak
from workbench.inference.start import Start
from workbench.inference.statistics import COLUMNS, LOG_DENSITY
from workbench.language.model import Model
from workbench.language.syntax import names_in

_SHAPING = ("anchor", "root_information", "slope", "slack", "shrinking")
_DRAWS_VERIFIED = 5


@dataclass(frozen=True, eq=False)
class StoredChains:
    fingerprint: str
    sampler: str
    arrays: Mapping[str, Array]


def fingerprint(model: Model, options: FitOptions, sampler: str) -> str:
    """Of all that the draws depend on. Comments, and columns that the model does not name, are not part of it."""
    script, table = model.script, model.structure.table
    statements = [
        [script.source(line.number, side.span) for side in (line.statement.target, line.statement.value)]
        for line in script.lines
    ]
    digest = hashlib.sha256()

    def add(description: object, values: Array) -> None:
        digest.update(json.dumps([description, values.shape]).encode())
        # Processors differ in the bits of a NaN and in the last digit of a computed column.
        mantissas, exponents = np.frexp(np.nan_to_num(values, nan=-1.5e300))
        digest.update(np.ascontiguousarray(np.ldexp(mantissas.astype(np.float32), exponents, dtype=float), "<f8").data)

    add([statements, options.method, sampler, options.chains, options.draws, int(options.seed)], np.empty(0))
    if UNSEEN in table.excluded:
        add(UNSEEN, table.excluded[UNSEEN].astype(float))
    sides = (side for line in script.lines for side in (line.statement.target, line.statement.value))
    for name in sorted({name for side in sides for name in names_in(side)}.intersection(table.names)):
        column = table.by_name.get(name)
        add([name, column and column.levels], column.numbers if column else table.extras[name])
    return digest.hexdigest()


def _shaping(density: Density) -> dict[str, Node]:
    hierarchies = enumerate(density.space.hierarchies, 1)
    return {f"hierarchy{number}.{name}": getattr(each, name) for number, each in hierarchies for name in _SHAPING}


def _metric_arrays(name: str, metric: Metric) -> dict[str, Array]:
    parts = {"scale": metric.scale, "rows": metric.rows, "stretch": metric.stretch, "dense": metric.dense}
    return {f"{name}.{part}": values for part, values in parts.items() if values is not None}


def _metric(name: str, arrays: Mapping[str, Array], size: int) -> Metric:
    """Compiled code will index these arrays without checking, so their shapes are checked here."""
    if (dense := arrays.get(f"{name}.dense")) is not None:
        return Metric.full(dense.reshape(size, size))
    stretch = arrays[f"{name}.stretch"].reshape(-1)
    return Metric(arrays[f"{name}.scale"].reshape(size), arrays[f"{name}.rows"].reshape(len(stretch), size), stretch)


def stored(chains: Chains, options: FitOptions, sampler: str) -> StoredChains:
    density, peaks = chains.density, chains.start.peaks
    arrays = {"points": chains.points, "warm_up": chains.warm_up, "statistics": chains.statistics}
    numbers = {
        "step_size": chains.step_size,
        "thinning": chains.thinning,
        "attempts": chains.attempts,
        "missed_share": chains.start.missed_share,
        "peaks.point": [peak.point for peak in peaks],
        "peaks.height": [peak.height for peak in peaks],
        "peaks.settled": [peak.settled for peak in peaks],
    } | {name: density.extra_settings[node] for name, node in _shaping(density).items()}
    arrays |= {name: np.asarray(values, dtype=float) for name, values in numbers.items()}
    for name, metric in [("metric", chains.metric), *((f"peak{n}", peak.metric) for n, peak in enumerate(peaks, 1))]:
        arrays |= _metric_arrays(name, metric)
    return StoredChains(fingerprint(density.model, options, sampler), chains.sampler, arrays)


def matching(kept: Iterable[StoredChains], model: Model, options: FitOptions, sampler: str) -> StoredChains | None:
    kept = list(kept)
    wanted = fingerprint(model, options, sampler) if kept else ""
    return next((each for each in kept if each.fingerprint == wanted), None)


def restored(kept: StoredChains, model: Model, options: FitOptions) -> Chains | None:
    """None if the arrays are not draws of this model."""
    try:
        chains = _chains(kept, Density.of(model), options)
    except KeyError, ValueError, TypeError, OverflowError:
        return None
    # The fingerprint sees the data to seven digits. The density at the draws sees the rest.
    some = np.linspace(0, options.draws - 1, _DRAWS_VERIFIED).astype(int)
    heights = chains.density.function(chains.points[0, some])[:, -1]
    return chains if np.allclose(heights, chains.statistics[0, some, LOG_DENSITY], rtol=1e-11, atol=1e-4) else None


def _chains(kept: StoredChains, density: Density, options: FitOptions) -> Chains:
    arrays, size = kept.arrays, density.space.dimension
    density = density.changed(
        {node: arrays[name].reshape(node.length or ()) for name, node in _shaping(density).items()}
    )
    facts = zip(arrays["peaks.point"], arrays["peaks.height"], arrays["peaks.settled"], strict=True)
    first, *others = (
        Peak(point.reshape(size), float(height), _metric(f"peak{number}", arrays, size), bool(settled))
        for number, (point, height, settled) in enumerate(facts, 1)
    )
    return Chains(
        kept.sampler,
        Start(density, (first, *others), float(arrays["missed_share"])),
        arrays["warm_up"].reshape(options.chains, -1, size),
        arrays["points"].reshape(options.chains, options.draws, size),
        arrays["statistics"].reshape(options.chains, options.draws, COLUMNS),
        _metric("metric", arrays, size),
        float(arrays["step_size"]),
        max(int(arrays["thinning"]), 1),
        int(arrays["attempts"]),
    )
