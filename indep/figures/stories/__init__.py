"""The story that each kind of result tells. A module registers its kinds with `tell`."""

from dataclasses import replace
from importlib import import_module

from indep.core.results import Listing, Result
from indep.figures import lettering
from indep.figures.scene import Story
from indep.figures.stories import ball, classes, factors, moral, separation, statements
from indep.figures.stories.telling import tell

__all__ = ["ball", "classes", "factors", "moral", "separation", "statements", "story_of"]

# These load numpy or pandas, so they wait until a result from such a package comes.
_LATER = {"numeric": "numbers", "data": "audits", "checks": "checks"}


def story_of(thing: object) -> Story:
    parts = [thing, *vars(thing).get("verdicts", ())[:1]] if isinstance(thing, Result) else [thing]
    for kind in (kind for part in parts for kind in type(part).__mro__):
        package, _, rest = kind.__module__.partition(".")
        if package == "indep" and (module := _LATER.get(rest.partition(".")[0])):
            import_module(f"{__name__}.{module}")
    story = tell(thing)
    if isinstance(thing, Result) and not isinstance(thing, Listing) and not story.description:
        # A screen reader gets the reason in the words that the terminal has.
        return replace(story, description=lettering.plain(" ".join(str(thing)[:1500].split())))
    return story
