"""SVG, with text as text. The same picture gives the same bytes on any machine.

A node is a group of the classes `node node-K`, and an edge one of `edge edge-K`, where K is its
index in the graph. Styles are presentation attributes, so any CSS rule overrides them.
"""

from html import escape

from indep.figures import lettering
from indep.figures.geometry import Curve, Point, number, unit
from indep.figures.marks import Align, Mark, Patch, Picture, Shape, Stroke, Text
from indep.figures.themes import Look, Style, palette, style

FONTS = {
    "serif": "'DejaVu Serif', Cambria, 'Times New Roman', serif",
    "sans": "'DejaVu Sans', Verdana, Arial, sans-serif",
}
_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}


def to_svg(picture: Picture, theme: str) -> str:
    width, height = picture.width, picture.height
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
        width=f"{width}pt",
        height=f"{height}pt",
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
            return _stroke(mark, style(mark.look, theme, mark.override))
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
            return _text(mark.at, mark.phrase, pen, mark.align, _classes(mark.look))


def _xy(point: Point) -> str:
    return f"{number(point.real)} {number(point.imag)}"


def _path(curve: Curve) -> str:
    return f"M{_xy(curve[0])}{'L' if len(curve) == 2 else 'C'}{' '.join(map(_xy, curve[1:]))}"


def _outline(pen: Style) -> dict[str, str | float | None]:
    dashes = {
        "dashed": "7 4" if pen.width > 2 else "5 3.5",
        "dotted": "3 4" if pen.width > 5 else "1.5 4",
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
    if shape.outline.is_circle:
        body = _element("circle", None, cx=box.centre.real, cy=box.centre.imag, r=radius, **paint)
    else:
        size = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
        body = _element("rect", None, **size, rx=radius or None, **paint)
    if shape.name is None:
        return body
    label = _text(box.centre, shape.label, pen, "centre") if shape.label else ""
    return _element("g", body + label, class_=_classes(shape.look, "node", shape.index))


def _stroke(stroke: Stroke, pen: Style) -> str:
    shaft = stroke.shaft
    body = _element("path", None, d=_path(shaft), fill="none", **_outline(pen))
    for end in (0, -1):
        if stroke.heads[end]:
            tip, base = stroke.curve[end], shaft[end]
            way = unit(tip - base)
            wing = way * 0.38j * stroke.head_length
            corners = (tip, base - 0.5 * way + wing, base - 0.5 * way - wing)
            body += _element("polygon", points=" ".join(map(_xy, corners)), fill=pen.line)
    kind = "edge" if "link" in stroke.look else ""
    return _element("g", body, class_=_classes(stroke.look, kind, stroke.index))


def _text(at: Point, phrase: str, pen: Style, align: Align, classes: str | None = None) -> str:
    content, level = "", 0.0
    runs = lettering.runs(phrase)
    for text, kind in runs:
        wanted = pen.size * {"below": 0.22, "above": -0.36}.get(kind, 0)
        slanted = kind == "letter" or (wanted != 0 and not text.isdigit())
        settings: dict[str, str | float | None] = {
            "dy": wanted - level or None,
            "font_size": pen.size * lettering.SCRIPT_SIZE if wanted else None,
            "font_style": "italic" if slanted else None,
        }
        text, level = escape(text, quote=False), wanted
        content += _element("tspan", text, **settings) if any(settings.values()) else text
    # A lone small letter looks centred when its x-height is, not its capitals.
    low = runs and runs[0].kind == "letter" and runs[0].text.islower() and classes is None
    return _element(
        "text",
        content,
        class_=classes,
        x=at.real,
        y=at.imag + pen.size * (0.27 if low else 0.35),
        text_anchor=_ANCHORS[align],
        font_family=FONTS["serif"] if pen.font == "serif" else None,
        font_size=number(pen.size, 2),
        fill=pen.text,
        **{"xml:space": "preserve" if "  " in f" {lettering.unmarked(phrase)} " else None},
    )
