"""DOT with everything pinned, for `neato -n2`. PNG and PDF are drawn from it.

Ids are generated and names go in labels, which is the only way that any name survives.
"""

import re
from dataclasses import replace
from html import escape
from itertools import count, pairwise

import graphviz

from indep.figures import geometry, lettering
from indep.figures.frames import SIGNATURE
from indep.figures.geometry import Box, Outline, Point, number
from indep.figures.lettering import Run
from indep.figures.marks import CIRCLE, Patch, Picture, Shape, Stroke, Text
from indep.figures.themes import Style, palette, style

FONTS = {"serif": "DejaVu Serif,serif", "sans": "DejaVu Sans,sans-serif"}
_DIRECTIONS = {(False, True): "forward", (True, False): "back", (True, True): "both"}


def to_graphviz(picture: Picture, theme: str) -> graphviz.Digraph:
    return _Writer(picture, theme).graph


class _Writer:
    """Graphviz paints nodes in order, each with its edges, so helper nodes set the depth."""

    def __init__(self, picture: Picture, theme: str):
        self.height, self.theme = picture.height, theme
        self.graph = graphviz.Digraph(
            engine="neato",
            graph_attr={"layout": "nop2", "bgcolor": palette(theme)["paper"], "pad": "0"},
            node_attr={"fixedsize": "shape", "label": "", "margin": "0", "shape": "none"},
        )
        self.graph.attr(
            notranslate="true", splines="false", overlap="true", margin="0", comment=SIGNATURE
        )
        self.helpers = (f"_{k}" for k in count())
        self._node(Box(0, 0, picture.width, picture.height))
        nodes = [
            mark for mark in picture.marks if isinstance(mark, Shape) and mark.name is not None
        ]
        self.ids = {self._xy(node.outline.box.centre): f"n{k}" for k, node in enumerate(nodes)}
        if patches := [self._patch(mark) for mark in picture.marks if isinstance(mark, Patch)]:
            self.graph.attr(_background=_continued(" ".join(patches)))
        for mark in picture.marks:
            if isinstance(mark, Shape):
                self._shape(mark)
            elif isinstance(mark, Stroke):
                self._stroke(mark)
            elif isinstance(mark, Text):
                self._text(mark, style(mark.look, theme))

    def _xy(self, point: Point, comma: str = ",") -> str:
        return f"{number(point.real)}{comma}{number(self.height - point.imag)}"

    def _node(self, box: Box, name: str = "", /, **settings: str) -> str:
        name = name or next(self.helpers)
        width, height = (number(max(side, 1) / 72, 4) for side in (box.width, box.height))
        self.graph.node(name, pos=self._xy(box.centre), width=width, height=height, **settings)
        return name

    def _id(self, outline: Outline) -> str:
        return self.ids.get(self._xy(outline.box.centre), "")

    def _shape(self, shape: Shape) -> None:
        pen, outline = style(shape.look, self.theme, shape.override), shape.outline
        if shape.chamfer:
            sides = pairwise((*shape.corners, shape.corners[0]))
            curve = (shape.corners[0], *(point for a, b in sides for point in (a, b, b)))
            self._stroke(Stroke(curve, shape.look))
            return
        flags = ["filled", pen.dash] if pen.fill else [pen.dash]
        flags += ["rounded"] if outline.radius and not outline.is_circle else []
        whole = len(shape.lines) == 1 and _flows(lettering.runs(shape.label[0], pen.font))
        self._node(
            outline.box,
            "" if shape.name is None else self._id(outline),
            shape="circle" if outline.is_circle else "box",
            style=",".join(flags),
            color=pen.line or pen.fill or "transparent",
            penwidth=number(pen.width if pen.line else 0),
            **({"fillcolor": pen.fill} if pen.fill else {}),
            **(_label(lettering.runs(shape.label[0], pen.font), pen) if whole else {}),
        )
        for line in [] if whole else shape.lines:
            self._text(line, pen)

    def _text(self, line: Text, pen: Style) -> None:
        """Graphviz can't stack signs, so a line that does is set piece by piece."""
        runs, box = lettering.runs(line.phrase, pen.font), line.box
        if _flows(runs):
            self._node(box, **_label(runs, pen, line.align, box.width))
            return
        x = box.centre.real - pen.size * sum(run.shift + run.width(pen.font) for run in runs) / 2
        for run in runs:
            x += run.shift * pen.size
            # Graphviz centres a label, so a smaller one needs to come down to the baseline.
            y = box.centre.imag - pen.size * (run.rise - 0.35 * (1 - run.size))
            for word in re.findall(" +|[^ ]+", run.text):
                width = run._replace(text=word).width(pen.font) * pen.size
                if word.strip():
                    piece = Run(word, run.italic, run.bold)
                    label = _label([piece], replace(pen, size=pen.size * run.size))
                    self._node(Box.at(complex(x + width / 2, y), width, 1), **label)
                x += width

    def _stroke(self, stroke: Stroke) -> None:
        pen, shaft = style(stroke.look, self.theme, stroke.override), stroke.shaft
        if "link" in stroke.look:
            tail, head = map(self._id, stroke.ends)
        else:
            tail, head = (self._node(Box.at(stroke.curve[end], 0, 0)) for end in (0, -1))
        if len(shaft) == 2:
            shaft = tuple(shaft[0] + (shaft[1] - shaft[0]) * k / 3 for k in range(4))
        tips = [
            f"{letter},{self._xy(stroke.curve[end])}"
            for letter, end in (("s", 0), ("e", -1))
            if stroke.heads[end] == "arrow"
        ]
        self.graph.edge(
            tail,
            head,
            pos=_continued(" ".join(tips + [self._xy(point) for point in shaft])),
            dir=_DIRECTIONS.get((stroke.heads[0] == "arrow", stroke.heads[1] == "arrow"), "none"),
            color=pen.line,
            style="dashed" if "opening" in stroke.look else pen.dash,  # its dots are too fine
            penwidth=number(pen.width),
            arrowsize=number((stroke.head_length - 1.5 * pen.width) / 10, 2) if tips else None,
        )
        for end in (end for end in (0, -1) if stroke.heads[end] == "circle"):
            centre = shaft[end] + geometry.unit(stroke.curve[end] - shaft[end]) * CIRCLE
            paint = {"color": pen.line, "fillcolor": palette(self.theme)["paper"]}
            box, width = Box.at(centre, 2 * CIRCLE, 2 * CIRCLE), number(min(pen.width, 2))
            self._node(box, shape="circle", style="filled", penwidth=width, **paint)

    def _patch(self, patch: Patch) -> str:
        """A filled polygon, in xdot's drawing language."""
        pen = style(patch.look, self.theme)
        rim = geometry.compass(48)
        corners = geometry.hull(p + way * patch.radius for p in patch.corners for way in rim)
        points = " ".join(self._xy(point, " ") for point in corners)
        fill = f"{pen.fill}{round(pen.opacity * 255):02x}"
        return f"c 9 -#00000000 C 9 -{fill} P {len(corners)} {points}"


def _continued(text: str) -> str:
    """Long text on several lines, since Graphviz reads no more than 16 KiB at a stretch."""
    return "\\\n".join(text[k : k + 8000] for k in range(0, len(text), 8000))


def _flows(runs: list[Run]) -> bool:
    """Whether a label of Graphviz can show these: it has one level of scripts, and no stacks."""
    return all(not run.shift and run.size in (1, lettering.SCRIPT_SIZE) for run in runs)


def _label(runs: list[Run], pen: Style, align: str = "centre", width: float = 0) -> dict[str, str]:
    face = {"fontname": FONTS[pen.font], "fontsize": number(pen.size, 2), "fontcolor": pen.text}
    if all(run == Run(run.text) for run in runs):
        text = graphviz.escape("".join(run.text for run in runs).replace("&", "&amp;"))
        ending = {"left": r"\l", "centre": "", "right": r"\r"}[align]
        return {"label": graphviz.nohtml(text + ending), **face}
    html = ""
    for run in runs:
        text = escape(run.text).replace("\\", "\\\\").replace("]", "&#93;")
        text = f"<I>{text}</I>" if run.italic else text
        text = f"<B>{text}</B>" if run.bold else text
        if run.rise:
            tag = "SUP" if run.rise > 0 else "SUB"
            text = f'<{tag}><FONT POINT-SIZE="{number(pen.size * 0.85)}">{text}</FONT></{tag}>'
        html += text
    if align != "centre":
        table = f'TABLE BORDER="0" CELLPADDING="0" CELLSPACING="0" WIDTH="{round(width)}"'
        html = f'<{table}><TR><TD ALIGN="{align.upper()}">{html}</TD></TR></TABLE>'
    return {"label": f"<{html}>", **face}
