"""Checks proofs and tables straight from the definitions. It imports nothing from the package.

A statement is a tuple of three frozensets. A proof is read in its JSON form.
"""

from collections import Counter
from itertools import product


def statement(claim):
    return claim.x, claim.y, claim.given


def _read(claim):
    return tuple(frozenset(claim[key]) for key in ("x", "y", "given"))


def _ways(s):
    return [s, (s[1], s[0], s[2])]


def gives(rule, sources, conclusion):
    """Each axiom as the textbooks state it."""
    x, y, z = conclusion
    if rule == "symmetry":
        return sources == [(y, x, z)]
    if any(source[0] != x for source in sources):
        return False
    if rule in ("decomposition", "weak union"):
        ((_, whole, given),) = sources
        return y < whole and z == (given if rule == "decomposition" else given | (whole - y))
    (_, first, first_given), (_, second, second_given) = sources
    wanted = {"contraction": z, "intersection": z | second}[rule]
    return y == first | second and first_given == wanted and second_given == z | first


def _entropies(terms):
    total = Counter()
    for term in terms:
        assert isinstance(term["multiple"], int) and term["multiple"] > 0
        x, y, z = _read(term["claim"])
        for subset, sign in ((x | z, 1), (y | z, 1), (x | y | z, -1), (z, -1)):
            total[subset] += sign * term["multiple"]
    return total


def check_proof(proof, premises, claim, positive):
    stated = {(way, premise.negated) for premise in premises for way in _ways(statement(premise))}
    steps, lines = proof["steps"], []
    for number, step in enumerate(steps, 1):
        x, y, z = line = _read(step["claim"])
        negated, rule = step["claim"]["negated"], step["rule"]
        assert x and y and len(x | y | z) == len(x) + len(y) + len(z)
        assert step["number"] == number and all(0 < k < number for k in step["sources"])
        sources, signs = ([lines[k - 1][part] for k in step["sources"]] for part in (0, 1))
        if rule == "premise":
            assert (line, negated) in stated
        elif rule == "assumption":
            assert claim.negated and line in _ways(statement(claim))
            assert steps[-1]["rule"] == "contradiction"
        elif rule == "contradiction":
            assert number == len(steps) and signs == [False, False, True]
            assert line in _ways(sources[0]) and sources[1] in _ways(sources[2])
        elif rule == "Shannon":
            left, right = step["identity"]["left"], step["identity"]["right"]
            assert not negated and not any(signs)
            assert all(set(_ways(_read(term["claim"]))) & set(sources) for term in left)
            assert any(line in _ways(_read(term["claim"])) for term in right)
            assert _entropies(left) == _entropies(right)
        else:
            assert not negated and not any(signs) and (positive or rule != "intersection")
            turn = _ways if step["symmetry"] else lambda s: [s]
            readings = product(turn(line), *map(turn, sources))
            assert any(gives(rule, cited, conclusion) for conclusion, *cited in readings), step
        lines.append((line, negated))
    assert lines[-1] == (statement(claim), claim.negated)
    cited = {k for step in steps for k in step["sources"]}
    assert cited == set(range(1, len(steps))), "a line is not needed"


def dependence(names, cells, s):
    """The largest gap between P(x, y | z) and P(x | z) P(y | z). Other names are constants."""
    x, y, z = ([k for k, name in enumerate(names) if name in part] for part in s)
    slices = {}
    for states, p in cells.items():
        pair = tuple(states[k] for k in x), tuple(states[k] for k in y)
        slices.setdefault(tuple(states[k] for k in z), Counter())[pair] += p
    gap = 0
    for joint in slices.values():
        left, right, total = Counter(), Counter(), sum(joint.values())
        for (a, b), p in joint.items():
            left[a] += p / total
            right[b] += p / total
        gap = max(
            gap, *(abs(joint[a, b] / total - left[a] * right[b]) for a in left for b in right)
        )
    return gap


def check_table(factor, premises, claim, positive):
    states = product(*(range(len(each)) for each in factor.states.values()))
    every = dict(zip(states, factor.values.ravel().tolist(), strict=True))
    assert abs(sum(every.values()) - 1) < 1e-12
    assert min(every.values()) > 0 if positive else min(every.values()) >= 0
    cells = {states: p for states, p in every.items() if p}
    for each, true in [*((premise, True) for premise in premises), (claim, False)]:
        gap = dependence(list(factor.states), cells, statement(each))
        assert gap < 1e-12 if true != each.negated else gap > 1e-7, (each, gap)


def check_verdict(verdict, premises, claim, positive=False):
    """Gives `holds`, once the evidence for it has passed."""
    assert (verdict.proof is not None) == (verdict.holds is True)
    assert (verdict.counterexample is not None) == (verdict.holds is False)
    if verdict.holds:
        check_proof(verdict.proof.to_dict(), premises, claim, positive)
    elif verdict.holds is False:
        check_table(verdict.counterexample, premises, claim, positive)
    return verdict.holds


def slow_closure(statements, positive):
    """Apply the axioms to whole statements until nothing is new."""
    known = set(statements)
    while True:
        new = {(y, x, z) for x, y, z in known}
        for x, y, z in known:
            for one in y if len(y) > 1 else ():
                new |= {(x, y - {one}, z), (x, y - {one}, z | {one})}
        for (x, y, z), (other, w, given) in product(known, repeat=2):
            if x == other and given == z | y:
                new.add((x, y | w, z))
            if positive and x == other and w <= z and given == (z - w) | y:
                new.add((x, y | w, z - w))
        if new <= known:
            return known
        known |= new
