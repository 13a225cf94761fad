"""What the page says. A name in braces is a gap that the page fills."""

SENTENCES = {
    # The question.
    "start": "Click two nodes.",
    "too few": "Add at least two nodes.",
    "given": " given {nodes}",
    "more": " and {count} more",
    "reaches": "{x} is connected to {nodes}{given}.",
    "reaches none": "{x} is independent of every other node{given}.",
    "separated": "{x} and {y} are independent{given}.",
    "connected": "{x} and {y} are connected{given}.",
    "first": "The page says whether they are independent, and why.",
    "second": "Now click a second node.",
    "observe": "Click other nodes to observe them. Click any again to let it go.",
    # The reason.
    "member": ", in one graph of the class",
    "active": "This trail is active{note}:",
    "caution": "So the graph does not make them independent, though particular numbers could.",
    "no trail": "No trail joins them.",
    "blocked": "Every trail is blocked{note}, at one of the nodes named here:",
    "blocked below": (
        "Every trail is blocked{note}, at one of the nodes named here or at a collider below one:"
    ),
    "blocked at more": "Every trail is blocked{note}, at such nodes as these:",
    "known": "{node} is {status}, so nothing more can be learned about it.",
    "plates": "A node in a plate stands for all its copies together.",
    "opened by": "opened by {node}",
    "unobserved": "unobserved",
    # Clicks that can't be taken.
    "hidden": "{node} is hidden (latent), so no one can observe it.",
    "constant": "{node} is {status}, so it always counts as observed.",
    "not asked": "{node} is not offered here. Choose among {nodes}.",
    "not observed": "{node} is not offered here. You can observe {nodes}.",
    "none observed": "This page is about what holds when nothing is observed.",
    "not found": "No node is called {node}.",
    # Editing.
    "editing": "Edit the graph.",
    "editing nothing": "Click a node or an edge to change it, and drag a node to move it.",
    "editing node": "Click another node to draw an edge to it.",
    "editing edge": "Reverse or remove this edge.",
    "cycle": "That would make a cycle: {cycle}.",
    "self-loop": "{node} can't have an edge to itself.",
    "no name": "A node needs a name.",
    "taken": "There is a node called {node} already.",
    "time": "{node} is a name in time, which the page can't take. See indep unroll.",
    "no parents": "A deterministic node needs parents, so the edges must be arrows.",
    "kinds": (
        "The page changes the edges only of a graph with → and ↔, or with — alone. "
        "For any other, change its text and run indep explore again."
    ),
    "place": "Line {line}, column {column}: {cause}",
    "expected": "expected {wanted}, found {found}.",
    "attribute": "the page knows no attribute {found} in this place.",
    "position": 'The position of {node} must be two numbers, as in pos="0,100".',
    "too long": "The text is longer than {most} characters.",
    "too large": "The page takes at most {nodes} nodes and {edges} edges.",
    # Links and copies.
    "no such question": "This link asks a question that the page does not have.",
    "damaged link": "The graph in this link can't be read, so this is the page's own. {cause}",
    "link copied": "The link is copied.",
    "text copied": "The graph is copied as arrow text, with its positions.",
    "link not copied": "The browser would not copy the link. It is in the address bar.",
    "text not copied": "The browser would not copy the text. It is selected in the box.",
}

# For each mark: the class of its key, a selector that finds it when it is shown, and its meaning.
LEGEND = [
    ("asked", ".node.asked", "asked about"),
    ("given", ".node.given", "observed"),
    ("latent", ".node.latent", "hidden (latent)"),
    ("fixed", ".node.fixed", "fixed: a constant"),
    ("deterministic", ".node.deterministic", "a function of its parents"),
    ("selected", ".node.selected", "selected: always observed"),
    ("observable", ".node.observable", "can be observed"),
    ("plate", "#plates rect", "a plate: many copies"),
    ("sign spouse", ".edge polygon + polygon", "a hidden common cause"),
    ("sign circle", ".edge circle", "an end that is not known"),
    ("reached", "#bands .reached", "connected to the first node"),
    ("band active", "#bands .active", "active trail"),
    ("band opening", "#bands .opening", "down to what opens a collider"),
    ("band blocked", "#bands .blocked", "blocked trail"),
    ("blocker", "#bands .blocker", "blocks a trail (✗)"),
    ("chosen", ".node.chosen, .edge.chosen", "being edited"),
    ("on-cycle", ".node.on-cycle", "on the cycle that was refused"),
]
