"""The one graph in an R script: a `dagify` call, or a text for dagitty, DiagrammeR or lavaan."""

import re
from collections.abc import Hashable

from indep import limits
from indep.core import words
from indep.core.arrows import Declarations
from indep.errors import IndepError, UnknownNameError
from indep.io import formats
from indep.io.conventions import upward
from indep.io.faults import fault, shown
from indep.io.graphs import lavaan, r_tokens
from indep.io.graphs.r_tokens import Argument, Token, arguments

# The functions that take the text of a graph, each with its name for it and the text's format.
_TAKES_TEXT = {
    "dagitty": ("x", ".dagitty"),
    "as.dagitty": ("x", ".dagitty"),
    "grViz": ("diagram", ".dot"),
    "mermaid": ("diagram", ".mmd"),
    "model2network": ("string", ""),
    **dict.fromkeys(("sem", "cfa", "growth", "lavaan"), ("model", ".lav")),
}
_ASSIGNS, _PIPES = ("<-", "<<-", "="), ("|>", "%>%")
_ROLES = ("exposure", "outcome", "latent")
_SETTERS = {f"{role}s": role for role in _ROLES} | {"adjustedNodes": "adjusted"}
_CHANGES_LAVAAN = re.compile(r"orthogonal.*|auto(?:[._]cov.*)?|constraints")


def parse(text: str) -> Declarations:
    script = _Script(r_tokens.tokens(text))
    found = script.graph()
    for k in script.calls(*_SETTERS, "setVariableStatus"):
        script.set_role(found, k)
    return found


class _Script:
    def __init__(self, tokens: list[Token]):
        self.tokens = [*tokens, *[Token("", "", tokens[-1].line + 1 if tokens else 1)] * 2]
        self.assigned: dict[str, list[int]] = {}  # where the values of each variable start
        depth = 0
        for k, token in enumerate(tokens):
            depth += (token.kind == "(") - (token.kind == ")")
            sign = self.tokens[k + 1].kind
            if token.kind == "name" and sign in _ASSIGNS and not (depth and sign == "="):
                self.assigned.setdefault(token.text, []).append(k + 2)

    def calls(self, *names: str) -> list[int]:
        return [
            k
            for k, token in enumerate(self.tokens)
            if token.kind == "name" and token.text in names and self.tokens[k + 1].kind == "("
        ]

    def statement(self, start: int) -> list[Token]:
        """The tokens from `start` to the end of its statement."""
        depth, end = 0, start
        while (token := self.tokens[end]).kind:
            depth += (token.kind == "(") - (token.kind == ")")
            following = self.tokens[end := end + 1]
            complete = depth <= 0 and token.kind in ("name", "string", ")")
            if complete and following.kind in ("", ";", "}", "name", "string"):
                break
        return self.tokens[start:end]

    def value(self, tokens: list[Token]) -> list[Token]:
        """An expression or, for a variable that is assigned once, what it stands for."""
        starts = self.assigned.get(tokens[0].text, []) if _kinds(tokens) == ["name"] else []
        return self.statement(starts[0]) if len(starts) == 1 else tokens

    def graph(self) -> Declarations:
        texts: dict[Token, int | None] = {}  # with the call that takes each
        for k in self.calls(*_TAKES_TEXT):
            texts.setdefault(self.text(k), k)
        formulas = self.calls("dagify")
        if not texts and not formulas:
            values = (self.statement(k) for starts in self.assigned.values() for k in starts)
            strings = (value[0] for value in values if _kinds(value) == ["string"])
            texts = {token: None for token in strings if re.search("~|->|<-|--", token.text)}
        lines = sorted([token.line for token in texts] + [self.tokens[k].line for k in formulas])
        if not lines:
            known = ", ".join(["dagify", *_TAKES_TEXT])
            raise IndepError(f"no graph was found in this R script; it needs a call of {known}")
        if len(lines) > 1:
            cause = f"this is a second graph, after that of line {lines[0]}"
            raise fault(lines[1], f"{cause}; copy the one that you mean to a file of its own")
        return self.dagify(formulas[0]) if formulas else self.read(*texts.popitem())

    def text(self, call: int) -> Token:
        """The text that a call takes, written out in it, piped into it, or in a variable."""
        function = self.tokens[call]
        named = {each.name: each.tokens for each in reversed(arguments(self.tokens, call))}
        given = named.get(_TAKES_TEXT[function.text][0]) or named.get("")
        if call > 1 and self.tokens[call - 1].kind in _PIPES and self.tokens[call - 3].kind != "$":
            given = named.get(_TAKES_TEXT[function.text][0]) or [self.tokens[call - 2]]
        if not given or _kinds(value := self.value(given)) != ["string"]:
            cause = f"the text for {function.text}() is made by code, which is never run here"
            raise fault(function.line, f"{cause}; write the text out")
        return value[0]

    def read(self, token: Token, call: int | None) -> Declarations:
        text = "\n" * (token.line - 1) + token.text
        function = "" if call is None else self.tokens[call].text
        suffix = _TAKES_TEXT[function][1] if function else ""
        if call is None or suffix != ".lav":
            format = formats.named(suffix) or formats.format_of(text)
            if format.numbers or format is formats.R_SCRIPT:
                raise fault(token.line, f"{shown(token.text)} is not the text of a graph")
            return format.load().parse(text)  # type: ignore[no-any-return]
        for k in self.calls("sem", "cfa", "growth", "lavaan"):
            for name, value in arguments(self.tokens, k):
                if _CHANGES_LAVAAN.fullmatch(name):
                    cause = f"{name}= changes which variables covary"
                    raise fault(value[0].line, f"{cause}; state that in the model, as in f ~~ 0*g")
        return lavaan.parse(text, free=function != "lavaan")

    def dagify(self, call: int) -> Declarations:
        found = Declarations()
        given = arguments(self.tokens, call)
        for each in given:
            if not each.name:
                _formula(found, self.value(each.tokens))
        for name, tokens in given:
            if name in _ROLES:
                self.give(found, name, tokens)
            elif name == "labels":
                for node, label in self.vector(tokens, "string").items():
                    if node in found.nodes and label != node:
                        found.attributes.setdefault(node, {})["label"] = label
            elif name == "coords":
                self.place(found, tokens)
            elif name:
                options = [*_ROLES, "labels", "coords"]
                raise fault(tokens[0].line, UnknownNameError.among(name, options, "argument"))
        return found

    def items(self, tokens: list[Token], function: str) -> list[Argument]:
        """The arguments of a value that is one call of `function`, or else that value."""
        value = self.value(tokens)
        if _kinds(value[:2]) == ["name", "("] and value[0].text == function:
            items = arguments(value, 0)
            used = sum(len(item.tokens) + 2 * bool(item.name) for item in items)
            if len(value) == used + max(len(items) - 1, 0) + 3:
                return items
        return [Argument("", value)]

    def vector(self, tokens: list[Token], kind: str = "") -> dict[str, str]:
        """The items of `c(a = 1, b = 2)` that are written out. These change only the figure."""
        return {
            name: "".join(token.text for token in value)
            for name, value in self.items(tokens, "c")
            if name and (not kind or _kinds(value) == [kind])
        }

    def place(self, found: Declarations, tokens: list[Token]) -> None:
        axes = {name: self.vector(value) for name, value in self.items(tokens, "list") if name}
        for node, x in axes.get("x", {}).items():
            if node in found.nodes and (pos := upward((x, axes.get("y", {}).get(node)))):
                found.attributes.setdefault(node, {})["pos"] = pos

    def give(self, found: Declarations, role: str, tokens: list[Token]) -> None:
        """Give a role to just the nodes of `"a"` or `c("a", "b")`."""
        nodes: list[Hashable] = []
        for _, value in self.items(tokens, "c"):
            if [token.text for token in value] == ["NULL"]:
                continue
            if _kinds(value) != ["string"]:
                raise fault(value[0].line, f'write out which nodes are {role}, as in c("a", "b")')
            if value[0].text not in found.nodes:
                raise fault(value[0].line, UnknownNameError.among(value[0].text, found.nodes))
            nodes.append(value[0].text)
        if role == "latent":
            found.latent = nodes
            return
        for said in found.attributes.values():
            said.pop(role, None)
        for node in nodes:
            found.attributes.setdefault(node, {})[role] = ""

    def set_role(self, found: Declarations, call: int) -> None:
        """Follow a statement such as `latents(g) <- "u"`."""
        function = self.tokens[call]
        if function.text not in _SETTERS:
            raise fault(function.line, f"{function.text}() changes the graph; write the role in it")
        following = _kinds(self.tokens[call + 2 : call + 5])
        if following[:2] == ["name", ")"] and following[2] in _ASSIGNS:
            self.give(found, _SETTERS[function.text], self.statement(call + 5) or [function])


def _kinds(tokens: list[Token]) -> list[str]:
    return [token.kind for token in tokens]


def _formula(found: Declarations, tokens: list[Token]) -> None:
    """`y ~ x + z` gives arrows into y, and `y ~~ x` the edge y <-> x."""
    shape = "".join("n" if kind in ("name", "string") else kind for kind in _kinds(tokens))
    if not (match := re.fullmatch(r"(n(?:\+n)*)(~~?)n(?:\+n)*", shape)):
        formula = shown(" ".join(token.text for token in tokens))
        raise fault(tokens[0].line, f"expected a formula such as y ~ x + z, found {formula}")
    left = [token.text for token in tokens[: match.end(1) : 2]]
    right = [token.text for token in tokens[match.end(2) :: 2]]
    if numbers := [name for name in left + right if re.fullmatch(r"[\d.]+", name)]:
        raise fault(tokens[0].line, f"{words.name(numbers[0])} is not the name of a variable")
    limits.DECLARED_EDGES.check(len(found.edges) + len(left) * len(right))
    found.nodes.update(dict.fromkeys(left + right))
    mark = "->" if match[2] == "~" else "<->"
    found.edges += [(u, mark, v) for v in left for u in right]
