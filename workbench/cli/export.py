"""The `export` command."""

import argparse
from dataclasses import replace

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.solve import one_thread_of_algebra
from workbench.language.syntax import did_you_mean
from workbench.phrases import listed
from workbench.project.file import open_project
from workbench.project.settled import Settled
from workbench.reports.exporting import export, in_the_way


def run_export(given: argparse.Namespace) -> int:
    contents = open_project(given.project)
    document = contents.document
    if given.analysis is not None:
        names = [each.name for each in document.analyses]
        if given.analysis not in names:
            hint = did_you_mean(given.analysis, names) or f" The project has {listed(names)}."
            raise InputError(f"There is no analysis called {given.analysis}.{hint}")
        document = replace(document, current=names.index(given.analysis))
    if (found := in_the_way(given.to, given.out, document)) and not given.replace:
        raise InputError(f"{given.out} already has {listed(found)}. Choose another folder, or add --replace.")
    with one_thread_of_algebra():
        written = export(given.to, given.out, document, Settled(contents.chains), Job())
    print(f"Wrote {listed(written)} in {given.out}.")
    return 0
