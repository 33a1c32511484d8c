"""The figures and tables: what was left on screen, then the analysis's own exhibits."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from workbench.inference.sampled import Sampled
from workbench.reports.answer_section import has_numbers
from workbench.reports.description import Block, Picture, Table, said
from workbench.reports.findings import Finding
from workbench.reports.tables import MOST_ROWS, bounded, in_a_caption, row_name
from workbench.results.figures.marks import Figure
from workbench.results.figures.paper import for_paper
from workbench.results.figures.tables import estimates_table
from workbench.results.rivals import PLOT
from workbench.results.scene import Scene, build_scene
from workbench.results.wording import naming, symbol_of

_MOST_EXHIBITS, _MOST_OF_A_VECTOR = 8, 5
_HEIGHT, _LOW, _TALLEST, _ROW = 270, 200, 700, 17


def shown_as(figure: Figure, title: str, height: int = _HEIGHT) -> list[Picture] | list[Table]:
    """Nothing, where there is only a message in the figure's place."""
    caption = for_paper(figure).caption.replace("\n", "; ")
    if figure.grid:
        return bounded(figure.grid, f"{title}.", caption)
    if figure.message or not figure.marks:
        return []
    height = min(max(height, 70 + _ROW * len(figure.y_ticks)), _TALLEST)
    return [Picture(figure, height, f"{title}. {caption}".rstrip(". ") + ".")]


def _focus(scene: Scene) -> str:
    return in_a_caption(naming(scene.result.model.structure, str(scene.view.focus)))


def main_figure(scene: Scene, plot: str | None = None) -> list[Picture] | list[Table]:
    """That of the Posterior panel, as it is or as it would be with another plot chosen."""
    if plot and plot != scene.view.plot:
        scene = build_scene(scene.result, replace(scene.view, plot=plot), scene, scene.rivals)
    opening = "Posterior" if scene.result.rows.used else "Prior"
    titles = {
        "density": f"{opening} of {_focus(scene)}",
        "forest": "Estimates",
        "joint": f"Joint {opening.lower()} of {_focus(scene)} and {symbol_of(scene.view.partner or '')}",
    }
    plot = str(scene.view.plot)
    return shown_as(scene.figures["posterior"], titles.get(plot) or scene.exhibits[plot].title)


def _estimates(scene: Scene) -> list[Table]:
    structure = scene.result.model.structure
    # Single numbers first, or a long vector would crowd them out.
    quantities = sorted(structure.quantities, key=lambda each: len(each.element_names))
    count = len(structure.elements)
    most = _MOST_OF_A_VECTOR if count > MOST_ROWS else MOST_ROWS
    names = [name for each in quantities for name in each.element_names[:most]][:MOST_ROWS]
    rows = {name: row_name(naming(structure, name)) for name in names}
    grid = estimates_table(scene.result.posterior, scene.view, rows, "Quantity").grid
    note = f"Only {len(names)} of {count:,} quantities are shown here." * (len(names) < count)
    return bounded(grid, "The model's quantities.", note) if grid and count > 1 else []


def figures_section(finding: Finding) -> Iterator[Block]:
    scene = finding.scene
    if has_numbers(scene):
        own = [name for name, each in scene.result.exhibits.items() if not each.about_priors]
        asked = (reply.plot for reply in scene.replies if reply.exhibit)
        # A form has its own plot of its groups.
        is_typed, quantities = finding.analysis.form is None, scene.result.model.structure.parameters
        usual = ["density", *["forest"] * (is_typed and any(each.labels for each in quantities))]
        for plot in dict.fromkeys([scene.view.plot, *usual, *own[:_MOST_EXHIBITS], *asked]):
            # The table of pinned priors goes with the answer.
            yield from main_figure(scene, plot) if plot != PLOT else ()
        if others := [
            scene.exhibits[name].title for name in islice(own, _MOST_EXHIBITS, None) if name != scene.view.plot
        ]:
            yield said(f"The project has further figures and tables: {'; '.join(others)}.", "small")
        yield from shown_as(scene.figures["predictive"], "What the model predicts", _LOW + 20)
        yield from _estimates(scene)
    else:
        yield said("The posterior is not shown, because there is no answer to rely on.")
    if isinstance(scene.result.posterior, Sampled):
        yield from shown_as(scene.figures["trace"], f"The chains for {_focus(scene)}", _LOW)
        yield from shown_as(scene.figures["histogram"], f"The draws of {_focus(scene)}", _LOW)
