"""Why two sets are separated, in a few lines however many trails join them."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from indep.core import words
from indep.core.graph import Node
from indep.structure.question import Question
from indep.structure.trails import Junction, Trail, Trails, member_note

FEW_TRAILS = 4
FEW_BLOCKERS = 8


@dataclass(frozen=True)
class Blocking:
    """Where the trails of a question are blocked.

    With `every_trail`, `trails` are all that there are. Otherwise each is an example for the
    junction at its index in `blockers`; and if `complete`, every trail is blocked at one of those
    or at a collider that descends from one.
    """

    question: Question
    trails: tuple[Trail, ...]
    blockers: tuple[Junction, ...]
    every_trail: bool
    complete: bool = True

    @property
    def reaches_below(self) -> bool:
        """Whether a collider among the `blockers` has descendants, which it stands for too."""
        graph = self.question.graph._member
        return any(j.kind == "collider" and graph.children([j.node]) for j in self.blockers)

    def __str__(self) -> str:
        if not self.trails:
            return "No trail joins them."
        note = member_note(self.question)
        if self.every_trail:
            count = len(self.trails)
            subject = {1: "The only trail is", 2: "Both trails are"}.get(count)
            common = set(self.blockers).intersection(*(trail.blockers for trail in self.trails))
            shared = [junction for junction in self.blockers if junction in common]
            where = f" at {words.name(shared[0].node)}" if shared and count > 1 else ""
            lines = [f"{subject or f'All {count} trails are'} blocked{where}{note}:"]
            for trail in self.trails:
                lines += [f"  {trail.path()}", *trail.lines("    ", only_blockers=True)]
            return "\n".join(lines)
        where = f"one of these nodes{' or at a collider below one' * self.reaches_below}"
        lines = [f"Every trail is blocked{note}, at {where if self.complete else 'such nodes as'}:"]
        rows = [(words.name(junction.node), str(junction)) for junction in self.blockers]
        for line, trail in zip(words.columns(rows), self.trails, strict=True):
            lines += [line, f"      as in {trail.path(12)}"]
        if not self.complete:
            lines.append("  … and at more nodes than are shown.")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        return {
            "blockers": [junction.to_dict() for junction in self.blockers],
            "trails": [trail.to_dict() for trail in self.trails],
            "every_trail": self.every_trail,
            "complete": self.complete,
        }


def find_blocking(question: Question) -> Blocking:
    """The account of a separation, at the cost of a few searches."""
    few = tuple(islice(Trails(question, only_active=False), FEW_TRAILS + 1))
    if len(few) <= FEW_TRAILS:
        blockers = dict.fromkeys(junction for trail in few for junction in trail.blockers)
        return Blocking(question, few, tuple(blockers), every_trail=True)
    # Keep asking for a shortest trail that the blockers named so far would let through.
    x, y, _ = question.sets
    examples: dict[Junction, Trail] = {}
    observed: list[Node] = []
    closed: list[Node] = []
    while ports := question.graph._kernel.routes(x, y, observed, closed).shortest():
        if len(examples) == FEW_BLOCKERS:
            break
        trail = Trail(question, tuple(ports))
        blocker = max(trail.blockers, key=lambda junction: junction.observed)
        examples[blocker] = trail
        (observed if blocker.observed else closed).append(blocker.node)
    return Blocking(
        question, tuple(examples.values()), tuple(examples), every_trail=False, complete=not ports
    )
