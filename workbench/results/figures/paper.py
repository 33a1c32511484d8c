"""A figure as it leaves the program, where there is nothing to drag or click."""

from dataclasses import replace

from workbench.results.figures.marks import Figure, Label

DRAG_HINT, WHOLE_PRIOR_HINT, ROW_HINT = ": drag the handles", " (wider than this plot)", " Click a row to choose it."


def for_paper(figure: Figure) -> Figure:
    marks = dict(figure.marks)
    if isinstance(prior := marks.get("prior label"), Label):
        marks["prior label"] = replace(prior, text=prior.text.removesuffix(DRAG_HINT).removesuffix(WHOLE_PRIOR_HINT))
    return replace(figure, marks=marks, handles=(), caption=figure.caption.replace(ROW_HINT, ""))
