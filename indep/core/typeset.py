"""Blocks as terminal text, HTML and LaTeX. Users' names stay text in each."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeAlias

from indep.core import words
from indep.core.blocks import Block, Indent, Table
from indep.core.phrases import Phrase, Text

Label: TypeAlias = Callable[[Hashable], Hashable]  # what to show for a node


def lines(blocks: Iterable[Block], indent: str = "") -> Iterator[str]:
    """A line at a time, so that an endless list can be read from its start."""
    for block in blocks:
        if isinstance(block, Indent):
            yield from lines(block.blocks, indent + "  ")
        elif isinstance(block, Table):
            rows = [block.header, *block.rows] if block.header else block.rows
            yield from words.columns(([str(cell) for cell in row] for row in rows), indent)
        else:
            line = str(block.phrase)
            yield line and indent + line


def text(blocks: Iterable[Block]) -> str:
    return "\n".join(lines(blocks))


def phrase_html(said: Text, label: Label = str) -> str:
    """Names are in italics, so that one such as `either` is not read as a word of the sentence.

    >>> from indep.core.phrases import name
    >>> print(phrase_html(name("x_1") + " < " + name("</b>")))
    <bdi><i>x</i><sub>1</sub></bdi> &lt; <bdi><i>&lt;/b&gt;</i></bdi>
    """
    from html import escape

    from indep.core.latex import name_html

    def set_name(node: Hashable) -> str:
        return f"<bdi>{name_html(label(node))}</bdi>"

    return Phrase(said).render(lambda prose: escape(words.printable(prose)), set_name)


def html(blocks: Iterable[Block], label: Label = str) -> str:
    def row(cells: Iterable[Text], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{phrase_html(c, label)}</{tag}>' for c in cells)}</tr>"

    parts = []
    for block in blocks:
        if isinstance(block, Indent):
            parts.append(f'<div style="margin-left: 1.2em">{html(block.blocks, label)}</div>')
        elif isinstance(block, Table):
            head = row(block.header, "th") if block.header else ""
            parts.append(
                f"<table>{head}{''.join(row(cells, 'td') for cells in block.rows)}</table>"
            )
        elif said := block.phrase:
            parts.append(f"<p>{phrase_html(said, label)}</p>")
    return "".join(parts)


def phrase_latex(said: Text, label: Label = str) -> str:
    """For text mode."""
    from indep.core import latex as tex

    line = Phrase(said).render(tex.escape, lambda node: f"${tex.name(label(node))}$")
    return re.sub(r" (\\ensuremath\{\\perp\}|\\textbar\{\}) ", r"~\1~", line)  # a claim stays whole


def latex(blocks: Iterable[Block], label: Label = str) -> str:
    """Paragraphs, `quote` and `tabular` only, so no package is needed."""
    parts = []
    for block in blocks:
        if isinstance(block, Indent):
            if inner := latex(block.blocks, label):
                parts.append(f"\\begin{{quote}}\n{inner}\n\\end{{quote}}")
        elif isinstance(block, Table):
            if rows := [block.header, *block.rows] if block.header else block.rows:
                # Braces keep a leading [ or * away from the \\ before it.
                body = [
                    " & ".join(f"{{{phrase_latex(c, label)}}}" for c in r) + r" \\" for r in rows
                ]
                body[0] += r" \hline" if block.header else ""
                begin = rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
                parts.append("\n".join([begin, *body, r"\end{tabular}"]))
        elif said := block.phrase:
            parts.append(phrase_latex(said, label))
    return "\n\n".join(parts)
