import os
import sys
import tempfile
from pathlib import PureWindowsPath

import pytest

from workbench.data.saving import file_stem
from workbench.inference import engine
from workbench.inference.job import Job
from workbench.system import places
from workbench.system.children import start_child

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only here can the program's folders be moved")


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name in ("copy", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "copy" / "python"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home" / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home" / "cache"))
    return tmp_path


def folders():
    return places.settings_folder.__wrapped__(), places.caches_folder.__wrapped__()


def test_a_portable_copy_keeps_everything_beside_itself_if_it_can(root):
    (root / "copy" / "portable.txt").touch()
    # A file in the way stops even the administrator.
    (settings := root / "copy" / "settings").touch()
    assert folders() == (root / "home/data/bayes-workbench", root / "home/cache/bayes-workbench")
    settings.unlink()
    assert folders() == (settings, settings / "cache")


def test_with_no_home_a_private_temporary_folder_serves(root):
    (root / "home").touch()
    settings, caches = folders()
    assert settings.parent == root / "temporary" and folders() == (settings, caches)
    settings.chmod(0o777)
    assert not folders()[1].is_relative_to(settings)


def test_files_on_the_stick_follow_its_drive_letter(monkeypatch):
    monkeypatch.setattr(places, "Path", PureWindowsPath)
    monkeypatch.setattr(places, "is_portable", lambda: True)
    monkeypatch.setattr(sys, "prefix", r"E:\Bayes\python")
    kept = [places.remembered(PureWindowsPath(each)) for each in (r"E:\a.bayes", r"C:\b.bayes", r"\\lab\x\c.bayes")]
    monkeypatch.setattr(sys, "prefix", r"F:\Bayes\python")
    assert [str(places.recalled(each)) for each in kept] == [r"F:\a.bayes", r"C:\b.bayes", r"\\lab\x\c.bayes"]


def test_only_caches_long_unused_are_cleared(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "caches_folder", lambda: tmp_path)
    monkeypatch.setattr(engine, "cache_folder", lambda: tmp_path / ("a" * 16))
    for name in ("a" * 16, "b" * 16, "not ours"):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / ("c" * 16)).mkdir()
    engine.clear_old_caches()
    assert {each.name for each in tmp_path.iterdir()} == {"a" * 16, "c" * 16, "not ours"}


def test_another_processor_compiles_in_a_child_too(tmp_path, monkeypatch):
    started = []
    (tmp_path / "compiled-for-another").touch()
    monkeypatch.setattr(engine, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(engine, "kernels", lambda: None)
    monkeypatch.setattr(engine, "_KERNELS", "not_yet_loaded")
    monkeypatch.setattr(engine, "start_child", lambda *_, **options: started.append(options))
    engine.compile_in_background()
    assert not started
    engine.wait_until_ready(Job())
    engine.end_background_compile()
    assert started == [{"low_priority": True}]


def test_a_child_can_run_at_low_priority():
    with start_child("import os; input(); print(os.nice(0))", piped=True, low_priority=True) as child:
        assert int(child.communicate(b"\n")[0]) == min(os.nice(0) + 10, 19)


@pytest.mark.parametrize(
    ("title", "stem"), [('Is "A" > B? 1/2: no', "Is A B 1 2 no"), ("con", "_con"), ("???", "Untitled"), ("Été.", "Été")]
)
def test_suggested_names_are_allowed_on_windows(title, stem):
    assert file_stem(title) == stem
