"""Refusals and notes that an option would settle. The window makes buttons of them, and the command line flags."""

from collections.abc import Mapping
from typing import Any

from workbench.data.options import flag
from workbench.errors import DataError

Answers = Mapping[str, Any]
"""Values of one option, each under the words for its button."""


class Question(DataError):
    """The file cannot be read until an option is given. `reason` says why, without the flags."""

    def __init__(self, reason: str, option: str, answers: Answers | None = None) -> None:
        super().__init__(f"{reason} {_flags(option, answers or {})}")
        self.reason, self.option, self.answers = reason, option, answers or {}

    def __reduce__(self) -> tuple[Any, ...]:
        # It crosses from the process that reads a workbook.
        return Question, (self.reason, self.option, self.answers)


class Offer(str):
    """A note on a reading that the user may well want otherwise."""

    option: str
    answers: Answers

    @property
    def with_flags(self) -> str:
        return f"{self} {_flags(self.option, self.answers)}"


def offer(note: str, option: str, answers: Answers) -> Offer:
    made = Offer(note)
    made.option, made.answers = option, answers
    return made


def _flags(option: str, answers: Answers) -> str:
    choices = [f"{words}: {flag(option, value)}." for words, value in answers.items()]
    return " ".join(choices) or f"The option for this is {flag(option)}."
