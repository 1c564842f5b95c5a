import copy
import pickle
from decimal import Decimal, FloatOperation, Inexact, Overflow, Rounded, localcontext
from fractions import Fraction
from random import Random

import networkx as nx
import pytest
from support.puzzles import interpreted, layer_sizes, seeds

import clew
from clew.formats.questions import Question
from clew.formats.roads import parse_roads
from clew.problems import Route
from clew.problems.route.verify import verify

COSTS = {
    "whole": lambda random: random.randint(0, 9),
    "float": lambda random: random.randint(0, 30) / 10,
    "decimal": lambda random: Decimal(random.randint(0, 300)) / 100,
    "fraction": lambda random: Fraction(random.randint(0, 9), random.randint(1, 7)),
    "huge": lambda random: 2**60 + random.randint(0, 9),
}


def test_a_negative_edge_is_refused_by_name():
    with pytest.raises(clew.InputError, match="from 'B' to 'A' costs -4"):
        Route([("S", "A", 2), ("S", "B", 5), ("B", "A", -4), ("A", "G", 1)], "S", "G", directed=True)


@pytest.mark.parametrize("engine", ["auto", "python", "compiled", "specialist"])
def test_ties_among_mixed_names(engine):
    problem = Route([("s", 1, 1), ("s", "a", 1), (1, (0, 0), 1), ("a", (0, 0), 1)], "s", (0, 0))
    result = clew.shortest(problem, engine=engine)
    assert result.value == 2
    assert verify(problem, result.solution, 2)


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("directed", [False, True])
def test_random_networks_against_networkx(kind, directed):
    for seed in seeds(8):
        random = Random(seed)
        size = random.choice([5, 30, 110, 140])
        graph = nx.empty_graph(size, nx.MultiDiGraph if directed else nx.MultiGraph)
        for _ in range(int(size * random.choice([0.8, 1.5, 3]))):
            graph.add_edge(random.randrange(size), random.randrange(size), weight=COSTS[kind](random))
        source = random.randrange(size)
        lengths, first = nx.single_source_dijkstra_path_length(graph, source), Route(graph, source, size - 1)
        for problem in [first, *(Route(first.graph, source, target) for target in random.choices(range(size), k=30))]:
            result = clew.shortest(problem, engine="specialist")
            assert result.value == lengths.get(problem.target), (seed, problem)
            assert result.value is None or verify(problem, result.solution, result.value)
        assert clew.shortest(problem, engine="python").value == result.value
        with interpreted():
            assert clew.shortest(pickle.loads(pickle.dumps(problem))) == result
        hops = nx.single_source_shortest_path_length(graph, source)
        assert clew.layers(first).layers == clew.layers(first, engine="python").layers == layer_sizes(hops)
        assert clew.shortest(Route(first.graph, source, size - 1, weight=None)).value == hops.get(size - 1)
        assert set(clew.reachable(first)) == set(hops)


def test_rome_against_networkx(data):
    path = data / "routes/rome99.gr"
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from(
        map(int, line.split()[1:]) for line in path.read_text().splitlines() if line[0] == "a"
    )
    network = Route.from_file(path, source=1).graph
    for source in (1, 1700):
        for target, length in list(nx.single_source_dijkstra_path_length(graph, source).items())[::5]:
            assert clew.shortest(Route(network, source, target), engine="specialist").value == length


def test_london_by_name(data):
    files = {"path": data / "routes/london.connections.csv", "names": data / "routes/london.stations.csv"}
    problem = Route.from_file(**files, source="Baker Street", target="Oxford Circus", weight=None)
    assert clew.shortest(problem).value == 2
    with pytest.raises(clew.InputError, match="did you mean \"King's Cross St"):
        Route.from_file(**files, source="king's cross")


def test_a_tree_100000_deep():
    problem = Route([(stop, stop + 1) for stop in range(100_000)], 0, 100_000)
    assert clew.shortest(problem).value == 100_000


def test_the_callers_graph_is_copied_and_unchanged():
    graph = {"a": {"b": 1, "c": 5}, "b": {"c": 1}}
    before, problem = copy.deepcopy(graph), Route(graph, "a", "c")
    assert clew.shortest(problem) == clew.shortest(problem)
    assert graph == before
    graph["a"]["c"] = 0
    assert (clew.shortest(problem).value, clew.shortest(Route(graph, "a", "c")).value) == (2, 0)


def test_one_way_and_two_way():
    one_way = Route([("a", "b", 3)], "b", "a", directed=True)
    assert clew.shortest(one_way).reason == "no way leads from b to a"
    assert clew.shortest(Route(one_way.graph, "b", "a", directed=False)).value == 3
    assert clew.shortest(Route(one_way.graph, "b", "b")).solution == ("b",)


def test_costs_of_mixed_types_add_exactly():
    assert clew.shortest(Route([(1, 2, 0.1), (2, 3, "0.2"), (3, 4, 1)], 1, 4)).value == Decimal("1.3")


def test_decimal_costs_are_never_rounded():
    problem = Route([(1, 2, "1000.5"), (2, 3, "0.25")], 1, 3)
    with localcontext(prec=3):
        assert clew.shortest(problem).value == Decimal("1000.75")
        assert verify(problem, (1, 2, 3), Decimal("1000.75"))
    assert clew.shortest(Route([(1, 2, 10**400), (2, 3, 0.5)], 1, 3)).value == 10**400 + Fraction(1, 2)


class Detour(Route):
    def promising(self, stop):
        return stop != "closed"


@pytest.mark.parametrize("kind", [Route, Detour])
@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize("large", ["10000", "1" + "0" * 40])
def test_every_engine_adds_decimals_exactly_in_any_context(kind, engine, large):
    edges = [("a", "b", Decimal(f"{large}.04")), ("b", "c", 0.04), ("c", "d", "0.04"), ("a", "d", f"{large}.10")]
    with localcontext(prec=3, Emax=3, traps=[Inexact, Rounded, FloatOperation, Overflow]):
        result = clew.shortest(kind(edges, "a", "d"), engine=engine)
    assert (result.solution, result.value) == (("a", "d"), Decimal(f"{large}.10"))


def test_a_shared_network_refuses_another_weight():
    first = Route([("a", "b", {"km": 2, "minutes": 9})], "a", "b", weight="km")
    assert clew.shortest(Route(pickle.loads(pickle.dumps(first.graph)), "b", "a", weight="km")).value == 2
    with pytest.raises(clew.InputError, match="read with weight='km'"):
        Route(first.graph, "a", "b", weight="minutes")
    with pytest.raises(AttributeError, match="make a new Route"):
        first.target = "a"


def test_exact_fractions_are_not_compiled():
    with pytest.raises(clew.InputError, match="use engine auto"):
        clew.shortest(Route([(1, 2, "0.5")], 1, 2), engine="compiled")


def test_limits():
    graph = nx.grid_2d_graph(15, 15)
    for problem in (first := Route(graph, (0, 0), (14, 14)), Route(first.graph, (0, 0), (14, 14))):
        with pytest.warns(clew.ClewWarning):
            cut, counted = clew.shortest(problem, node_limit=10), clew.layers(problem, node_limit=12)
        assert (cut.status, cut.nodes, cut.solution, counted.layers) == ("node_limit", 10, None, [1, 2, 3, 4])
        assert 0 < cut.bound <= clew.shortest(problem).value == 28
    assert list(clew.layers(first, max_depth=1).last) == [(0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("graph", "keywords", "message"),
    [
        ([("Harbour", "b")], {}, "'harbor' is not in the graph; did you mean 'Harbour'"),
        ([("harbor", "b", float("nan"))], {}, "no finite number"),
        ([("harbor", "b", "far")], {}, "no finite number"),
        ([("harbor", "b", None)], {}, "no finite number"),
        (nx.Graph([("harbor", "b", {"time": 2})]), {"weight": "tme"}, "no edge has a 'tme'"),
        ([("harbor", "b", 2), ("b", "c")], {}, "from 'b' to 'c' has no 'weight'"),
        (nx.Graph([("harbor", "b", {"km": 2}), ("b", "c")]), {"weight": "km"}, "from 'b' to 'c' has no 'km'"),
        (iter([("harbor", "b", {"time": 2})]), {"weight": "tme"}, "no edge has a 'tme'"),
    ],
)
def test_bad_input(graph, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        Route(graph, "harbor", "b", **keywords)


def cost_in(tmp_path, text, source="a", target="c", name="roads.csv", **keywords):
    (tmp_path / name).write_text(text, "utf-8")
    return clew.shortest(Route.from_file(tmp_path / name, source=source, target=target, **keywords)).value


@pytest.mark.parametrize(
    "text",
    [
        "from,to,km\na,b,1.5\nb,c,2\na,c,9\n",
        "a b 1.5\nb c 2\na c 9",
        "# roads\na\tb\t1.5\n\nb\tc\t2\na\tc\t9\n",
        "Roads of the island\n\nLine;Distance (km);TO;FROM\n7;1,5;b;a\n7;2;c;b\n8;9;c;a\n;;;\n",
        "Town,Village,Cost\na,b,$1.50\nb,c,$2\na,c,$9\n",
        "from,to,km,oneway\na,b,1.5,yes\nc,b,2,no\nc,a,1,TRUE\na,c,1,-1\n",
        "from,to,One-way fare\nb,a,1.5\nb,c,2\n",
        "a,b,km\na,b,1.5\nb,c,2\n",
        "Mistä;Mihin;Matka\na;b;1,5\nb;c;2\n",
        "id,from,to,km,Straße,Tempo,Jahr\n1,a,b,1.5,Am Markt,50,2024\n2,b,c,2,Lange Gasse,50,2025\n",
        "from,to,km\na,b,1.5\nb,a,1.5\nb,c,2\nc,b,2\n",
        "from,to,km,two-way\nc,a,1,no\nb,a,1.5,yes\nb,c,2,no\n",
        "source,target,cost,reverse_cost\nc,a,1,-1\nb,a,9,1.5\nc,b,-1,2\n",
        ",a,b,c\na,0,1.5,9\nb,1.5,0,2\nc,9,2,0\n",
        "Distances\nkm;a;b;c\na;-\nb;1,5;-\nc;9;2;-\n",
        ",a,b,c\na,,1.5,\nb,1,,2\nc,1,1,\n",
        "a b {'weight': 1.5, 'name': 'A1'}\nb c {'weight': 2, 'name': 'B7'}\n",
        "a-b 1.5\nb – c: 2\n",
        "c -> a 1\na -> b 1.5\nb -> c 2\n",
    ],
)
def test_ways_to_write_a_table(tmp_path, text):
    assert cost_in(tmp_path, text) == Decimal("3.5")


def test_a_name_encoded_in_two_ways_is_one_stop(tmp_path):
    assert cost_in(tmp_path, "a,caf\u00e9,1\ncafe\u0301,c,2\n") == 3


def test_a_name_stays_as_it_was_typed(tmp_path):
    assert cost_in(tmp_path, "a,Gate № 9,1\n", target="Gate № 9") == 1


def test_an_edge_is_not_taken_for_the_header(tmp_path):
    assert cost_in(tmp_path, "a,Provo\nProvo,Price\nPrice,c\n") == 3
    assert cost_in(tmp_path, "a,b\nb,66\n66,c\n") == 3


def test_a_column_of_directions_is_never_the_cost(tmp_path):
    assert cost_in(tmp_path, "from,to,oneway\na,b,0\nc,b,1\n", directed=False) == 2


def test_floats_that_tie_but_for_rounding_give_dijkstras_least_sum():
    random, graph = Random(1), nx.grid_2d_graph(14, 14)
    nx.set_edge_attributes(graph, {edge: random.choice([0.1, 0.2, 0.3, 0.7, 1e-18]) for edge in graph.edges}, "weight")
    network = Route(graph, (0, 0), None).graph
    for source in random.sample(list(graph), 10):
        for target, length in nx.single_source_dijkstra_path_length(graph, source).items():
            assert clew.shortest(Route(network, source, target), engine="specialist").value == length


def test_choosing_columns(tmp_path):
    text = "x,y,km,minutes\na,b,1,9\nb,c,1,9\na,c,5,4\n"
    assert [cost_in(tmp_path, text, weight=weight) for weight in ("km", "minutes", 3)] == [2, 4, 2]
    assert cost_in(tmp_path, text, weight=None) == 1
    assert cost_in(tmp_path, text, weight="km", columns=["y", "x"], directed=True) is None


@pytest.mark.parametrize(
    ("text", "doubt", "answer", "cost"),
    [
        ("from,to,line\na,c,7\n", "'line'", {"weight": None}, 1),
        ("von,nach,Länge,Last\na,b,4,40\nb,c,3,7.5\n", "'Länge' or 'Last'", {"weight": "Länge"}, 7),
        ("von,nach,km,Sperre\nc,a,1,ja\na,c,5,nein\n", "'Sperre'", {"one_way_where": ["Sperre=ja"]}, 5),
        (
            "von,nach,km,Lage\na,c,1,Gesperrt\na,b,2,Frei\nb,c,3,Frei\nc,d,1,Stau\n",
            "'Lage'",
            {"where": ["Lage=Frei"]},
            5,
        ),
        ("from,to,km,Shut\na,c,1,2026-01-04\na,c,5,\n", "only some rows", {"where": ["Shut="]}, 5),
        ("Min;von;nach;Maut\n1;a;b;30\n2;b;c;14\n3;c;d;5\n", "'Min' or 'Maut'", {"weight": "Min"}, 3),
        ("from,to,km,closed\na,c,1,1\na,c,5,0\n", "'closed'", {"where": ["closed=0"]}, 5),
        ("from,to,km,sens\nc,a,1,→\na,b,2,↔\nc,b,3,↔\n", "'sens'", {"one_way_where": ["sens=→"]}, 5),
        ("from,to,km,weight\na,c,4,40\n", "'km' or 'weight'", {"weight": "weight"}, 40),
        (
            "a,b,km,sens\nc,a,1,un sens\na,b,2,les deux\nc,b,3,les deux\n",
            "sens",
            {"one_way_where": ["sens=un sens"]},
            5,
        ),
        ("von,nach,Sperre\nc,a,1\na,b,0\nb,c,0\n", "'Sperre' holds", {"one_way_where": ["Sperre=1"]}, 2),
        ("from,to,min\na,c,9\nc,a,5\n", "another cost each way", {"directed": True}, 9),
        ("from,to,km\na,b,2\nb,a,2\nb,c,3\nc,b,3\nc,a,1\n", "line 6", {"directed": True}, 5),
        ("from,to,km\na,Mill,2\nmill,c,3\n", "may be one name", {"ignore_case": True}, 5),
        ("Tie;Mistä;Mihin;Matka\nE12;a;b;2\nE75;b;c;3\n", "the ends", {"columns": ("Mistä", "Mihin")}, 5),
    ],
)
def test_a_doubt_is_a_question_that_its_answer_settles(tmp_path, text, doubt, answer, cost):
    with pytest.raises(Question, match=doubt) as asked:
        cost_in(tmp_path, text)
    assert answer in [each.keywords for each in asked.value.answers]
    assert cost_in(tmp_path, text, **answer) == cost


def test_a_chosen_cost_leaves_the_way_back_to_be_asked_about(tmp_path):
    text = "von,nach,hin,zurück\nc,a,1,-1\na,b,2,2\nc,b,9,3\n"
    with pytest.raises(Question, match="'zurück' may hold the costs of the way back"):
        cost_in(tmp_path, text, weight="hin")
    assert cost_in(tmp_path, text, weight="hin", reverse_weight="zurück") == 5


def test_closed_ways_stay_closed_when_stops_are_counted(tmp_path):
    assert cost_in(tmp_path, "source,target,cost,reverse_cost\nc,a,1,-1\na,b,2,2\nb,c,3,3\n", weight=None) == 2


@pytest.mark.parametrize("text", ["A-B 4, B-C:2,5", "A,B,4 B,C,2.5", "A-B(4) B-C=2.5"])
def test_typed_roads(text):
    graph = parse_roads(text, "typed")
    assert (graph.labels, graph.weights) == (("A", "B", "C"), (4, 2.5))


def test_durations_are_minutes(tmp_path):
    assert cost_in(tmp_path, "from,to,Fahrt\na,b,0:20\nb,c,0:45\na,c,1:30\n") == 65


def test_dimacs(tmp_path):
    text = "c roads\np sp 3 3\na 1 2 5\na 1 2 4\na 2 3 1\n"
    assert [cost_in(tmp_path, text, 1, 3), cost_in(tmp_path, text, 3, 1)] == [5, None]
    assert cost_in(tmp_path, text, 3, 1, directed=False) == 5
    with pytest.raises(clew.InputError, match="promises 3 arcs"):
        cost_in(tmp_path, text[:-8], 1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,km,minutes\na,c,1,2\n", "weight='minutes'"),
        ("from,to,km\na,b,1\nb,c,-4\n", "line 3: the edge from 'b' to 'c' costs -4"),
        ("from,to,km\na,b,1\nb,c,\n", "line 3"),
        ("a,b,1\nb,c,l\n", "line 2"),
        ("a,b,l\nb,c,1\n", "line 1"),
        ("a,b\nb,c,1\n", "has 2 columns"),
        ("from,to,km\na,b,1\nb,,4\n", "line 3: an end of the edge is missing"),
        ("from,to,one way\na,c,maybe\n", "'maybe', and is not a plain yes or no"),
        ("from,to,Fahrt\na,b,1h30\nb,c,2h\n", "line 2.*'1h30' is not a number"),
        ("a b {'weight': 2}\nb c {}\n", "line 2"),
        ("id,from,to,Fahrt\n1,a,b,1h30\n2,b,c,2h\n", "'1h30' is not a number"),
        ("a-b 2\nb-c\n", "line 2: b-c has no cost"),
        ("", "no edge"),
        ("from,to\n", "no edge"),
        ("p sp 2 1\na 1 3 1\n", "line 2: '3' is no vertex"),
        ("p sp 2 1\na 1 2\n", "line 2: expected a FROM TO COST"),
        ("p sp 99999999999 1\n", "more than the limit"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(clew.InputError, match=message):
        cost_in(tmp_path, text)


def test_nobody_is_told_to_edit_the_model():
    with pytest.raises(clew.InputError, match=r"^Route cannot be compiled: [^/\\]*use engine auto$"):
        clew.layers(Route([("a", "b", 1)], "a", None), engine="compiled")
