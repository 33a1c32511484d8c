"""Answers each of the window's questions at random, with files in one scratch folder only."""

import re
import shutil
from dataclasses import replace
from importlib.resources import files

from PySide6.QtWidgets import QDialogButtonBox

from tests.stress.hands import usable
from tests.user import pause

_AWKWARD = {
    "empty.csv": "",
    "header.csv": "x,y\n",
    "ragged.csv": "dose;note\n1,5;a\n2;b;c\n;\nNA;é\n",
    "broken.bayes": "PK",
    "broken.lesson": "# A title\n[",
}


class RandomPrompts:
    def __init__(self, hands, folder):
        self.hands, self.chance, self._folder = hands, hands.chance, folder
        folder.mkdir()
        for example in (files("workbench.resources") / "examples").iterdir():
            for each in example.iterdir():
                shutil.copy(each, folder / f"{example.name}{each.suffix}")
        for name, text in _AWKWARD.items():
            (folder / name).write_text(text, encoding="utf-8")

    def _one_of(self, title, answers):
        """Or None, for Cancel. As under a real dialog, results go on arriving."""
        pause(0)
        answer = self.chance.choice(answers) if answers and self.chance.random() < 0.92 else None
        self.hands.note(f"[{title}: {answer}]")
        return answer

    def tell(self, title, text):
        self._one_of(title, [text])

    def choose(self, title, text, answers):
        return self._one_of(title, [*answers, *["discard"] * 4 * ("discard" in answers)])

    def pick(self, title, label, items):
        return self._one_of(title, items)

    def text(self, title, label, suggestion):
        return self._one_of(title, [suggestion, self.hands.value()])

    def file_to_open(self, title, kinds):
        suffix = self.chance.choice(
            sorted({each.suffix for each in self._folder.iterdir() if f"*{each.suffix}" in kinds})
        )
        return self._one_of(title, sorted(self._folder.glob(f"*{suffix}")))

    def file_to_save(self, title, suggestion, kinds):
        suffix = self.chance.choice(re.findall(r"\*(\.\w+)", kinds))
        return self._one_of(title, [self._folder / f"{name}{suffix}" for name in ("a", "b", "c d", "é", "missing/a")])

    def folder(self, title):
        return self._one_of(title, [self._folder])

    def sampler_settings(self, options):
        chains, draws = self.chance.choice([1, 2, 4]), self.chance.choice([100, 500, 1000, 3000])
        return self._one_of("Sampler", [replace(options, chains=chains, draws=draws, seed=self.chance.randrange(99))])

    def run(self, dialog):
        self.hands.note(f"[{type(dialog).__name__}:")
        dialog.setModal(True)
        dialog.show()
        for _ in range(self.chance.randint(0, 4)):
            pause(self.chance.choice([0, 20]))
            self.hands.work(dialog)
        accepting = {
            button.text(): button
            for box in dialog.findChildren(QDialogButtonBox)
            for button in box.buttons()
            if box.buttonRole(button) == QDialogButtonBox.ButtonRole.AcceptRole
        }
        if dialog.isVisible() and (words := self._one_of("Press", list(accepting))):
            # It may be waiting for a preview.
            for _ in range(10):
                pause(0 if usable(accepting[words]) else 20)
            accepting[words].click()
        if dialog.isVisible():
            dialog.reject()
        self.hands.note(f"accepted={dialog.result()}]")
        dialog.deleteLater()
        return bool(dialog.result())
