"""The templates that pages and sheets are made from."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from indep.core import typeset
from indep.core.blocks import Block, Indent, Table
from indep.core.phrases import Text
from indep.figures import themes
from indep.figures.writers.svg import FONTS


class Rows(NamedTuple):
    """A line or a table at its depth of indentation, for LaTeX, where a page may end between."""

    depth: int
    rows: Sequence[Sequence[Text]]
    has_header: bool = False


def rows_of(blocks: Iterable[Block], depth: int = 0) -> Iterator[Rows]:
    for block in blocks:
        if isinstance(block, Indent):
            yield from rows_of(block.blocks, depth + 1)
        elif not isinstance(block, Table):
            yield Rows(depth, [[block.phrase]])
        elif block.header:
            yield Rows(depth, [block.header, *block.rows], has_header=True)
        elif block.rows:
            yield Rows(depth, block.rows)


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
    environment.globals |= {
        "palette": themes.palette,
        "style": themes.style,
        "fonts": FONTS,
        "source": lambda name: (files(__package__) / "templates" / name).read_text("utf-8"),
    }
    if is_latex:  # which has its own use for braces
        environment.block_start_string, environment.block_end_string = "<%", "%>"
        environment.variable_start_string, environment.variable_end_string = "<<", ">>"
        environment.comment_start_string, environment.comment_end_string = "<#", "#>"
        environment.filters |= {"set": typeset.phrase_latex, "rows": lambda b: list(rows_of(b))}
    else:
        environment.filters |= {
            "set": lambda text, label: Markup(typeset.phrase_html(text, label)),
            "blocks": lambda blocks, label: Markup(typeset.html(blocks, label)),
        }
    return environment


def render(template: str, **values: object) -> str:
    return _templates(template.endswith(".tex")).get_template(template).render(values)


def framed(page: str, title: str) -> str:
    """A whole page inside a notebook, where the frame keeps their styles apart."""
    frame = '<iframe title="{}" srcdoc="{}" style="width: 100%; height: 40rem; border: 0"></iframe>'
    return str(Markup(frame).format(title, page))
