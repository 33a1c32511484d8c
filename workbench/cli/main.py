"""Read the command line, and hand over to the window or to a command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from workbench import __version__
from workbench.cli.reading import add_reading_options
from workbench.errors import InputError
from workbench.inference.options import METHODS, FitOptions
from workbench.reports.choices import SECTIONS

PROGRAM = "bayes-workbench"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def _window_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        PROGRAM,
        description="Open the Bayes Workbench window.",
        epilog=f"To work without the window, see {PROGRAM} analyse --help, {PROGRAM} fit --help, "
        f"{PROGRAM} compare --help, {PROGRAM} report --help and {PROGRAM} export --help. "
        f"{PROGRAM} self-test checks the installation.",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a project, a lesson or a data file to open")
    parser.add_argument("--model", type=Path, metavar="MODEL.txt", help="model text to open with it")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    return parser


def _project_path(text: str) -> Path:
    """Checked before the fit, which may be long. The ending keeps a slip from overwriting the data."""
    path = Path(text)
    if path.suffix.lower() != ".bayes":
        raise argparse.ArgumentTypeError("a project's name must end in .bayes")
    if not path.absolute().parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder called {path.parent}")
    return path


def _fit_parser() -> argparse.ArgumentParser:
    parser = _Parser(f"{PROGRAM} fit", description="Fit a model and print the answer.")
    parser.add_argument("model", type=Path, metavar="MODEL.txt")
    return _with_fit_options(parser)


def _analyse_parser(description: str) -> argparse.ArgumentParser:
    parser = _Parser(
        f"{PROGRAM} analyse",
        usage=f"{PROGRAM} analyse KIND [--data FILE] --set NAME=VALUE ... [options]",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("kind", metavar="KIND", help="add --help after it for its settings")
    parser.add_argument("--set", action="extend", nargs="+", default=[], metavar="NAME=VALUE", help="a setting")
    parser.add_argument("--prior", action="append", default=[], metavar="LINE", help='such as "p ~ Beta(2, 10)"')
    parser.add_argument("--model-text", action="store_true", help="print the model, and do not fit it")
    return _with_fit_options(parser)


def _compare_parser() -> argparse.ArgumentParser:
    parser = _Parser(f"{PROGRAM} compare", description="Compare a project's analyses of one outcome.")
    parser.add_argument("project", type=Path, metavar="PROJECT.bayes")
    parser.add_argument("--first", metavar="NAME", help="what to compare with; default: the one that was on screen")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _report_parser() -> argparse.ArgumentParser:
    parser = _Parser(f"{PROGRAM} report", description="Write a report of a project. It needs no display.")
    parser.add_argument("project", type=Path, metavar="PROJECT.bayes")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="ending in .html, .pdf or .docx")
    parser.add_argument("--analysis", metavar="NAME", help="only this one; default: the whole project")
    parser.add_argument("--sections", default=",".join(SECTIONS), metavar="LIST", help="default: %(default)s")
    parser.add_argument("--short", action="store_true", help="one page, by default on the analysis that was on screen")
    return parser


def _export_parser() -> argparse.ArgumentParser:
    parser = _Parser(f"{PROGRAM} export", description="Write an analysis's draws, or its model as code with its data.")
    parser.add_argument("project", type=Path, metavar="PROJECT.bayes")
    parser.add_argument("--to", choices=("stan", "pymc", "draws"), required=True)
    parser.add_argument("--out", type=Path, metavar="FOLDER", required=True, help="it is made if need be")
    parser.add_argument("--analysis", metavar="NAME", help="default: the one that was on screen")
    parser.add_argument("--replace", action="store_true", help="replace the files of an earlier export")
    return parser


def _self_test_parser() -> argparse.ArgumentParser:
    parser = _Parser(f"{PROGRAM} self-test", description="Open every example and lesson, and check each result.")
    parser.add_argument("--screenshots", type=Path, metavar="FOLDER", help="also save a picture of each")
    return parser


def _with_fit_options(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    usual = FitOptions()
    parser.add_argument("--data", type=Path, metavar="FILE", help="any data file that the window opens")
    parser.add_argument("--method", choices=METHODS, default=usual.method, help="default: the best that applies")
    parser.add_argument("--chains", type=int, default=usual.chains, help="default: %(default)s")
    parser.add_argument("--draws", type=int, default=usual.draws, help="for each chain; default: %(default)s")
    parser.add_argument("--threads", type=int, default=usual.threads, help="default: one for each core")
    parser.add_argument("--seed", type=int, default=usual.seed, help="default: %(default)s")
    parser.add_argument("--level", type=float, default=0.95, help="of the intervals; default: %(default)s")
    parser.add_argument("--ask", action="append", default=[], metavar="QUESTION", help='such as "p > 0.5" or "next 9"')
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", type=_project_path, metavar="PROJECT.bayes", help="also write a project")
    add_reading_options(parser)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console's code page may lack a letter in the user's names.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Each is imported only when it is wanted: fitting needs no Qt, and --help needs nothing.
        if arguments[:1] == ["fit"]:
            given = _fit_parser().parse_args(arguments[1:])
            from workbench.cli.fit import run_fit

            return run_fit(given)
        if arguments[:1] == ["analyse"]:
            from workbench.cli.analyse import description, run_analyse

            kind = next((each for each in arguments[1:2] if not each.startswith("-")), None)
            return run_analyse(_analyse_parser(description(kind)).parse_args(arguments[1:]))
        if arguments[:1] == ["compare"]:
            given = _compare_parser().parse_args(arguments[1:])
            from workbench.cli.compare import run_compare

            return run_compare(given)
        if arguments[:1] == ["report"]:
            given = _report_parser().parse_args(arguments[1:])
            # What the imports make lives to the end, and searching it for cycles would take a sixth of the time.
            gc.set_threshold(200_000)
            atexit.register(gc.freeze)
            from workbench.cli.report import report

            sections = given.sections.replace(",", " ").split()
            report(given.project, given.out, analysis=given.analysis, sections=sections, short=given.short)
            return 0
        if arguments[:1] == ["export"]:
            given = _export_parser().parse_args(arguments[1:])
            from workbench.cli.export import run_export

            return run_export(given)
        if arguments[:1] == ["self-test"]:
            given = _self_test_parser().parse_args(arguments[1:])
            from workbench.cli.self_test import run_self_test

            return run_self_test(given.screenshots)
        from workbench.cli.window import failures_shown, open_window

        with failures_shown():
            given = _window_parser().parse_args(arguments)
            return open_window(given.file, given.model)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
