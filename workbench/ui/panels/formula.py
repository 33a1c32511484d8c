"""The Formula panel."""

from __future__ import annotations

from workbench.results.scene import Scene
from workbench.ui.panels.base import ResultPanel


class FormulaPanel(ResultPanel):
    title = "Formula"

    def show_scene(self, scene: Scene) -> None:
        pass
