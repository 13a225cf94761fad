"""Named styles, with one meaning to each, and the colours that a theme gives them.

The hues are Okabe and Ito's, which colour-blind eyes tell apart, and no meaning rests on hue alone.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from indep.errors import IndepError, UnknownNameError

Look: TypeAlias = tuple[str, ...]  # the names of styles; a later one wins
Override: TypeAlias = tuple[tuple[str, Any], ...]

# fmt: off
_PALETTE = {      # light      dark       print
    "paper":      ("#ffffff", "#16191f", "#ffffff"),
    "ink":        ("#1f1f1f", "#ececec", "#000000"),
    "soft":       ("#444444", "#c9ccd1", "#222222"),
    "quiet":      ("#666666", "#a3a8b0", "#555555"),
    "faint":      ("#a6a6a6", "#6b717b", "#a0a0a0"),
    "shade":      ("#c8c8c8", "#555b66", "#c4c4c4"),
    "mist":       ("#e6e6e6", "#30353e", "#e8e8e8"),
    "accent":     ("#0072b2", "#6cc0f0", "#000000"),
    "glow":       ("#a9d3ee", "#20608a", "#b0b0b0"),
    "alarm":      ("#d55e00", "#ff8f45", "#000000"),
    "amber":      ("#e69f00", "#f0b429", "#555555"),
    "green":      ("#009e73", "#3ccfa4", "#333333"),
    "purple":     ("#cc79a7", "#e39cc4", "#777777"),
    "cool":       ("#dcedf8", "#1b3648", "#ececec"),
    "mint":       ("#a5dfcb", "#1c6651", "#b0b0b0"),
    "blush":      ("#f5bd94", "#8a4a1e", "#b0b0b0"),
    "warm":       ("#fbebc8", "#463818", "#d8d8d8"),
}
# fmt: on
THEMES = ("light", "dark", "print")
DASHES = ("solid", "dashed", "dotted")
WIDEST = 20  # points
HUES = ("accent", "amber", "green", "purple", "alarm", "quiet")

STYLES: dict[str, dict[str, Any]] = {
    # Nodes.
    "vertex": {"line": "ink", "fill": "paper", "width": 1.4, "font": "serif", "size": 19.5},
    "word": {"font": "serif", "size": 13.5},
    "formula": {"font": "serif", "size": 16.5},
    "asked": {"width": 3.2},
    "given": {"fill": "shade"},
    "selected": {"fill": "shade"},
    "ring": {"line": "ink", "width": 1.1},
    "ellipsis": {},
    "speck": {"fill": "ink"},
    "latent": {"dash": "dashed"},
    "fixed": {"fill": "ink"},
    "factor": {"fill": "ink"},
    "faded": {"line": "faint", "text": "faint"},
    "plate": {"line": "quiet", "width": 1.1},
    "blocker": {"line": "alarm", "width": 2.4},
    # Edges, and the bands under them.
    "link": {"line": "ink", "width": 1.4},
    "sample": {"line": "ink", "width": 1.4},
    "decorative": {"dash": "dashed"},
    "added": {"line": "amber", "width": 2.6, "dash": "dashed"},
    "turned": {"line": "accent", "width": 2.2},
    "contradicted": {"line": "alarm", "width": 2.2, "dash": "dashed"},
    "missing": {"line": "alarm", "width": 2.2, "dash": "dotted"},
    "extra": {"line": "amber", "width": 2.6, "dash": "dashed"},
    "reoriented": {"line": "accent", "width": 2.8},
    "omitted": {"line": "quiet", "dash": "dotted"},
    "active": {"line": "glow", "width": 12},
    "opening": {"line": "glow", "width": 12, "dash": "dotted"},
    "causal": {"line": "mint", "width": 12},
    "biasing": {"line": "blush", "width": 12, "dash": "dashed"},
    "blocked": {"line": "mist", "width": 12},
    "ball": {"line": "accent", "width": 1.7},
    "earlier": {"line": "faint", "text": "quiet"},
    "stop": {"line": "alarm", "width": 2.6},
    "leader": {"line": "accent", "width": 0.8},
    "alarmed": {"line": "alarm"},
    # Areas.
    "backing": {"fill": "paper"},
    "reached": {"fill": "glow"},
    "near side": {"fill": "cool"},
    "far side": {"fill": "warm"},
    **{f"clique {k}": {"fill": hue, "opacity": 0.25} for k, hue in enumerate(HUES)},
    # Text.
    "heading": {"font": "serif", "size": 16.5},
    "banner": {"font": "serif", "size": 19.5},
    "caption": {"text": "soft", "font": "sans", "size": 12},
    "footnote": {"text": "quiet", "font": "sans", "size": 11.25},
    "verdict": {"font": "sans", "size": 18},
    "edge label": {"font": "serif", "size": 13.5},
    "symbol": {"font": "serif", "size": 16.5},
    "note": {"text": "accent"},
    "aside": {"text": "quiet"},
    "warning": {"text": "alarm"},
    "cell": {"font": "serif", "size": 10.5},
    # Charts.
    "rule": {"line": "quiet", "width": 0.8},
    "bar": {"fill": "accent"},
    "track": {"fill": "mist"},
    "pixel": {"fill": "ink"},
    "estimate": {"fill": "paper"},
    "bound": {"line": "ink", "width": 1.4},
    "failing": {"line": "alarm", "fill": "alarm"},
}

COLOURS = {
    "black": "#000000", "white": "#ffffff", "grey": "#999999", "gray": "#999999",
    "red": "#d55e00", "orange": "#e69f00", "yellow": "#f0e442", "green": "#009e73",
    "blue": "#0072b2", "sky": "#56b4e9", "lightblue": "#add8e6", "lightgrey": "#d3d3d3",
    "lightgray": "#d3d3d3", "purple": "#cc79a7",
}  # fmt: skip


@dataclass(frozen=True)
class Style:
    """How to draw a mark. Colours are `#rrggbb`, or empty for none."""

    line: str = ""
    fill: str = ""
    text: str = ""
    width: float = 1
    dash: str = "solid"
    opacity: float = 1
    font: str = "sans"
    size: float = 11.25


def palette(theme: str) -> dict[str, str]:
    if theme not in THEMES:
        raise UnknownNameError.among(theme, THEMES, "theme")
    return {name: colours[THEMES.index(theme)] for name, colours in _PALETTE.items()}


@cache
def style(look: Look, theme: str = "light", override: Override = ()) -> Style:
    """The sum of named styles. Only its colours depend on the theme."""
    settings: dict[str, Any] = {"text": "ink"}
    for name in look:
        settings |= STYLES[name]
    colours = palette(theme)
    settings |= {key: colours[settings[key]] for key in ("line", "fill", "text") if key in settings}
    return Style(**settings | dict(override))


def colour(text: str) -> str | None:
    """A name or `#RRGGBB` as `#rrggbb`."""
    text = COLOURS.get(text.lower(), text.lower())
    return text if re.fullmatch("#[0-9a-f]{6}", text) else None


def checked(settings: Mapping[str, Any]) -> Override:
    """A user's style for a node or an edge."""
    keys = ("line", "fill", "text", "width", "dash")
    if not isinstance(settings, Mapping):
        raise IndepError(f"a style is a mapping such as {{'fill': 'yellow'}}, not {settings!r}")
    found = []
    for key, value in settings.items():
        if key not in keys:
            raise UnknownNameError.among(key, keys, "style setting")
        if key == "width":
            if not isinstance(value, int | float) or not 0 < value <= WIDEST:
                raise IndepError(f"a width is a number of points from 0 to {WIDEST}, not {value!r}")
        elif key == "dash":
            if value not in DASHES:
                raise UnknownNameError.among(value, DASHES, "dash pattern")
        elif known := colour(str(value)):
            value = known
        else:
            raise IndepError(f"a colour is #rrggbb or one of {', '.join(COLOURS)}, not {value!r}")
        found.append((key, value))
    return tuple(found)
