"""The Graphviz inside pygraphviz, called in this process."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import graphviz
import pygraphviz

from indep.errors import IndepError

_LOCK = threading.RLock()


@contextmanager
def _alone_and_quiet() -> Iterator[None]:
    """Graphviz has global state, and its fontconfig grumbles straight to the C stderr."""
    with _LOCK, open(os.devnull, "wb") as sink:
        if sys.__stderr__ is None:
            yield
            return
        saved = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)


def lay_out(source: str, engine: str) -> Any:
    with _alone_and_quiet():
        graph = pygraphviz.AGraph(string=source)
        graph.layout(engine)
        return graph


def point(text: str) -> complex:
    """A position as Graphviz writes it, whose y grows upward."""
    x, y = text.split(",")[-2:]
    return complex(float(x), -float(y))


def render(source: str, format: str, **settings: str) -> bytes:
    """Draw a graph in which everything is pinned."""
    with _alone_and_quiet():
        graph = pygraphviz.AGraph(string=source)
        graph.graph_attr.update(settings)
        graph.has_layout = True
        return bytes(graph.draw(format=format))


@cache
def _has_glyphs(text: str) -> bool:
    """Pango strokes a box for a character that no font has; real glyphs are only filled."""
    if sys.platform == "darwin":  # Quartz draws the text there, and the system has its fonts
        return True
    probe = graphviz.Graph()
    probe.node("a", graphviz.escape(text), shape="plain", pos="0,0", fontname="DejaVu Sans")
    return b"stroke-width" not in render(probe.source, "svg:cairo")


def require_fonts(characters: Iterable[str]) -> None:
    """Refuse to draw boxes in place of letters."""
    rare = sorted({char for char in characters if not char.isascii()})
    if _has_glyphs("a" + "".join(rare)):
        return
    if _has_glyphs("a"):
        missing = ", ".join([repr(char) for char in rare if not _has_glyphs(char)][:5])
        cause = f"no font on this machine has {missing}; install one that does, such as Noto"
        packages = "fonts-dejavu fonts-noto-core fonts-noto-cjk"
    else:
        cause, packages = "this machine has no fonts; install DejaVu", "fontconfig fonts-dejavu"
    raise IndepError(
        f"can't draw a PNG or PDF: {cause} (on Debian or Ubuntu: apt install {packages}), "
        "or save as .svg, which needs none"
    )
