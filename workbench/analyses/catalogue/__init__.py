"""One file for each kind of analysis. A `Plan` in a file here is found and offered by itself."""

import pkgutil
from functools import cache
from importlib import import_module

from workbench.analyses.plan import Plan
from workbench.errors import InputError
from workbench.language.syntax import did_you_mean


@cache
def kinds() -> dict[str, type[Plan]]:
    modules = (import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    classes = (each for module in modules for each in vars(module).values() if isinstance(each, type))
    plans = {each for each in classes if issubclass(each, Plan) and each.kind}
    return {plan.kind: plan for plan in sorted(plans, key=lambda plan: (plan.order, plan.kind))}


def plan_of(kind: str) -> type[Plan]:
    if kind not in kinds():
        raise InputError(
            f"There is no analysis called {kind}.{did_you_mean(kind, kinds())} The kinds are {', '.join(kinds())}."
        )
    return kinds()[kind]
