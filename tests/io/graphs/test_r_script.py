"""One graph in an R script."""

import pytest

from indep import Graph, IndepError
from indep.io.reading import parse_graph


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'dagify(mud ~ rain + hose,\n slip ~ mud,\n latent = "hose")',
            "hose [latent]; {rain hose} -> mud -> slip",
        ),
        ("g <- ggdag::dagify(y ~ ~ `x 1`, z ~~ y,) |> ggdag()", '"x 1" <-> y <-> z'),
        ('f <- y ~ x\nu = c("x")\ndagify(f, latent = u, exposure = NULL)', "x [latent]; x -> y"),
        ("library(dagitty) # dagitty('a')\ng <- dagitty('dag {\na -> b }')\nplot(g)", "a -> b"),
        ('g <- dagitty(x = "dag { \\"a b\\" -> c }", layout = TRUE)', '"a b" -> c'),
        ('g <- dagitty(r"(dag { "a b" -> c })")', '"a b" -> c'),
        (
            'text <- "dag { a -> b }"\ng <- dagitty(text)\nlatents(g) <- c("a")',
            "a [latent]; a -> b",
        ),
        ('"dag { a -> b }" %>% dagitty() %>% plot()', "a -> b"),
        ("DiagrammeR::grViz(\"digraph { a [label = 'A']; a -> b [dir = back] }\")", "a <- b"),
        ('mermaid("\ngraph LR\n a --> b")', "a -> b"),
        ("g <- dagify(b ~ a)\ng <- g |> tidy_dagitty() |> mutate(k = ifelse(x, 1, 2))", "a -> b"),
        ("g <- dagitty('a -> b')\nm <- moralize(g)\nnames(d) <- 'a'\ng <- ggplot(d)", "a -> b"),
        ("g <- dagify(b ~ a)\nlabel(g) <- c(a = 'A')\ng <- ggdag(g) + theme_dag()", "a -> b"),
        ("grViz(\"digraph { '@@1' -> '@@2' }\n[1]: 'a b'\n[2]: 'c'\n\")", '"a b" -> c'),
        ('net = model2network("[a][b|a]")', "a -> b"),
        ("model <- '\n y ~ x\n'", "x -> y"),
        ("m <- 'y + w ~ x'\nfit <- sem(m, data = d)\ncfa(model = m)", "y <- x -> w; y <-> w"),
        ("m <- 'y + w ~ x'\nfit <- lavaan(m, data = d)", "y <- x -> w"),
    ],
)
def test_read(text, expected):
    assert Graph(text) == parse_graph(text, "script.R") == Graph(expected)


def test_what_dagify_says_of_nodes():
    graph = Graph(
        """places <- list(x = c(x = 0, y = 2), y = c(x = -1, y = 0.5))
        dagify(y ~ x, exposure = "x", outcome = "y", labels = c("x" = "Dose"), coords = places)"""
    )
    assert graph.attributes == {
        "x": {"exposure": "", "label": "Dose", "pos": "0,1"},
        "y": {"outcome": "", "pos": "2,-0.5"},
    }


def test_dagittys_coordinates_are_kept():
    graph = Graph("g <- dagitty('a -> b')\ncoordinates(g) <- list(x = c(a = 1), y = c(a = -2))")
    assert graph.attributes == {"a": {"pos": "1,-2"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x <- 1", "no graph was found"),
        (
            "dagify(y ~ x)\n\ndagitty('a -> b')",
            "line 3: this is a second graph, after that of line 1",
        ),
        ("dagify(y ~ x,\n z ~ x * y)", "line 2: expected a formula"),
        ("dagify(y ~ 1)", "1 is not the name"),
        ("dagify(y ~ x, latnet = 'x')", "unknown argument 'latnet'; did you mean 'latent'"),
        ("dagify(y ~ x, latent = 'u')", "unknown node 'u'"),
        ("dagify(y ~ x, latent = names(d))", "write out which nodes are latent"),
        ("dagify(y ~ x, latent = c('x', 'y')[1])", "write out which nodes are latent"),
        ('dagitty(r"(a -> b")', "never closed"),
        ("dagify(y ~ x", "never closed"),
        ("dagitty(paste('dag {', edges, '}'))", "made by code"),
        ("t <- 'a -> b'\nt <- paste(t, 'c')\ndagitty(t)", "line 3: .*made by code"),
        ("t <- 'a -> b' |> toupper()\ndagitty(t)", "made by code"),
        ("\ng <- dagitty('dag {\n a -> }')", "line 3, column 7: expected a node"),
        (
            "g <- dagitty('a')\ng <- setVariableStatus(g, 'latent', 'a')",
            "line 2: setVariableStatus",
        ),
        ("g <- model2network('[a][b]')\ng <- set.arc(g, 'a', 'b')", "line 2: set.arc here changes"),
        ("g <- dagitty('a -> b')\ng <- graphLayout(moralize(g))", "line 2: moralize"),
        ("g <- dagify(y ~ x)\ng <- g |> tidy_dagitty() |> filter(name != 'x')", "line 2: filter"),
        ("g <- model2network('[a][b]')\narcs(g) <- more", "line 2: arcs"),
        ("g <- dagitty('a -> b')\n'a' -> latents(g)", "line 2: latents"),
        ("g <- dagitty('a -> b')\nif (hide) { latents(g) <- 'a' }", "line 2: latents"),
        ("g <- dagitty('a -> b')\nh <- g\nlatents(h) <- 'a'", "line 3: latents"),
        ("m <- 'y ~ x'\nm[2] <- 'z ~ y'\nsem(m)", "made by code"),
        ("grViz(\"digraph { '@@1' -> b }\n[1]: names[1]\")", "line 2: the footnote"),
        ("cfa('f =~ a; g =~ b', orthogonal = TRUE)", "orthogonal= changes"),
    ],
)
def test_refused(text, cause):
    with pytest.raises(IndepError, match=cause):
        parse_graph(text, "script.R")


def test_nothing_is_run(tmp_path):
    parse_graph(f"file.create('{tmp_path}/ran')\ndagify(y ~ x)", "script.R")
    with pytest.raises(IndepError):
        parse_graph(f"[(open('{tmp_path}/ran', 'w'), 1)]", "edges.txt")
    assert not list(tmp_path.iterdir())
