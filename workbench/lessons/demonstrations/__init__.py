"""Each module here holds one demonstration, and is loaded only when the first is wanted."""

import importlib
import pkgutil
from functools import cache

from workbench.errors import InputError
from workbench.lessons.demonstration import Demonstration


@cache
def demonstrations() -> dict[str, type[Demonstration]]:
    """Those of the user's own model come first."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    kinds = sorted(Demonstration.__subclasses__(), key=lambda kind: (not kind.uses_model, kind.title))
    return {kind.name: kind for kind in kinds}


def demonstration(name: str) -> type[Demonstration]:
    if name not in demonstrations():
        raise InputError(f"There is no demonstration called {name}. There are: {', '.join(demonstrations())}.")
    return demonstrations()[name]
