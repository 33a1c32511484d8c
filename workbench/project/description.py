"""A project as JSON's plain values, and back. The document's field names are the file's, so they stay as they are."""

import math
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any, get_origin

import cattrs
import numpy as np
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from workbench.data.table import Column, Table
from workbench.expressions.operations import Array
from workbench.inference.stored import StoredChains
from workbench.project.document import MOST_ANALYSES, MOST_PINS, Document

# These belong to one run of the program on one machine, or follow from other fields.
_NOT_SAVED = {"Analysis": ("identity",), "FitOptions": ("threads",), "Table": ("excluded", "broken")}


@dataclass(frozen=True)
class Contents:
    document: Document
    chains: tuple[StoredChains, ...]


def _is_array(kind: Any) -> bool:
    origin = get_origin(kind) or kind
    return origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray"


def _omitted(kind: type) -> dict[str, Any]:
    return {name: cattrs.override(omit=True) for name in _NOT_SAVED.get(kind.__name__, ())}


def described(contents: object, keep: Callable[[Array], object], brief: bool = False) -> dict[str, Any]:
    """`keep` takes an array, and gives what stands for it. If `brief`, a field that has its default is left out."""
    converter = cattrs.Converter(unstruct_collection_overrides={frozenset: sorted})
    converter.register_unstructure_hook_factory(
        is_dataclass,
        lambda kind: make_dict_unstructure_fn(kind, converter, _cattrs_omit_if_default=brief, **_omitted(kind)),
    )
    converter.register_unstructure_hook_func(_is_array, keep)
    converter.register_unstructure_hook(Path, Path.as_posix)
    converter.register_unstructure_hook_func(lambda kind: kind is int, int)
    converter.register_unstructure_hook(float, lambda number: float(number) if math.isfinite(number) else str(number))
    description: dict[str, Any] = converter.unstructure(contents)
    return description


def from_description(description: dict[str, Any], array: Callable[[str], Array]) -> Contents:
    """Anything that is not as the format says raises ValueError, TypeError or KeyError."""
    contents = structured(description, Contents, array)
    check_document(contents.document)
    return contents


def structured[Kind](description: object, wanted: type[Kind], array: Callable[[Any], Array]) -> Kind:
    converter = cattrs.Converter(detailed_validation=False, forbid_extra_keys=True)
    converter.register_structure_hook_factory(
        is_dataclass, lambda kind: make_dict_structure_fn(kind, converter, **_omitted(kind))
    )
    converter.register_structure_hook_func(_is_array, lambda name, _: array(name))
    for kind in (str, int, bool):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(float, lambda number, _: float(number))
    converter.register_structure_hook(float | str, lambda value, _: value if type(value) is str else float(value))
    try:
        return converter.structure(description, wanted)
    except (cattrs.ForbiddenExtraKeysError, AttributeError, ValueError) as error:
        raise ValueError(str(error)) from None


def _exactly(value: Any, kind: type) -> Any:
    if kind is int and isinstance(value, str) and value.isdecimal():
        # JSON writes the keys of a mapping as text.
        return int(value)
    if type(value) is not kind:
        raise TypeError(f"{value!r} stands where a value of type {kind.__name__} should")
    return value


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def check_document(document: Document) -> None:
    sheet = document.sheet
    _require(0 <= document.current < len(document.analyses) <= MOST_ANALYSES, "its list of analyses is faulty")
    _require(all(each.sampler in ("nuts", "metropolis") for each in document.analyses), "it names an unknown sampler")
    _require(all(len(each.pins) <= MOST_PINS for each in document.analyses), "it has too many pinned priors")
    for column in sheet.cells.columns:
        _check_column(column)
    _check_names(sheet.cells, tuple(sheet.formulas))
    _require(all(0 <= row < sheet.cells.rows for row in sheet.switched_off), "a row that is switched off is not there")


def _check_names(table: Table, computed: tuple[str, ...]) -> None:
    names = [*(column.name for column in table.columns), *table.extras, *computed]
    _require(len(set(names)) == len(names), "two columns have the same name")
    _require(all(values.ndim in (0, 2) for values in table.extras.values()), "a matrix has the wrong shape")


def _check_column(column: Column) -> None:
    """Compiled code indexes by a column's groups without checking them."""
    fault = f"the column {column.name} is faulty"
    _require(column.values.ndim == 1 and not np.isinf(column.values).any(), fault)
    _require(all(0 <= row < column.rows for row in (*column.strays, *column.coded)), fault)
    if column.levels is not None:
        places = column.values[~column.missing]
        _require(((places >= 0) & (places < len(column.levels)) & (places == np.rint(places))).all(), fault)
    _require(column.level_numbers is None or len(column.level_numbers) == len(column.levels or ()), fault)
