import random
import warnings

import networkx as nx
import openpyxl
import pytest
from support.coloring import THOROUGH

from clew import ClewWarning, InputError
from clew.formats.graph import Timetable
from clew.formats.graph_files import parse_graph, read_graph, read_graphs
from clew.formats.questions import Question

# A triangle with a tail, in each format.
PAW = "12 13 23 34"
NAMED_PAW = "ab ac bc cd"
PAWS = [
    ("c paw\np edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n", PAW),
    ("p edges 4  8\r\n\r\ne 1 2\r\ne 2 1\r\ne 1 3\r\ne 3 1\r\ne 2 3\r\ne 3 2\r\ne 3 4\r\ne 4 3", PAW),
    ("p 4 4\nc NAME : paw\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n", PAW),
    (b"11\np edge 4 4\n\x00\x80\xc0\x20", PAW),
    ("NAME : paw\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_SECTION\n1 2\n1 3\n2 3\n3 4\n-1\nEOF\n", PAW),
    ("DIMENSION: 4\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n3 2 4 -1\n-1\n", PAW),
    ("p edge 4 4\nd 2 L2\nv 1 0.0 0.0\nx MIN 0.5\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n", PAW),
    ("% METIS\n4 4\n2 3\n1 3\n1 2 4\n3\n", PAW),
    ("4 4 011\n9 2 5 3 5\n9 1 5 3 5\n9 1 5 2 5 4 7\n9 3 7\n", PAW),
    ('*Network paw\n*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n*Arcs\n*Edges\n1 2\n1 3\n2 3\n3 4\n', NAMED_PAW),
    ("a-b\na-c\nb-c\nc-d\n", NAMED_PAW),
    ("a -- b;\na -- c;\nb -- c;\nc -- d;\n", NAMED_PAW),
    ("Cx", "01 02 12 23"),
    ("a b\na c\nb c\nc d\n", NAMED_PAW),
    ("# the paw\na b {}\na c {'weight': 1, 'x': 2}\nb c {}\nc d {}\n", NAMED_PAW),
    ("a;b;1,5\na;c;2\nb;c;2\nc;d;9\n", NAMED_PAW),
    ("The paw\n\nkm,To,From\n1,b,a\n1,c,a\n\n2,c,b\n2,d,c\n", NAMED_PAW),
    ("City A\tCity B\na\tb\na\tc\nb\tc\nc\td\n".encode("utf-16"), NAMED_PAW),
    ("left,right\n1,2\n1,3\n2,3\n3,4\n", PAW),
    ("u v\n1 2\n1 3\n2 3\n3 4\n", PAW),
    ("4 4\n1 2\n1 3\n2 3\n3 4\n", PAW),
    ("a: b c\nb: c\nc: d\nd:\n", NAMED_PAW),
    ("0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n", "01 02 12 23"),
    ("4\n0110\n1010\n1101\n0010\n", "01 02 12 23"),
    (",a,b,c,d\na,30,2,1,0\nb,2,25,7,0\nc,1,7,40,3\nd,0,0,3,9\n", NAMED_PAW),
    ("Clashes\nexam,d,c,b,a\na,,x,x\nb,,x\nc,X\nd\n", NAMED_PAW),
    ("  1 2 3 4\n1 0 1 1 0\n2 1 0 1 0\n3 1 1 0 1\n4 0 0 1 0\n", PAW),
    (",0,1,2,3\n0,0,1,1,0\n1,1,0,1,0\n2,1,1,0,1\n3,0,0,1,0\n", "01 02 12 23"),
    ("a,b,c,d\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n", NAMED_PAW),
    ("V1,V2,V3,V4\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n", "V1V2 V1V3 V2V3 V3V4"),
    ("V1,V2,V3\n1,2,9\n1,3,9\n2,3,9\n3,4,9\n", PAW),
    ("person,a,b,c,d\na,,x,x\nb,x,,x\nc,x,x,,x\nd,,,x\n", NAMED_PAW),
    ("a,0,1,1,0\nb,1,0,1,0\nc,1,1,0,1\nd,0,0,1,0\n", NAMED_PAW),
    ("```\n,A,B,C,D\na,0,1,1,0\nb,1,0,1,0\nc,1,1,0,1\nd,0,0,1,0\n```", NAMED_PAW),
    ("aab.\nccc.\n dd\n", NAMED_PAW),
    ("a,a,b,\nc,c,c,c\n,,,d\n", NAMED_PAW),
    ("a a b .\nc c c c\n. . . d\n", NAMED_PAW),
]
TIMETABLES = [
    "student,exam\nAnn,a\nAnn,b\nAnn,c\nBo,c\nBo,d\nBo,d\n",
    "June\nExam code;Exam name;Student name;Student ID\na;A;Al;1\nb;B;Al;1\nc;C;Al;1\nc;C;Al;2\nd;D;Al;2\n",
    "Name,Course 1,Course 2,Course 3\nAnn,a,b,c\nBo,c,d\nCy\n",
    'student,exams\nAnn,"a, b, c"\nBo,c;d\n',
    "student,a,b,c,d\nAnn,x,x,x,\nBo,0,,1,1\n",
    "student,a,b,c,d\nAnn,Y,Y,Y,N\nBo,N,N,Y,Y\n",
    "Student,Exam,Exam 2,Exam 3\nAnn,a,b,c\nBo,c,d,-\nCy,a,N/A,none\n",
    "Student,Exam code 1,Exam name 1,Exam code 2,Exam name 2\n1,a,A,b,B\n2,a,A,c,C\n3,b,B,c,C\n4,c,C,d,D\n",
    "Name,Surname,Exam\nAl,Fox,a\nAl,Fox,b\nAl,Fox,c\nAl,Roe,c\nAl,Roe,d\n",
    "First name,Last name,Exam\nAl,Fox,a\nAl,Fox,b\nAl,Fox,c\nAl,Roe,c\nAl,Roe,d\n",
    'Student,Course,Email\nAl,"a, b, c",al@x.org\nBo,"c, d",bo@x.org\n',
    "Student,Jahr,Exam,Raum\n1,2,a,H1\n1,2,b,H2\n1,2,c,H1\n2,1,c,H1\n2,1,d,H2\n",
    "Surname,Student ID,Exam\nFox,1,a\n,1,b\n,1,c\nFox,2,c\nFox,2,d\n",
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="graph.txt", **keywords):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_graph(tmp_path / name, **keywords)

    return read


def spelt(graph):
    ends = ([str(graph.labels[end]) for end in edge] for edge in graph.edges)
    return " ".join(sorted({"".join(pair if graph.directed else sorted(pair)) for pair in ends}))


@pytest.mark.parametrize(("content", "edges"), PAWS)
def test_each_format_is_recognised(read, content, edges):
    graph = read(content)
    assert (graph.size, spelt(graph)) == (4, edges)


@pytest.mark.parametrize("content", TIMETABLES)
def test_enrolments(read, content):
    graph = read(content)
    assert isinstance(graph, Timetable) and spelt(graph) == NAMED_PAW


@pytest.mark.parametrize(
    ("content", "keywords", "edges"),
    [
        ("node1 node2\nnode3 node4\n", {}, "node1node2 node3node4"),
        ("u v\nv w\n", {}, "uv vw"),
        ("a b\nc d\n", {}, "ab cd"),
        ("p 1 2\nq 1 3\n", {}, "1p 1q"),
        ("c d\ne f\n", {}, "cd ef"),
        ("1 2\n2 3\n", {}, "12 23"),
        ("1 2 5\n2 3 4\n1 3 7\n", {}, "12 13 23"),
        ("a,é\nb,e\u0301\n", {}, "aé bé"),
        ("a,Ｂ\nc,B\n", {}, "Ba Bc"),
        ("007,7\n", {}, "0077"),
        ("0 1 0\n0 0 1\n1 0 0\n", {}, "01 12 20"),
        ("b a\n", {"directed": True}, "ba"),
        ("p sp 2 1\na 2 1 9\n", {}, "21"),
        ("&BP_", {}, "01 12 20"),
        ("who,whom\na,b\n", {"header": True}, "ab"),
        ("id,who,whom\n1,a,b\n2,b,c\n", {"columns": ["who", "whom"]}, "ab bc"),
        ("1,a\n1,b\n2,c\n", {"format": "enrolment"}, "ab"),
        ("a b c\nb c\n", {"format": "neighbors"}, "ab ac bc"),
        ("ab\ncd\n", {"format": "map"}, "ab ac bd cd"),
        ("P,Q,R,S\na,a,b,b\na,a,b,b\n", {"header": True}, "ab"),
        ("p,q,r,s\na,a,a,a\n", {"header": False}, "ap aq ar as pq qr rs"),
        ("student,course 1,course 2\nAnn,6.006,18.01\n", {}, "18.016.006"),
        ("1,a\n1,b\n2,a\n2,b\n", {"format": "edges", "directed": False}, "1a 1b 2a 2b"),
    ],
)
def test_files_that_look_like_others(read, content, keywords, edges):
    assert spelt(read(content, **keywords)) == edges


@pytest.mark.parametrize("write", [nx.write_graph6, nx.write_sparse6, nx.write_graphml, nx.write_gml])
@pytest.mark.parametrize("size", [1, 2, 8, 16, 70])
def test_what_networkx_writes(tmp_path, write, size):
    for seed in range(3):
        graph = nx.gnp_random_graph(size, 0.3, seed=seed)
        write(graph, tmp_path / "graph")
        copy = read_graph(tmp_path / "graph")
        assert copy.labels == tuple(graph) and copy.neighbours == [sorted(graph[vertex]) for vertex in graph]


def test_a_file_of_many_graphs(tmp_path):
    (tmp_path / "many").write_bytes(b">>graph6<<Bw\r\nCx\r\n\r\nA_")
    assert [len(graph.edges) for graph in read_graphs(tmp_path / "many")] == [3, 4, 1]
    with pytest.raises(InputError, match="several graphs"):
        read_graph(tmp_path / "many")


def test_published_files(data):
    text, binary = (read_graph(data / "coloring" / name) for name in ("DSJC125.1.col", "DSJC125.1.col.b"))
    assert text.neighbours == binary.neighbours
    assert read_graph(data / "hamilton" / "alb4000.hcp").fixed == ((3999, 2141), (3999, 811))
    for path in (data / "hamilton").glob("*.g6"):
        theirs = [nx.from_graph6_bytes(line) for line in path.read_bytes().split()]
        assert [set(graph.edges) for graph in read_graphs(path)] == [set(graph.edges) for graph in theirs]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("p edge 2 2\ne 1 2\ne 2 2\n", "dropped the loop at vertex 2"),
        ("My friends\nAnn,Bob\nBob,Cyd\n", "line 1: left out, as a title"),
        ("0 1 0\n1 1 1\n0 1 0\n", "dropped the loops at 1"),
        ("aab\naab\n\nccc\n", "line 4: the empty row above is read as sea"),
        ("student,exam\nAnn,a\nBo,b\n", "no student has two exams"),
    ],
)
def test_nothing_is_left_out_or_guessed_without_a_word(read, content, message):
    with pytest.warns(ClewWarning, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "doubt", "answer", "edges"),
    [
        ("p edge 3 3\ne 1 2\n", "promises 3 edges, but there are 1", {"as_is": True}, "12"),
        ("DIMENSION : 2\nEDGE_DATA_SECTION\n1 2\n", "cut short", {"as_is": True}, "12"),
        ("Ab,c\nab,d\n", "'Ab' and 'ab'", {"ignore_case": True}, "Abc Abd"),
        ("Ab,c\nab,d\n", "'Ab' and 'ab'", {"ignore_case": False}, "Abc abd"),
        ("Person,Friend\nAl,Bo\nBo,Cy\n", "line 1: this may be the header", {"header": True}, "AlBo BoCy"),
        ("起点,终点\n甲,乙\n乙,丙\n", "line 1: this may be the header", {"header": True}, "丙乙 乙甲"),
        ("3 2\n1 2\n1 3\n", "line 1: this may count the vertices", {"header": True}, "12 13"),
        ("P,Q,R,S\na,a,b,b\na,a,b,b\n", "line 1: these may be regions", {"header": True}, "ab"),
        ("1,a,a,b\n2,a,a,b\n3,c,c,b\n", "first column", {"ignore": ["1"]}, "ab ac bc"),
        ("1,a\n1,b\n2,b\n2,c\n", "students and their exams", {"format": "enrolment"}, "ab bc"),
        ("30 2 0\n2 25 1\n0 1 40\n", "not clear what this table is", {"format": "matrix"}, "01 12"),
        ("a,b,red\nb,c,blue\n", "not clear what this table is", {"format": "edges"}, "ab bc"),
        ("1 2 3\n2 4\n", "not clear what this table is", {"format": "stu"}, "12 13 23 24"),
        ("1 2 3\n2 4\n", "not clear what this table is", {"format": "neighbors"}, "12 13 24"),
        ("Art Bio Law\nBio Geo\n", "not clear", {"format": "stu"}, "ArtBio ArtLaw BioGeo BioLaw"),
        ("student,exam\nAl,a\n,b\nBo,b\n", "line 3: the student is missing", {"fill_down": ["student"]}, "ab"),
        ("from,to\na,b\nPage 1 of 1,\n", "line 3: this may be a note", {"skip_rows": [3]}, "ab"),
        ("01 02 03\n02 03 04\n", "not clear", {"format": "stu"}, "0102 0103 0203 0204 0304"),
        ("from,to,Konflikt\na,b,ja\nb,c,nein\n", "'Konflikt'", {"where": ["Konflikt=ja"]}, "ab"),
        ("from,to,shared\na,b,12\nb,c,0\n", "'shared'", {"where": ["shared!=0"]}, "ab"),
        ("Student,Exam,Withdrawn\nAl,a,no\nAl,b,no\nAl,c,yes\n", "'Withdrawn'", {"where": ["Withdrawn=no"]}, "ab"),
        (
            'Student,Course,Wahlfach\nS1,Art,"Law, Geo"\nS2,Bio,Law\n',
            "'Wahlfach' may hold more exams",
            {"columns": ("Student", "Course", "Wahlfach")},
            "ArtGeo ArtLaw BioLaw GeoLaw",
        ),
        (
            "Student,Exam,Resit\nS1,MA1,PH1\nS2,PH1,\n",
            "'Resit' may hold more exams",
            {"columns": ("Student", "Exam", "Resit")},
            "MA1PH1",
        ),
    ],
)
def test_a_doubt_is_a_question_that_its_answer_settles(read, content, doubt, answer, edges):
    with pytest.raises(Question, match=doubt) as asked:
        read(content, directed=False)
    assert answer in [each.keywords for each in asked.value.answers]
    assert spelt(read(content, directed=False, **answer)) == edges


def test_half_a_matrix_may_be_directed(read):
    with pytest.raises(Question, match="all zero"):
        read("0 0 0\n1 0 0\n1 0 0\n")
    assert spelt(read("0 0 0\n1 0 0\n1 0 0\n", directed=True)) == "10 20"


@pytest.mark.parametrize(
    ("write", "weighted"),
    [
        *((write, False) for write in (nx.write_adjlist, nx.write_pajek)),
        *((write, True) for write in (nx.write_edgelist, nx.write_weighted_edgelist)),
    ],
)
def test_the_lists_that_networkx_writes(tmp_path, write, weighted):
    for seed in range(10):
        graph = nx.connected_watts_strogatz_graph(9, 4, 0.5, seed=seed)
        nx.set_edge_attributes(graph, {(u, v): 1.5 + u for u, v in graph.edges if weighted}, "weight")
        write(graph, tmp_path / "graph")
        copy = read_graph(tmp_path / "graph", directed=False)
        assert {frozenset(copy.labels[end] for end in edge) for edge in copy.edges} == set(map(frozenset, graph.edges))


@pytest.mark.parametrize(
    ("text", "edges"),
    [("  a a\nb b c c", "ab ac bc"), ("aa b\ncccc", "ac bc"), ("#a\nbb", "#a #b ab"), ("WA NT\nWA WA", "NTWA")],
)
def test_a_typed_map_is_as_it_is_drawn(text, edges):
    assert spelt(parse_graph(text, "typed", format="map", header=False)) == edges


def test_carters_files_are_known_by_their_suffix(read):
    graph = read("0001 0002\n0003\n", "term.stu")
    assert isinstance(graph, Timetable) and (graph.size, spelt(graph)) == (3, "00010002")


@pytest.mark.parametrize(
    ("text", "size", "edges"),
    [
        ("a-b-c, d", 4, "ab bc"),
        ("1-2,2-3 3-4", 4, "12 23 34"),
        ("a – b\nb—c; c - d", 4, "ab bc cd"),
        ("b->a, b-c", 3, "ba bc cb"),
        ("a,b\nb,c", 3, "ab bc"),
        ("a,b b,c", 3, "ab bc"),
        ("1,2; 2,3", 3, "12 23"),
        ("[(a, b), (b, c)]", 3, "ab bc"),
        ("a-b\nc,d", 4, "ab cd"),
        ("b=>a, c>a", 3, "ba ca"),
        ("a: b, c", 3, "ab ac"),
        ("a: b c", 3, "ab ac"),
        ("New York - Saint-Lô", 2, "New YorkSaint-Lô"),
    ],
)
def test_typed_graphs(text, size, edges):
    graph = parse_graph(text, "typed")
    assert (graph.size, spelt(graph)) == (size, edges)


@pytest.mark.parametrize("text", ["a-b\nc,d,e", "a-b\nc d", "a-b\nNew York-c", "a-b\nb-", "a-b:1\nb-c"])
def test_a_typed_graph_is_refused_at_its_fault(text):
    with pytest.raises(InputError, match="typed, line 2"):
        parse_graph(text, "typed")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "nothing in it"),
        ("p edge 1000000000 1\ne 1 2\n", "line 1: 1,000,000,000 vertices are more than the limit"),
        ("DIMENSION : 1000000000\nEDGE_DATA_SECTION\n-1\n", "line 1: 1,000,000,000 vertices"),
        (">>graph6<<~~~~~~~~", "more than the limit"),
        (b"20\np edge 1000000000 1\n\x00", "more than the limit"),
        ("1000000000 1\n1 2 3\n", "more than the limit"),
        (b"11\np edge 4 4\n\x00\x80", "need 4 bytes"),
        ("p edge 2 1\ne 1 3\n", "line 2: '3' is no vertex"),
        ("p edge 2 1\ne 0 1\n", "line 2: '0' is no vertex"),
        ("p edge 2 1\ne 1\n", "line 2: expected an edge"),
        ("e 1 2\ne 2 3\n", "line 1: expected the header"),
        ("p cnf 2 1\n1 -2 0\n", "a formula"),
        ("TYPE : TSP\nDIMENSION : 2\n", "must be HCP"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n3\n2 3\n-1\n", "line 4: an edge lacks"),
        (">>graph6<<Cxx", "line 1: 4 vertices need 1 characters"),
        ("<graphml><graph>", "not valid GraphML"),
        ('<!DOCTYPE graphml [<!ENTITY a "b">]><graphml/>', "entities"),
        ("graph [ edge [ source 1 target 2 ] ]", "not valid GML"),
        ("from,to\na,b\n,c\n", "line 3: an end of the edge is missing"),
        ("0 1 1 0\n1 0 1\n1 1 0 1\n0 0 1 0\n", "line 2: a matrix of 4 rows"),
        ("0 1 1 0\n1 0 1 ?\n1 1 0 1\n0 0 1 0\n", "line 2: '?' is not a number"),
        ('<graphml><graph><node id="a"><graph><node id="b"/></graph></node></graph></graphml>', "within a node"),
        ("// roads\nstrict digraph G {\n a -> b\n}\n", "DOT files are not read"),
        ("*Vertices 2\n1 a\n2 b\n*Edgeslist\n1 2\n", "Pajek"),
        ("#\n# GMT today\n#\n0 1\n1 {}\n1 0\n", "multiline"),
        ('{"directed": false, "nodes": []}', "JSON"),
        ("from,to\na,#REF!\n", "line 2, column 'to': the error #REF!"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nk,1,1,0\n", "line 4: the matrix has no column for the row 'k'"),
        (",a,b,c\na,0,5,2\nb,5,0,n/a\nc,2,7,0\n", "line 3: 'n/a' is not a number"),
        ("from,to\n", "no edge"),
        ("student,exam\nAnn,a\n,b\n", "line 3: the student is missing"),
        ("student,exam 1,exam 2\nAnn,a,b\nBo,a,b,c\n", "line 3: there are more cells"),
    ],
)
def test_bad_files_are_refused(read, content, message):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert "graph.txt" in str(refusal.value) and message in str(refusal.value)


def test_damage_gives_a_graph_or_a_message(read):
    draw = random.Random(0)
    samples = [content for content, _ in PAWS] + TIMETABLES
    for _ in range(20_000 if THOROUGH else 500):
        sample = draw.choice(samples)
        content = bytearray(sample if isinstance(sample, bytes) else sample.encode())
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(content) + 1)
            content[start : start + draw.choice((0, 1, 1, 9))] = draw.choice(b"| |\n|,|0|1|-|x|:|\xb2".split(b"|"))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ClewWarning)
            try:
                graph = read(bytes(content), format=draw.choice([None] * 4 + ["edges", "matrix", "map", "enrolment"]))
            except InputError as refusal:
                assert "graph.txt" in str(refusal)
            else:
                assert len(set(graph.labels)) == len(graph.neighbours)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "Exams in June"], [None, "Student", "Exam"], [None, 1, 101], [None, 1, 102]]:
        book.active.append(row)
    for row in [[None, "a", "b"], ["a", 30, 2], ["b", 2, 9]]:
        (book["Clashes"] if "Clashes" in book else book.create_sheet("Clashes")).append(row)
    book.save(tmp_path / "exams.xlsx")
    assert read_graph(tmp_path / "exams.xlsx", sheet=1) == Timetable((101, 102), ((0, 1),))
    assert spelt(read_graph(tmp_path / "exams.xlsx", sheet="clashes")) == "ab"


@pytest.mark.parametrize("header", ["Schüler;Fach", "Élève;Matière", "Alumno;Asignatura"])
def test_a_class_list_needs_no_question(tmp_path, header):
    (path := tmp_path / "exams.csv").write_text(f"{header}\nAnna;Art\nAnna;Law\nBen;Law\nBen;Geo\n", "utf-8")
    assert read_graph(path, directed=False).edges == ((0, 1), (1, 2))


def test_lists_of_exams_under_unknown_headers_are_no_edges(tmp_path):
    (path := tmp_path / "exams.csv").write_text("Oppilas;Aineet\nAnna;Art, Law\nBen;Law, Geo\nCem;Geo, Art\n")
    with pytest.raises(Question, match="may be students and their exams"):
        read_graph(path, directed=False)
    assert len(read_graph(path, format="enrolment", header=True).edges) == 3
