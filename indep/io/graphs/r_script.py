"""The one graph in an R script: a `dagify` call, or a text for dagitty, DiagrammeR or lavaan."""

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from indep import limits
from indep.core import words
from indep.core.declarations import Declarations
from indep.errors import IndepError, UnknownNameError
from indep.io import formats
from indep.io.conventions import downward, upward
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
_LOOKS = ("coordinates", "label")
_FOOTNOTE = re.compile(r"""(?m)^[ \t]*\[(\d+)\]:[ \t]*(?:(['"])([^'"\n]*)\2[ \t]*$)?""")
_CHANGES_LAVAAN = re.compile(r"orthogonal.*|auto(?:[._]cov.*)?|constraints")
_KEEPS_GRAPH = re.compile(r"(?:as_)?tidy_dagitty|graphLayout|dag_label|mutate|node_\w+")


class _Edit(NamedTuple):
    """An assignment such as `f(x) <- value` or `x[1] <- value`, and the name that it starts with.

    `value` is where that starts, or None unless it is the first form and is outside any block.
    """

    first: Token
    value: int | None


def parse(text: str) -> Declarations:
    return _Script(r_tokens.tokens(text)).graph()


class _Script:
    def __init__(self, tokens: list[Token]):
        self.tokens = [*tokens, *[Token("", "", tokens[-1].line + 1 if tokens else 1)] * 2]
        self.assigned: dict[str, list[int]] = {}  # where the values of each variable start
        self.edited: dict[str, list[_Edit]] = {}
        opened: list[int] = []
        for k, token in enumerate(tokens):
            sign = self.tokens[k + 1].kind
            if token.kind in ("(", "[", "{"):
                opened.append(k)
            start = opened.pop() if opened and token.kind in (")", "]", "}") else 0
            in_call = bool(opened) and tokens[opened[-1]].kind != "{"
            is_target = sign in _ASSIGNS and not (in_call and sign == "=")
            if is_target and token.kind == "name":
                self.assigned.setdefault(token.text, []).append(k + 2)
            elif start and (is_target or self.tokens[start - 2].kind in ("->", "->>")):
                variable = tokens[start + 1 if token.kind == ")" else start - 1].text
                plain = is_target and not opened and k == start + 2 and token.kind == ")"
                edit = _Edit(tokens[start - 1], k + 2 if plain else None)
                self.edited.setdefault(variable, []).append(edit)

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
        once = len(starts) == 1 and tokens[0].text not in self.edited
        return self.statement(starts[0]) if once else tokens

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
        [call] = formulas or texts.values()
        found = self.dagify(formulas[0]) if formulas else self.read(*texts.popitem())
        self.follow(found, call)
        return found

    def follow(self, found: Declarations, call: int | None) -> None:
        """Apply, or else refuse, what the script goes on to do to the graph that `call` makes."""
        for k in self.calls("setVariableStatus"):
            raise _changed(self.tokens[k])
        own = self.holder(call)
        for variable, edits in self.edited.items():
            for first, value in edits:
                is_ours = own in (variable, None)
                if value and is_ours and first.text in _SETTERS:
                    self.give(found, _SETTERS[first.text], self.statement(value) or [first])
                elif value and is_ours and first.text == "coordinates":
                    self.place(found, self.statement(value), downward)
                elif first.text in _SETTERS or (variable == own and first.text not in _LOOKS):
                    raise _changed(first)
        for start in self.assigned.get(own or "", ()):
            tokens = self.statement(start)
            if call is not None and start > call and any(token.text == own for token in tokens):
                for function in _applied(tokens):
                    if function.text.startswith("gg"):  # the variable now holds a plot
                        break
                    if not _KEEPS_GRAPH.fullmatch(function.text):
                        raise _changed(function)

    def holder(self, call: int | None) -> str | None:
        """The variable that is given what a call makes, unless that is a fitted model."""
        if call is None or _TAKES_TEXT.get(self.tokens[call].text) == ("model", ".lav"):
            return None
        places = ((k, name) for name, starts in self.assigned.items() for k in starts if k <= call)
        start, name = max(places, default=(0, None))
        return name if call < start + len(self.statement(start)) else None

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
        if function == "grViz":
            text = _with_footnotes(text)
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
                self.place(found, tokens, upward)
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

    def place(
        self, found: Declarations, tokens: list[Token], as_pos: Callable[[Any], str | None]
    ) -> None:
        """ggdag's y grows upward, and dagitty's downward."""
        axes = {name: self.vector(value) for name, value in self.items(tokens, "list") if name}
        for node, x in axes.get("x", {}).items():
            if node in found.nodes and (pos := as_pos((x, axes.get("y", {}).get(node)))):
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


def _with_footnotes(text: str) -> str:
    """DiagrammeR puts the value of `[1]: 'dose'`, after the graph, in place of `@@1`."""
    values = {}
    for note in _FOOTNOTE.finditer(text):
        if note[3] is None:
            cause = f"the footnote [{note[1]}] is made by code, which is never run here"
            raise fault(text.count("\n", 0, note.start()) + 1, f"{cause}; write its text out")
        values[note[1]] = note[3]
    return re.sub(r"@@(\d+)", lambda use: values.get(use[1], use[0]), _FOOTNOTE.sub("", text))


def _changed(name: Token) -> IndepError:
    cause = f"{name.text} here changes the graph by code, which is never run"
    return fault(name.line, f"{cause}; write the change into the graph, or remove this statement")


def _applied(tokens: list[Token]) -> Iterator[Token]:
    """The functions that a value goes through, as in `f(g(x, h(y))) |> k()` all but h."""
    aside: list[bool] = []  # for each open call, whether it is past its first argument
    for token, following in pairwise(tokens):
        if token.kind == "name" and following.kind == "(" and not any(aside):
            yield token
        elif token.kind == "(":
            aside.append(False)
        elif token.kind in (",", "=") and aside:
            aside[-1] = True
        elif token.kind == ")":
            del aside[-1:]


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
