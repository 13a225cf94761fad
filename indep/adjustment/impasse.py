"""Why no set works, and whether an instrument or a front-door set does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from indep.adjustment import front_door, reasons
from indep.adjustment.admissible import Admissible
from indep.adjustment.instruments import Instrument, Instruments
from indep.core.blocks import Block, Indent, Sentence, TrailLine
from indep.core.graph import Node
from indep.core.phrases import Phrase, braced, join, name
from indep.core.results import Result
from indep.kernel import HEAD
from indep.structure.trails import Junction, Trail, member_note

SHOWN_INSTRUMENTS = 3
SHOWN_ONWARD = 6  # nodes of the path from a collider to the exposure or the outcome
# Each candidate for an instrument costs a search, so a large graph has only its nearest tried.
EDGES_SEARCHED = 20_000_000


@dataclass(frozen=True, repr=False)
class Impasse(Result):
    """What stands in the way of every set, and what else identifies the effect."""

    admissible: Admissible

    @cached_property
    def trail(self) -> Trail | None:
        """The trail that nothing can block, unless the cause is an unknown arrow or `include`."""
        effect = self.admissible.effect
        if effect.open_question or effect.selection:
            return None if effect.open_question else effect.selection
        return None if self.admissible.forbidden else self.admissible.obstacle()

    @cached_property
    def _toward_ends(self) -> dict[Node, Node]:
        effect = self.admissible.effect
        return effect.back_door.lineage([*effect.x, *effect.y], HEAD)

    def excuse(self, junction: Junction) -> Phrase:
        """Why no set can block the `trail` there."""
        effect, node = self.admissible.effect, junction.node
        if effect.selection:
            return Phrase("open in the population")
        if junction.kind == "collider":
            if junction.open:
                return reasons.state(effect, junction)
            path = reasons.follow(node, self._toward_ends)
            which = "it is" if len(path) == 2 else "it or a descendant is"
            onward = TrailLine(path, ["→"] * (len(path) - 1), SHOWN_ONWARD).phrase
            return f"opened if {which} adjusted for; if not, a trail goes on along " + onward
        if node in self.admissible.unavailable:
            return Phrase("latent" if node in effect.graph.latent else "excluded")
        return Phrase("forbidden as a ", effect.kinship(node))

    def cause(self) -> list[Block]:
        effect, trail = self.admissible.effect, self.trail
        if effect.open_question:
            return effect.open_question.blocks()
        if trail is None:
            return reasons.forbidden(effect, self.admissible.forbidden)
        why = trail.reasons(why=lambda junction: junction.phrase(self.excuse(junction)))
        shown, note = Indent([trail.line(), *why]), member_note(trail.question)
        if not effect.selection:
            return [Sentence(f"Nothing can block this biasing trail{note}:"), shown]
        opening = "The selection " + name(trail.nodes[-1]) + f" is linked to the outcome{note}:"
        blocks: list[Block] = [Sentence(opening), shown]
        if (found := self.admissible.in_the_sample()) is not None:
            how = "adjusting for " + braced(found) if found else "the crude association"
            blocks.append(Sentence("Among those selected, " + how + " identifies the effect."))
        return blocks

    @cached_property
    def _listing(self) -> Instruments | None:
        effect = self.admissible.effect
        if effect.direct or len(effect.x) > 1:
            return None
        return Instruments(effect, self.admissible.unavailable)

    @cached_property
    def _candidates(self) -> tuple[list[Node], bool]:
        """The nodes to try as instruments, and whether they are all that could be."""
        nodes = [] if self._listing is None else self._listing.candidates()
        most = 1 + EDGES_SEARCHED // (1 + self.admissible.effect.back_door.edge_count)
        return nodes[:most], len(nodes) <= most

    @cached_property
    def instruments(self) -> Sequence[Instrument]:
        """The first few."""
        if self._listing is None:
            return []
        return list(islice(self._listing.among(self._candidates[0]), SHOWN_INSTRUMENTS))

    @cached_property
    def front_door(self) -> list[Node] | None:
        effect = self.admissible.effect
        if effect.direct or front_door.refusal(effect):
            return None
        found = front_door.front_door_set(effect, self.admissible.unavailable)
        return None if found is None else effect.graph.ordered(list(found))

    def alternatives(self) -> list[Block]:
        effect, said = self.admissible.effect, list[Phrase]()
        if effect.direct or self.trail is None:
            return []
        if self.front_door == []:
            return front_door.FrontDoor(True, None, effect, frozenset()).blocks()
        if self._listing is not None:
            tried, all_tried = self._candidates
            if found := join("; ", map(self._listing.item_phrase, self.instruments)):
                said.append("In a linear model, an instrument identifies it: " + found + ".")
            else:
                where = "" if all_tried else f" among the {len(tried):,} nearest nodes"
                said.append(Phrase(f"There is no instrument{where}."))
        if self.front_door:
            said.append("The front-door set " + braced(self.front_door) + " identifies it.")
        elif not front_door.refusal(effect):
            said.append(Phrase("There is no front-door set."))
        return list(map(Sentence, said))

    def blocks(self) -> list[Block]:
        return [*self.cause(), *self.alternatives()]

    def to_dict(self) -> dict[str, Any]:
        effect = self.admissible.effect
        return {
            "trail": self.trail.to_dict() if self.trail else None,
            "open_question": effect.open_question.to_dict() if effect.open_question else None,
            "instruments": [
                {"node": node, "given": effect.graph.ordered(list(given))}
                for node, given in self.instruments
            ],
            "front_door": self.front_door,
            "reason": str(self),
        }
