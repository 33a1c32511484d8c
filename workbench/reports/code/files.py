"""The files for each target."""

from workbench.errors import InputError
from workbench.inference.existence import check_existence
from workbench.inference.options import FitOptions
from workbench.language.model import Model
from workbench.reports.code.pymc import pymc_files
from workbench.reports.code.stan import stan_files
from workbench.reports.code.translation import translate

_WRITERS = {"stan": stan_files, "pymc": pymc_files}


def code_files(target: str, model: Model, options: FitOptions, title: str) -> dict[str, str]:
    """Each file's text by its name. No fit is needed, since the model may be too large to fit here."""
    check_existence(model)
    try:
        return _WRITERS[target](translate(model, title), options)
    except RecursionError:
        raise InputError("Too many definitions rest on one another to be exported. Join some into one line.") from None
