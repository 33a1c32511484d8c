"""The --save option."""

from dataclasses import replace
from pathlib import Path

from workbench.errors import InputError
from workbench.inference.stored import stored
from workbench.project.description import Contents
from workbench.project.document import Analysis, Document
from workbench.project.file import open_project, save_project
from workbench.project.sheet import Sheet
from workbench.results.result import Result


def project_to_join(path: Path, data: Path | None) -> Contents | None:
    """The project itself, if it also gave the data. A file that holds more than a command's output is not replaced."""
    if not path.is_file() or not path.stat().st_size:
        return None
    contents = open_project(path)
    if data and path.samefile(data):
        return contents
    first, *others = contents.document.analyses
    if others or first.notes or contents.document.sheet.edited:
        raise InputError(
            f"{path.name} holds other analyses, notes or edited data, which would be lost. Save under another name, "
            f"or give --data {path} to add this analysis to it."
        )
    return None


def save(path: Path, joined: Contents | None, analysis: Analysis, sheet: Sheet, result: Result) -> None:
    analysis = replace(analysis, options=result.options, view=replace(analysis.view, level=result.level))
    chains = [stored(result.sampled.chains, result.options, analysis.sampler)] if result.sampled else []
    if joined:
        save_project(path, joined.document.with_added(analysis), [*joined.chains, *chains])
    else:
        save_project(path, Document(path.stem, sheet, (analysis,)), chains)
