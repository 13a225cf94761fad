// Mouse, touch and keyboard.

const canvas = $("canvas");
const SMALL = 100; // nodes
const targetOf = (event) => {
  const { node, edge } = event.target.closest("[data-node], [data-edge]")?.dataset ?? {};
  return node ? { node: +node } : edge ? { edge: +edge } : {};
};

// Where nodes are smaller than a fingertip, a press beside one is meant for it.
function aimedAt(event) {
  const target = targetOf(event);
  if (editing || target.node !== undefined || view.scale > 0.8) return target;
  const point = pointAt(event);
  const away = (k) => distance(point, graph.nodes[k]) * view.scale;
  return { node: all((k) => away(k) < 22).sort((a, b) => away(a) - away(b))[0] };
}

function activate({ node, edge }, event) {
  if (editing) act(() => void (node === undefined ? (selection = edge === undefined ? {} : { edge }) : picked(node)));
  else if (node !== undefined) act(() => (event.shiftKey ? choose("y", node) : clicked(node)));
}

// A press that stays put is a click. Otherwise it drags a node or the view, and two fingers zoom.
const pointers = new Map();
let press;

// Chromium takes a quick swipe for a fling, and spends the next tap on stopping it. The listener
// is on what was touched, because a dragged node leaves the page and its touches go with it.
const preventFling = (event) => press?.moved && event.preventDefault();
canvas.addEventListener("touchstart", ({ target }) => target.addEventListener("touchmove", preventFling, { passive: false }), { passive: false });
canvas.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  pointers.set(event.pointerId, event);
  press = pointers.size === 1 ? { target: aimedAt(event), start: event, moved: false } : { target: {}, moved: true };
});
addEventListener("pointermove", (event) => {
  const last = pointers.get(event.pointerId);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  if (!last || (!press.moved && apart(event, press.start) < 6)) return;
  const [from, to] = [pointAt(last), pointAt(event)];
  const other = [...pointers.values()].find((each) => each !== last);
  const node = graph.nodes[press.target.node];
  if (!press.moved) canvas.setPointerCapture(event.pointerId); // a dragged node is drawn anew
  if (other) zoom(apart(event, other) / (apart(last, other) || 1), pointAt(other));
  else if (editing && node) {
    move(press.target.node, { x: node.x + to.x - from.x, y: node.y + to.y - from.y }, !press.moved);
    if (graph.nodes.length <= SMALL) show(); // in a larger graph, the answer follows at the end
  } else look({ x: view.x + from.x - to.x, y: view.y + from.y - to.y, fitted: false });
  pointers.set(event.pointerId, event);
  press.moved = true;
});
addEventListener("pointerup", (event) => {
  if (!pointers.delete(event.pointerId)) return;
  if (!press.moved) activate(press.target, event);
  else if (editing) act(() => {});
});
addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
// A screen reader clicks without a pointer.
canvas.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && activate(targetOf(event), event));
canvas.addEventListener("dblclick", (event) => editing && event.target === canvas && act(() => addNode(pointAt(event))));
canvas.addEventListener("wheel", (event) => {
  if (!hasAddress && !event.ctrlKey) return; // in a notebook the wheel scrolls the notebook
  event.preventDefault();
  zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100) / 400), pointAt(event));
}, { passive: false });

const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const VIEW_KEYS = { "+": "closer", "=": "closer", "-": "farther", 0: "fit" };
const EDIT_KEYS = { delete: "remove", backspace: "remove", r: "reverse", l: "latent", n: "add" };
const ASK_KEYS = { 1: (node) => choose("x", node), 2: (node) => choose("y", node), o: observe };

function nearest(from, [right, down]) {
  const cost = (k) => {
    const [dx, dy] = [graph.nodes[k].x - graph.nodes[from].x, graph.nodes[k].y - graph.nodes[from].y];
    const ahead = dx * right + dy * down;
    return ahead > 1 ? ahead + 2 * Math.abs(dx * down - dy * right) : Infinity;
  };
  return all(() => true).reduce((best, k) => (cost(k) < cost(best) ? k : best), from);
}

canvas.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [target, way, key] = [targetOf(event), WAYS[event.key], event.key.toLowerCase()];
  const { node } = target;
  if (key === "enter" || key === " ") activate(target, event);
  else if (key in VIEW_KEYS) $(VIEW_KEYS[key]).click();
  else if (way && node === undefined) look({ x: view.x + (40 * way[0]) / view.scale, y: view.y + (40 * way[1]) / view.scale, fitted: false });
  else if (way && editing && event.shiftKey) {
    selection = target;
    act(() => move(node, { x: graph.nodes[node].x + 10 * way[0], y: graph.nodes[node].y + 10 * way[1] }, !event.repeat));
  } else if (way) shapes[nearest(node, way)].focus({ preventScroll: true });
  else if (editing && (key in EDIT_KEYS || key === "f2")) {
    if (Object.keys(target).length) selection = target;
    show();
    if (key === "f2") $("name").focus();
    else $(EDIT_KEYS[key]).click();
  } else if (key in ASK_KEYS && node !== undefined) act(() => ASK_KEYS[key](node));
  else return;
  event.preventDefault();
});
canvas.addEventListener("focusin", (event) => targetOf(event).node !== undefined && reveal(graph.nodes[targetOf(event).node]));

addEventListener("keydown", (event) => {
  if (event.target.closest("input, textarea")) return;
  if (event.key === "Escape") act(() => void (editing ? (selection = {}) : (question = noQuestion())));
  if (event.key === "z" && (event.ctrlKey || event.metaKey)) $("undo").click();
});

// The text is shown where the browser keeps a page away from the clipboard.
async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    show(words(`${what} copied`));
  } catch {
    editing ||= what === "text";
    textShown = null;
    show(words(`${what} not copied`));
    if (what === "text") $("text").select();
  }
}

let found; // the node that was last looked for

// Zoom in on the node of that name or, failing that, on the first whose name has it.
function find(typed) {
  const names = (k) => [graph.nodes[k].name, labelOf(graph.nodes[k])];
  [found] = [...all((k) => names(k).includes(typed)), ...all((k) => names(k).some((name) => name.toLowerCase().includes(typed.toLowerCase())))];
  if (found === undefined) return words("not found", { node: typed });
  look({ x: graph.nodes[found].x, y: graph.nodes[found].y, scale: Math.max(view.scale, 1), fitted: false });
}

const BUTTONS = {
  closer: () => zoom(1.4),
  farther: () => zoom(1 / 1.4),
  fit: () => fit(graph),
  clear: () => act(() => void (question = noQuestion())),
  edit: () => act(() => void ([editing, selection] = [!editing, {}])),
  "copy-link": () => copy(location.href, "link"),
  "copy-text": () => copy(toText(graph), "text"),
};
for (const [id, run] of Object.entries(BUTTONS)) $(id).addEventListener("click", run);
for (const [id, run] of Object.entries(EDITS)) $(id).addEventListener("click", () => act(run));
$("name").addEventListener("change", () => act(() => rename($("name").value.trim())));
$("name").addEventListener("keyup", (event) => event.key === "Enter" && shapes[selection.node]?.focus());
$("name").addEventListener("focus", () => $("name").select());
$("find").addEventListener("focus", () => {
  $("find").select();
  $("names").replaceChildren(...graph.nodes.map((node) => element("option", { value: labelOf(node) })));
});
$("find").addEventListener("change", () => $("find").value.trim() && show(find($("find").value.trim())));
$("find").addEventListener("keyup", (event) => event.key === "Enter" && shapes[found]?.focus({ preventScroll: true }));
addEventListener("hashchange", readAddress);

$("copy-link").hidden = !hasAddress;
document.documentElement.classList.toggle("in-notebook", !hasAddress);
$("waiting").remove();
document.querySelector("main").hidden = false;
readAddress();
new ResizeObserver(() => (view.fitted ? fit(graph) : look({}))).observe($("drawing"));
