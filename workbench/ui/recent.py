"""The files that were opened or saved lately. All windows share the list."""

from pathlib import Path

from PySide6.QtCore import QSettings

from workbench.system.places import recalled, remembered

_MOST = 10


class Recent:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    @property
    def paths(self) -> list[Path]:
        self._settings.sync()
        found = self._settings.value("recent") or []
        # A list of one comes back from the file as its only item.
        return [recalled(str(each)) for each in (found if isinstance(found, list) else [found])]

    def add(self, path: Path) -> None:
        self._keep([path, *(each for each in self.paths if each != path)][:_MOST])

    def clear(self) -> None:
        self._keep([])

    def _keep(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", list(map(remembered, paths)))
        self._settings.sync()
