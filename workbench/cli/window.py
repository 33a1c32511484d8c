"""Open the window, or say what the system lacks for it."""

import gc
from pathlib import Path

from workbench.cli.system import check_window_can_open
from workbench.data.text import read_text
from workbench.errors import DataError
from workbench.project.document import Document
from workbench.project.examples import FIRST_EXAMPLE, example
from workbench.project.sheet import Sheet


def open_window(file: Path | None, model_file: Path | None) -> int:
    if file and not file.is_file():
        raise DataError(f"There is no file called {file}. See bayes-workbench --help.")
    check_window_can_open()
    # The window collects cycles itself, and looking for them among the imports would only slow the start.
    gc.disable()
    document = Document.of(model_file.stem, read_text(model_file), Sheet()) if model_file else example(FIRST_EXAMPLE)
    from workbench.ui.application import run

    return run(document, file)
