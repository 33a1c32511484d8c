"""What every demonstration is: some settings, a state that moves in steps, and frames as plain data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.project.document import Settings
from workbench.results.figures.marks import Figure
from workbench.results.result import Result
from workbench.results.view import View


@dataclass(frozen=True)
class Number:
    name: str
    label: str
    value: float
    low: float
    high: float
    help: str
    logarithmic: bool = False
    whole: bool = False


@dataclass(frozen=True)
class Pick:
    name: str
    label: str
    value: str
    options: Mapping[str, str]
    help: str


@dataclass(frozen=True)
class Text:
    name: str
    label: str
    value: str
    help: str


Control = Number | Pick | Text


@dataclass(frozen=True, eq=False)
class Frame:
    figures: tuple[Figure, ...]
    """The first is the large one."""
    words: str = ""
    """What has just happened."""
    facts: tuple[tuple[str, str], ...] = ()
    alarm: bool = False
    """Whether the words tell of something gone wrong."""
    drag: Callable[[float, float], Settings] | None = None
    """The settings that follow from pointing at a place in the first figure."""
    finished: bool = False


class Demonstration:
    """Made afresh whenever a setting or the model changes, and only ever used on one background thread."""

    name: ClassVar[str]
    title: ClassVar[str]
    help_page: ClassVar[str]
    looks: ClassVar[tuple[str, ...]] = ()
    """The settings that change only what is shown of a run, so that its steps are kept."""
    uses_model: ClassVar[bool] = True
    speeds: ClassVar[tuple[int, ...]] = (1, 3, 10, 30, 300, 3000)
    """The steps a second that are offered. A demonstration that does not move has none."""
    long_run = 0
    """The steps behind its Run button, which may follow from its settings."""
    beside: ClassVar[bool] = True
    """Whether the smaller figures stand beside the large one, or else under it."""

    def __init__(self, settings: Settings, result: Result | None, view: View, job: Job) -> None:
        """`result` is None only where the model is not used. An unsuitable one raises `InputError`."""
        self.settings, self._result, self.view = settings, result, view
        self.controls: list[Control] = []
        self.begin(job)

    @property
    def result(self) -> Result:
        assert self._result is not None
        return self._result

    def begin(self, job: Job) -> None:
        """Asks for its settings, in the order in which they are to be shown."""
        raise NotImplementedError

    def advance(self, steps: int, job: Job) -> None:
        raise NotImplementedError

    def resume(self, earlier: Self, steps: int, job: Job) -> None:
        """From one that differs only in `looks`. The same seed takes it the same way again."""
        self.advance(steps, job)

    def frame(self) -> Frame:
        raise NotImplementedError

    def number(self, name: str, label: str, usual: float, ends: tuple[float, float], help: str, **scale: bool) -> float:
        """A setting that suited another model, and is out of range for this one, gives way to the usual value."""
        value = self.settings.get(name, usual)
        if isinstance(value, str):
            raise InputError(f'The setting {name} must be a number, not "{value}".')
        value = value if ends[0] <= value <= ends[1] else usual
        value = round(value) if scale.get("whole") else value
        self.controls.append(Number(name, label, value, *ends, help, **scale))
        return value

    def text(self, name: str, label: str, usual: str, help: str) -> str:
        value = str(self.settings.get(name, usual))
        self.controls.append(Text(name, label, value, help))
        return value

    def pick(self, name: str, label: str, options: Mapping[str, str], help: str, usual: str | None = None) -> str:
        value = next(each for each in (self.settings.get(name), usual, *options) if each in options)
        self.controls.append(Pick(name, label, str(value), options, help))
        return str(value)
