"""A result's own words, set as HTML or LaTeX, and the templates that they go into."""

import re
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import NamedTuple

import jinja2
from markupsafe import Markup, escape

from indep.core import latex
from indep.core.graph import Graph
from indep.figures import lettering, themes
from indep.figures.scene import mentions
from indep.figures.writers.svg import FONTS

_CELL = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\S| (?=\S))+')
_ARTICLE = re.compile(r"(\ba (?:descendant|collider)\b)")  # this `a` is never a node
_TAGS = {"below": "<sub>{}</sub>", "above": "<sup>{}</sup>"}


class Block(NamedTuple):
    """Lines at one depth of indentation. Rows of several cells are a table."""

    depth: int
    rows: list[list[str]]


class Typesetter:
    """Reads text about one graph into phrases, in which nodes look as they do in its figures."""

    def __init__(self, graph: Graph):
        self._labelled = mentions(graph, graph.nodes)
        self._row = cache(self._cells)

    def phrase(self, text: str) -> str:
        pieces = enumerate(_ARTICLE.split(text))
        return "".join(piece if k % 2 else self._labelled(piece) for k, piece in pieces)

    def _cells(self, line: str) -> tuple[int, list[str]]:
        depth = (len(line) - len(line.lstrip(" "))) // 2
        return depth, [self.phrase(cell.strip(" ")) for cell in _CELL.findall(line)]

    def blocks(self, text: str) -> list[Block]:
        rows = map(self._row, filter(None, text.split("\n")))
        return [
            Block(depth, [cells for _, cells in group])
            for (depth, _), group in groupby(rows, lambda row: (row[0], len(row[1])))
        ]


def _name_html(name: str) -> str:
    runs = lettering.runs(lettering.named(name))
    return "".join(_TAGS.get(kind, "<i>{}</i>").format(escape(text)) for text, kind in runs)


def phrase_html(phrase: str) -> Markup:
    """Names are in italics, so that one such as `either` is not read as a word of the sentence.

    >>> print(phrase_html(f"{lettering.named('x_1')} < {lettering.named('</b>')}"))
    <i>x</i><sub>1</sub> &lt; <i>&lt;/b&gt;</i>
    """
    pieces = lettering.split(phrase)
    return Markup("".join(_name_html(s) if is_name else escape(s) for s, is_name in pieces))


def phrase_latex(phrase: str) -> str:
    pieces = lettering.split(phrase)
    text = "".join(f"${latex.name(s)}$" if is_name else latex.escape(s) for s, is_name in pieces)
    return re.sub(r" (\\ensuremath\{\\perp\}|\\textbar\{\}) ", r"~\1~", text)  # a claim stays whole


def blocks_html(blocks: list[Block], cell: Callable[[str], str] = phrase_html) -> Markup:
    def block(depth: int, rows: list[list[str]]) -> str:
        if len(rows[0]) == 1:
            return "".join(f'<p class="depth-{depth}">{cell(text)}</p>' for (text,) in rows)
        body = "".join(f"<tr>{''.join(f'<td>{cell(text)}</td>' for text in r)}</tr>" for r in rows)
        return f'<table class="depth-{depth}">{body}</table>'

    return Markup("".join(block(*each) for each in blocks))


@cache
def _templates(is_latex: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=not is_latex,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if is_latex:  # which has its own use for braces
        environment.block_start_string, environment.block_end_string = "<%", "%>"
        environment.variable_start_string, environment.variable_end_string = "<<", ">>"
        environment.comment_start_string, environment.comment_end_string = "<#", "#>"
    environment.filters |= {"set": phrase_latex if is_latex else phrase_html, "blocks": blocks_html}
    environment.globals |= {"palette": themes.palette, "style": themes.style, "fonts": FONTS}
    return environment


def render(template: str, **values: object) -> str:
    return _templates(template.endswith(".tex")).get_template(template).render(values)


def framed(page: str, title: str) -> str:
    """A whole page inside a notebook, where the frame keeps their styles apart."""
    frame = '<iframe title="{}" srcdoc="{}" style="width: 100%; height: 40rem; border: 0"></iframe>'
    return str(Markup(frame).format(title, page))
