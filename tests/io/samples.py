"""One model and one graph, typed out in each format by its own rules."""

from indep import BayesNet, Graph

# No two rows are alike, and the parents differ in size, so any mix-up of the order shows.
MODEL = BayesNet(
    {
        "soil": [0.25, 0.75],
        "light": [0.2, 0.3, 0.5],
        "moss | soil, light": [
            [0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.6, 0.4], [0.45, 0.55], [0.35, 0.65],
        ],
    },
    states={"soil": ["dry", "wet"], "light": ["low", "mid", "high"], "moss": ["no", "yes"]},
)  # fmt: skip
CHILD_FASTEST = "0.9 0.1 0.8 0.2 0.7 0.3 0.6 0.4 0.45 0.55 0.35 0.65"
CHILD_SLOWEST = "0.9 0.8 0.7 0.6 0.45 0.35 0.1 0.2 0.3 0.4 0.55 0.65"

BIF = """\
network garden {
}
variable soil {
  type discrete [ 2 ] { dry, wet };
  property position = (10, 20);
}
variable light {
  type discrete [ 3 ] { low, mid, high };
}
variable moss {
  type discrete [ 2 ] { no, yes };
}
probability ( soil ) {
  table 0.25, 0.75;
}
probability ( light ) {
  table 0.2, 0.3, 0.5;
}
probability ( moss | soil, light ) {
  (wet, high) 0.35, 0.65;
  (dry, low) 0.9, 0.1;
  (wet, low) 0.6, 0.4;
  (dry, mid) 0.8, 0.2;
  (wet, mid) 0.45, 0.55;
  (dry, high) 0.7, 0.3;
}
"""

JAVABAYES = f"""\
// a comment with a " and a {{
network "garden" {{ /* another
one */ }}
variable "soil" {{ type discrete[2] {{ "dry" "wet" }}; property "position = (10, 20)" ; }}
variable "light" {{ type discrete[3] {{ "low" "mid" "high" }}; }}
variable "moss" {{ type discrete[2] {{ "no" "yes" }}; }}
probability ( "soil" ) {{ table 0.25 0.75 ; }}
probability ( "light" ) {{ default 0.2 0.3 0.5 ; }}
probability ( "moss" "soil" "light" ) {{ // twelve values
  table {CHILD_SLOWEST} ;
}}
"""

XMLBIF = f"""\
<?xml version="1.0"?>
<BIF VERSION="0.3"><NETWORK><NAME>garden</NAME>
<VARIABLE TYPE="nature"><NAME>soil</NAME><OUTCOME>dry</OUTCOME><OUTCOME>wet</OUTCOME>
  <PROPERTY>position = (10, 20)</PROPERTY></VARIABLE>
<VARIABLE><NAME>light</NAME>
  <OUTCOME>low</OUTCOME><OUTCOME>mid</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<VARIABLE><NAME>moss</NAME><OUTCOME>no</OUTCOME><OUTCOME>yes</OUTCOME></VARIABLE>
<DEFINITION><FOR>soil</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>light</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>moss</FOR><GIVEN>soil</GIVEN><GIVEN>light</GIVEN>
  <TABLE>{CHILD_FASTEST}</TABLE></DEFINITION>
</NETWORK></BIF>
"""

XMLBIF_02 = (
    XMLBIF.replace("<?xml version", "<?XML VERSION")
    .replace(' VERSION="0.3"', "")
    .replace("OUTCOME", "VALUE")
    .replace("DEFINITION", "PROBABILITY")
    .replace(CHILD_FASTEST, CHILD_SLOWEST)
)

HUGIN = """\
net { node_size = (80 40); HR_Desc = "50% wet; {so they say}"; }
node soil { label = "The soil"; position = (10 -20); states = ("dry" "wet"); }
discrete node light { states = ("low" "mid" "high"); }
node moss { states = ("no" "yes"); }
potential (soil) { data = ( 0.25 0.75 ); }
potential (light |) { data = ( 0.2 0.3 0.5 ); }
potential (moss | soil light)
{
  data = ((( 0.9 0.1 ) ( 0.8 0.2 ) ( 0.7 0.3 ))  % soil=dry
          (( 0.6 0.4 ) ( 0.45 0.55 ) ( 0.35 0.65 )));
  experience = (( 1 2 3 ) ( 4 5 6 ));
}
"""

XDSL = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="garden"><nodes>
<cpt id="soil"><state id="dry"/><state id="wet"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="light"><state id="low"/><state id="mid"/><state id="high"/>
  <probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="moss"><state id="no"/><state id="yes"/><parents>soil light</parents>
  <probabilities>{CHILD_FASTEST}</probabilities></cpt>
</nodes><extensions><genie version="1.0"><submodel id="ground">
<node id="soil"><name>The soil</name><position>0 10 20 30</position></node>
</submodel></genie></extensions></smile>
"""

UAI = f"""\
BAYES
3
2 3 2
3
3 0 1 2
1 0
1 1

12
{CHILD_FASTEST}
2
0.25 0.75
3
0.2 0.3 0.5
# name and states of 0: "soil" "dry" "wet"
# name and states of 1: "light" "low" "mid" "high"
# name and states of 2: "moss" "no" "yes"
"""

MODELS = {
    "rows.bif": BIF,
    "javabayes.bif": JAVABAYES,
    "new.xml": XMLBIF,
    "old.xml": XMLBIF_02,
    "hugin.net": HUGIN,
    "class.net": "class Garden {\n inputs = ();\n" + HUGIN.partition("\n")[2] + "}\n",
    "genie.xdsl": XDSL,
    "named.uai": UAI,
}

GRAPH = Graph("rain -> soil -> moss; light -> moss")
GRAPHS = {
    "arrows.dagitty": 'dag {\nrain [pos="0,1"]\nrain -> soil\n{soil light} -> moss\n}\n',
    "bare.txt": "rain -> soil\nsoil -> moss\nmoss <- light\n",
    "old.txt": "rain E @0,1\nsoil 1 @1,1\nmoss O @2,1\nlight 1 @2,0\n\n"
    "rain soil\nsoil moss @1.5,2\nlight moss\n",
    "graphviz.dot": "digraph garden {\n  rain -> soil;\n"
    "  subgraph cluster { edge [dir=back]; moss -> {soil light} }\n}\n",
    "igraph.gml": 'Creator "igraph"\nVersion 1\ngraph\n[\n  directed 1\n'
    + "".join(f'  node [ id {k} name "{node}" ]\n' for k, node in enumerate(GRAPH.nodes))
    + "  edge [ source 0 target 1 ]\n  edge [ source 1 target 2 ]\n"
    "  edge [ source 3 target 2 ]\n]\n",
    "igraph.graphml": '<graphml><key id="v" for="node" attr.name="name"/>\n'
    '<graph edgedefault="directed">\n'
    + "".join(
        f'<node id="n{k}"><data key="v">{node}</data></node>\n'
        for k, node in enumerate(GRAPH.nodes)
    )
    + '<edge source="n0" target="n1"/><edge source="n1" target="n2"/>\n'
    '<edge source="n3" target="n2"/></graph></graphml>\n',
    "tetrad.txt": "Graph Nodes:\nrain;soil;moss;light\n\nGraph Edges:\n1. rain --> soil\n"
    "2. soil --> moss dd nl\n3. moss <-- light\n\nGraph Attributes:\nScore: -1.5\n",
    "bnlearn.txt": "[rain][light][soil|rain]\n[moss|soil:light]\n",
    "flow.mmd": "flowchart LR\n  rain[Rain] -->|wets| soil\n  soil & light --> moss\n",
    "model.lav": "soil ~ a*rain\nmoss ~ soil +\n  light\nrain ~~ 0*light\n",
    "script.r": "library(ggdag)\ng <- dagify(soil ~ rain,\n"
    '  moss ~ soil + light, outcome = "moss")\n',
    "page.md": "# Moss\n\n```mermaid\ngraph TD\nrain --> soil --> moss\nlight --> moss\n```\n",
    "list.txt": "[('rain', 'soil'), ('soil', 'moss'),\n 'light -> moss']\n",
    "edges.csv": "from,to,weight\nrain,soil,0.5\nsoil,moss,1200.25\nlight,moss,-2\n",
    "headless.csv": "rain,soil\nsoil,moss\nlight,moss\n",
    "pandas.csv": ",rain,soil,moss,light\nrain,0.0,1.0,0.0,0.0\nsoil,0.0,0.0,1.0,0.0\n"
    "moss,0.0,0.0,0.0,0.0\nlight,0.0,0.0,1.0,0.0\n",
    "r.csv": "rain,soil,moss,light\n0,1,0,0\n0,0,1,0\n0,0,0,0\n0,0,1,0\n",
}
