"""Views turn results into scenes. Each module here registers its types with `build_view`.

A module that is named after a package of `indep`, such as `data`, is loaded only once that package
is. Until then none of its results can exist, and drawing a graph is spared numpy and pandas.
"""

import sys
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from pkgutil import iter_modules

from indep.core import typeset
from indep.core.results import Listing, Result
from indep.figures.scene import View
from indep.figures.views.graphs import build_view

DESCRIBED_LINES = 30


@cache
def _modules() -> dict[str, str]:
    """Each module here, with the package that it waits for."""
    names = (module.name for module in iter_modules(__path__))
    return {name: f"indep.{name}" if find_spec(f"indep.{name}") else "indep" for name in names}


def view_of(thing: object) -> View:
    for name, package in _modules().items():
        if package in sys.modules:
            import_module(f"{__name__}.{name}")
    view = build_view(thing)
    if isinstance(thing, Result) and not isinstance(thing, Listing) and not view.description:
        # A screen reader gets the reason in the words that the terminal has.
        lines = islice(typeset.lines(thing.blocks()), DESCRIBED_LINES)
        return replace(view, description=" ".join(" ".join(lines).split()))
    return view
