import gc
import os
import threading

import pytest

# The tests need no display.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_configure():
    from workbench.cli.system import check_window_can_open
    from workbench.errors import InputError

    try:
        check_window_can_open()
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(scope="session", autouse=True)
def algebra_as_in_the_program():
    from workbench.inference.solve import one_thread_of_algebra

    with one_thread_of_algebra():
        yield


@pytest.fixture(scope="session")
def qapp():
    from workbench.inference import engine
    from workbench.lessons.demonstrations import demonstrations
    from workbench.ui.application import application

    # Compiled now, so that no test's wait has to allow for it.
    engine.kernels()
    demonstrations()
    return application()


@pytest.fixture
def open_window(qtbot, tmp_path):
    """Opens the real window on an example or a document, and gives a `User` of it."""
    from tests.user import User

    users, threads = [], set(threading.enumerate())

    def opened(document="midge-wings"):
        users.append(User(document, tmp_path / "home"))
        return users[-1]

    # As in the program, cycles are collected on the GUI thread only.
    gc.disable()
    yield opened
    for user in users:
        user.leave()
    gc.collect(1)
    gc.enable()
    assert set(threading.enumerate()) <= threads
