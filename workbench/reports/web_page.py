"""A report as one HTML file, which holds its own pictures and asks the network for nothing."""

from base64 import b64encode
from collections.abc import Callable
from html import escape

from workbench.reports import description as page
from workbench.reports.description import Block, Formula, Heading, Paragraph, Picture, Press, Report, Table, caption_of
from workbench.reports.tables import PADDING, right_aligned
from workbench.results.answer import Sentence

_SIZES = "\n".join(f".{look} {{ font-size: {size}px; }}" for look, size in page.TYPE_SIZES.items())
_STYLE = f"""
html {{ background: white; color: #{page.INK}; font-family: Arial, "Liberation Sans", Helvetica, sans-serif; }}
body {{ max-width: {page.WIDTH}px; margin: 48px auto; padding: 0 16px; line-height: 1.45; overflow-wrap: anywhere; }}
h1, p {{ margin: 0 0 8px; white-space: pre-line; orphans: 2; widows: 2; }}
h2, h3 {{ margin: 22px 0 8px; line-height: 1.2; color: #{page.ACCENT}; font-size: {page.HEADING_SIZES[1]}px; }}
h3 {{ color: inherit; font-size: {page.HEADING_SIZES[2]}px; }}
h1, h2, h3, caption, .introduces {{ break-after: avoid; }}
figure, tr, .warning {{ break-inside: avoid; }}
{_SIZES}
.subtitle {{ color: #{page.MUTED}; border-bottom: 1px solid #{page.RULE}; padding-bottom: 6px; }}
.answer b {{ color: #{page.ACCENT}; }}
.item {{ display: list-item; margin: 0 0 4px 18px; }}
.warning {{ background: #{page.WARNING_GROUND}; border-left: 3px solid #{page.WARNING}; padding: 5px 10px; }}
img {{ display: block; max-width: 100%; height: auto; margin-bottom: 4px; }}
figure {{ margin: 10px 0; }}
figcaption, table {{ font-size: {page.TABLE_SIZE}px; }}
table {{ border-collapse: collapse; min-width: 60%; border-bottom: 1px solid; overflow-wrap: break-word; }}
caption {{ text-align: left; padding-bottom: 4px; }}
thead {{ border-top: 1px solid; border-bottom: 1px solid; }}
th, td {{ padding: 3px {PADDING}px; text-align: left; vertical-align: top; max-width: 300px; }}
tbody th {{ font-weight: normal; overflow-wrap: anywhere; min-width: 90px; }}
tbody tr + tr {{ border-top: 1px solid #{page.RULE}; }}
table + figcaption {{ color: #{page.MUTED}; margin-top: 4px; }}
.number {{ text-align: right; }}
@media print {{ body {{ margin: 0 auto; padding: 0; line-height: 1.25; print-color-adjust: exact; }} }}
"""


def _words(words: Sentence) -> str:
    return escape(words.before) + f"<b>{escape(words.estimate)}</b>" * bool(words.estimate) + escape(words.after)


def _image(svg: bytes, height: float, alternative: str) -> str:
    size = f'width="{page.WIDTH}" height="{height:.0f}"'
    return f'<img {size} alt="{escape(alternative)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'


def _table(table: Table) -> str:
    looks = [' class="number"' * each for each in right_aligned(table)]
    head = "".join(
        f'<th scope="col"{look}>{escape(text)}</th>' for look, text in zip(looks, table.grid.headers, strict=True)
    )
    rows = "\n".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td{look}>{escape(text)}</td>" for look, text in zip(looks[1:], cells, strict=True))
        + "</tr>"
        for name, *cells in table.grid.rows
    )
    note = f"<figcaption>{escape(table.note)}</figcaption>" * bool(table.note)
    caption = f"<caption>{_words(caption_of(table))}</caption>"
    return f"<figure><table>{caption}\n<thead><tr>{head}</tr></thead>\n<tbody>{rows}</tbody></table>{note}</figure>"


def _block(block: Block, press: Press) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{escape(text)}</h{level + 1}>"
        case Paragraph(words, look, introduces):
            tag = "h1" if look == "title" else "p"
            return f'<{tag} class="{look}{" introduces" * introduces}">{_words(words)}</{tag}>'
        case Formula():
            return _image(block.svg, block.height, block.text)
        case Picture():
            image = _image(press.figure_svg(block.figure, page.WIDTH, block.height), block.height, block.alternative)
            return f"<figure>{image}<figcaption>{_words(caption_of(block))}</figcaption></figure>"
    return _table(block)


def web_page(report: Report, press: Press, done: Callable[[float], None]) -> bytes:
    numbers = "@bottom-center { content: counter(page); font-size: 11px; }"
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">""",
        f"<title>{escape(report.title)}</title>",
        f"<style>{_STYLE}@page {{ size: {press.paper.name}; margin: {page.MARGIN}px; {numbers} }}\n</style>",
        "</head>\n<body>",
    ]
    for place, block in enumerate(report.blocks):
        done(place / len(report.blocks))
        lines.append(_block(block, press))
    return "\n".join([*lines, "</body>\n</html>\n"]).encode()
