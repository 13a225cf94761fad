// The page knows nothing of graphs: it keeps a question, and looks its answer up in `data`.

const $ = (id) => document.getElementById(id);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack($("data").textContent);
const svg = $("drawing").querySelector("svg");
const marks = [...svg.children].slice(-data.layers.length);
const shapes = data.nodes.map((_, node) => svg.querySelector(`.node-${node}`));
const hasAddress = location.protocol !== "about:"; // a frame in a notebook has none

let x, y, given, tool;

const canAsk = (node) => node in data.reaches.table;
const canObserve = (node) => data.observable.includes(node);
const observed = () => data.observable.filter((node) => given.has(node));
const named = (nodes) => nodes.map((node) => data.nodes[node].html).join(", ");

// Changing the question. Each of these returns a notice if it can't be done.

function reset() {
  [x, y, given] = [null, null, new Set()];
}

function choose(side, node) {
  if (!canAsk(node)) {
    const askable = Object.keys(data.reaches.table);
    return `${named([node])} can't be chosen on this page. These can: ${named(askable)}.`;
  }
  given.delete(node);
  if (side === "x") [x, y] = node === x ? [y, null] : [node, node === y ? x : y];
  else if (x === null) x = node;
  else if (node !== x) y = node === y ? null : node;
  else return `${named([node])} is the first node already.`;
}

function observe(node) {
  if (!canObserve(node)) {
    const others = data.observable.length ? ` These can: ${named(data.observable)}.` : "";
    return `${named([node])} can't be observed on this page.${others}`;
  }
  if (node === x || node === y) choose(node === x ? "x" : "y", node);
  if (!given.delete(node)) given.add(node);
}

function act(action, node) {
  const notice = action === "given" ? observe(node) : choose(action, node);
  if (!notice) tool = x === null ? "x" : "given";
  show(notice);
  writeAddress();
}

function click(node, event) {
  if (event.shiftKey) act("y", node);
  else if (tool === "given" && (node === x || node === y)) act(node === x ? "x" : "y", node);
  else act(tool, node);
}

function startAgain() {
  reset();
  tool = "x";
  show();
  writeAddress();
}

// Showing the answer.

function show(notice = "") {
  const evidence = data.observable.reduce((bits, node, k) => bits | (given.has(node) << k), 0);
  const find = (answers, key) => answers.list[answers.table[key][evidence]];
  const reach = x === null ? null : find(data.reaches, x);
  const verdict = y === null ? null : find(data.verdicts, [Math.min(x, y), Math.max(x, y)]);

  const on = new Set([null, ...(reach?.layers ?? []), ...(verdict?.layers ?? [])]);
  marks.forEach((mark, k) => mark.classList.toggle("off", !on.has(data.layers[k])));
  svg.classList.toggle("paired", verdict !== null);
  shapes.forEach((shape, node) => {
    const asked = node === x || node === y;
    shape.classList.toggle("asked", asked);
    shape.classList.toggle("given", given.has(node));
    const states = [
      node === x && "first node",
      node === y && "second node",
      given.has(node) && "observed",
      reach?.nodes.includes(node) && "reached",
    ];
    shape.setAttribute("aria-label", [data.nodes[node].text, ...states.filter(Boolean)].join(", "));
  });

  const outcome = verdict ? (verdict.holds ? "separated" : "connected") : "";
  $("tools").querySelector(`[value=${tool}]`).checked = true;
  $("answer").className = $("outcome").textContent = outcome;
  $("notice").innerHTML = notice;
  $("headline").innerHTML = headline(reach, verdict);
  $("why").innerHTML = verdict?.why ?? "";
  $("hint").textContent = hint();
  $("copy").textContent = "Copy link";
}

function headline(reach, verdict) {
  const evidence = named(observed());
  if (verdict) return `${named([x])} ⊥ ${named([y])}${evidence && " | "}${evidence}${verdict.finding}`;
  if (!reach) return "Choose a node.";
  const condition = evidence && ` with ${evidence} observed`;
  return `${named([x])} reaches ${named(reach.nodes) || "no other node"}${condition}.`;
}

function hint() {
  if (x === null) return "The nodes that an active trail joins to it will light up.";
  if (tool === "x") return "Click the node that is to be the first.";
  if (tool === "y") return "Click the node that is to be the second.";
  if (y === null) return "Click other nodes to observe them. Choose a second node to see why it is reached, or why not.";
  return "";
}

// The address, such as #x=D&y=S&given=L.

function writeAddress() {
  if (!hasAddress) return;
  const parts = [["x", x], ["y", y], ...observed().map((node) => ["given", node])];
  const chosen = parts.filter(([, node]) => node !== null);
  const query = new URLSearchParams(chosen.map(([key, node]) => [key, data.nodes[node].name]));
  // Without a question, the bare address would open the page's own first one.
  history.replaceState(null, "", `#${`${query}` || (data.start ? "empty" : "")}`);
}

function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  const numbers = (key) => query.getAll(key).map((name) => data.nodes.findIndex((node) => node.name === name));
  const [xs, ys, zs] = (!location.hash && data.start) || ["x", "y", "given"].map(numbers);
  const all = [...xs, ...ys, ...zs];
  const fits =
    ys.length <= xs.length && xs.length <= 1 && new Set(all).size === all.length &&
    [...xs, ...ys].every(canAsk) && zs.every(canObserve);
  reset();
  if (fits) [x, y, given] = [xs[0] ?? null, ys[0] ?? null, new Set(zs)];
  tool = x === null ? "x" : "given";
  show(fits ? "" : "This link asks a question that the page does not have.");
}

// The keyboard.

const ACTIONS = { 1: "x", 2: "y", o: "given", O: "given" };
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centre(shape) {
  const box = shape.firstElementChild.getBBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function nearest(from, [right, down]) {
  const [x0, y0] = centre(from);
  const cost = (shape) => {
    const [x1, y1] = centre(shape);
    const ahead = (x1 - x0) * right + (y1 - y0) * down;
    return ahead > 1 ? ahead + 2 * Math.abs((x1 - x0) * down - (y1 - y0) * right) : Infinity;
  };
  return shapes.reduce((best, shape) => (cost(shape) < cost(best) ? shape : best), from);
}

function press(node, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" || event.key === " ") click(node, event);
  else if (event.key in ACTIONS) act(ACTIONS[event.key], node);
  else if (event.key in WAYS) nearest(shapes[node], WAYS[event.key]).focus();
  else return;
  event.preventDefault();
}

// Wiring.

const fewObservable = document.querySelector(".key.observable") !== null;
svg.setAttribute("role", "group");
svg.setAttribute("aria-label", svg.querySelector("title").textContent);
svg.querySelector("title").remove(); // it would follow the pointer as a tooltip
shapes.forEach((shape, node) => {
  shape.setAttribute("role", "button");
  shape.setAttribute("tabindex", 0);
  shape.classList.toggle("observable", fewObservable && canObserve(node));
  shape.addEventListener("click", (event) => click(node, event));
  shape.addEventListener("keydown", (event) => press(node, event));
});
$("tools").addEventListener("change", (event) => {
  tool = event.target.value;
  show();
});
$("clear").addEventListener("click", startAgain);
$("copy").hidden = !hasAddress || !navigator.clipboard;
$("copy").addEventListener("click", () =>
  navigator.clipboard.writeText(location.href).then(
    () => ($("copy").textContent = "Copied"),
    () => show("The browser would not copy the link. It is in the address bar."),
  ),
);
addEventListener("keydown", (event) => event.key === "Escape" && startAgain());
addEventListener("hashchange", readAddress);

document.documentElement.classList.toggle("in-notebook", !hasAddress);
readAddress();
$("waiting").remove();
document.querySelector("main").hidden = false;
$("drawing").scrollLeft = ($("drawing").scrollWidth - $("drawing").clientWidth) / 2;
