"""SVG, with text as text. The same picture gives the same bytes on any machine.

A node is a group of the classes `node node-K`, and an edge one of `edge edge-K`, where K is its
index in the graph. Styles are presentation attributes, so any CSS rule overrides them.
"""

from html import escape

from indep.figures import lettering
from indep.figures.geometry import Curve, Point, number, unit
from indep.figures.marks import CIRCLE, Mark, Patch, Picture, Shape, Stroke, Text
from indep.figures.themes import Look, Style, palette, style

FONTS = {
    "serif": "'DejaVu Serif', Cambria, 'Times New Roman', serif",
    "sans": "'DejaVu Sans', Verdana, Arial, sans-serif",
}
_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}


def to_svg(picture: Picture, theme: str) -> str:
    width, height, scale = picture.width, picture.height, picture.scale or 1
    lines = [
        _element("title", escape(picture.title or "A graphical model", quote=False)),
        _element("desc", escape(picture.description, quote=False)),
        _element("rect", class_="paper", width=width, height=height, fill=palette(theme)["paper"]),
        *(_mark(mark, theme) for mark in picture.marks),
    ]
    root = _element(
        "svg",
        "\n" + "\n".join(lines) + "\n",
        xmlns="http://www.w3.org/2000/svg",
        class_="indep",
        role="img",
        width=f"{number(width * scale)}pt",
        height=f"{number(height * scale)}pt",
        viewBox=f"0 0 {width} {height}",
        font_family=FONTS["sans"],
    )
    return root + "\n"


def _element(tag: str, content: str | None = None, **attributes: str | float | None) -> str:
    settings = ""
    for key, value in attributes.items():
        if value is not None:
            text = value if isinstance(value, str) else number(value)
            settings += f' {key.strip("_").replace("_", "-")}="{text}"'
    return f"<{tag}{settings}/>" if content is None else f"<{tag}{settings}>{content}</{tag}>"


def _classes(look: Look, kind: str = "", index: int | None = None) -> str:
    own = [] if not kind else [kind] if index is None else [kind, f"{kind}-{index}"]
    return " ".join(own + [name.replace(" ", "-") for name in look])


def _mark(mark: Mark, theme: str) -> str:
    match mark:
        case Shape():
            return _shape(mark, style(mark.look, theme, mark.override))
        case Stroke():
            return _stroke(mark, style(mark.look, theme, mark.override), palette(theme)["paper"])
        case Patch():
            pen = style(mark.look, theme)
            return _element(
                "path",
                class_=_classes(mark.look),
                d=f"M{'L'.join(map(_xy, (*mark.corners, mark.corners[0])))}Z",
                fill=pen.fill,
                stroke=pen.fill,
                stroke_width=2 * mark.radius,
                stroke_linejoin="round",
                stroke_linecap="round",
                opacity=None if pen.opacity == 1 else str(pen.opacity),
            )
        case Text():
            pen = style(mark.look, theme)
            return _text(mark, pen, _classes(mark.look))


def _xy(point: Point) -> str:
    return f"{number(point.real)} {number(point.imag)}"


def _path(curve: Curve) -> str:
    return f"M{_xy(curve[0])}{'L' if len(curve) == 2 else 'C'}{' '.join(map(_xy, curve[1:]))}"


def _outline(pen: Style) -> dict[str, str | float | None]:
    dashes = {
        "dashed": "9 3" if pen.width > 5 else "7 4" if pen.width > 2 else "5 3.5",
        "dotted": "3 4" if pen.width > 5 else "2.2 3" if pen.width > 2 else "1.5 4",
    }
    return {
        "stroke": pen.line or None,
        "stroke_width": pen.width if pen.line else None,
        "stroke_dasharray": dashes.get(pen.dash),
    }


def _shape(shape: Shape, pen: Style) -> str:
    box, radius = shape.outline.box, shape.outline.radius
    paint = {"fill": pen.fill or "none", **_outline(pen)}
    if shape.name is None:
        paint["class_"] = _classes(shape.look)
    if shape.chamfer:
        body = _element("polygon", None, points=" ".join(map(_xy, shape.corners)), **paint)
    elif shape.outline.is_circle:
        body = _element("circle", None, cx=box.centre.real, cy=box.centre.imag, r=radius, **paint)
    else:
        size = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
        body = _element("rect", None, **size, rx=radius or None, **paint)
    if shape.name is None:
        return body
    kind = "" if "ellipsis" in shape.look else "node"
    label = "".join(_text(line, pen) for line in shape.lines)
    return _element("g", body + label, class_=_classes(shape.look, kind, shape.index))


def _stroke(stroke: Stroke, pen: Style, paper: str) -> str:
    shaft = stroke.shaft
    body = _element("path", None, d=_path(shaft), fill="none", **_outline(pen))
    for end in (0, -1):
        tip, base = stroke.curve[end], shaft[end]
        way = unit(tip - base)
        if stroke.heads[end] == "circle":
            at, ring = base + way * CIRCLE, _outline(Style(pen.line, width=min(pen.width, 2)))
            body += _element("circle", None, cx=at.real, cy=at.imag, r=CIRCLE, fill=paper, **ring)
        elif stroke.heads[end]:
            wing = way * 0.38j * stroke.head_length
            corners = (tip, base - 0.5 * way + wing, base - 0.5 * way - wing)
            body += _element("polygon", points=" ".join(map(_xy, corners)), fill=pen.line)
    kind = "edge" if "link" in stroke.look else ""
    return _element("g", body, class_=_classes(stroke.look, kind, stroke.index))


def _text(line: Text, pen: Style, classes: str | None = None) -> str:
    content, level = "", 0.0
    runs = lettering.runs(line.phrase, pen.font)
    for run in runs:
        settings: dict[str, str | float | None] = {
            "dx": pen.size * run.shift or None,
            "dy": pen.size * (level - run.rise) or None,
            "font_size": None if run.size == 1 else pen.size * run.size,
            "font_style": "italic" if run.italic else None,
            "font_weight": "bold" if run.bold else None,
        }
        text, level = escape(run.text, quote=False), run.rise
        content += _element("tspan", text, **settings) if any(settings.values()) else text
    # A lone small letter looks centred when its x-height is, not its capitals.
    low = classes is None and runs and (runs[0].italic or runs[0].bold) and runs[0].text.islower()
    # Some viewers drop a space at the end of any span.
    spaced = any("  " in f" {run.text} " for run in runs)
    return _element(
        "text",
        content,
        class_=classes,
        x=line.at.real,
        y=line.at.imag + pen.size * (0.27 if low else 0.35),
        text_anchor=_ANCHORS[line.align],
        font_family=FONTS["serif"] if pen.font == "serif" else None,
        font_size=number(pen.size, 2),
        fill=pen.text,
        **{"xml:space": "preserve" if spaced else None},
    )
