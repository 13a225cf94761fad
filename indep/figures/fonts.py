"""Whether Graphviz has the fonts to paint a text."""

import sys
from collections.abc import Iterable
from functools import cache

import graphviz

from indep.errors import IndepError
from indep.io.graphviz import render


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
