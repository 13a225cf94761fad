// Bayes-ball, the one second copy of indep's search. Its rule, `data.passes`, comes from Python.
// A node is its place in `graph.nodes`, and an edge's `ends` are its marks at u and at v.

const [TAIL, HEAD] = [0, 1];

// For each node, the steps that leave it.
function stepsOf(graph) {
  const steps = graph.nodes.map(() => []);
  graph.edges.forEach(({ u, v, ends: [atU, atV], inLoop }, edge) => {
    steps[u].push({ from: u, to: v, leaves: atU, arrives: atV, edge, inLoop });
    steps[v].push({ from: v, to: u, leaves: atV, arrives: atU, edge, inLoop });
  });
  return steps;
}

// The nodes with their ancestors (HEAD) or descendants (TAIL), each with the step that found it.
function lineage(steps, nodes, mark) {
  const found = new Map([...nodes].map((node) => [node, null]));
  for (const node of found.keys())
    for (const step of steps[node])
      if (step.leaves === mark && step.arrives !== mark && !found.has(step.to)) found.set(step.to, step);
  return found;
}

// The nodes that are given, or as good as given by their roles, and why each is.
function knownNodes(graph, steps, given) {
  const known = new Map([...given].map((node) => [node, "observed"]));
  const has = (node, role) => role in graph.nodes[node].said;
  for (const role of ["selected", "fixed"]) steps.forEach((_, n) => has(n, role) && known.set(n, role));
  const determined = (node) =>
    steps[node].every((step) => step.leaves === TAIL || (step.arrives === TAIL && known.has(step.to)));
  const waiting = [...steps.keys()];
  for (const node of waiting)
    if (has(node, "deterministic") && !known.has(node) && determined(node)) {
      known.set(node, "determined");
      waiting.push(...steps[node].map((step) => step.to));
    }
  return known;
}

// Under σ-separation, an arrow that stays in its loop lets the ball through an observed node just
// as an arrowhead there would.
const arrival = (step, observed) => (step.inLoop && observed.has(step.to) ? HEAD : step.arrives);
const departure = (step, observed) => (step.inLoop && observed.has(step.from) ? HEAD : step.leaves);

// For each node that a ball from x reaches, the last step of a shortest trail to it.
function roll(steps, x, observed, isOpen) {
  const arrivals = new Map([TAIL, HEAD].map((mark) => [2 * x + mark, null]));
  const reached = new Map();
  for (const [port, last] of arrivals)
    for (const step of port === 2 * x + HEAD ? [] : steps[port >> 1]) {
      const rule = data.passes[+observed.has(step.from)][+isOpen(step.from)];
      const nextPort = 2 * step.to + arrival(step, observed);
      if (arrivals.has(nextPort) || (last && !rule[port & 1][departure(step, observed)])) continue;
      const next = { ...step, last };
      arrivals.set(nextPort, next);
      if (!reached.has(step.to)) reached.set(step.to, next);
    }
  return reached;
}

// What x reaches and, with y, an active trail or an example for each node that blocks them.
function solve(graph, x, y, given) {
  const steps = stepsOf(graph);
  const known = knownNodes(graph, steps, given);
  const above = lineage(steps, known.keys(), HEAD);

  function junction(before, after) {
    const node = after.from;
    const collider = before.arrives === HEAD && after.leaves === HEAD;
    const open = data.passes[+known.has(node)][+above.has(node)][arrival(before, known)][departure(after, known)];
    const descent = [];
    for (let step = collider && above.get(node); step; step = above.get(step.from)) descent.push(step);
    return { node, before, after, collider, open, descent, status: known.get(descent.at(-1)?.from ?? node) };
  }

  function trailTo(last) {
    const path = [];
    for (let step = last; step; step = step.last) path.push(step);
    path.reverse();
    return { path, junctions: path.slice(1).map((step, k) => junction(path[k], step)) };
  }

  const rolled = known.has(x) ? new Map() : roll(steps, x, known, (node) => above.has(node));
  const reached = [...rolled.keys()].filter((node) => !known.has(node)).sort((a, b) => a - b);
  const answer = { known, steps, reached, witness: null, blocked: [], complete: true };
  if (y === null || known.has(x) || known.has(y)) return answer;
  if (rolled.has(y)) return { ...answer, witness: trailTo(rolled.get(y)) };

  // Keep asking for a shortest trail that the blockers named so far would let through.
  const [observed, colliders] = [new Set(), []];
  for (;;) {
    const closed = lineage(steps, colliders, TAIL);
    const last = roll(steps, x, observed, (node) => !closed.has(node)).get(y);
    if (!last || answer.blocked.length === data.limits.blockers) return { ...answer, complete: !last };
    const trail = trailTo(last);
    const blockers = trail.junctions.filter((each) => !each.open);
    const blocker = blockers.find((each) => !each.collider) ?? blockers[0];
    answer.blocked.push({ ...trail, blocker });
    if (blocker.collider) colliders.push(blocker.node);
    else observed.add(blocker.node);
  }
}
