"""`self-test`: the real window, drawn off the screen."""

import os
import sys
from pathlib import Path

from workbench.cli.system import check_window_can_open
from workbench.errors import InputError


def run_self_test(screenshots: Path | None) -> int:
    if os.environ.setdefault("QT_QPA_PLATFORM", "offscreen") == "offscreen" and sys.platform == "win32":
        # Off the screen, Qt finds no fonts there by itself.
        os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    check_window_can_open()
    if screenshots:
        try:
            screenshots.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"The folder {screenshots} cannot be made: {error.strerror}.") from None
    from workbench.ui.self_test.run import run_checks

    return run_checks(screenshots)
