"""The question and its answer, the warnings on it, and the checks."""

from collections.abc import Iterator

from workbench.analyses.plan import Plan
from workbench.reports.description import Block, Paragraph, Table, said
from workbench.reports.findings import Finding
from workbench.reports.tables import bounded, in_a_caption
from workbench.results.answer import Sentence, question_text, undefined
from workbench.results.checks import Check
from workbench.results.figures.marks import Grid
from workbench.results.play import part_in_use
from workbench.results.scene import Scene
from workbench.results.view import INTERVAL_KINDS
from workbench.results.wording import naming, symbol_of

_VERDICTS = {"problem": "Problem", "warning": "Warning", "note": "Note", "ok": "Fine"}


def has_numbers(scene: Scene) -> bool:
    """Nobody can ask a page why a number is there, so those of an answer that is withheld are left out."""
    return scene.result.reliable and not undefined(scene.result.posterior, str(scene.view.focus))


def _gravest_first(scene: Scene) -> list[Check]:
    return sorted(scene.result.checks, key=lambda check: list(_VERDICTS).index(check.level))


def warnings(scene: Scene) -> list[Paragraph]:
    grave = (check for check in _gravest_first(scene) if check.level in ("problem", "warning"))
    found = [said(check.detail, "warning", f"{_VERDICTS[check.level]}: {check.headline}.") for check in grave]
    if part := part_in_use(scene.result.model.structure.table):
        found.append(said("The other rows are not used.", "warning", f"Warning: Only {part} played in."))
    return found


def question(scene: Scene) -> list[Paragraph]:
    plan = scene.result.interpretation
    return (
        [Paragraph(Sentence("", "Question.", f" {plan.question}"), introduces=True)] if isinstance(plan, Plan) else []
    )


def conclusions(scene: Scene) -> Iterator[Paragraph]:
    if not has_numbers(scene):
        return
    assert scene.view.question
    asked = question_text(symbol_of(str(scene.view.focus)), scene.view.question)
    before = f" ({scene.chance_before} before the data)" if scene.chance_before else ""
    yield Paragraph(Sentence(f"The chance that {asked} is ", scene.chance, f"{before}."))
    if scene.conclusions:
        yield said(" ".join(scene.conclusions))
    if (factor := scene.bayes_factor) and factor.log_value is not None:
        yield said(f"{factor.sentence} {factor.remark}".strip(), lead="Bayes factor.")
    elif factor:
        yield said(factor.sentence)


def replies(scene: Scene) -> list[Paragraph]:
    return [said(str(reply), "item", f"{reply.query}:") for reply in scene.replies]


def summary(scene: Scene) -> list[Table]:
    if not has_numbers(scene):
        return []
    named = naming(scene.result.model.structure, str(scene.view.focus))
    grid = Grid(("Summary", "Value"), tuple((row.label, row.value) for row in scene.rows))
    kind = INTERVAL_KINDS[scene.view.interval].lower()
    # The window gives these reasons when the pointer rests on the row.
    reasons = dict.fromkeys(row.explanation for row in scene.rows if row.value in ("none", "unknown"))
    opening = "Posterior" if scene.result.rows.used else "Prior"
    return bounded(grid, f"{opening} of {in_a_caption(named)}.", " ".join([f"Kind of interval: {kind}.", *reasons]))


def pinned(scene: Scene) -> list[Table]:
    if not scene.comparison:
        return []
    table = scene.comparison.table(scene.result)
    assert table.grid
    return bounded(table.grid, "The answer under other priors.", table.caption)


def answer_section(finding: Finding) -> Iterator[Block]:
    scene = finding.scene
    yield from question(scene)
    yield Paragraph(scene.sentence, "answer")
    yield from warnings(scene)
    yield from conclusions(scene)
    if scene.replies:
        yield Paragraph(Sentence("Further questions:"), introduces=True)
    yield from replies(scene)
    yield from summary(scene)
    yield from pinned(scene)


def checks_section(finding: Finding) -> Iterator[Block]:
    for check in _gravest_first(finding.scene):
        yield said(check.detail, "item", f"{_VERDICTS[check.level]}: {check.headline}.")
