// The graph as arrow text, and the checks that an edited one must pass.
// A node is {name, x, y, said} and an edge {u, v, mark, ends, said, curve}.

// Bad input. Its message is shown, and the graph stays as it was.
class Refusal extends Error {}

function quoted(text) {
  const spelled = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[\p{Cc}\u2028\u2029]/gu, spelled)}"`;
}

const written = (name) => (/^(?!(node|edge|graph|subgraph|o)$)\p{L}[\p{L}\d_]*$/u.test(name) ? name : quoted(name));

function toText(graph) {
  const described = (text, said) => {
    const parts = Object.entries(said).map(([key, value]) => (value ? `${written(key)}=${quoted(value)}` : key));
    return parts.length ? `${text} [${parts.join(", ")}]` : text;
  };
  const names = graph.nodes.map((node) => written(node.name));
  const lines = [
    ...graph.nodes.map(({ x, y, said }, k) => described(names[k], { ...said, pos: `${Math.round(x)},${Math.round(y)}` })),
    ...graph.edges.map(({ u, mark, v, said }) => described(`${names[u]} ${mark} ${names[v]}`, said)),
  ];
  return (graph.wrapper ? [`${graph.wrapper} {`, ...lines, "}"] : lines).join("\n") + "\n";
}

const TOKEN =
  /(?:[^\S\n]|[\u200b\u200e]|(?<![\p{L}\d])#.*|\/\/.*)*(?:(?<mark><->|<-|->|--|[→←↔]|(?<=[^\s;{>-] +)o(?:->|-o|--)(?= ))|(?<name>[\p{L}\p{M}\d_.](?:_\{[\w,+-]+\}|(?<=_)\{[\w,+-]+\}|[\p{L}\p{M}\d_.'′*]|-(?=[\p{L}\d]))*(?:\[[\d,]+\])?)|(?<quoted>"(?:[^"\\]|\\[^])*")|(?<sign>[^]|$))/uy;
const SPELLINGS = new Map([["→", "->"], ["←", "<-"], ["↔", "<->"]]);

// The part of arrow text that people type: chains, groups and attributes. The rest is refused.
function fromText(text) {
  if (text.length > data.limits.characters) throw new Refusal(words("too long", { most: data.limits.characters }));
  const graph = { wrapper: "", nodes: [], edges: [] };
  const numbers = new Map();
  let kind, value, offset;

  function advance() {
    const passed = value;
    [kind, value] = Object.entries(TOKEN.exec(text).groups).find(([, found]) => found !== undefined);
    offset = TOKEN.lastIndex - value.length;
    const unescaped = (_, char, code) => char ?? String.fromCharCode(parseInt(code, 16));
    if (kind === "quoted") value = value.slice(1, -1).replace(/\\(?:(["\\])|u([\da-f]{4}))/gi, unescaped);
    if (kind === "sign") kind = value;
    return passed;
  }
  function fail(sentence, values) {
    const lines = text.slice(0, offset).split("\n");
    const cause = words(sentence, { found: value.trim() || "the end of the line", ...values });
    throw new Refusal(words("place", { line: lines.length, column: lines.at(-1).length + 1, cause }));
  }
  const skip = (...kinds) => { while (kinds.includes(kind)) advance(); };
  const word = (wanted) => (kind === "name" || kind === "quoted" ? advance() : fail("expected", { wanted }));

  function attributes(ofNode) {
    const said = {};
    advance();
    for (skip(",", "\n"); kind !== "]"; skip(",", "\n")) {
      const typed = value.toLowerCase();
      const key = Object.hasOwn(data.attributes, typed) ? data.attributes[typed] : null;
      if (ofNode ? !key : !data.edgeAttributes.includes(typed)) fail("attribute");
      advance();
      const takesText = !ofNode || data.textAttributes.includes(key);
      if (takesText !== (kind === "=")) fail("expected", { wanted: takesText ? "=" : "a comma or ]" });
      said[ofNode ? key : typed] = takesText ? (advance(), word("a value")) : "";
    }
    advance();
    return said;
  }
  function node() {
    if (kind === "name" && /^\.+$/.test(value)) fail("expected", { wanted: "a node" });
    const name = word("a node");
    if (!numbers.has(name.normalize())) numbers.set(name.normalize(), graph.nodes.push({ name, said: {} }) - 1);
    return numbers.get(name.normalize());
  }
  function group() {
    if (kind !== "{") return [node()];
    const members = [];
    for (advance(); skip(","), kind !== "}"; ) members.push(node());
    advance();
    return members;
  }
  function statement() {
    const hyphened = kind === "name" && value.includes("-");
    let left = group();
    if (hyphened && kind !== "mark" && kind !== "[") fail("expected", { wanted: "-> or --" });
    if (kind === "[") {
      const said = attributes(true);
      left.forEach((k) => Object.assign(graph.nodes[k].said, said));
    }
    while (kind === "mark") {
      const mark = SPELLINGS.get(value) ?? value;
      advance();
      const right = group();
      const said = kind === "[" ? attributes(false) : {};
      if (graph.edges.length + left.length * right.length > data.limits.edges) throw tooLarge();
      for (const u of left)
        for (const v of right) graph.edges.push(mark === "<-" ? { u: v, v: u, mark: "->", said } : { u, v, mark, said });
      left = right;
    }
    if (!graph.wrapper && ![";", "\n", ""].includes(kind)) fail("expected", { wanted: "an edge, ; or a new line" });
  }

  const wrapper = /^\s*(dag|pdag|graph|mag|pag|cyclic|linear-cyclic)\s*\{/.exec(text);
  graph.wrapper = wrapper?.[1] ?? "";
  TOKEN.lastIndex = wrapper?.[0].length ?? 0;
  for (advance(); skip(";", "\n"), kind !== (wrapper ? "}" : ""); ) statement();
  if (wrapper && (advance(), skip(";", "\n"), kind !== "")) fail("expected", { wanted: "nothing more" });
  if (["dag", "pdag", "graph"].includes(graph.wrapper)) graph.wrapper = "";
  for (const each of graph.nodes) {
    const { pos, ...said } = each.said;
    const [x, y, more] = pos?.split(",").map(Number) ?? [];
    if (pos !== undefined && (more !== undefined || !(Math.abs(x) + Math.abs(y) < 1e7)))
      throw new Refusal(words("position", { node: each.name }));
    Object.assign(each, { said, x, y });
  }
  return graph;
}

const tooLarge = () => new Refusal(words("too large", data.limits));
const structure = (graph) =>
  JSON.stringify([graph.wrapper, graph.nodes.map((n) => "deterministic" in n.said), graph.edges.map((e) => [e.u, e.mark, e.v])]);

// The graph with the `ends` that the search reads. Those of a class of graphs only Python can find.
function checked(graph) {
  if (graph.nodes.length > data.limits.nodes || graph.edges.length > data.limits.edges) throw tooLarge();
  const timed = graph.nodes.find(({ name }) => /\[[^[\]]*\bt\b[^[\]]*\]$/.test(name) && !originals.has(name));
  if (timed) throw new Refusal(words("time", { node: timed.name }));
  if (structure(graph) === structure(data.graph))
    return { ...graph, edges: graph.edges.map((edge, k) => ({ ...edge, ends: data.graph.edges[k].ends, inLoop: data.graph.edges[k].inLoop })) };
  const marks = new Set(graph.edges.map((edge) => edge.mark));
  if (graph.wrapper || [...marks].some((mark) => mark.includes("o")) || (marks.has("--") && marks.size > 1))
    throw new Refusal(words("kinds"));
  if (marks.has("--") && graph.nodes.some((node) => "deterministic" in node.said)) throw new Refusal(words("no parents"));
  const distinct = new Map();
  for (const edge of graph.edges) {
    if (edge.u === edge.v) throw new Refusal(words("self-loop", { node: graph.nodes[edge.u].name }));
    const key = `${edge.mark} ${edge.mark === "->" ? [edge.u, edge.v] : [edge.u, edge.v].sort()}`;
    if (!distinct.has(key)) distinct.set(key, { ...edge, ends: data.ends[edge.mark] });
  }
  const result = { ...graph, edges: [...distinct.values()] };
  refuseCycle(result);
  return result;
}

// For each node, the length of the longest directed path to it; none on or below a cycle.
function depths(graph) {
  const steps = stepsOf(graph);
  const waiting = steps.map((all) => all.filter((step) => step.leaves > step.arrives).length);
  const depth = new Map([...steps.keys()].filter((node) => !waiting[node]).map((node) => [node, 0]));
  for (const [node, level] of depth)
    for (const step of steps[node]) if (step.leaves < step.arrives && !--waiting[step.to]) depth.set(step.to, level + 1);
  return depth;
}

function refuseCycle(graph) {
  const [depth, steps, climbed] = [depths(graph), stepsOf(graph), []];
  let node = graph.nodes.findIndex((_, k) => !depth.has(k));
  if (node < 0) return;
  while (!climbed.includes(node)) {
    climbed.push(node);
    node = steps[node].find((step) => step.leaves > step.arrives && !depth.has(step.to)).to;
  }
  const cycle = [node, ...climbed.slice(climbed.indexOf(node)).reverse()].map((k) => graph.nodes[k].name);
  throw Object.assign(new Refusal(words("cycle", { cycle: cycle.join(" → ") })), { cycle });
}

// Give each node a place: its own, the one that it had `before`, or one in rows by depth.
function placed(graph, before) {
  const old = new Map(before.nodes.map((node) => [node.name, node]));
  const own = graph.nodes.filter((node) => node.x !== undefined);
  // Positions may be in any unit, so those that leave the nodes no room are spread.
  const apart = graph.edges.map(({ u, v }) => distance(graph.nodes[u], graph.nodes[v])).filter((d) => d > 0);
  const span = (key) => Math.max(...own.map((node) => node[key])) - Math.min(...own.map((node) => node[key]));
  const typical = apart.sort((a, b) => a - b)[apart.length >> 1] ?? Math.max(span("x"), span("y"));
  if (typical > 0 && typical < 30) for (const node of own) [node.x, node.y] = [node.x, node.y].map((n) => (n * GAP) / typical);
  if (graph.nodes.filter((node) => old.has(node.name)).length * 2 > graph.nodes.length)
    for (const node of graph.nodes) if (node.x === undefined) [node.x, node.y] = [old.get(node.name)?.x, old.get(node.name)?.y];

  const [depth, steps] = [depths(graph), stepsOf(graph)];
  const inRing = graph.edges.length && graph.edges.every((edge) => edge.mark === "--");
  const wide = Math.max(GAP, ...graph.nodes.map((node) => 2 * sizeOf(node).w + 30));
  const taken = graph.nodes.filter((node) => node.x !== undefined);
  const fresh = !taken.length;
  for (const k of depth.keys()) {
    const node = graph.nodes[k];
    if (node.x !== undefined) continue;
    const near = steps[k].filter((step) => graph.nodes[step.to].x !== undefined);
    const mean = (of) => near.reduce((sum, step) => sum + of(graph.nodes[step.to], step), 0) / (near.length || 1);
    const y = fresh ? depth.get(k) * GAP : mean((other, step) => other.y + GAP * (step.leaves - step.arrives));
    const [angle, radius] = [(2 * Math.PI * k) / depth.size, Math.max(GAP, (wide * depth.size) / 5)];
    const wish = fresh && inRing ? { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) } : { x: mean((other) => other.x), y };
    taken.push(Object.assign(node, freePlace(wish, taken, wide)));
  }
  return graph;
}

function freePlace({ x, y }, taken, wide) {
  const beside = taken.filter((node) => Math.abs(node.y - y) < GAP * 0.6);
  for (let k = 0; ; k++) {
    const tried = x + Math.ceil(k / 2) * wide * (k % 2 ? 1 : -1);
    if (beside.every((node) => Math.abs(node.x - tried) >= wide * 0.8)) return { x: tried, y };
  }
}
