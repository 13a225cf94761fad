// The state of the page, how it is shown, and the address that keeps it.

const hasAddress = location.protocol !== "about:"; // a frame in a notebook has none
const noQuestion = () => ({ x: null, y: null, given: [] });
let graph = data.graph;
let question = noQuestion();
let editing = false;
let selection = {}; // while editing, a `node` or an `edge`
const earlier = []; // the graphs and questions that undo goes back to

const [notAsked, notObserved] = [new Set(data.notAsked), new Set(data.notObserved)];
const canAsk = (node) => !notAsked.has(graph.nodes[node].name);
const isHidden = (node) => "latent" in graph.nodes[node].said && !data.observedLatent.includes(graph.nodes[node].name);
const constant = (node) => ["fixed", "selected"].find((role) => role in graph.nodes[node].said);
const canObserve = (node) => !isHidden(node) && !constant(node) && !notObserved.has(graph.nodes[node].name);
const all = (test) => [...graph.nodes.keys()].filter(test);

// Changing the question. Each returns a notice if it can't be done.

function choose(side, node) {
  const { x, y, given } = question;
  if (node === x || node === y) {
    const other = node === x ? y : x;
    if (question[side] === node) question = { x: other, y: null, given };
    else if (y !== null) question = { x: y, y: x, given };
    return;
  }
  if (!canAsk(node)) return say("not asked", { node: named(graph, node), nodes: listed(graph, all(canAsk)) });
  question = { x, y, [x === null ? "x" : side]: node, given: given.filter((each) => each !== node) };
}

function observe(node) {
  const values = { node: named(graph, node), status: constant(node), nodes: listed(graph, all(canObserve)) };
  if (!canObserve(node))
    return say(constant(node) ? "constant" : isHidden(node) ? "hidden" : all(canObserve).length ? "not observed" : "none observed", values);
  if (node === question.x || node === question.y) choose(node === question.x ? "x" : "y", node);
  const { given } = question;
  question = { ...question, given: all((each) => given.includes(each) !== (each === node)) };
}

// The first two clicks choose the pair, later ones observe, and a second click takes one back.
function clicked(node) {
  const { x, y, given } = question;
  if (node === x || node === y) return choose(node === x ? "x" : "y", node);
  return y === null && !given.includes(node) ? choose(x === null ? "x" : "y", node) : observe(node);
}

function act(change) {
  try {
    show(change());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(error.message);
    for (const k of all((node) => error.cycle?.includes(graph.nodes[node].name))) shapes[k].classList.add("on-cycle");
  }
  writeAddress();
}

function show(notice = "") {
  const { x, y, given } = question;
  const answer = x === null ? null : solve(graph, x, y, given);
  const reached = new Set(answer?.reached);
  drawAnswer(graph, answer, y !== null);
  shapes.forEach((shape, node) => {
    const states = { first: node === x, second: node === y, observed: given.includes(node), reached: y === null && reached.has(node) };
    const looks = { asked: node === x || node === y, given: states.observed, "on-cycle": false, chosen: selection.node === node };
    looks.observable = data.notObserved.length > 0 && canObserve(node);
    for (const [look, on] of Object.entries(looks)) shape.classList.toggle(look, on);
    const said = [...data.roles.filter((role) => role in graph.nodes[node].said), ...Object.keys(states).filter((key) => states[key])];
    const spoken = [labelOf(graph.nodes[node]), ...said].join(", ");
    if (shape.getAttribute("aria-label") !== spoken) shape.setAttribute("aria-label", spoken);
  });
  [...$("edges").children].forEach((edge, k) => {
    edge.classList.toggle("chosen", selection.edge === k);
    if (!editing) edge.removeAttribute("tabindex");
    else if (!edge.hasAttribute("tabindex")) edge.setAttribute("tabindex", 0);
  });
  const fill = (id, ...parts) => $(id).replaceChildren(...parts.flat(Infinity));
  document.body.dataset.outcome = y === null ? "" : answer.witness ? "connected" : "separated";
  fill("notice", notice);
  fill("headline", editing && x === null ? say("editing") : headline(graph, question, answer));
  fill("why", explanation(graph, question, answer));
  fill("hint", say(editing ? `editing ${Object.keys(selection)[0] ?? "nothing"}` : x === null ? "first" : y === null ? "second" : "observe"));
  for (const item of $("legend").children) item.hidden = !document.querySelector(item.dataset.shown);
  $("find").hidden = graph.nodes.length <= 20;
  showEditor();
}

// The address, such as #x=D&y=S&given=L, with the graph too once it differs from the page's own.

function writeAddress() {
  if (!hasAddress) return;
  const { x, y, given } = question;
  const parts = [["x", x], ["y", y], ...given.map((node) => ["given", node])].filter(([, node]) => node !== null);
  const query = new URLSearchParams(parts.map(([key, node]) => [key, graph.nodes[node].name]));
  if (graph !== data.graph) query.set("graph", toText(graph));
  // Without a question, the bare address would open the page's own first one.
  const hash = `#${`${query}` || (data.start ? "empty" : "")}`;
  if (hash !== (location.hash || "#")) history.replaceState(null, "", hash);
}

function readAddress() {
  let notice = "";
  [graph, question, selection] = [data.graph, noQuestion(), {}];
  try {
    // An escaped character takes up to twelve in an address.
    if (location.hash.length > 12 * data.limits.characters) throw new Refusal(words("too long", { most: data.limits.characters }));
    const query = new URLSearchParams(location.hash.slice(1));
    if (query.has("graph")) graph = placed(checked(fromText(query.get("graph"))), { nodes: [] });
    const number = new Map(graph.nodes.map((node, k) => [node.name, k]));
    const numbers = (key) => query.getAll(key).map((name) => number.get(name));
    const [xs, ys, zs] = (!location.hash && data.start) || ["x", "y", "given"].map(numbers);
    const named = [...xs, ...ys, ...zs];
    const fits = ys.length <= xs.length && xs.length <= 1 && new Set(named).size === named.length && !named.includes(undefined);
    const strays = [...query.keys()].filter((key) => !["x", "y", "given", "graph", "empty"].includes(key));
    if (!fits || strays.length || ![...xs, ...ys].every(canAsk) || !zs.every(canObserve)) notice = words("no such question");
    else question = { x: xs[0] ?? null, y: ys[0] ?? null, given: zs.toSorted((a, b) => a - b) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notice = words("damaged link", { cause: error.message });
  }
  drawGraph(graph);
  show(notice);
  fit(graph);
}
