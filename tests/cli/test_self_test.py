import os
import subprocess
import sys

from PySide6.QtGui import QImage

from workbench.lessons.script import lesson_titles
from workbench.project.examples import example_titles
from workbench.ui.self_test.checks import checks

# CI runs the whole self-test, in the Linux bundle.
PART = """
import sys
from workbench.cli.main import main
from workbench.ui.self_test import checks, run

run.checks = lambda: [(name, dict(checks.checks())[name]) for name in ("workbook", "lesson 02-a-proportion")]
sys.exit(main(["self-test", *sys.argv[1:]]))
"""

SABOTAGE = """
import sys
from workbench.cli.main import main
from workbench.lessons.demonstrations import demonstration
from workbench.ui.self_test import checks, run

known = checks.known_answers()
for name, share in (("midge-wings", 0.001), ("eight-schools", 0.2)):
    known[name]["mean"] += share * known[name]["sd"]
checks.known_answers = lambda: known
demonstration("diagnosis").frame = lambda self: 1 / 0
wanted = ("example midge-wings", "example eight-schools", "lesson 01-bayes-theorem", "example globe-tosses")
run.checks = lambda: [(name, dict(checks.checks())[name]) for name in wanted]
sys.exit(main(["self-test"]))
"""


def run(home, *arguments):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= {"XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False)


def test_it_covers_every_example_and_lesson():
    covered = {name.removeprefix("example ").removeprefix("lesson ") for name, _ in checks()}
    assert covered >= {*example_titles(), *lesson_titles(), "NUTS", "workbook", "writes a report"}


def test_it_passes_with_no_display_and_leaves_the_users_files_alone(tmp_path):
    done = run(tmp_path / "home", "-c", PART, "--screenshots", str(tmp_path / "pictures"))
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.endswith("2 of 2 checks passed.\n")
    assert QImage(tmp_path / "pictures" / "lesson-02-a-proportion-1.png").size().toTuple() == (1024, 768)
    assert not (tmp_path / "home").exists()


def test_it_fails_on_a_wrong_number_and_on_a_broken_demonstration(tmp_path):
    done = run(tmp_path, "-c", SABOTAGE)
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert [line.split()[0] for line in lines] == ["FAILED", "FAILED", "FAILED", "ok", "1"]
    assert "should have" in lines[0] and "should have" in lines[1] and "ZeroDivisionError" in lines[2]
