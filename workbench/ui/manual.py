"""The manual as data: its contents, each page as HTML, and a search of its sections. The source is `docs/`."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from workbench.results.glossary import glossary_page

FOLDER = Path(str(files("workbench.manual")))
CONTENTS = "README"
MADE = {"glossary": glossary_page()}
"""The pages that the program writes itself."""

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# A word in a heading counts for as much as this many in the text.
_HEADING_WEIGHT = 20


@dataclass(frozen=True)
class Section:
    page: str
    heading: str
    text: str

    @property
    def anchor(self) -> str:
        return _anchor(self.heading)


@dataclass(frozen=True)
class Page:
    path: Path
    html: str
    sections: list[Section]

    @property
    def title(self) -> str:
        return self.sections[0].heading


@cache
def _paths() -> dict[str, Path]:
    return {path.stem: path for path in FOLDER.rglob("*.md")}


@cache
def page(name: str) -> Page:
    """A page goes by its file's name, without the folder or the ending."""
    path = FOLDER / f"{name}.md" if name in MADE else _paths()[name]
    tokens = _MARKDOWN.parse(MADE[name] if name in MADE else path.read_text(encoding="utf-8"))
    texts: list[list[str]] = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", _anchor(_plain(tokens[place + 1])))
            texts.append([])
        elif token.type in ("inline", "fence"):
            texts[-1].append(_plain(token))
        elif token.type == "table_open":
            # Qt takes these only as attributes.
            token.attrs |= {"width": "100%", "cellspacing": 0}
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # Qt can pad a cell but not a block, and would show a block's last line break as an empty line.
    html = html.replace("<pre>", '<table width="100%" cellspacing="0"><tr><td class="code"><pre>')
    html = html.replace("\n</code></pre>", "</code></pre></td></tr></table>")
    return Page(path, html, [Section(name, heading, " ".join(rest)) for heading, *rest in texts])


def contents() -> dict[str, list[str]]:
    """The pages under each heading of the contents page, in its order."""
    _, *parts = _paths()[CONTENTS].read_text(encoding="utf-8").split("\n## ")
    listed = {part.partition("\n")[0]: re.findall(r"([\w-]+)\.md\)", part) for part in parts}
    return listed | {"Terms and keys": list(MADE)}


def word_pattern(beginning: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(beginning)}", re.IGNORECASE)


def search(words: list[str]) -> list[Section]:
    """The sections that have a word beginning with each of these, the most apt first."""
    patterns = [word_pattern(word) for word in words]
    scores = {}
    for name in (name for names in contents().values() for name in names):
        for section in page(name).sections:
            counts = [
                _HEADING_WEIGHT * bool(each.search(section.heading))
                + bool(each.search(page(name).title))
                + len(each.findall(section.text))
                for each in patterns
            ]
            if all(counts):
                scores[section] = sum(counts)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _plain(token: Token) -> str:
    return "".join(" " if each.type == "softbreak" else each.content for each in token.children or [token])


def _anchor(heading: str) -> str:
    """As GitHub makes it, so that a link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
