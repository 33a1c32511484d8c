"""Open the window, or say why it cannot be opened, even where there is no console."""

import contextlib
import gc
import os
import sys
from collections.abc import Iterator
from importlib.util import LazyLoader, find_spec, module_from_spec
from pathlib import Path

from workbench.cli.system import check_window_can_open
from workbench.errors import DataError, InputError
from workbench.system.alert import alert, errors_go_unread
from workbench.system.log import advice, log_error, start_log, summary
from workbench.system.places import documents_folder, is_portable


@contextlib.contextmanager
def failures_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if errors_go_unread():
            alert(str(error))
        raise
    except Exception as error:
        log_error(type(error), error, error.__traceback__)
        alert(f"Bayes Workbench cannot run. Installing it again may help.\n\n{advice()}\n\n{summary(error)}")
        raise SystemExit(1) from None


def _put_off_numpys_tools() -> None:
    """SciPy copies every name in NumPy, which would load these two for nothing and add a twentieth to the start."""
    import numpy

    for name in ("f2py", "testing"):
        if name not in vars(numpy) and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            vars(numpy)[name] = sys.modules[spec.name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)


def open_window(file: Path | None, model_file: Path | None) -> int:
    if file and not file.is_file():
        raise DataError(f"There is no file called {file}. See bayes-workbench --help.")
    check_window_can_open()
    start_log()
    # The window collects cycles itself, and looking for them among the imports would only slow the start.
    gc.disable()
    # The window does its algebra on one thread, and the others would only spin while the libraries load.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    _put_off_numpys_tools()
    # Only now, so that a library which fails to load is logged and shown.
    from workbench.data.text import read_text
    from workbench.project.document import Document
    from workbench.project.examples import FIRST_EXAMPLE, example
    from workbench.project.sheet import Sheet
    from workbench.ui.application import run

    document = Document.of(model_file.stem, read_text(model_file), Sheet()) if model_file else example(FIRST_EXAMPLE)
    file = file and file.absolute()
    if errors_go_unread() and not is_portable():
        # File dialogs begin in the current folder, which after a double click is the program's own.
        with contextlib.suppress(OSError):
            os.chdir(file.parent if file else documents_folder())
    return run(document, file)
