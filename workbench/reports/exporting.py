"""One analysis as Stan code, as PyMC code or as draws, in a folder. The window and the command line both come here."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from workbench.data.saving import replacing
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.language.building import build_model
from workbench.project.document import Document
from workbench.project.settled import Settled
from workbench.reports import draws
from workbench.reports.code import pymc, stan
from workbench.reports.code.files import code_files

_FILES = {"stan": stan.FILES, "pymc": pymc.FILES, "draws": draws.FILES}


def in_the_way(target: str, folder: Path, document: Document) -> list[str]:
    """The files that an export would replace. It raises if one of them is the user's data."""
    try:
        found = [name for name in _FILES[target] if (folder / name).exists(follow_symlinks=False)]
        source = document.sheet.source
        if source and source.path.exists():
            for name in found:
                if (folder / name).exists() and (folder / name).samefile(source.path):
                    raise InputError(f"{name} in that folder is this project's data file. Choose another folder.")
    except OSError as error:
        raise _unusable(folder, error) from None
    return found


def export(target: str, folder: Path, document: Document, settled: Settled, job: Job) -> list[str]:
    """Writes the document's current analysis, and returns the files' names. Stopping leaves the old files whole."""
    analysis = document.analysis
    inputs = document.inputs(analysis)
    files: Mapping[str, Iterator[str] | str]
    if target == "draws":
        files = draws.draws_files(settled.result_or_fit(inputs, job), analysis.name, job)
    else:
        inputs.interpretation()
        files = code_files(target, build_model(inputs.text, inputs.table), inputs.options, analysis.name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    with ExitStack() as drafts:
        for name, text in files.items():
            stream = drafts.enter_context(replacing(folder / name))
            for piece in [text] if isinstance(text, str) else text:
                stream.write(piece.encode(errors="replace"))
        job.check()
    return list(files)


def _unusable(folder: Path, error: OSError) -> InputError:
    return InputError(f"{folder} cannot be used as a folder: {(error.strerror or str(error)).lower()}.")
