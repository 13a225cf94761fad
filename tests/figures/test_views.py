"""Each figure shows the facts of its result."""

import pytest
from hypothesis import given, settings

import indep
from indep import Claim, Graph, IndepError, TooLargeError, draw
from indep.figures import bayes_ball_card, factor_graph, images, junction_card, markov_properties
from indep.models import explain_query
from tests.figures.svgs import faults, having, lettered, nodes, parse, shape, texts
from tests.strategies import graphs, questions

STUDENT = indep.example("student")
KITE = Graph("A -- B -- C -- A; B -- D -- C; D -- E")


def count(figure, *classes):
    return len(having(parse(figure), *classes))


def framed(figure):
    frames = [shape(element).centre for element in having(parse(figure), "blocker")]
    return [n for n, at in nodes(figure).items() if any(abs(at.centre - f) < 1 for f in frames)]


def test_an_active_trail():
    figure = draw(indep.check(STUDENT, "D _|_ S | L"))
    assert texts(figure, "asked") == ["D", "S"]
    assert texts(figure, "given") == ["L"]
    assert (count(figure, "active"), count(figure, "opening")) == (3, 1)
    assert texts(figure, "note") == ["collider,", "opened by L", "fork,", "unobserved"]
    assert texts(figure, "caption") == ["active: D → G ← I → S"]
    assert parse(figure).findtext("title") == "D and S given L: d-connected"
    assert "opened by its observed descendant L" in parse(figure).findtext("desc")


def test_a_blocked_trail():
    figure = draw(indep.check(STUDENT, "D _|_ S | I, L"))
    assert (count(figure, "blocked"), count(figure, "active"), framed(figure)) == (3, 0, ["I"])
    assert texts(figure, "warning") == ["✗ fork,", "observed"]


@settings(max_examples=40)
@given(questions(graphs(latent=True)))
def test_every_node_and_edge_is_drawn_once_under_its_index(question):
    graph, x, y, observed = question
    verdict = indep.check(graph, Claim(x, y, observed))
    figure = draw(verdict)
    root = parse(figure)
    assert [texts(figure, f"node-{k}") for k in range(len(graph.nodes))] == [
        [node] for node in graph.nodes
    ]
    for k, (_, mark, _) in enumerate(graph.edges):
        (edge,) = having(root, f"edge-{k}")
        assert len(edge.findall("polygon")) == {"--": 0, "->": 1, "<->": 2}[mark]
    assert set(texts(figure, "latent")) == graph.latent
    assert set(texts(figure, "given")) == set(observed)
    assert count(figure, "active") == (0 if verdict.holds else len(verdict.witness.edges))


def test_a_blanket():
    figure = draw(indep.explain_blanket(STUDENT, "I"))
    assert texts(figure, "note") == ["co-parent", "child", "child"]
    assert texts(figure, "node", "faded") == ["L"]
    assert texts(figure, "caption") == ["I ⊥ L | D, G, S"]


def test_undirected_separation_has_two_regions_or_a_path():
    apart, joined = (draw(indep.check(KITE, f"A _|_ E | {node}")) for node in "DB")
    assert (count(apart, "near-side"), count(apart, "far-side")) == (1, 1)
    assert texts(joined, "caption") == ["active: A — C — D — E"]


def test_at_most_six_panels_and_then_a_count():
    many = Graph([edge for k in range(9) for edge in (("x", k), (k, "y"))])
    figure = draw(indep.trails(many, "x", "y"))
    assert count(figure, "node-0") == 6
    assert texts(figure, "caption")[-1] == "and 3 more"


def test_reachable():
    figure = draw(indep.bayes_ball(STUDENT, "D").reach)
    assert (count(figure, "reached"), texts(figure, "node", "faded")) == (2, ["I", "S"])


def test_bayes_ball_goes_move_by_move_on_one_canvas():
    frames = draw(indep.bayes_ball(STUDENT, "D", given="L")).frames
    assert len(frames) == 6
    assert texts(frames[2], "caption") == ["3: L is observed, so the ball bounces back"]
    assert texts(frames[2], "note") == ["1", "2", "3"]
    assert len({parse(frame).get("viewBox") for frame in frames}) == 1
    assert all(nodes(frame) == nodes(frames[0]) for frame in frames)


def test_a_bar_stands_only_where_the_ball_is_blocked():
    assert count(draw(indep.bayes_ball(STUDENT, "D", given="L")), "stop") == 0  # S is a leaf
    assert count(draw(indep.bayes_ball(STUDENT, "L", given="I")), "stop") == 1


def test_moralization_ends_with_what_is_lost():
    graph, married, moral = draw(indep.explain_moralization(STUDENT)).frames
    assert [count(frame, "added") for frame in (graph, married, moral)] == [0, 1, 1]
    assert "polygon" in married.svg
    assert "polygon" not in moral.svg
    assert texts(moral, "caption") == ["lost, for example: D ⊥ I"]


def test_the_moral_ancestral_graph_drops_nodes_and_moves_none():
    first, _, last = draw(indep.explain_moralization(STUDENT, "D _|_ S | G")).frames
    assert texts(first, "node", "faded") == ["L"]
    assert nodes(last) == {name: at for name, at in nodes(first).items() if name != "L"}
    assert texts(last, "caption")[0] == "active: D — I — S"


def test_the_cards():
    verdicts = [caption.partition(":")[0] for caption in texts(draw(junction_card()), "caption")]
    assert verdicts == ["active"] * 2 + ["blocked"] * 4 + ["active"] * 2
    assert texts(draw(bayes_ball_card()), "caption") == [
        "it passes to the children",
        "it passes to the parents and children",
        "it bounces back to the parents",
        "it stops",
    ]


@pytest.mark.parametrize("graph", [KITE, STUDENT, indep.example("asia")])
def test_the_three_properties_state_true_claims(graph):
    claims = [str(panel.caption).split("\n")[0] for panel in markov_properties(graph).panels]
    assert len(claims) == 3
    assert indep.check(graph, claims)


def test_cliques_and_factors():
    assert texts(draw(indep.maximal_cliques(KITE)), "heading") == ["3 maximal cliques"]
    assert count(draw(factor_graph(KITE)), "factor") == 3
    assert count(draw(factor_graph(STUDENT)), "edge") == 9
    assert count(draw(factor_graph(indep.moralize(indep.example_model("student")))), "factor") == 5


def test_the_members_of_a_class_share_positions():
    root = parse(draw(indep.equivalent_dags("A -> B -> C; B -> D <- E")))
    places = [[shape(g[0]).centre for g in having(root, f"node-{k}")] for k in range(5)]
    assert len(places[0]) == 3
    for node in places:
        assert [at - node[0] for at in node] == pytest.approx(
            [at - places[0][0] for at in places[0]], abs=0.2
        )


def test_two_graphs_with_the_claim_that_parts_them():
    figure = draw(indep.equivalent("A -> B -> C", "A -> B <- C"))
    assert texts(figure, "banner") == ["Not equivalent: A ⊥ C | B"]
    assert (count(figure, "blocked"), count(figure, "active")) == (2, 2)
    hidden = draw(indep.equivalent("A <-> B", "A <- U -> B; U [latent]"))
    assert (texts(hidden, "latent"), faults(hidden)) == (["U"], [])


def test_a_separator_or_what_stands_in_its_way():
    assert framed(draw(indep.explain_separator("A -> B -> C", "A", "C"))) == ["B"]
    none = draw(indep.explain_separator("A <- U -> B; U [latent]", "A", "B"))
    assert texts(none, "note") == ["fork,", "latent"]


def test_a_repair_shows_before_and_after():
    before, after = draw(indep.check(STUDENT, "G _|_ S").repair()).frames
    assert (count(before, "active"), framed(after)) == (2, ["I"])


def test_a_table_names_its_child_over_the_columns():
    model = indep.example_model("burglary")
    assert texts(draw(model), "cell").count("JohnCalls") == 1


def test_equivalent_graphs_mark_the_edges_that_differ():
    assert count(draw(indep.equivalent("A -> B -> C", "A <- B -> C")), "turned") == 2
    assert count(draw(indep.equivalent("A -- B -- C", "C -- B -- A")), "turned") == 0


def test_several_blockers_are_alternatives():
    figure = draw(indep.check("A -> B -> D <- C <- A", "A _|_ D | B, C"))
    assert texts(figure, "caption") == ["each of the 2 trails is blocked at B or C"]


def test_tables_and_bars():
    model = indep.example_model("student")
    assert {"P(L | G)", "0.99", "0.08"} <= set(texts(draw(model), "cell"))
    frames = draw(explain_query(model, "I", given={"G": "g3", "D": "d1"})).frames
    assert [texts(frame, "cell")[-1] for frame in frames] == ["0.30", "0.08", "0.11"]
    bar, track = (having(parse(frames[0]), kind)[-1].get("width") for kind in ("bar", "track"))
    assert float(bar) / float(track) == pytest.approx(0.3)


def test_an_audit():
    data = indep.example_model("student").sample(2000, seed=0)
    report = indep.audit("D -> G <- I; G -> L; S", data)
    figure = draw(report)
    assert count(figure, "edge", "contradicted") == len(report.violations) > 0
    assert count(figure, "estimate") == len(report.verdicts)
    assert faults(figure) == []


def test_images():
    runs = having(parse(draw(images({"a": [[1, 1, -1], [-1, -1, 1]]}))), "pixel")
    assert [float(run.get("width")) / float(run.get("height")) for run in runs] == [2, 1]
    with pytest.raises(IndepError, match="rows of one length"):
        images({"a": [[1], [1, 1]]})


def test_flags_and_labels():
    figure = draw(indep.example("regression"))
    assert (count(figure, "fixed"), texts(figure, "given")) == (3, ["tn"])
    labelled = draw(indep.check('1 [label="Rain"]; 1 -> 2 -> 3', "1 _|_ 3"))
    assert texts(labelled, "caption") == ["active: Rain → 2 → 3"]


def test_a_large_network_shows_the_part_that_matters(shared):
    alarm = indep.read(shared / "networks" / "alarm.bif.gz")
    verdict = indep.check(alarm, "HISTORY _|_ HYPOVOLEMIA | CVP")
    figure = draw(verdict, caption="")
    assert {*verdict.witness.nodes, "CVP"} <= set(nodes(figure))
    assert texts(figure, "footnote") == [f"{37 - len(nodes(figure))} of the 37 nodes are left out"]
    assert len(nodes(draw(verdict, whole=True))) == 37


def test_a_dense_graph_is_cut_like_a_large_one():
    dense = Graph([(j, k) for k in range(12) for j in range(k) if (j, k) != (1, 2)])
    assert set(nodes(draw(indep.check(dense, Claim(1, 2))))) == {"0", "1", "2"}


def test_a_long_trail_loses_its_middle_and_says_so():
    figure = draw(indep.check(Graph([(k, k + 1) for k in range(9_999)]), Claim(0, 9_999)))
    assert texts(figure, "caption")[-1] == "every junction shown: chain, unobserved"
    assert texts(figure, "aside") == [f"{10_000 - len(nodes(figure)):,} more nodes"]
    assert faults(figure) == []


def test_a_given_node_that_is_left_out_is_named():
    figure = draw(indep.check(Graph([(k, k + 1) for k in range(50)]), Claim(0, 2, [40])))
    assert texts(figure, "footnote")[0].endswith("among them 40")


def test_what_is_too_large_is_refused():
    with pytest.raises(TooLargeError, match="draw a question"):
        draw(Graph([(k, k + 1) for k in range(5000)]))
    with pytest.raises(TooLargeError, match="layers crossed"):
        draw(Graph([(j, k) for k in range(60) for j in range(k)]))


def test_on_a_grid_the_three_properties_are_three_statements():
    grid = Graph("1 -- 2 -- 3 -- 6 -- 9 -- 8 -- 7 -- 4 -- 1; 2 -- 5 -- 8; 4 -- 5 -- 6")
    said = [str(panel.caption).split("\n")[0] for panel in markov_properties(grid).panels]
    *_, widest = claims = list(map(Claim.parse, said))
    assert len(set(claims)) == 3
    assert min(len(widest.x), len(widest.y)) > 1
    assert indep.check(grid, claims)


def test_the_verdicts_of_the_junction_card_are_its_largest_words():
    root = parse(draw(junction_card()))
    verdicts, titles = (
        [float(text.get("font-size")) for text in having(root, kind)]
        for kind in ("verdict", "heading")
    )
    assert min(verdicts) > max(titles)


@pytest.mark.parametrize("name", ["student", "asia", "burglary"])
def test_no_table_is_nearer_to_another_node(name):
    figure = draw(indep.example_model(name))
    at, tables = nodes(figure), [[]]
    for text in having(parse(figure), "cell"):  # a table ends with its heading
        tables[-1].append(text)
        tables += [[]] if "note" in text.get("class") else []
    assert len(tables[:-1]) == len(at)
    for *cells, heading in tables[:-1]:
        boxes = [lettered(text) for text in (*cells, heading)]
        nearest = min(at, key=lambda node: min(at[node].distance(box) for box in boxes))
        assert "".join(heading.itertext()).startswith(f"P({nearest}")


def test_right_to_left_names_keep_their_order():
    figure = draw(indep.check("גשם -> בוץ <- צינור", "גשם _|_ צינור | בוץ"))
    marked = "active: \u200eגשם\u200e → \u200eבוץ\u200e ← \u200eצינור\u200e"
    assert texts(figure, "caption") == [marked]
    assert marked in figure.dot
    assert "\u200e" not in figure.tikz


@pytest.mark.parametrize(
    ("graph", "claim", "said"),
    [
        ("A -> S <- B; S [selected]", "A _|_ B", "collider, selected"),
        ("A <- K -> B; K [fixed]", "A _|_ B", "✗ fork, fixed"),
        ("P -> F; A <- F -> B; F [deterministic]", "A _|_ B | P", "✗ fork, determined"),
        ("A o-> C <-o B", "A _|_ B | C", "collider, observed"),
        ("mag { A -- B -> C }", "A _|_ C", "non-collider, unobserved"),
        ("cyclic { A -> B -> C -> B; D -> C }", "A _|_ D | B, C", "in its loop"),
    ],
)
def test_verdicts_with_roles_and_on_other_kinds(graph, claim, said):
    figure = draw(indep.check(graph, claim))
    assert said in " ".join(texts(figure, "note") + texts(figure, "warning"))
    assert set(nodes(figure)) | set(texts(figure, "symbol")) >= set(Graph(graph).nodes)
    assert (count(figure, "edge"), faults(figure)) == (len(Graph(graph).edges), [])
