"""The `report` command, and the same from Python."""

import os
from collections.abc import Sequence
from pathlib import Path

from workbench.cli.system import check_window_can_open
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.solve import one_thread_of_algebra
from workbench.language.syntax import did_you_mean
from workbench.project.file import open_project
from workbench.project.settled import Settled
from workbench.reports.choices import SECTIONS, Choices
from workbench.reports.findings import Sources
from workbench.reports.writing import write_report


def report(
    project: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    analysis: str | None = None,
    sections: Sequence[str] = tuple(SECTIONS),
    short: bool = False,
) -> None:
    """Write a report of a project file, or of its analysis with this name, as `.html`, `.pdf` or `.docx`.

    With `short` it is one page about one analysis. Bad input raises `workbench.InputError`.
    """
    contents = open_project(Path(project))
    names = [each.name for each in contents.document.analyses]
    if analysis is not None and analysis not in names:
        raise InputError(f"There is no analysis called {analysis}.{did_you_mean(analysis, names)}")
    choices = Choices(None if analysis is None else names.index(analysis), tuple(sections), short)
    check_window_can_open("offscreen")
    from workbench.ui.reporting.headless import press_without_a_window

    sources = Sources(contents.document, Path(project).stem, Settled(contents.chains))
    with one_thread_of_algebra():
        write_report(Path(out), sources, choices, press_without_a_window(), Job())
