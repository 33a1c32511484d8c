"""The `compare` command."""

import argparse
import json
import textwrap
from functools import partial

from workbench.cli.fit import aligned
from workbench.project.comparing import compare
from workbench.results.comparison.comparison import MEANING


def run_compare(given: argparse.Namespace) -> int:
    found, wrapped = compare(given.project, first=given.first), partial(textwrap.fill, width=100)
    if given.json:
        print(json.dumps(found.to_dict(), allow_nan=False))
        return 0
    table = [aligned([found.grid.headers, *found.grid.rows]), wrapped(MEANING)] if found.scores else []
    warnings = (f"WARNING {each}" for each in found.warnings)
    rest = [*warnings, *(each.text for each in found.bayes_factors), *found.refusals, found.legend]
    print("\n\n".join([wrapped(found.answer), *table, *map(wrapped, filter(None, rest))]))
    return 0
