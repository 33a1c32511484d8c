"""Draws as one CSV file in the layout of R's posterior package, and a script that hands it to ArviZ.

ArviZ has no reader of its own for CSV. Elements are numbered, as in `theta[2]`, because a label may hold a comma or
a bracket, which either program would take for part of the index.
"""

import json
from collections.abc import Iterator

import numpy as np

from workbench.errors import InputError
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference import statistics
from workbench.inference.chains import values_at
from workbench.inference.job import Job, Progress
from workbench.inference.sampled import Sampled
from workbench.language.model import Quantity
from workbench.reports.code.names import Names, one_line
from workbench.results.result import Result

DRAWS, KEY, READER, GUIDE = FILES = ("draws.csv", "draws-key.json", "read_draws.py", "draws-readme.txt")
_NUMBERS_AT_ONCE = 50_000
# Stan's name for each, which R's packages know, and ArviZ's.
_STATISTICS = {
    statistics.LOG_DENSITY: ("lp__", "lp"),
    statistics.ACCEPTANCE: ("accept_stat__", "acceptance_rate"),
    statistics.STEP_SIZE: ("stepsize__", "step_size"),
    statistics.STEPS: ("n_leapfrog__", "n_steps"),
    statistics.DIVERGENT: ("divergent__", "diverging"),
    statistics.ENERGY: ("energy__", "energy"),
}
_READER = f'''\
"""Loads {DRAWS} into ArviZ, with the names of the levels. Keep it in the folder with {KEY}."""

import json
from pathlib import Path

import arviz as az
import pandas as pd

key = json.loads(Path(__file__).with_name("{KEY}").read_text(encoding="utf-8"))
table = pd.read_csv(Path(__file__).with_name("{DRAWS}"))


def by_chain(columns):
    values = table[columns].to_numpy()
    return values.reshape(table[".chain"].max(), -1, *values.shape[1:])


posterior, coords, dims = {{}}, {{}}, {{}}
for name, about in key["quantities"].items():
    if labels := about["labels"]:
        posterior[name] = by_chain([f"{{name}}[{{place + 1}}]" for place in range(len(labels))])
        dims[name], coords[f"{{name}}__level"] = [f"{{name}}__level"], labels
    else:
        posterior[name] = by_chain(name)
groups = {{"posterior": posterior}}
if stats := {{name: by_chain(column) for name, column in key["statistics"].items()}}:
    if "diverging" in stats:
        stats["diverging"] = stats["diverging"] > 0
    groups["sample_stats"] = stats
trace = az.from_dict(groups, coords=coords, dims=dims)

if __name__ == "__main__":
    print(az.summary(trace))
'''
_GUIDE = f"""\
{DRAWS} has one row for each draw. {KEY} gives each quantity's name in the model, and the
labels of its numbered elements.

In R:
    draws <- posterior::as_draws_df(read.csv("{DRAWS}", check.names = FALSE))
    summary(draws)

In Python, with ArviZ and pandas installed, from this folder:
    from read_draws import trace
"""


def draws_files(result: Result, title: str, job: Job) -> dict[str, Iterator[str] | str]:
    """The CSV comes piece by piece, so a long run is never in the memory as text."""
    if result.preview:
        raise InputError("These draws are only a preview. Let go of the prior, and wait for the answer.")
    quantities = [each for each in result.model.structure.quantities if graph.size(each.node)]
    if not quantities:
        raise InputError("This model has no quantities yet, so there are no draws. Add some rows first.")
    names = Names(each.name for each in quantities)
    named = {names.claim(each.name): each for each in quantities}
    recorded = list(_STATISTICS)[: {"nuts": None, "metropolis": 2}.get(result.method, 0)]
    key = {
        "quantities": {
            name: {"name": one.name, "title": one.title, "labels": one.labels} for name, one in named.items()
        },
        "statistics": {_STATISTICS[each][1]: _STATISTICS[each][0] for each in recorded},
    }
    return {
        DRAWS: _csv(result, named, recorded, job),
        KEY: json.dumps(key, indent=1, ensure_ascii=False),
        READER: _READER,
        GUIDE: "\n\n".join([one_line(title), *_remarks(result), _GUIDE]),
    }


def _remarks(result: Result) -> Iterator[str]:
    posterior = result.posterior
    yield posterior.how
    if not isinstance(posterior, Sampled):
        yield "These are independent draws from that posterior. They are set out as chains only to suit the readers."
    else:
        yield "Warm-up is left out. lp__ is the log density in the sampler's own coordinates."
        if (thinning := posterior.chains.thinning) > 1:
            yield f"One iteration in {thinning} was kept. Counts of steps and divergences cover all {thinning}."
    yield f"Rows used: {result.rows.used:,}. Rows left out: {result.rows.left_out:,}."
    for check in result.first_checks:
        if check.level in ("warning", "problem"):
            yield f"{check.level.capitalize()}: {one_line(check.text)}"


def _csv(result: Result, named: dict[str, Quantity], recorded: list[int], job: Job) -> Iterator[str]:
    posterior, quantities = result.posterior, list(named.values())
    headers = [".chain", ".iteration", ".draw", *(_STATISTICS[each][0] for each in recorded)]
    for name, quantity in named.items():
        headers += [f"{name}[{place + 1}]" for place in range(len(quantity.labels))] if quantity.labels else [name]
    yield ",".join(headers) + "\n"

    options, random = result.options, np.random.default_rng(result.options.seed)
    chains, length = options.chains, options.draws
    if isinstance(posterior, Sampled):
        chains, length, _ = posterior.chains.points.shape

    def columns(chain: int, first: int, last: int) -> list[Array]:
        if isinstance(posterior, Sampled):
            run, points = posterior.chains, posterior.chains.points[chain : chain + 1, first:last]
            values = [values_at(run.density, each.node, points)[:, 0].T for each in quantities]
            return [run.statistics[chain, first:last][:, recorded], *values]
        values = result.model.numbers(*(each.node for each in quantities), at=posterior.draw(random, last - first))
        sizes = (graph.size(each.node) for each in quantities)
        return [np.broadcast_to(each, (last - first, size)) for each, size in zip(values, sizes, strict=True)]

    step = max(1, _NUMBERS_AT_ONCE // len(headers))
    for chain in range(chains):
        for first in range(0, length, step):
            job.report(Progress(f"Writing {DRAWS}", (chain * length + first) / (chains * length)))
            rows = np.hstack(columns(chain, first, min(first + step, length))).tolist()
            lines = (
                f"{chain + 1},{number},{chain * length + number},{','.join(map(repr, row))}\n"
                for number, row in enumerate(rows, first + 1)
            )
            yield "".join(lines).replace("nan", "NaN").replace("inf", "Inf")
