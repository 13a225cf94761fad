// Editing. Each change makes a new graph, which replaces the old one only if it passes the checks.

function adopt(next, { selected = {}, renamed = (name) => name, remembered = true } = {}) {
  next = placed(checked(next), graph);
  if (remembered) earlier.push({ graph, question });
  const number = new Map(next.nodes.map((node, k) => [node.name, k]));
  const kept = (nodes) => nodes.map((node) => number.get(renamed(graph.nodes[node]?.name))).filter((k) => k !== undefined);
  const [pair, given] = [kept([question.x, question.y]), kept(question.given)];
  graph = next;
  question = { x: pair[0] ?? null, y: pair[1] ?? null, given: given.filter(canObserve).sort((a, b) => a - b) };
  redraw(selected);
}

function redraw(selected) {
  const hadFocus = $("canvas").contains(document.activeElement);
  selection = selected;
  drawGraph(graph);
  if (hadFocus) {
    const edge = $("edges").children[selection.edge];
    edge?.setAttribute("tabindex", 0);
    (shapes[selection.node] ?? edge ?? $("canvas")).focus({ preventScroll: true });
  }
}

const withNode = (k, changes) => ({ ...graph, nodes: graph.nodes.with(k, { ...graph.nodes[k], ...changes }) });

function move(node, { x, y }, remembered) {
  const edges = graph.edges.map((edge) => (edge.u === node || edge.v === node ? { ...edge, curve: undefined } : edge));
  if (remembered) earlier.push({ graph, question });
  graph = { ...withNode(node, { x, y }), edges };
  view.fitted = false;
  if (selection.node !== node) selection = {};
  drawMoved(graph, node);
}

function addNode(place) {
  const taken = new Set(graph.nodes.map((node) => node.name));
  const names = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", ...graph.nodes.map((_, k) => `N${k + 1}`)];
  const node = { name: names.find((name) => !taken.has(name)), said: {}, ...(place ?? freePlace(view, graph.nodes, GAP)) };
  adopt({ ...graph, nodes: [...graph.nodes, node] }, { selected: { node: graph.nodes.length } });
  if (view.fitted && !place) fit(graph);
  reveal(node);
}

// A click on a node selects it or, if another is selected, joins the two.
function picked(node) {
  const from = selection.node;
  selection = from === undefined ? { node } : {};
  if (from === undefined || from === node) return;
  adopt({ ...graph, edges: [...graph.edges, { u: from, v: node, mark: $("mark").value, said: {} }] });
  shapes[node].focus({ preventScroll: true });
}

function rename(name) {
  const { node } = selection;
  const { name: old, said: { label, ...said } } = graph.nodes[node];
  if (!name) throw new Refusal(words("no name"));
  if (graph.nodes.some((other, k) => k !== node && other.name.normalize() === name.normalize()))
    throw new Refusal(words("taken", { node: name }));
  if (name !== old) adopt(withNode(node, { name, said }), { selected: selection, renamed: (each) => (each === old ? name : each) });
}

const EDITS = {
  add: () => addNode(),
  remove() {
    const { node, edge } = selection;
    const shifted = (k) => k - (k > node);
    const edges = graph.edges.filter(({ u, v }, k) => k !== edge && u !== node && v !== node);
    adopt({
      ...graph,
      nodes: graph.nodes.filter((_, k) => k !== node),
      edges: edges.map((each) => ({ ...each, u: shifted(each.u), v: shifted(each.v) })),
    });
  },
  reverse() {
    const edge = graph.edges[selection.edge];
    const turned = { ...edge, u: edge.v, v: edge.u, curve: edge.curve?.toReversed() };
    adopt({ ...graph, edges: graph.edges.with(selection.edge, turned) }, { selected: selection });
  },
  latent() {
    const { latent, ...said } = graph.nodes[selection.node].said;
    adopt(withNode(selection.node, { said: latent === undefined ? { ...said, latent: "" } : said }), { selected: selection });
  },
  undo() {
    ({ graph, question } = earlier.pop());
    redraw({});
    if (view.fitted) fit(graph);
  },
  apply() {
    adopt(fromText($("text").value));
    fit(graph);
  },
};

let textShown; // the graph that the box of text was last filled from

function showEditor() {
  const [node, edge] = [graph.nodes[selection.node], graph.edges[selection.edge]];
  const enabled = { name: node, latent: node, reverse: edge?.mark === "->", remove: node ?? edge, undo: earlier.length };
  for (const [id, on] of Object.entries(enabled)) $(id).disabled = !on;
  $("editor").hidden = $("typing").hidden = !editing;
  $("edit").setAttribute("aria-pressed", editing);
  $("latent").setAttribute("aria-pressed", node !== undefined && "latent" in node.said);
  $("name").value = node?.name ?? "";
  document.body.classList.toggle("editing", editing);
  if (editing && textShown !== graph) $("text").value = toText((textShown = graph));
  if (graph.edges.length && isUndirected(graph) !== ($("mark").value === "--")) $("mark").value = isUndirected(graph) ? "--" : "->";
}
