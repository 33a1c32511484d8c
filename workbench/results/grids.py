"""What the text panels say, as tables and sentences to copy."""

from workbench.results.answer import question_text
from workbench.results.figures.marks import Grid
from workbench.results.play import part_in_use
from workbench.results.scene import Scene
from workbench.results.wording import naming


def answer_text(scene: Scene) -> str:
    return " ".join([str(scene.sentence), *scene.conclusions])


def sentence_for_plot(scene: Scene) -> str:
    """A saved question's plot goes with its own answer."""
    asked = (str(reply) for reply in scene.replies if reply.exhibit and reply.plot == scene.view.plot)
    return next(asked, answer_text(scene))


def answer_grid(scene: Scene) -> Grid:
    named, question = naming(scene.result.model.structure, str(scene.view.focus)), scene.view.question
    rows = [(row.label, row.value) for row in scene.rows]
    if question:
        rows.append((f"P({question_text(named.symbol, question)})", scene.chance))
    # Once pasted, the numbers no longer stand beside the sentence that doubts them.
    grave = (each for each in scene.result.checks if each.level in ("problem", "warning"))
    rows += [(each.level.title(), each.headline) for each in grave]
    if part := part_in_use(scene.result.model.structure.table):
        rows.append(("Warning", f"Only {part} played in"))
    return Grid(("Summary", named.axis), tuple(rows))


def questions_grid(scene: Scene) -> Grid:
    return Grid(("Question", "Answer"), tuple((str(reply.query), str(reply)) for reply in scene.replies))
