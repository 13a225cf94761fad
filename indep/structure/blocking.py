"""Why two sets are separated, in a few lines however many trails join them."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from indep.core import typeset
from indep.core.blocks import Block, Indent, Sentence, Table, lead
from indep.core.feedback import Inner
from indep.core.graph import Node
from indep.core.phrases import join, name
from indep.structure.question import Question
from indep.structure.trails import Junction, Trail, Trails, member_note, trail_of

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
        graph = self.question.graph if self.question.graph._loops else self.question.graph._member
        return any(j.kind == "collider" and graph.children([j.node]) for j in self.blockers)

    @property
    def known_ends(self) -> list[Node]:
        """The nodes asked about that a role makes known. The trails are those of the others."""
        return [node for node in self.question.x + self.question.y if node in self.question.known]

    def blocks(self) -> list[Block]:
        if not (ends := self.known_ends):
            return self._trail_blocks()
        why = join("; ", map(self.question.why_known, ends[:FEW_BLOCKERS]))
        why += "; and so on" if len(ends) > FEW_BLOCKERS else ""
        said = why + f", so nothing more can be learned about {'them' if ends[1:] else 'it'}."
        x, y, _ = self.question.searched
        return (
            lead(said + " As for the rest: ", self._trail_blocks()) if x and y else [Sentence(said)]
        )

    def _trail_blocks(self) -> list[Block]:
        if not self.trails:
            return [Sentence("No trail joins them.")]
        note, listed = member_note(self.question), list[Block]()
        if self.every_trail:
            count = len(self.trails)
            subject = {1: "The only trail is", 2: "Both trails are"}.get(count)
            common = set(self.blockers).intersection(*(trail.blockers for trail in self.trails))
            shared = [junction for junction in self.blockers if junction in common]
            where = " at " + name(shared[0].node) if shared and count > 1 else ""
            for trail in self.trails:
                listed += trail.line(), Indent(trail.reasons(only_blockers=True))
            opening = f"{subject or f'All {count} trails are'} blocked" + where + f"{note}:"
            return [Sentence(opening), Indent(listed)]
        where = "one of these nodes" if self.complete else "such nodes as"
        where += " or at a collider below one" if self.complete and self.reaches_below else ""
        for junction, trail in zip(self.blockers, self.trails, strict=True):
            example = Sentence("as in " + trail.line(12).phrase)
            listed += Table([(name(junction.node), junction.phrase())]), Indent([example])
        if not self.complete:
            listed.append(Sentence("… and at more nodes than are shown."))
        return [Sentence(f"Every trail is blocked{note}, at {where}:"), Indent(listed)]

    def __str__(self) -> str:
        return typeset.text(self.blocks())

    def to_dict(self) -> dict[str, Any]:
        return {
            "blockers": [junction.to_dict() for junction in self.blockers],
            "trails": [trail.to_dict() for trail in self.trails],
            "every_trail": self.every_trail,
            "complete": self.complete,
        }


def find_blocking(question: Question) -> Blocking:
    """The account of a separation, at the cost of a few searches."""
    x, y, _ = question.searched
    rest = Question(question.graph, tuple(x), tuple(y), question.given)
    few = tuple(islice(Trails(rest, only_active=False), FEW_TRAILS + 1))
    if len(few) <= FEW_TRAILS:
        blockers = dict.fromkeys(junction for trail in few for junction in trail.blockers)
        return Blocking(question, few, tuple(blockers), every_trail=True)
    # Keep asking for a shortest trail that the blockers named so far would let through.
    examples: dict[Junction, Trail] = {}
    observed: list[Node] = []
    closed: list[Node] = []
    while ports := question.graph._kernel.routes(x, y, observed, closed).shortest():
        if len(examples) == FEW_BLOCKERS:
            break
        trail = trail_of(rest, ports)
        blocker = max(trail.blockers, key=lambda junction: junction.observed)
        examples[blocker] = trail
        if blocker.observed:
            observed.append(blocker.node)
        else:
            closed.append(
                Inner(blocker.node) if blocker.node in question.graph._loops else blocker.node
            )
    return Blocking(
        question, tuple(examples.values()), tuple(examples), every_trail=False, complete=not ports
    )
