// The drawing: the graph, the marks of an answer on it, and the part that is in view.

const GAP = 100; // between nodes that the page places itself
const ruler = document.createElement("canvas").getContext("2d");
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const xy = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const toward = (a, b, length) => {
  const share = length / (distance(a, b) || 1);
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
};

function widthOf(runs, font) {
  ruler.font = `${font}px ${data.serif}`;
  return runs.reduce((sum, [text, , , size, , shift]) => sum + ruler.measureText(text).width * size + shift * font, 0);
}

// Half the width and height of a node: a circle for a symbol, and a rounded box for a word.
function sizeOf(node) {
  const form = asWritten(node)?.form;
  if (form) return { ...form, r: form.r || 10 }; // sharp corners come and go with the role
  const runs = runsOf(node);
  return runs[0][1] ? { w: 21, h: 21, r: 21, font: 19 } : { w: Math.max(widthOf(runs, 14) / 2 + 9, 24), h: 16, r: 10, font: 14 };
}

function box({ x, y }, { w, h, r }, grown, className) {
  const size = { width: 2 * (w + grown), height: 2 * (h + grown), rx: Math.max(r + grown, 0) };
  return element("svg:rect", { class: className, x: x - w - grown, y: y - h - grown, ...size });
}

// The points of an edge from centre to centre: along its own curve if it has one.
function course(graph, { u, v, mark, curve }) {
  const [a, b] = [graph.nodes[u], graph.nodes[v]];
  const beside = (t) => {
    const [point, bow] = [toward(a, b, t * distance(a, b)), 34 / (distance(a, b) || 1)];
    return { x: point.x + (b.y - a.y) * bow, y: point.y - (b.x - a.x) * bow };
  };
  const controls = curve?.map(([x, y]) => ({ x, y })) ?? (mark === "<->" ? [a, beside(0.28), beside(0.72), b] : [a, b]);
  if (controls.length === 2) return [a, b];
  const points = [a];
  for (let k = 0; k + 3 < controls.length; k += 3)
    for (let n = 1, t = 1 / 16; n <= 16; t = ++n / 16) {
      const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
      const sum = (key) => weights.reduce((total, weight, i) => total + weight * controls[k + i][key], 0);
      points.push({ x: sum("x"), y: sum("y") });
    }
  return points;
}

// The points from where they leave a node's outline.
function leaving(points, node, { w, h, r }) {
  const over = (offset, half) => Math.max(Math.abs(offset) - half + r, 0);
  const inside = (point) => Math.hypot(over(point.x - node.x, w), over(point.y - node.y, h)) < r + 1.5;
  const first = points.findIndex((point) => !inside(point));
  if (first < 1) return points;
  let [within, without] = points.slice(first - 1, first + 1);
  while (distance(within, without) > 0.3) {
    const middle = toward(within, without, distance(within, without) / 2);
    if (inside(middle)) within = middle;
    else without = middle;
  }
  return [without, ...points.slice(first)];
}

function edgeEnd(points, sign) {
  const base = toward(points[0], points.find((point) => distance(point, points[0]) > 8) ?? points.at(-1), 10);
  const [dx, dy] = [base.x - points[0].x, base.y - points[0].y];
  if (sign === "o") return element("svg:circle", { cx: base.x - dx * 0.55, cy: base.y - dy * 0.55, r: 4 });
  const wing = (side) => xy({ x: base.x + side * dy * 0.4, y: base.y - side * dx * 0.4 });
  return "<>".includes(sign) ? element("svg:polygon", { points: `${xy(points[0])} ${wing(1)} ${wing(-1)}` }) : [];
}

function lettered(runs, { x, y }, font) {
  let level = 0;
  const spans = runs.map(([text, italic, bold, size, rise, shift]) => {
    const face = { "font-style": italic ? "italic" : undefined, "font-weight": bold ? "bold" : undefined };
    const place = { dx: shift * font, dy: (level - rise) * font, "font-size": size * font };
    level = rise;
    return element("svg:tspan", { ...face, ...place }, text);
  });
  return element("svg:text", { x, y: y + font * 0.33 }, spans);
}

let sizes, paths, shapes; // of the graph as it was last drawn

function drawEdge(graph, k) {
  const { u, v, mark, said } = graph.edges[k];
  const path = leaving(leaving(course(graph, graph.edges[k]), graph.nodes[u], sizes[u]).reverse(), graph.nodes[v], sizes[v]).reverse();
  paths[k] = path;
  const d = `M${path.map(xy).join("L")}`;
  const name = [labelOf(graph.nodes[u]), data.signs[mark], labelOf(graph.nodes[v])].join(" ");
  const ends = [edgeEnd(path, mark[0]), edgeEnd(path.toReversed(), mark.at(-1))];
  const lines = [element("svg:path", { class: "target", d }), element("svg:path", { d, "data-style": said.style })];
  const [a, b] = path.slice((path.length >> 1) - 1);
  const label = said.label || said.beta;
  const text = label ? lettered(runsFor(label, data.edgeLabels), toward(a, b, distance(a, b) / 2), 13) : [];
  return element("svg:g", { class: "edge", "data-edge": k, role: "button", "aria-label": name }, lines, ends, text);
}

function drawNode(graph, k) {
  const node = graph.nodes[k];
  const roles = data.roles.filter((role) => role in node.said);
  const size = roles.includes("selected") ? { ...sizes[k], r: 0 } : sizes[k];
  const inner = roles.includes("deterministic") ? box(node, size, -3.5, "inner") : [];
  const lines = size.lines ?? [runsOf(node)];
  const label = lines.map((runs, n) => lettered(runs, { x: node.x, y: node.y + 16 * n - 8 * (lines.length - 1) }, size.font));
  const settings = { class: ["node", `node-${k}`, ...roles].join(" "), "data-node": k, role: "button", tabindex: 0 };
  return element("svg:g", settings, box(node, size, 0), inner, label);
}

function drawGraph(graph) {
  [sizes, paths] = [graph.nodes.map(sizeOf), []];
  shapes = graph.nodes.map((_, k) => drawNode(graph, k));
  $("edges").replaceChildren(...graph.edges.map((_, k) => drawEdge(graph, k)));
  $("nodes").replaceChildren(...shapes);
  $("plates").replaceChildren(...drawPlates(graph));
}

// Only what a node takes along, so that it follows the pointer in a large graph too.
function drawMoved(graph, node) {
  shapes[node].replaceChildren(...drawNode(graph, node).children);
  [...$("edges").children].forEach((edge, k) => {
    if (graph.edges[k].u === node || graph.edges[k].v === node) edge.replaceChildren(...drawEdge(graph, k).children);
  });
  $("plates").replaceChildren(...drawPlates(graph));
}

function around(boxes, margin) {
  const reach = (key, half, sign) => sign * Math.max(...boxes.map((each) => sign * each[key] + each[half] + margin));
  const [left, right, top, bottom] = [reach("x", "w", -1), reach("x", "w", 1), reach("y", "h", -1), reach("y", "h", 1)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, w: (right - left) / 2, h: (bottom - top) / 2 };
}

function drawPlates(graph) {
  const members = new Map();
  graph.nodes.forEach(({ said: { plate } }, k) => {
    const around = plate && Object.hasOwn(data.plates, plate) ? data.plates[plate] : plate ? [plate] : [];
    for (const name of around) members.set(name, [...(members.get(name) ?? []), k]);
  });
  const frames = []; // innermost first, so that each can go around those in it
  for (const [name, nodes] of [...members].sort(([, a], [, b]) => b.length - a.length).reverse()) {
    const runs = runsFor(name, data.plateLabels);
    const inner = frames.filter((frame) => frame.nodes.every((k) => nodes.includes(k)));
    const crossed = frames.filter((frame) => frame.nodes.some((k) => nodes.includes(k))).length - inner.length;
    const boxes = [...inner, ...nodes.map((k) => ({ ...graph.nodes[k], ...sizes[k] }))];
    const { x, y, w, h } = around(boxes, 11 + 8 * crossed);
    frames.push({ nodes, runs, x, y: y + 7, w: Math.max(w, widthOf(runs, 13) / 2 + 8), h: h + 7 });
  }
  return frames.flatMap(({ runs, x, y, w, h }) => [box({ x, y }, { w, h, r: 8 }, 0), lettered(runs, { x: x + w - 6, y: y + h - 11 }, 13)]);
}

// A few words beside a node, on the side that is farthest from the edges and other nodes.
function drawNote(graph, answer, junction, obstacles) {
  const [node, { w, h }] = [graph.nodes[junction.node], sizes[junction.node]];
  const below = junction.descent.at(-1);
  const state = below ? words("opened by", { node: labelOf(graph.nodes[below.from]) }) : (junction.status ?? words("unobserved"));
  const lines = [kindOf(graph, junction), state].filter(Boolean).map((line, k) => (k || junction.open ? line : `✗ ${line}`));
  const [halfWidth, halfHeight] = [Math.max(...lines.map((line) => line.length)) * 3.4, lines.length * 7];
  const near = obstacles.filter((point) => distance(point, node) < w + 2 * halfWidth + 60);
  const places = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]].map(([right, down]) => {
    const margin = right && down ? 2 : 11;
    const place = { x: node.x + right * (w + margin + halfWidth), y: node.y + down * (h + margin + halfHeight) };
    const covers = (point) => Math.abs(point.x - place.x) < halfWidth + 4 && Math.abs(point.y - place.y) < halfHeight + 4;
    return { ...place, cost: near.filter(covers).length };
  });
  const { x, y } = places.reduce((best, place) => (place.cost < best.cost ? place : best));
  obstacles.push(...filled({ x, y }, { w: halfWidth, h: halfHeight }));
  return lines.map((line, k) => element("svg:text", { x, y: y - halfHeight + 11 + 14 * k }, line));
}

const spaced = (from, to) => Array.from({ length: Math.min(Math.ceil((to - from) / 8), 200) + 1 }, (_, k) => from + 8 * k);
const filled = ({ x, y }, { w, h }) => spaced(x - w, x + w).flatMap((x) => spaced(y - h, y + h).map((y) => ({ x, y })));

function drawAnswer(graph, answer, paired) {
  const band = (style) => (step) => element("svg:path", { class: style, d: `M${paths[step.edge].map(xy).join("L")}` });
  const frame = (style, grown, r) => (k) => box(graph.nodes[k], { ...sizes[k], r: r ?? sizes[k].r }, grown, style);
  const blockers = answer?.blocked.map((trail) => trail.blocker) ?? [];
  const junctions = answer?.witness?.junctions ?? blockers;
  $("bands").replaceChildren(
    ...(paired ? [] : (answer?.reached ?? [])).map(frame("reached", 5)),
    ...(answer?.blocked ?? []).flatMap((trail) => trail.path.map(band("blocked"))),
    ...(answer?.witness ? junctions : []).flatMap((junction) => junction.descent.map(band("opening"))),
    ...(answer?.witness?.path ?? []).map(band("active")),
    ...blockers.map((junction) => frame("blocker", 6, -4)(junction.node)),
  );
  const lit = new Set(answer?.witness?.path.map((step) => step.edge));
  [...$("edges").children].forEach((edge, k) => edge.classList.toggle("lit", lit.has(k)));
  const noted = junctions.length > 40 ? junctions.filter((each) => each.collider).slice(0, 40) : junctions;
  const along = (points) => points.slice(1).flatMap((b, k) => spaced(0, distance(points[k], b) - 4).map((d) => toward(points[k], b, d)));
  const centres = noted.map((junction) => graph.nodes[junction.node]);
  const isNear = ({ x, y }) => centres.some((centre) => Math.abs(centre.y - y) < 150 && Math.abs(centre.x - x) < 400);
  const obstacles = [
    ...paths.filter((points) => points.some(isNear)).flatMap(along).filter(isNear),
    ...graph.nodes.flatMap((node, k) => (isNear(node) ? filled(node, sizes[k]) : [])),
  ];
  $("notes").replaceChildren(...noted.flatMap((junction) => drawNote(graph, answer, junction, obstacles)));
}

// The view: the point of the drawing at the centre of the canvas, and the pixels to a unit.
const view = { x: 0, y: 0, scale: 1, fitted: true };

function look(changes) {
  Object.assign(view, changes);
  const { width, height } = $("canvas").getBoundingClientRect();
  const [w, h] = [width / view.scale, height / view.scale];
  $("canvas").setAttribute("viewBox", `${view.x - w / 2} ${view.y - h / 2} ${w} ${h}`);
}

function fit(graph) {
  if (!graph.nodes.length) return look({ x: 0, y: 0, scale: 1, fitted: true });
  const { x, y, width, height } = $("graph").getBBox();
  const room = $("canvas").getBoundingClientRect();
  const covered = room.bottom - $("zoom").getBoundingClientRect().top; // by the buttons
  const forNotes = room.width < 500 ? 70 : 170; // on a phone, the names need the room more
  const scale = Math.min(room.width / (width + forNotes), (room.height - covered) / (height + 50), 1.7) || 1;
  look({ x: x + width / 2, y: y + (height + covered / scale) / 2, scale, fitted: true });
}

function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = $("canvas").getBoundingClientRect();
  return { x: view.x + (clientX - left - width / 2) / view.scale, y: view.y + (clientY - top - height / 2) / view.scale };
}

function zoom(factor, about = view) {
  const scale = Math.min(Math.max(view.scale * factor, 0.002), 6);
  const share = view.scale / scale;
  look({ x: about.x + (view.x - about.x) * share, y: about.y + (view.y - about.y) * share, scale, fitted: false });
}

// Bring a node into view, as when the keyboard reaches it.
function reveal(node) {
  const { x, y, width, height } = $("canvas").viewBox.baseVal;
  if (node.x < x || node.x > x + width || node.y < y || node.y > y + height) look({ x: node.x, y: node.y, fitted: false });
}
