"""A number that is typed with a % sign, which means one thing for a share and another for a column in percent."""

from workbench.data.numerals import numeral
from workbench.errors import InputError


def is_percentage(text: str) -> bool:
    return (found := numeral(text)) is not None and found.unit == "%"


def meant_by_percentage(number: float, unit: str = "", is_share: bool = False) -> float:
    if unit.startswith("%") or unit.lower() in ("percent", "per cent"):
        return number
    if is_share and not unit:
        return float(f"{number / 100:.15g}")
    reason = f"this is in {unit}" if unit else "this is neither a share nor measured in %"
    raise InputError(f"{number:g}% cannot be used, since {reason}. Type the number without the % sign.")
