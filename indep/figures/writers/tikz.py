"""TikZ to edit by hand: named nodes, named styles, centimetres and real mathematics."""

import cmath
import math
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from indep import limits
from indep.core import latex, phrases
from indep.figures import lettering
from indep.figures.geometry import Outline, Point, number
from indep.figures.marks import CIRCLE, Mark, Patch, Picture, Shape, Stroke, Text
from indep.figures.themes import STYLES, Look, Override, palette, style

CM = 0.025  # for each point of the picture, which makes a node about 1 cm wide
PREAMBLE = r"""\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\usepackage{amsmath, amssymb, tikz}
\usetikzlibrary{arrows.meta, backgrounds}
"""
_TAILS = {"": "", "arrow": "<", "circle": "circle mark"}
_HEADS = _TAILS | {"arrow": ">"}
_JOINTS = {r" \textbar{} ": r" \mid "}
_ANCHORS = {"left": "anchor=mid west", "centre": "anchor=mid", "right": "anchor=mid east"}


def to_tikz(pictures: Sequence[Picture], theme: str) -> str:
    """One `tikzpicture`. Several pictures become beamer overlays."""
    cm = _unit(pictures[0])
    # Rounded down, so that a figure that fills its room does not pass it.
    width, height = (int(100 * cm * side) / 100 for side in (pictures[0].width, pictures[0].height))
    limits.TIKZ_SIDE.check(max(width, height))
    marks = [mark for picture in pictures for mark in picture.marks]
    used = {name for mark in marks for name in mark.look}
    styles = {name: settings for name, settings in STYLES.items() if name in used}
    colours = {"ink", "paper"}.union(*(settings.values() for settings in styles.values()))
    circles = [m.outline for m in marks if isinstance(m, Shape) and m.outline.is_circle]
    diameter = max((outline.box.width for outline in circles), default=0)
    has_circle_marks = any(isinstance(mark, Stroke) and "circle" in mark.heads for mark in marks)
    ring = f"Circle[fill=indep paper, length={number(10 * cm * (2 * CIRCLE + 1.4))}mm]"
    options = [
        f">={{Triangle[length={number(88 * cm)}mm, width={number(64 * cm)}mm]}}",
        f"inner sep=0pt, text=indep ink, font={_font(vars(style(())), cm)}",
        *([f"round/.style={{{_round(diameter * cm)}}}"] if circles else []),
        *([f"circle mark/.tip={{{ring}}}"] if has_circle_marks else []),
        *(f"{name}/.style={{{_settings(settings, cm)}}}" for name, settings in styles.items()),
    ]
    body = [
        rf"\definecolor{{indep {name}}}{{HTML}}{{{colour[1:].upper()}}}"
        for name, colour in palette(theme).items()
        if name in colours
    ]
    canvas = f"(0, 0) rectangle ({number(width, 2)}, {number(height, 2)})"
    body.append(rf"\useasboundingbox {canvas};")
    if theme == "dark":
        body.append(rf"\scoped[on background layer] \fill[indep paper] {canvas};")
    for k, picture in enumerate(pictures, 1):
        lines = _Writer(picture, diameter).lines()
        body += [rf"\only<{k}>{{", *_indented(lines), "}"] if len(pictures) > 1 else lines
    head = [r"\begin{tikzpicture}[", *(f"    {option}," for option in options), "  ]"]
    return "\n".join([*head, *_indented(body), r"\end{tikzpicture}", ""])


def _unit(picture: Picture) -> float:
    """In centimetres."""
    return picture.scale / 72 * 2.54 if picture.scale else CM


def _points(cm: float) -> float:
    return cm / 2.54 * 72.27


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _round(diameter: float) -> str:
    return f"circle, minimum size={number(diameter, 2)}cm"


def to_input(snippet: str) -> str:
    """A file for `\\input`, which tells its reader what the document needs."""
    return "% The preamble needs:\n" + textwrap.indent(PREAMBLE, "%   ") + snippet


def standalone(snippet: str) -> str:
    document = f"\\begin{{document}}\n{snippet}\\end{{document}}\n"
    return f"\\documentclass{{standalone}}\n{PREAMBLE}{document}"


def beamer(snippet: str, picture: Picture, theme: str) -> str:
    """A slide that holds the snippet, scaled to fit."""
    cm = _unit(picture)
    fitting = min(1 if picture.scale else 1.3, 14 / (picture.width * cm), 8 / (picture.height * cm))
    scale = int(100 * fitting) / 100
    paper = palette(theme)["paper"][1:].upper()
    lines = [
        r"\documentclass[aspectratio=169]{beamer}",
        PREAMBLE + r"\usefonttheme[onlymath]{serif}",
        r"\setbeamertemplate{navigation symbols}{}",
        rf"\definecolor{{slide}}{{HTML}}{{{paper}}}",
        r"\setbeamercolor{background canvas}{bg=slide}",
        r"\begin{document}",
        rf"\begin{{frame}}\centering\scalebox{{{scale}}}{{%",
        snippet.rstrip() + "}",
        r"\end{frame}",
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _settings(settings: dict[str, Any], cm: float) -> str:
    """A style's settings as TikZ options."""

    def colour(value: str) -> str:
        if not value.startswith("#"):
            return f"indep {value}"
        red, green, blue = bytes.fromhex(value[1:])
        return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"

    keys = {"line": "draw", "fill": "fill", "text": "text"}
    options = [f"{keys[key]}={colour(settings[key])}" for key in keys if key in settings]
    if "width" in settings:
        options.append(f"line width={number(settings['width'] * _points(cm))}pt")
    if dash := settings.get("dash"):
        pattern = "on 2pt off 3pt" if dash == "dotted" else "on 6pt off 2pt"
        is_band = dash != "solid" and settings.get("width", 1) > 5
        options.append(f"dash pattern={pattern}" if is_band else dash)
    if "opacity" in settings:
        options.append(f"opacity={settings['opacity']}")
    if "size" in settings:
        options.append(f"font={_font(settings, cm)}")
    return ", ".join(options)


def _font(settings: dict[str, Any], cm: float) -> str:
    # TeX's fonts run narrower than the measured ones.
    size = number(settings["size"] * _points(cm) * 1.08)
    family = r"\rmfamily" if settings["font"] == "serif" else r"\sffamily"
    return rf"{family}\fontsize{{{size}}}{{{size}}}\selectfont"


def _phrase(phrase: phrases.Text) -> str:
    text = "".join(
        latex.escape(piece) if isinstance(piece, str) else f"${piece.tex}$"
        for piece in lettering.pieces(phrase)
    )
    # `$D$ \ensuremath{\perp} $S$` is one formula, as a person would write it.
    text = re.sub(r"(?<= )\\ensuremath\{(\\[a-z]+)\}(?= )", r"$\1$", text)
    return re.sub(r"(?<!\\)\$(,? | \\textbar\{\} )\$", lambda m: _JOINTS.get(m[1], m[1]), text)


class _Writer:
    def __init__(self, picture: Picture, diameter: float):
        self.picture, self.diameter, self.cm = picture, diameter, _unit(picture)
        self.names: dict[str, str] = {}
        taken: set[str] = set()
        for mark in picture.marks:
            if isinstance(mark, Shape) and mark.name is not None:
                stem = re.sub("[^A-Za-z0-9_]", "", mark.name)[:30] or "node"
                name, copy = stem, 1
                while name in taken:
                    name = f"{stem}-{(copy := copy + 1)}"
                taken.add(name)
                self.names[self._xy(mark.outline.box.centre, 3)] = name

    def lines(self) -> list[str]:
        """Nodes come first, so that the rest can refer to them."""
        groups: dict[str, list[str]] = {"nodes": [], "edges": [], "behind": [], "annotations": []}
        for mark in self.picture.marks:
            groups[_group(mark)].append(self._mark(mark))
        if behind := groups["behind"]:
            inner = _indented(behind)
            groups["behind"] = [r"\begin{scope}[on background layer]", *inner, r"\end{scope}"]
        return [line for name, lines in groups.items() if lines for line in (f"% {name}", *lines)]

    def _options(self, look: Look, override: Override = (), *more: str) -> str:
        return ", ".join(filter(None, [*look, *more, _settings(dict(override), self.cm)]))

    def _xy(self, point: Point, digits: int = 2) -> str:
        x, y = point.real * self.cm, (self.picture.height - point.imag) * self.cm
        return f"({number(x, digits)}, {number(y, digits)})"

    def _name(self, outline: Outline) -> str:
        return self.names[self._xy(outline.box.centre, 3)]

    def _mark(self, mark: Mark) -> str:
        match mark:
            case Shape():
                return self._shape(mark)
            case Stroke():
                tips = f"{_TAILS[mark.heads[0]]}-{_HEADS[mark.heads[1]]}" if any(mark.heads) else ""
                options = self._options(mark.look, mark.override, tips)
                return rf"\draw[{options}] {self._path(mark)};"
            case Patch():
                pen, corners = STYLES[mark.look[0]], (*mark.corners, mark.corners[0])
                rim = (
                    f"draw=indep {pen['fill']}, line width={number(2 * mark.radius * self.cm, 2)}cm"
                )
                fill = rf"\fill[indep {pen['fill']}, {rim}, line join=round, line cap=round]"
                path = f"{fill} {' -- '.join(map(self._xy, corners))} -- cycle;"
                if "opacity" not in pen:
                    return path
                return rf"\scoped[{mark.look[0]}, transparency group] {path}"
            case Text():
                unframed = "draw=none" if style(mark.look).line else ""
                options = self._options(mark.look, (), unframed, _ANCHORS[mark.align])
                return rf"\node[{options}] at {self._xy(mark.at)} {{{_phrase(mark.phrase)}}};"

    def _shape(self, shape: Shape) -> str:
        box, radius = shape.outline.box, shape.outline.radius
        width, height = (number(side * self.cm, 2) for side in (box.width, box.height))
        corners = f"rounded corners={number(radius * self.cm, 2)}cm" if radius else ""
        if shape.chamfer:
            sides = " -- ".join(map(self._xy, shape.corners))
            return rf"\path[{self._options(shape.look)}] {sides} -- cycle;"
        if shape.outline.is_circle:
            form = [
                "round" if abs(box.width - self.diameter) < 0.1 else _round(box.width * self.cm)
            ]
        elif shape.name is None:
            start, end = map(self._xy, box.corners[::2])
            return rf"\path[{self._options(shape.look, (), corners)}] {start} rectangle {end};"
        else:
            form = [corners, f"minimum width={width}cm, minimum height={height}cm"]
        name = "" if shape.name is None else f" ({self._name(shape.outline)})"
        strut = r"\strut " if "word" in shape.look and not shape.outline.is_circle else ""
        label = r"\\".join(strut + _phrase(line) for line in shape.label)
        form += ["align=center"] if len(shape.label) > 1 else []
        options = self._options(shape.look, shape.override, *form)
        return rf"\node[{options}]{name} at {self._xy(box.centre)} {{{label}}};"

    def _path(self, stroke: Stroke) -> str:
        points = [self._xy(point) for point in stroke.curve]
        for end, outline in zip((0, -1), stroke.ends, strict=False):
            way = (stroke.curve[end] - outline.box.centre).conjugate()
            if "link" not in stroke.look:
                anchor = ".center"
            else:
                anchor = f".{round(math.degrees(cmath.phase(way))) % 360}" if points[2:] else ""
            points[end] = f"({self._name(outline)}{anchor})"
        if len(points) == 2:
            return " -- ".join(points)
        pieces = zip(points[1::3], points[2::3], points[3::3], strict=True)
        return points[0] + "".join(f" .. controls {a} and {b} .. {c}" for a, b, c in pieces)


def _group(mark: Mark) -> str:
    if isinstance(mark, Shape) and mark.name is not None:
        return "nodes"
    if isinstance(mark, Stroke) and mark.ends:
        return "edges" if "link" in mark.look else "behind"
    return "behind" if isinstance(mark, Patch) else "annotations"
