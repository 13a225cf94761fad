"""Random templates, and their answers from a large unrolling. It shares no code with ours."""

from dataclasses import dataclass
from itertools import combinations, product

import indep

SIZE = 4  # copies in a plate. Claims name only the first two, so two are spare.
NEAR = range(-3, 3)  # the times that claims name
ROLES = ("latent", "fixed", "deterministic", "selected")


@dataclass
class Diagram:
    """A node of its unrolling is (variable, index, time). Those in `cut` lack a parent."""

    timed: dict
    plates: dict
    role: dict
    links: list
    depth: int = 36

    def __post_init__(self):
        self.nodes = [
            (v, index, time)
            for v in self.timed
            for index in product(range(1, SIZE + 1), repeat=len(self.plates[v]))
            for time in (range(-self.depth, self.depth + 1) if self.timed[v] else [None])
        ]
        self.parents = {node: [] for node in self.nodes}
        self.edges, self.cut = set(), set()
        by_time = {}
        for node in self.nodes:
            by_time.setdefault(node[::2], []).append(node)
            by_time.setdefault(node[0], []).append(node)
        for u, mark, v, lag in self.links:
            for b in by_time[v]:
                both = self.timed[u] and self.timed[v]
                sources = by_time.get((u, b[2] - lag), []) if both else by_time[u]
                if not sources or mark == "<->":
                    self.cut.add(b)
                for a in sources:
                    at = dict(zip(self.plates[u], a[1], strict=True))
                    if all(at.get(p, i) == i for p, i in zip(self.plates[v], b[1], strict=True)):
                        self._join(a, mark, b)
        self.cut.update(n for u, mark, _, _ in self.links if mark == "<->" for n in by_time[u])

    def _join(self, a, mark, b):
        self.edges.add((name(a), mark, name(b)))
        if mark == "->":
            self.parents[b].append(a)
            return
        self.edges.add((name(b), mark, name(a)))
        if mark == "<->":
            self.parents[a, b] = []
            self.parents[a].append((a, b))
            self.parents[b].append((a, b))
        else:  # as a child that is always known
            self.parents[a, b] = [a, b]

    @property
    def graph(self):
        def at(v, lag=0):
            return name((v, (), -lag if self.timed[v] else None))

        said = {at(v): {"plate": ",".join(around)} for v, around in self.plates.items() if around}
        edges = [(at(u, lag), mark, at(v)) for u, mark, v, lag in self.links]
        roles = {role: [at(v) for v in self.timed if self.role[v] == role] for role in ROLES}
        return indep.Graph(edges, nodes=list(map(at, self.timed)), attributes=said, **roles)

    def copies(self, term):
        variable, _, items = str(term).rstrip("]").partition("[")
        items = items.split(",") if items else []
        when = items.pop() if items and "t" in items[-1] else None
        relation, _, time = (when or "").partition("t")
        signs = {"": [0], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}[relation]
        time = int(time or 0)
        return {
            (v, index, t)
            for v, index, t in self.nodes
            if v == variable
            and all(item in ("*", str(i)) for item, i in zip(items, index, strict=False))
            and (when is None or (t > time) - (t < time) in signs)
        }

    def sets(self, *parts):
        """Each copy goes to the term with the fewest. None if that is not within the others."""
        terms = [(self.copies(term), k) for k, part in enumerate(parts) for term in part]
        for (a, i), (b, j) in combinations(terms, 2):
            if i != j and (a == b or (a & b and all(a & b != c for c, _ in terms))):
                return None
        owner = {n: k for nodes, k in sorted(terms, key=lambda t: -len(t[0])) for n in nodes}
        return [{node for node in owner if owner[node] == k} for k in range(len(parts))]

    def known(self, given):
        found = set(given) | {n for n in self.nodes if self.role[n[0]] in ("fixed", "selected")}
        found |= {n for n, of in self.parents.items() if len(n) == 2 and of}
        open_ = [n for n in self.nodes if self.role[n[0]] == "deterministic" and n not in self.cut]
        size = -1
        while size < (size := len(found)):
            for node in open_:
                if found.issuperset(self.parents[node]):
                    found.add(node)
        return found

    def ancestors(self, nodes):
        found, stack = set(nodes), list(nodes)
        while stack:
            new = set(self.parents[stack.pop()]) - found
            found |= new
            stack += new
        return found

    def separated(self, x, y, given):
        """In the moral graph of the ancestors, each family is one clique."""
        known = self.known(given)
        # What is asked about stays clear of the ends, where a node can lack its parents.
        x, y = ({n for n in side - known if abs(n[2] or 0) < self.depth // 2} for side in (x, y))
        families = {}
        for node in self.ancestors(x | y | known):
            family = {node, *self.parents[node]} - known
            for member in family:
                families.setdefault(member, []).append(family)
        found, stack = set(x), list(x)
        while stack:
            for family in families[stack.pop()]:
                stack += family - found
                found |= family
                family.clear()
        return found.isdisjoint(y)

    def term(self, random, broad):
        v = random.choice(list(self.timed))
        wide = random.random() < broad
        if wide and random.random() < 0.4:
            return v
        items = [random.choice("12*" if wide else "12") for _ in self.plates[v]]
        if self.timed[v]:
            relation = random.choice(["", "<", "<=", ">", ">="]) if wide else ""
            items.append(relation + name(("", (), random.choice(NEAR)))[1:-1])
        return f"{v}[{','.join(items)}]" if items else v

    def question(self, random, broad=0.3):
        """Terms for x, y and given, and their copies."""
        while True:
            counts = random.choice([1, 1, 2]), 1, random.randrange(4)
            parts = [list({self.term(random, broad): 0 for _ in range(n)}) for n in counts]
            if sets := self.sets(*parts):
                return parts, sets


def name(node):
    variable, index, time = node
    items = [*map(str, index), *([] if time is None else [f"t{time:+}" if time else "t"])]
    return f"{variable}[{','.join(items)}]" if items else variable


def diagram(random, *, time=False, plates="", roles=(), marks=("->",), longest_lag=3, depth=36):
    variables = list("abcde"[: random.randint(3, 5)])
    timed = {v: time and (v == "b" or random.random() < 0.8) for v in variables}
    around = {v: tuple(random.sample(plates, random.randint(0, len(plates)))) for v in variables}
    around["b"] = around["b"] or tuple(plates[:1])
    role = {v: random.choice(roles) if roles and random.random() < 0.35 else "" for v in variables}
    links = set()
    for _ in range(random.randint(2, 6)):
        u, v, mark = random.choice(variables), random.choice(variables), random.choice(marks)
        lag = random.randint(0, longest_lag) if timed[u] and timed[v] else 0
        if not lag:
            u, v = sorted((u, v))
        # Only the last variable may sum up a series, so that no arrow leads back in time.
        if mark == "->" and not timed[v] and timed[u] and v != variables[-1]:
            continue
        if lag or u != v:
            links.add((u, mark, v, lag))
    return Diagram(timed, around, role, sorted(links), depth)
