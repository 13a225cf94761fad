"""The view that each kind of result tells. A module registers its kinds with `build_view`."""

from dataclasses import replace
from importlib import import_module

from indep.core.results import Listing, Result
from indep.figures import lettering
from indep.figures.scene import View
from indep.figures.views import ball, classes, factors, moral, separation, statements
from indep.figures.views.graphs import build_view

__all__ = ["ball", "classes", "factors", "moral", "separation", "statements", "view_of"]

# These load numpy or pandas, so they wait until a result from such a package comes.
_LATER = {
    "models": "numbers",
    "data": "audits",
    "distributions": "distributions",
    "logic": "distributions",
}


def view_of(thing: object) -> View:
    parts = [thing, *vars(thing).get("verdicts", ())[:1]] if isinstance(thing, Result) else [thing]
    for kind in (kind for part in parts for kind in type(part).__mro__):
        package, _, rest = kind.__module__.partition(".")
        if package == "indep" and (module := _LATER.get(rest.partition(".")[0])):
            import_module(f"{__name__}.{module}")
    view = build_view(thing)
    if isinstance(thing, Result) and not isinstance(thing, Listing) and not view.description:
        # A screen reader gets the reason in the words that the terminal has.
        return replace(view, description=lettering.plain(" ".join(str(thing)[:1500].split())))
    return view
