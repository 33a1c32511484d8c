"""The bundled examples. Each is a folder with a data file, and model text or the settings of an everyday analysis."""

from functools import cache
from importlib.resources import as_file, files

from workbench.data.reading import ReadOptions, read_table
from workbench.project.document import Analysis, Document
from workbench.project.sheet import Sheet

FIRST_EXAMPLE = "midge-wings"
# Stated, because loading the libraries that would work these out takes a good part of the start.
_PLAIN = ReadOptions(encoding="utf-8", delimiter=",")
_FOLDER = files("workbench.resources") / "examples"


def _text(name: str) -> tuple[str, bool]:
    """Whose first comment is the title; and whether it is model text."""
    typed = (_FOLDER / name / "model.txt").is_file()
    return (_FOLDER / name / ("model.txt" if typed else "analysis.toml")).read_text(encoding="utf-8"), typed


@cache
def example_titles() -> dict[str, str]:
    names = sorted((folder.name for folder in _FOLDER.iterdir()), key=lambda name: (name != FIRST_EXAMPLE, name))
    return {name: _text(name)[0].partition("\n")[0].lstrip("# ") for name in names}


def example(name: str) -> Document:
    with as_file(_FOLDER / name / "data.csv") as path:
        table = read_table(path, _PLAIN)
    title, (text, typed) = example_titles()[name], _text(name)
    if typed:
        return Document.of(title, text, Sheet(table), offered=True)
    import tomllib

    from workbench.analyses.running import prepared

    stated = tomllib.loads(text)
    filled = prepared(stated["kind"], stated["settings"], table, stated.get("priors", {}))
    return Document(title, Sheet(table), (Analysis(title, filled.text, notes=stated["notes"], form=filled.form),))
