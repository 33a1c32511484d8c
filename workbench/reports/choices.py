"""What the user can choose about a report. It is light enough for the window's start and for `--help`."""

from dataclasses import dataclass

from workbench.errors import InputError

SECTIONS = {
    "answer": "Question and answer",
    "data": "Data",
    "model": "Model and priors",
    "figures": "Figures and tables",
    "checks": "Checks",
    "notes": "Notes",
    "methods": "Methods",
}
FORMATS = {".pdf": "PDF", ".docx": "Word document", ".html": "Web page"}


@dataclass(frozen=True)
class Choices:
    analysis: int | None = None
    """Its place in the project, or None for all of them."""
    sections: tuple[str, ...] = tuple(SECTIONS)
    short: bool = False
    """One page about one analysis, which is the one on screen unless another is chosen."""

    def __post_init__(self) -> None:
        unknown = [f"There is no section called {name}." for name in self.sections if name not in SECTIONS]
        if unknown or not self.sections:
            raise InputError(" ".join([*unknown[:1], f"Choose one or more of {', '.join(SECTIONS)}."]))
