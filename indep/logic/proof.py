"""A proof: numbered lines, each of which can be checked against the lines that it cites."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from indep.core import latex, typeset, words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.phrases import Phrase, join, names
from indep.core.results import Result

Rule: TypeAlias = Literal[
    "premise",
    "assumption",
    "symmetry",
    "decomposition",
    "weak union",
    "contraction",
    "intersection",
    "Shannon",
    "contradiction",
]
Sum: TypeAlias = tuple[tuple[int, Claim], ...]


@dataclass(frozen=True, repr=False)
class Identity(Result):
    """Two sums of mutual informations that are equal in every distribution.

    Each term is a positive multiple and the claim that makes it zero. The claims on the `left`
    are known, so those on the `right` hold too.
    """

    left: Sum
    right: Sum

    def phrase(self) -> Phrase:
        def term(multiple: int, claim: Claim) -> Phrase:
            x, y, given = map(names, claim.parts)
            factor = f"{multiple} " if multiple > 1 else ""
            return Phrase(factor, "I(", x, "; ", y, " | " + given if given else "", ")")

        sides = (self.left, self.right)
        return join(" = ", (join(" + ", (term(*each) for each in side)) for side in sides))

    def blocks(self) -> list[Block]:
        return [Sentence(self.phrase())]

    def to_latex(self) -> str:
        """The identity for math mode."""
        return self.phrase().render(lambda text: text.replace("|", r"\mid"), latex.name)

    def to_dict(self) -> dict[str, Any]:
        return {
            key: [{"multiple": multiple, "claim": claim.to_dict()} for multiple, claim in side]
            for key, side in (("left", self.left), ("right", self.right))
        }


@dataclass(frozen=True)
class Step:
    """Line `number` of a proof: `rule` gives `claim` from the lines in `sources`.

    With `symmetry`, the rule fits only after the sides of some of those claims are swapped.
    """

    number: int
    claim: Claim
    rule: Rule
    sources: tuple[int, ...] = ()
    symmetry: bool = False
    identity: Identity | None = None

    @property
    def reason(self) -> str:
        rule: str = "Shannon's inequalities" if self.identity else self.rule
        if self.symmetry:
            rule += " and symmetry"
        return f"{rule}, from {', '.join(map(str, self.sources))}" if self.sources else rule

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "claim": self.claim.to_dict(),
            "rule": self.rule,
            "sources": list(self.sources),
            "symmetry": self.symmetry,
            "identity": self.identity.to_dict() if self.identity else None,
        }


@dataclass(frozen=True, repr=False)
class Proof(Result):
    """The premises that are needed, then the steps from them. The last is what was to be shown."""

    steps: tuple[Step, ...]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def against(self, denial: Claim, assumption: Claim) -> "Proof":
        """A proof of `not assumption`, from this one of something that a premise denies."""
        steps = [
            replace(s, rule="assumption") if s.claim == assumption and not s.sources else s
            for s in self
        ]
        assumed = next(step.number for step in steps if step.rule == "assumption")
        last = len(steps)
        ending = (
            Step(last + 1, denial, "premise"),
            Step(last + 2, ~assumption, "contradiction", (assumed, last, last + 1)),
        )
        return Proof((*steps, *ending))

    def outline(self) -> str:
        """Its length and its rules, such as `2 steps: contraction, decomposition`."""
        rules = [step.rule for step in self.steps if step.sources]
        used = ", ".join(dict.fromkeys(rules))
        return f"{words.count(len(rules), 'step')}: {used}" if rules else "a premise"

    def blocks(self) -> Iterator[Block]:
        width = len(str(len(self.steps)))
        rows = [(f"{s.number:{width}}. " + s.claim.phrase(), s.reason) for s in self.steps]
        yield Indent([Table(rows)])
        yield from self._remarks()

    def _remarks(self) -> Iterator[Block]:
        for step in self.steps:
            if step.identity:
                yield Sentence(
                    f"Line {step.number} rests on an identity, "
                    "which holds term by term in entropies:"
                )
                yield Indent(step.identity.blocks())
                yield Sentence(
                    "The left side is zero and no term is negative, "
                    "so each term on the right is zero."
                )

    def __repr__(self) -> str:
        return f"<Proof of {self.steps[-1].claim.text(12)}: {words.count(len(self), 'line')}>"

    def to_latex(self) -> str:
        """A `tabular`, then any identities. It needs no package."""
        rows = [rf"  {s.number}. & ${s.claim.to_latex()}$ & {s.reason} \\" for s in self.steps]
        table = "\n".join([r"\begin{tabular}{rll}", *rows, r"\end{tabular}"])
        return f"{table}\n\n{typeset.latex(self._remarks())}".rstrip()

    def to_dict(self) -> dict[str, Any]:
        return {"steps": [step.to_dict() for step in self.steps]}
