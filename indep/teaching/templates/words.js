// Answers in words. The sentences come from Python, and names enter the page only as text.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const originals = new Map(data.graph.nodes.map((node) => [node.name, node]));

function element(tag, settings = {}, ...children) {
  const made = tag.startsWith("svg:")
    ? document.createElementNS($("canvas").namespaceURI, tag.slice(4))
    : document.createElement(tag);
  for (const [key, value] of Object.entries(settings)) if (value !== undefined) made.setAttribute(key, value);
  made.append(...children.flat(Infinity));
  return made;
}

// A sentence with its gaps filled: as parts, or with `words` as a string.
const say = (key, values = {}) =>
  data.sentences[key].split(/\{(\w+)\}/).map((part, k) => (k % 2 ? values[part] : part));
const words = (key, values) => say(key, values).map((part) => part.toLocaleString("en")).join("");

// Text as runs [text, italic, bold, size, rise, shift], with lengths in ems. Python sets what it has seen.
function runsFor(text, known = {}) {
  if (Object.hasOwn(known, text)) return known[text];
  return [[text.length > 200 ? `${text.slice(0, 200)}…` : text, /^[A-Za-z]$/.test(text), false, 1, 0, 0]];
}
const asWritten = ({ name, said }) => (originals.get(name)?.said.label === said.label ? originals.get(name) : undefined);
const runsOf = (node) => asWritten(node)?.runs ?? runsFor(node.said.label || node.name);
const labelOf = (node) => runsOf(node).map(([text]) => text).join("");

function named(graph, node) {
  const run = ([text, , bold, , rise]) => element(rise > 0.1 ? "sup" : rise < -0.1 ? "sub" : bold ? "b" : "i", {}, text);
  return element("bdi", {}, runsOf(graph.nodes[node]).map(run));
}

function listed(graph, nodes, most = 12) {
  const shown = nodes.length > most + 2 ? nodes.slice(0, most) : nodes;
  const rest = shown === nodes ? [] : say("more", { count: `${nodes.length - most}` });
  return [shown.map((node, k) => [k ? ", " : "", named(graph, node)]), rest];
}

const isUndirected = (graph) => graph.edges.every((edge) => edge.mark === "--") && !graph.wrapper;
const hasCircles = (graph) => graph.wrapper === "pag";
const isClass = (graph) => graph.edges.some((edge) => `${edge.ends}` !== `${data.ends[edge.mark]}`) || hasCircles(graph);

// The sign of a step: a PAG's own, and otherwise the one that is searched.
function signOf(graph, step) {
  const edge = graph.edges[step.edge];
  if (hasCircles(graph)) return data.signs[step.from === edge.u ? edge.mark : data.reversed[edge.mark]];
  return data.signs[Object.keys(data.ends).find((mark) => `${data.ends[mark]}` === `${[step.leaves, step.arrives]}`)];
}

function kindOf(graph, { collider, before, after }) {
  if (collider || isUndirected(graph)) return collider ? "collider" : "";
  const [left, right] = [signOf(graph, before), signOf(graph, after)];
  if (left === "—" || right === "—" || left.endsWith("o") || right.startsWith("o")) return "non-collider";
  return before.arrives === TAIL && after.leaves === TAIL ? "fork" : "chain";
}

const parentsOf = (answer, node) =>
  answer.steps[node].filter((step) => step.leaves > step.arrives).map((step) => step.to).sort((a, b) => a - b);

function reasonAt(graph, answer, junction) {
  const { node, collider, descent, status } = junction;
  const key = collider ? (descent.length ? "opened from below" : status ? "open collider" : "blocked collider") : !status ? "open" : junction.open ? "in a loop" : "blocked";
  const parents = !junction.open && status === "determined" ? parentsOf(answer, node) : [];
  const kind = kindOf(graph, junction);
  return [
    kind && `${kind}, `,
    data.reasons[key].replace("{}", status),
    descent.length ? named(graph, descent.at(-1).from) : [],
    parents.length ? [" by ", listed(graph, parents, 8)] : [],
  ];
}

function trailLine(graph, { path }) {
  const steps = path.map((step) => [` ${signOf(graph, step)} `, named(graph, step.to)]);
  if (steps.length > 40) steps.splice(20, steps.length - 40, " …");
  return element("p", { class: "trail" }, named(graph, path[0].from), steps);
}

function headline(graph, { x, y, given }, answer) {
  if (x === null) return say(graph.nodes.length < 2 ? "too few" : "start");
  const values = { x: named(graph, x), given: given.length ? say("given", { nodes: listed(graph, given) }) : [] };
  if (y !== null) return say(answer.witness ? "connected" : "separated", { ...values, y: named(graph, y) });
  return say(answer.reached.length ? "reaches" : "reaches none", { ...values, nodes: listed(graph, answer.reached) });
}

function explanation(graph, { x, y }, answer) {
  const sentence = (key, values) => element("p", {}, say(key, { note: isClass(graph) ? data.sentences.member : "", ...values }));
  const row = (junction) =>
    element("p", { class: "junction" }, named(graph, junction.node), " ", element("span", {}, reasonAt(graph, answer, junction)));
  if (x === null) return [];
  const settled = [x, y].filter((node) => answer.known.has(node));
  if (settled.length) return settled.map((node) => sentence("known", { node: named(graph, node), status: answer.known.get(node) }));
  if (y === null) return [];
  const copies = graph.nodes.some((node) => node.said.plate) ? [sentence("plates")] : [];
  if (answer.witness) {
    const { junctions } = answer.witness;
    const shown = junctions.length > 40 ? junctions.filter((each) => each.collider).slice(0, 40) : junctions;
    return [sentence("active"), trailLine(graph, answer.witness), shown.map(row), sentence("caution"), copies];
  }
  if (!answer.blocked.length) return [sentence("no trail"), copies];
  const below = answer.blocked.some(({ blocker }) => blocker.collider && answer.steps[blocker.node].some((step) => step.leaves < step.arrives));
  const key = !answer.complete ? "blocked at more" : below ? "blocked below" : "blocked";
  return [sentence(key), answer.blocked.map((trail) => [trailLine(graph, trail), row(trail.blocker)]), copies];
}
