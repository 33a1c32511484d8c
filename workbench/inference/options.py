"""How a model is to be fitted."""

import os
from dataclasses import dataclass
from numbers import Integral

from workbench.errors import InputError

METHODS = ("auto", "exact", "quadrature", "nuts", "metropolis")
LIMITS = {"chains": (1, 64), "draws": (10, 10_000_000), "threads": (1, 1024), "seed": (0, 2**63 - 1)}


@dataclass(frozen=True)
class FitOptions:
    method: str = "auto"
    chains: int = 4
    draws: int = 1000
    seed: int = 1
    threads: int = os.cpu_count() or 1
    """This changes the speed, and never the numbers."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"The method must be one of {', '.join(METHODS)}, not {self.method!r}.")
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not least <= int(value) <= most:
                raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
