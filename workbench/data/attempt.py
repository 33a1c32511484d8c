"""One try at reading a file or a pasted table, with all that a preview shows of it."""

from dataclasses import dataclass
from pathlib import Path

from workbench.data.findings import Findings
from workbench.data.options import Progress, ReadOptions
from workbench.data.reading import read_table, table_from_text
from workbench.data.table import Table
from workbench.errors import DataError, InputError


@dataclass(frozen=True, eq=False)
class Attempt:
    source: Path | str
    """A file, or the text of a pasted table."""
    options: ReadOptions
    findings: Findings
    outcome: Table | InputError


def attempt(source: Path | str, options: ReadOptions, progress: Progress) -> Attempt:
    findings = Findings()
    try:
        if isinstance(source, str):
            return Attempt(source, options, findings, table_from_text(source, options, progress, findings))
        return Attempt(source, options, findings, read_table(source, options, progress, findings))
    except DataError as error:
        # The traceback would keep the half-read file in memory.
        return Attempt(source, options, findings, error.with_traceback(None))


def source_name(source: Path | str) -> str:
    return "the pasted table" if isinstance(source, str) else source.name
