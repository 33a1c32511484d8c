"""Bayes Workbench: offline Bayesian inference. `fit`, `analyse`, `compare` and `report` are the doors from Python."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.analyses.running import analyse
    from workbench.errors import InputError
    from workbench.project.comparing import compare
    from workbench.results.fitting import fit

__version__ = "0.1.0"
__all__ = ["InputError", "analyse", "compare", "fit", "report"]

_HOMES = {
    "analyse": "workbench.analyses.running",
    "compare": "workbench.project.comparing",
    "fit": "workbench.results.fitting",
    "report": "workbench.cli.report",
    "InputError": "workbench.errors",
}


def __getattr__(name: str) -> Any:
    # Importing on first use keeps `--help` and the window's start quick.
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)
