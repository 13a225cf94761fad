"""The notation and layout of model diagrams."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Graph, IndepError, draw
from indep.figures import FigureWarning, factor_graph
from indep.io.graphviz import render
from tests.figures.documents import compiled, needs_tex
from tests.figures.svgs import dots, edges_through_nodes, faults, having, nodes, parse, shape, texts
from tests.strategies import graphs


def rows(figure):
    """The names of the nodes, as they are read."""
    at = {name: blob.centre for name, blob in nodes(figure).items()}
    heights = sorted({round(point.imag) for point in at.values()})
    ordered = sorted(at, key=lambda name: at[name].real)
    return [" ".join(n for n in ordered if round(at[n].imag) == y) for y in heights]


def columns(figure):
    return len({round(blob.centre.real) for blob in nodes(figure).values()})


def middles(figure):
    lines = (list(dots(edge[0])) for edge in having(parse(figure), "edge"))
    return [line[len(line) // 2].centre for line in lines]


def test_a_template_in_time_has_rows_columns_and_open_ends():
    figure = draw("x[t] <- z[t] <- z[t-1]; x[t] [observed]")
    assert rows(figure) == ["zt−1 zt zt+1", "xt−1 xt xt+1"]
    assert (columns(figure), len(texts(figure, "given"))) == (3, 3)
    assert len(having(parse(figure), "ellipsis")) == 2
    assert texts(figure, "node-0") == ["xt"]
    assert rows(draw("z[t-1] -> z[t] -> x[t]", direction="down"))[0] == "zt−1 xt−1"


def test_an_unrolled_network_has_a_row_for_each_variable():
    template = "a[t-1] -> a[t] -> b[t]; b[t-1] -> c[t] -> d[t]; d[t-1] -> a[t]; k -> a[t]"
    figure = draw(indep.unroll(template, 3))
    assert rows(figure) == ["k", "a1 a2 a3", "b1 b2 b3", "c1 c2 c3", "d1 d2 d3"]
    assert (columns(figure), edges_through_nodes(figure)) == (3, [])


def test_subscripts_are_times_only_where_the_edges_say_so():
    hmm = "z_1 -> z_2 -> d -> z_T; d [ellipsis]; z_1 -> x_1; z_2 -> x_2; z_T -> x_T"
    assert rows(draw(hmm)) == ["z1 z2 zT", "x1 x2 xT"]
    assert rows(draw("x_1 -> x_2 -> x_3")) == ["x1", "x2", "x3"]


def test_a_label_follows_its_variable_through_time():
    for label in (r"$\mathbf{s}_t$", r"$\mathbf{s}$"):
        assert rows(draw(f'z[t-1] -> z[t]; z[t] [label="{label}"]')) == ["st−1 st st+1"]


@pytest.mark.parametrize("wrapper", ["{}", "digraph {{ {} }}"])
def test_a_row(wrapper):
    text = wrapper.format("A -> B -> C; A -> P; C -> Q; {rank=same; A B C}")
    assert rows(draw(text)) == ["A B C", "P Q"]


def test_a_row_keeps_the_order_in_which_it_is_written():
    assert rows(draw("R -> A; R -> B; R -> C; {rank=same; C A B}")) == ["R", "C A B"]


def test_the_graph_can_give_its_direction_and_title():
    figure = draw('rankdir=LR; label="On $x_1$"; A -> B')
    assert (rows(figure), texts(figure, "heading")) == (["A B"], ["On x1"])


def test_edge_labels_and_styles():
    figure = draw('A -> B [label="-0.4", color=red]; B -> C [style=dashed, beta=2]; A -> C')
    assert texts(figure, "edge-label") == ["−0.4", "2"]
    strokes = [having(parse(figure), f"edge-{k}")[0][0] for k in range(3)]
    assert [s.get("stroke") for s in strokes] == ["#d55e00", "#1f1f1f", "#1f1f1f"]
    assert [bool(s.get("stroke-dasharray")) for s in strokes] == [False, True, False]
    assert faults(figure) == []


def test_an_edge_that_is_only_drawn_has_its_own_way_and_moves_nothing():
    figure = draw("z -> x; x -> z [decorative]")
    assert (rows(figure), len(having(parse(figure), "decorative"))) == (["z", "x"], 1)
    straight, bent = middles(figure)
    assert abs(straight - bent) > 15


def test_feedback_is_two_curved_arrows():
    figure = draw("cyclic { A -> B -> A }")
    axis = nodes(figure)["A"].centre.real
    left, right = sorted(middle.real - axis for middle in middles(figure))
    assert left == pytest.approx(-right, abs=2)
    assert right > 10


def test_circle_marks_are_at_their_ends():
    figure = draw("A o-> B o-o C; C o-- D; D <-> E")
    at, edges = nodes(figure), having(parse(figure), "edge")
    circles = [[shape(circle) for circle in edge.findall("circle")] for edge in edges]
    nearest = [[min(at, key=lambda n: at[n].distance(c)) for c in each] for each in circles]
    assert nearest == [["A"], ["B", "C"], ["C"], []]
    assert figure.tikz.count("circle mark-") == 3
    assert render(figure.dot, "svg").count(b"<ellipse") == 5 + 4


def test_the_shapes_of_roles():
    root = parse(draw("A -> F -> S; F [deterministic]; S [selected]"))
    (ring,), (box,) = having(root, "ring"), having(root, "selected")
    assert shape(ring).centre == shape(having(root, "node-1")[0][0]).centre
    assert (box[0].tag, box[0].get("rx")) == ("rect", None)


def test_long_names_wrap():
    names = ["Smoking during pregnancy", "mean_systolic_blood_pressure", "Age"]
    figure = draw(Graph(nodes=names))
    lines = [[text.text for text in node[1:]] for node in having(parse(figure), "node")]
    assert lines == [["Smoking during", "pregnancy"], ["mean_systolic_", "blood_pressure"], ["Age"]]


def held(figure):
    """What each frame has inside, as it is drawn."""
    plates = map(shape, having(parse(figure), "plate"))
    at = nodes(figure).items()
    return sorted("".join(sorted(n for n, blob in at if blob.distance(p) <= 0)) for p in plates)


@pytest.mark.parametrize("direction", ["down", "right"])
def test_crossed_plates_are_drawn_once_each(direction):
    model = (
        'u -> r <- v; s -> r; u [plate=I]; v [plate="n = 1, ..., N"]; r [plate="n = 1, ..., N, I"]'
    )
    figure = draw(model, direction=direction)
    assert (held(figure), faults(figure)) == (["ru", "rv"], [])
    assert r"$n=1,\ldots,N$" in figure.tikz


@settings(max_examples=40)
@given(graphs(["dag"], size=(3, 7)), st.randoms(use_true_random=True))
def test_no_frame_takes_in_a_stranger(graph, chance):
    plates = {node: chance.sample("IJK", chance.randint(0, 2)) for node in graph.nodes}
    figure = draw(Graph(graph, attributes={n: {"plate": ",".join(p)} for n, p in plates.items()}))
    members = ["".join(sorted(n for n in plates if plate in plates[n])) for plate in "IJK"]
    for inside in held(figure):
        assert inside in members or (len(inside) == 1 and plates[inside])
    assert set("".join(held(figure))) == set("".join(members))


def test_two_factors_on_one_pair_stand_side_by_side():
    factor = indep.Factor({"A": 2, "B": 2}, [[2, 1], [1, 2]])
    figure = draw(factor_graph(indep.MarkovNet([factor, factor])))
    first, second = (shape(square[0]).centre for square in having(parse(figure), "factor"))
    at = nodes(figure)
    assert first + second == pytest.approx(at["A"].centre + at["B"].centre, abs=1)
    assert (abs(first - second) > 30, edges_through_nodes(figure)) == (True, [])


def test_a_factor_is_in_the_plates_of_its_node():
    figure = draw(factor_graph(indep.example("topic_model")))
    assert sorted(text for text in texts(figure, "symbol") if text in "DNK") == ["D", "K", "N"]


def test_an_attribute_has_an_effect_or_is_reported():
    with pytest.warns(FigureWarning, match="shape=star on A, style=wavy on A -> B, splines=ortho"):
        draw("splines=ortho; A [shape=star]; A -> B [style=wavy]")
    plain = draw("A -> B").svg
    of_nodes = ["label=x", "color=red", "fillcolor=red", "fontcolor=red", "plate=N", "exposure"]
    of_edges = ["label=x", "color=red", "penwidth=3", "style=bold", "style=dotted", "decorative"]
    with warnings.catch_warnings(action="error"):
        assert all(draw(f"A -> B; A [{said}]").svg != plain for said in of_nodes)
        assert all(draw(f"A -> B [{said}]").svg != plain for said in of_edges)


def test_a_figure_is_not_read_back_as_a_graph(tmp_path):
    figure = draw("A -> B")
    figure.save(tmp_path / "a.dot")
    with pytest.raises(IndepError, match="figure"):
        indep.read(tmp_path / "a.dot")


@needs_tex
def test_mathematics_in_every_place_and_text_that_only_looks_like_it(tmp_path):
    (tmp_path / "secret.tex").write_text("LEAKED")
    for label, tex in ((r"$\hat\theta_k$", r"$\hat{\theta}_{k}$"), (r"$\input{secret}$", None)):
        graph = f'A [label="{label}", plate="{label}"]; A o-> B [label="{label}"]'
        figure = draw(graph, title=label, caption=label)
        figure.save(tmp_path / "a.tex")
        (page,) = compiled(tmp_path / "a.tex")
        assert (figure.tikz.count(tex) if tex else page.count("input{secret}")) == 5
        assert sum(("θ" if tex else label) in text for text in texts(figure)) == 5
        assert figure.dot.count("θ" if tex else "input{secret}") == 5
        assert "LEAKED" not in page


@pytest.mark.parametrize("feature", ["x_{}", "word{}"])
@pytest.mark.parametrize("direction", ["down", "right"])
def test_the_edges_of_naive_bayes_are_straight(feature, direction):
    figure = draw(Graph([("C", feature.format(k)) for k in range(14)]), direction=direction)
    edges = [mark for mark in figure.picture.marks if "link" in mark.look]
    assert [len(edge.curve) for edge in edges] == [2] * 14
    assert (faults(figure), edges_through_nodes(figure)) == ([], [])


def test_the_longest_lag_is_shown_twice():
    assert rows(draw("x[t-2] -> x[t]; x[t-1] -> x[t]")) == ["xt−2 xt−1 xt xt+1"]


def test_time_runs_to_the_right_wherever_it_is_legible():
    switching = "S[t-1] -> S[t]; Z[t-1] -> Z[t]; S[t] -> Z[t] -> Y[t]; S[t] -> Y[t]"
    assert rows(draw(switching, width="column"))[0] == "St−1 St St+1"
    assert rows(draw(indep.unroll("z[t-1] -> z[t] -> x[t]", 12), width="column"))[0] == "z1 x1"


def test_naive_bayes_keeps_one_row_on_a_slide():
    assert len(rows(draw(Graph([("C", f"x_{k}") for k in range(14)]), width="slide"))) == 2


def test_each_loading_of_a_factor_is_at_its_own_edge():
    figure = draw(";".join(f'F -> y_{k} [label="0.{k}"]' for k in range(1, 9)))
    assert (faults(figure), having(parse(figure), "leader")) == ([], [])
    edges = [mark for mark in figure.picture.marks if "link" in mark.look]
    labels = [mark for mark in figure.picture.marks if "edge label" in mark.look]
    nearest = [min(edges, key=lambda e: label.box.gap_to_line(*e.curve)) for label in labels]
    assert nearest == edges


def test_nodes_with_the_same_edges_stand_in_the_order_written():
    figure = draw("{z_1 z_2} -> {x_1 x_2 x_3 x_4 x_5 x_6 x_7}")
    assert rows(figure) == ["z1 z2", "x1 x2 x3 x4 x5 x6 x7"]
    machine = "{h_1 h_2 h_3} -- {v_1 v_2 v_3 v_4}; {rank=same; h_3 h_2 h_1}"
    assert rows(draw(machine)) == ["h3 h2 h1", "v1 v2 v3 v4"]


def test_a_chain_field_and_coupled_chains_look_as_in_a_book():
    field = "y_1 -- y_2 -- y_3; y_1 -- x_1; y_2 -- x_2; y_3 -- x_3"
    assert rows(draw(field)) == ["y1 y2 y3", "x1 x2 x3"]
    coupled = "{a[t-1] b[t-1]} -> {a[t] b[t]}; a[t] -> x[t]; b[t] -> y[t]"
    assert [row[0] for row in rows(draw(coupled))] == list("xaby")


def test_an_edge_that_passes_a_fan_keeps_its_lane():
    edges = [(f"feature {k}", "C") for k in range(19)] + [("feature 1", "feature 9")]
    for direction in ("down", "right"):
        assert edges_through_nodes(draw(Graph(edges), direction=direction)) == []
