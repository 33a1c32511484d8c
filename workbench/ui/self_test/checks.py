"""The list of checks. Each works the window, and says what it found or raises `Failure`."""

import math
import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.resources import as_file, files
from typing import Any
from zipfile import ZipFile

from PySide6.QtGui import QImage

from workbench.lessons.script import Step, lesson_titles
from workbench.phrases import counted, listed
from workbench.project.examples import FIRST_EXAMPLE, example_titles
from workbench.reports.choices import FORMATS, Choices
from workbench.ui import manual
from workbench.ui.panels.base import ResultPanel
from workbench.ui.self_test.bench import Bench, Failure, require

Check = Callable[[Bench], str]
_FOLDER = files("workbench.resources") / "self-test"
_STANDARD_ERRORS = 4.5
_LEAST_EFFECTIVE_DRAWS = 400
_EXACT = 1e-6
_DEMONSTRATION_STEPS = 25


def known_answers() -> dict[str, dict[str, Any]]:
    return tomllib.loads((_FOLDER / "known-answers.toml").read_text(encoding="utf-8"))


def checks() -> list[tuple[str, Check]]:
    return [
        *((f"example {name}", partial(_example, name)) for name in example_titles()),
        ("Metropolis", partial(_sampler, "metropolis")),
        ("NUTS", partial(_sampler, "nuts")),
        ("quadrature", partial(_sampler, "quadrature")),
        ("workbook", _workbook),
        ("writes a report", _report),
        ("manual", _manual),
        *((f"lesson {name}", partial(_lesson, name)) for name in lesson_titles()),
    ]


def _compared(bench: Bench, name: str) -> str:
    known, scene = known_answers()[name], bench.settled()
    result, quantity = scene.result, known["quantity"]
    problems = [check.text for check in result.checks if check.level == "problem"]
    require(not problems, " ".join(problems))
    marginal = result.posterior.marginal(quantity)
    if marginal.mean is None or marginal.sd is None:
        raise Failure(f"{quantity} has no mean or no sd")
    error, of_sd = _EXACT * known["sd"], _EXACT
    if marginal.error:
        # A chain that had hardly moved would otherwise pass on the strength of its own large error.
        require(marginal.error < known["sd"] / math.sqrt(_LEAST_EFFECTIVE_DRAWS), "there are too few effective draws")
        error, of_sd = math.hypot(marginal.error, known["error"]), marginal.error / known["sd"]
    found = f"{quantity} has mean {marginal.mean:.6g} and sd {marginal.sd:.4g} by {result.method}"
    agrees = abs(marginal.mean - known["mean"]) <= _STANDARD_ERRORS * error
    agrees = agrees and abs(marginal.sd / known["sd"] - 1) <= _STANDARD_ERRORS * of_sd
    require(agrees, f"{found}, and should have {known['mean']:.6g} and {known['sd']:.4g}")
    return f"{found} (known: {known['mean']:.6g} and {known['sd']:.4g})"


def _example(name: str, bench: Bench) -> str:
    bench.window.files.open_example(name)
    found = _compared(bench, name)
    require(bench.window.answer.sentence.text(), "the answer is not shown")
    bench.paint(f"example-{name}")
    return found


def _sampler(method: str, bench: Bench) -> str:
    controller = bench.window.controller
    bench.window.files.open_example(FIRST_EXAMPLE)
    controller.edit("Change the method", options=replace(controller.analysis.options, method=method, draws=4000))
    require(bench.settled().result.method == method, "another method was used")
    return _compared(bench, FIRST_EXAMPLE)


def _workbook(bench: Bench) -> str:
    """It holds the first example's data, so that example's model takes them."""
    window = bench.window
    window.files.open_example(FIRST_EXAMPLE)
    with as_file(_FOLDER / "wings.xlsx") as path:
        window.open_file(path)
        bench.wait_until(lambda: window.controller.document.sheet.source, "the table")
    return _compared(bench, FIRST_EXAMPLE)


def _report(bench: Bench) -> str:
    window = bench.window
    window.files.open_example(FIRST_EXAMPLE)
    estimate = bench.settled().sentence.estimate.encode()
    paths = {suffix: bench.home / f"report{suffix}" for suffix in FORMATS}
    for path in paths.values():
        window.reporter.write(path, Choices())
        bench.wait_until(lambda: not window.reporter.busy, "the report")
    window.banner.hide()
    require(estimate in paths[".html"].read_bytes(), "the web page lacks the answer")
    with ZipFile(paths[".docx"]) as archive:
        require(estimate in archive.read("word/document.xml"), "the Word document lacks the answer")
    require(b"/FontFile" in paths[".pdf"].read_bytes(), "the PDF has no text")
    return listed(f"{FORMATS[suffix]} ({path.stat().st_size // 1000} kB)" for suffix, path in paths.items())


def _manual(_: Bench) -> str:
    names = [name for names in manual.contents().values() for name in names]
    pictures = [path for name in names for path in re.findall(r'<img src="([^"]+)"', manual.page(name).html)]
    require(not any(QImage(manual.FOLDER / path).isNull() for path in pictures), "a picture cannot be read")
    return f"{counted(len(names), 'page')} and {counted(len(pictures), 'picture')}"


def _lesson(name: str, bench: Bench) -> str:
    teaching = bench.window.teaching
    teaching.open_bundled(name)
    bench.wait_until(lambda: teaching.lesson, "the lesson")
    assert teaching.lesson
    for place, step in enumerate(steps := teaching.lesson.steps):
        try:
            teaching.go_to(place)
            _step(bench, step, f"lesson-{name}-{place + 1}")
        except Failure as failure:
            raise Failure(f"step {place + 1}: {failure}") from None
    return counted(len(steps), "step")


def _step(bench: Bench, step: Step, picture: str) -> None:
    window = bench.window
    shown = {name for name, dock in window.docks.items() if dock.isVisible()}
    require(shown == {"lesson", *step.panels}, f"it shows the panels {', '.join(sorted(shown))}")
    require(len(window.teaching.panel.formulas.formulas) == len(step.formulas), "a formula is not shown")
    if step.document.analysis.text or any(isinstance(window.docks[name].widget(), ResultPanel) for name in shown):
        bench.settled()
    if "demonstration" in shown:
        _demonstration(bench)
    bench.paint(picture)


def _demonstration(bench: Bench) -> None:
    panel = bench.window.demonstration
    player = panel.player
    for steps in (0, 1, _DEMONSTRATION_STEPS - 1):
        player.step(steps)
        bench.wait_until(lambda: not player.busy, "the demonstration")
        require(player.frame is not None, panel.message.text())
