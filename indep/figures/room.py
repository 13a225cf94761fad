"""The room that a figure has on a page or a slide."""

import math
import re
from typing import NamedTuple

from indep.errors import IndepError

SMALLEST_TEXT = 7  # points
UNITS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 72 / 72.27}  # TeX's pt, the smaller
CM = UNITS["cm"]


class Room(NamedTuple):
    """In points. A figure is not scaled past `most`, at which its text matches the page's."""

    width: float = math.inf
    height: float = math.inf
    most: float = 0.75

    def scale(self, width: float, height: float) -> float:
        return min(self.width / max(width, 1), self.height / max(height, 1), self.most)

    def __str__(self) -> str:
        sides = zip(("wide", "high"), self, strict=False)
        return " and ".join(
            f"{round(side / CM, 2):g} cm {word}" for word, side in sides if side < math.inf
        )


# What is left under the title of beamer's 16:9 slide, and the columns of common two-column styles.
NAMED = {
    "slide": Room(14 * CM, 7.2 * CM, 1),
    "column": Room(8.25 * CM, 21 * CM),
    "two-columns": Room(17 * CM, 21 * CM),
}
SCREEN = Room(1100, 560, 1)


def room_of(width: object, height: object) -> Room | None:
    """A named width brings its height, unless that is given too."""
    if width is None and height is None:
        return None
    room = NAMED.get(width, Room()) if isinstance(width, str) else Room()
    sides = {"width": width, "height": height}
    return room._replace(**{k: _length(k, side) for k, side in sides.items() if side is not None})


def _length(side: str, text: object) -> float:
    if isinstance(text, str) and text in NAMED:
        return float(getattr(NAMED[text], side))
    match = re.fullmatch(rf"\s*([0-9]{{0,5}}\.?[0-9]{{1,9}})\s*({'|'.join(UNITS)})\s*", str(text))
    if not match or not float(match[1]):
        raise IndepError(
            f"the {side} must be a length in {', '.join(UNITS)}, such as 8.5cm, or one of "
            f"{', '.join(NAMED)}; not {text!r}"
        )
    return float(match[1]) * UNITS[match[2]]
