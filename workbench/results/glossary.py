"""The statistical terms in `resources/glossary.toml`, and where a text uses them."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    name: str
    sentence: str
    topic: str


@cache
def _spellings() -> dict[str, Term]:
    import tomllib

    topics = tomllib.loads((files("workbench.resources") / "glossary.toml").read_text(encoding="utf-8"))
    return {
        spelling.lower(): Term(key.partition("|")[0].removeprefix("="), sentence, topic)
        for topic, entries in topics.items()
        for key, sentence in entries.items()
        for spelling in key.split("|")
    }


@cache
def _pattern() -> re.Pattern[str]:
    longest_first = sorted((each for each in _spellings() if each[0] != "="), key=len, reverse=True)
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})s?(?!\w)")


def terms_in(text: str, near: int = 0) -> list[Term]:
    """The nearest to this place in the text come first. A list such as "mean, sd" counts as several labels."""
    text, known = text.lower().replace("\xa0", " "), _spellings()
    labels = [
        known.get(f"={part}") or known.get(f"={part.removesuffix('s')}") for part in re.split("[,:] ", text.strip())
    ]
    found = sorted(_pattern().finditer(text), key=lambda each: max(each.start() - near, near - each.end()))
    return list(dict.fromkeys([*filter(None, labels), *(known[each[1]] for each in found)]))


def glossary_page() -> str:
    """In Markdown."""
    topics: dict[str, list[str]] = {}
    for term in dict.fromkeys(_spellings().values()):
        topics.setdefault(term.topic, []).append(f"**{term.name}.** {term.sentence}")
    sections = ("\n\n".join([f"## {topic}", *sorted(lines, key=str.lower)]) for topic, lines in topics.items())
    return "\n\n".join(["# Glossary", "Point at a term in the window to see its meaning there.", *sections])
