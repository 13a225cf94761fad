"""The hooks by which notebooks show a picture. They load the figures only when they are called."""

from typing import Any


def svg(self: object) -> str | None:
    """To be a class's `_repr_svg_`."""
    from indep.figures import notebook

    return notebook.svg(self)


def html(self: Any) -> str | None:
    """To be a result's `_repr_html_`."""
    from indep.figures import notebook

    return notebook.html(self)
