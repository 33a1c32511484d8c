"""Keep exceptions from escaping into Qt from the methods that it calls.

PySide would carry on with the exception still set, so that every later call into Python fails or crashes the process.
"""

import re
import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QGraphicsItem

_CALLED_BY_QT = re.compile(r"\w+Event|event|eventFilter|paint\w*|data|headerData|sizeHint|minimumSizeHint")
_AFTER_A_FAULT = {
    **dict.fromkeys(("event", "eventFilter", "viewportEvent", "sceneEvent", "editorEvent"), False),
    **dict.fromkeys(("sizeHint", "minimumSizeHint"), QSize()),
}


def _shielded(method: Callable[..., object], after_a_fault: object) -> Callable[..., object]:
    @wraps(method)
    def shielded(*arguments: object, **named: object) -> object:
        try:
            return method(*arguments, **named)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return after_a_fault

    return shielded


def _shield(kind: type) -> None:
    for name, method in list(vars(kind).items()):
        if isinstance(method, FunctionType) and _CALLED_BY_QT.fullmatch(name) and not hasattr(method, "__wrapped__"):
            if any(name in vars(base) for base in kind.__mro__ if base.__module__.startswith("PySide6")):
                setattr(kind, name, _shielded(method, _AFTER_A_FAULT.get(name)))


@cache
def shield_overrides() -> None:
    """In every Qt class written in Python, whether it is defined already or later."""
    kinds: list[Any] = [QObject, QGraphicsItem]
    for root in kinds:
        root.__init_subclass__ = classmethod(_shield)
    while kinds:
        _shield(kind := kinds.pop())
        kinds += kind.__subclasses__()
