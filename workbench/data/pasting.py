"""A table of shown texts, in the forms that spreadsheets and word processors take in."""

import csv
import html
import io
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from workbench.data.guarding import guarded
from workbench.data.table import number_text

_NUMBER = re.compile(r"[-−+]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.([0-9]+))?(e[-−+]?[0-9]+)?(%?)")
_PLAIN = str.maketrans({"−": "-", ",": None})
_SPREADSHEET_DIGITS = 15
# LibreOffice reads `sdnum` and `sdval`, and Excel the style and `x:num`, whatever the user's decimal mark.
_AS_TEXT = """sdnum="1033;0;@" style="mso-number-format:'\\@'\""""


@dataclass(frozen=True)
class Pasteable:
    headers: Sequence[str]
    """Empty for a block of cells alone."""
    rows: Sequence[Sequence[str]]
    names: Container[int]
    """The places of the columns that hold names, where 007 or 1.10 is no number."""

    def _number(self, place: int, text: str) -> re.Match[str] | None:
        found = _NUMBER.fullmatch(text)
        if not found or place not in self.names:
            return found
        is_safe = text.isascii() and len(text) <= _SPREADSHEET_DIGITS and not set(text) & set(",%")
        return found if is_safe and number_text(float(text)) == text else None

    def separated(self, separator: str) -> str:
        stream = io.StringIO()
        writer = csv.writer(stream, delimiter=separator)
        writer.writerows([map(guarded, self.headers)] if self.headers else [])
        writer.writerows(
            [_plain(text) if self._number(place, text) else guarded(text) for place, text in enumerate(row)]
            for row in self.rows
        )
        return stream.getvalue()

    def _cells(self, row: Sequence[str]) -> Iterator[str]:
        for place, text in enumerate(row):
            if not (found := self._number(place, text)):
                yield f"<td {_AS_TEXT}>{escaped(text)}</td>" if text else "<td></td>"
                continue
            (decimals, power, percent), shown = found.groups(), _plain(text)
            value = float(shown.removesuffix("%")) / (100 if percent else 1)
            shape = "General" if power else ("0." + "0" * len(decimals) if decimals else "0") + percent
            yield f'<td align="right" sdval="{value:.15g}" sdnum="1033;1033;{shape}" x:num="{value:.15g}">{shown}</td>'

    def html(self) -> str:
        head = "".join(f"<th {_AS_TEXT}>{escaped(text)}</th>" for text in self.headers)
        rows = (f"<tr>{cells}</tr>" for cells in (head, *("".join(self._cells(row)) for row in self.rows)) if cells)
        return html_page(f'<table border="1" cellspacing="0" cellpadding="3">{"\n".join(rows)}</table>')


def _plain(number: str) -> str:
    return number.translate(_PLAIN).removeprefix("+")


def escaped(text: str) -> str:
    return '<br style="mso-data-placement:same-cell">'.join(map(html.escape, text.splitlines()))


def html_page(body: str) -> str:
    """In ASCII, since programs guess differently at the encoding of the clipboard's HTML."""
    page = f'<html xmlns:x="urn:schemas-microsoft-com:office:excel"><body>{body}</body></html>'
    return page.encode("ascii", "xmlcharrefreplace").decode()
