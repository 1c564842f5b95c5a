import pickle
from functools import cache
from itertools import product
from random import Random

import pytest
from support.puzzles import (
    HENG_DAO_LI_MA,
    SHAPES,
    drawn,
    ends_in,
    interpreted,
    scatter,
    search_by_cells,
    seeds,
    shifted,
)

import clew
from clew.problems import SlidingBlocks
from clew.problems.sliding.classics import CLASSICS
from clew.problems.sliding.verify import verify

METRICS = ("moves", "slides", "steps")


@pytest.mark.parametrize(("metric", "length"), [("moves", 81), ("slides", 90), ("steps", 116)])
@pytest.mark.parametrize("engine", ["python", "specialist"])
def test_heng_dao_li_ma(metric, length, engine):
    problem = SlidingBlocks(HENG_DAO_LI_MA, metric=metric)
    result = clew.shortest(problem, engine=engine)
    assert result.value == len(result.solution) == length
    assert verify(problem, result.solution)


def test_heng_dao_li_ma_states():
    problem = SlidingBlocks(HENG_DAO_LI_MA)
    assert clew.layers(problem, engine="specialist").count == len(set(clew.reachable(problem))) == 25_955


def test_the_model_compiles():
    problem = SlidingBlocks(HENG_DAO_LI_MA)
    result = clew.shortest(problem, engine="compiled")
    assert (result.value, result.engine) == (81, "compiled")
    assert verify(problem, result.solution)


@pytest.mark.parametrize(("metric", "length"), [("moves", 1), ("slides", 2), ("steps", 4)])
@pytest.mark.parametrize("engine", ["auto", "python"])
def test_one_block_from_corner_to_corner(metric, length, engine):
    assert clew.shortest(SlidingBlocks("A../.../...", goal=".../.../..A", metric=metric), engine=engine).value == length


def test_a_search_of_every_position_proves_a_board_unsolvable():
    result = clew.shortest(SlidingBlocks("BA../CC##", goal="AB../..##"))
    assert (result.status, result.solution, result.value, result.nodes) == ("complete", None, None, 7)
    assert "all 7 reachable" in result.reason


def random_puzzle(random):
    height, width = random.choice([(2, 4), (3, 3), (3, 4), (4, 3), (1, 6), (2, 5)])
    cells = set(product(range(height), range(width)))
    walls = set(random.sample(sorted(cells), random.choice([0, 0, 1, 2])))
    room = cells - walls
    pieces = scatter(random, room, SHAPES, "ABCDE", random.randint(1, 3))
    goal = {}
    for name in random.sample(sorted(pieces), min(len(pieces), random.randint(1, 2))):
        moved = (shifted(pieces[name], down, right) for down in range(-3, 4) for right in range(-5, 6))
        if spots := [each for each in moved if each <= room.difference(*goal.values())]:
            goal[name if random.random() < 0.7 else name.lower()] = random.choice(spots)
    return drawn(height, width, pieces, walls), drawn(height, width, goal), room, pieces, goal


@pytest.mark.parametrize("metric", METRICS)
def test_random_boards_against_a_search_by_cells(metric):
    solved = 0
    for seed in seeds(24):
        layout, picture, room, pieces, goal = random_puzzle(Random(seed))
        problem = SlidingBlocks(layout, goal=picture, metric=metric)
        if clew.layers(problem, engine="specialist").count > 1000:  # The search by cells would take too long.
            continue
        wanted = {(name if name.isupper() else "", cells) for name, cells in goal.items()}
        sizes, depth = search_by_cells(room, pieces, goal, wanted.issubset, ends_in(metric))
        for engine in ("python", "specialist"):
            result = clew.shortest(problem, engine=engine)
            assert (result.value, clew.layers(problem, engine=engine).layers) == (depth, sizes), problem
            assert depth is None or verify(problem, result.solution)
        with interpreted():
            assert clew.shortest(problem) == result
        plain, tuned = (clew.layers(problem, unique=True, engine=engine) for engine in ("python", "specialist"))
        assert (plain.layers, sorted(plain.last)) == (tuned.layers, list(tuned.last))
        solved += bool(depth)
    assert solved > 4


def test_a_search_that_outgrows_its_store_and_its_hash_table():
    problem = SlidingBlocks("ABC./DE../F.../....", goal={"A": (3, 3), "B": (3, 2)})
    # Any two cells for A and B, and any four of the rest for the others.
    assert clew.layers(problem, engine="specialist").count == 16 * 15 * 1001


def test_published_layouts(data):
    rows = [line.split("\t") for line in (data / "sliding/klotski.tsv").read_text("utf-8").splitlines()[1:]]
    assert len(rows) == 56
    for _, layout, optimum, *_ in rows:
        problem = SlidingBlocks(layout)
        result = clew.shortest(problem, engine="specialist")
        assert result.value == (None if optimum == "unsolvable" else int(optimum))
        assert result.solution is None or verify(problem, result.solution)
    published = {(name, layout) for name, layout, *_ in rows}
    assert all({(each.traditional, each.layout), (each.simplified, each.layout)} & published for each in CLASSICS)


def beginning_at(problem):
    """For each cell's bit, the places whose first cell it is."""
    covers = list(enumerate(problem._covers))
    return {1 << cell: [each for each in covers if each[1] & -each[1] == 1 << cell] for cell in range(20)}


def test_all_layouts_with_one_square_and_two_gaps_or_more():
    places = beginning_at(SlidingBlocks(HENG_DAO_LI_MA))

    @cache
    def count(free, squares, gaps):
        if not free:
            return squares == 1 and gaps == 2
        fitting = (cover for _, cover in places[free & -free] if cover & free == cover)
        with_piece = sum(count(free ^ cover, squares + (cover.bit_count() == 4), gaps) for cover in fitting)
        return with_piece + count(free & (free - 1), squares, min(gaps + 1, 2))

    assert count(2**20 - 1, 0, 0) == 29_334_498


def test_all_placements_of_the_ten_pieces_fall_into_898_components():
    sample = SlidingBlocks(HENG_DAO_LI_MA)
    places, kind_of = beginning_at(sample), sample._places.kind_of

    @cache
    def placements(free, kinds):
        if not kinds or free.bit_count() < len(kinds):
            return [] if kinds else [()]
        ways = list(placements(free & (free - 1), kinds))
        for place, cover in places[free & -free]:
            if cover & free == cover and kind_of[place] in kinds:
                at = kinds.index(kind_of[place])
                ways += [(place, *rest) for rest in placements(free ^ cover, kinds[:at] + kinds[at + 1 :])]
        return ways

    left = {tuple(sorted(way)) for way in placements(2**20 - 1, tuple(kind_of[place] for place in sample.root()))}
    assert len(left) == 65_880
    components = 0
    while left:
        problem = SlidingBlocks(sample._picture(left.pop()))
        reached = set(clew.reachable(problem))
        assert clew.layers(problem, engine="specialist").count == len(reached)
        left -= reached
        components += 1
    assert components == 898


def test_classics_go_by_three_names():
    assert len(CLASSICS) >= 12
    for each in CLASSICS:
        spellings = each.pinyin, each.pinyin.lower().replace(" ", "-"), each.simplified, each.traditional
        assert {repr(SlidingBlocks(name)) for name in spellings} == {repr(SlidingBlocks(each.layout))}


@pytest.mark.parametrize("engine", ["python", "specialist"])
def test_mirror_images_merge_only_if_the_goal_is_symmetric(engine):
    def states(goal):
        return clew.layers(SlidingBlocks("A../...", goal=goal), unique=True, engine=engine).count

    assert (states(".../.A."), states(".../..A")) == (4, 6)
    assert clew.shortest(SlidingBlocks(".A./.#.", goal=".../..A", metric="steps"), engine=engine).value == 2


def test_a_subclass_with_its_own_goal_merges_no_mirror_images():
    class ToTheRight(SlidingBlocks):
        def is_solution(self, position):
            return self.label(position).endswith("A")

    assert clew.shortest(ToTheRight(".A./...", goal=".../.A.", metric="steps")).value == 2


def test_a_board_of_more_than_a_machine_word():
    problem = SlidingBlocks("/".join(["AA" + "." * 8, *["." * 10] * 9]), metric="steps")
    assert clew.shortest(problem).value == 13
    with pytest.raises(clew.InputError, match="no specialist"):
        clew.shortest(problem, engine="specialist")


@pytest.mark.parametrize("engine", ["python", "specialist"])
def test_limits(engine):
    problem = SlidingBlocks(HENG_DAO_LI_MA)
    whole = clew.layers(problem, engine="specialist")
    for depth in (0, 1, 20):
        cut = clew.layers(problem, max_depth=depth, engine=engine)
        assert (cut.layers, cut.exhausted, len(list(cut.last))) == (
            whole.layers[: depth + 1],
            False,
            whole.layers[depth],
        )
    with pytest.warns(clew.ClewWarning):
        short, counted = (verb(problem, node_limit=1000, engine=engine) for verb in (clew.shortest, clew.layers))
    assert (short.status, short.nodes, short.solution) == ("node_limit", 1000, None)
    assert 0 < short.bound < 81
    assert counted.layers == whole.layers[: len(counted.layers)]
    assert 500 < counted.count == sum(counted.layers) <= 1000


def test_a_limit_that_is_just_enough_and_one_on_memory():
    problem = SlidingBlocks(HENG_DAO_LI_MA)
    assert clew.layers(problem, node_limit=25_955, engine="specialist").exhausted
    with pytest.warns(clew.ClewWarning):
        assert clew.layers(problem, memory_limit="700KB", engine="specialist").status == "memory_limit"


def test_solving_twice_changes_nothing():
    rows = [list("AA."), list("B..")]
    problem = SlidingBlocks(rows, goal={"A": (1, 1)})
    assert clew.shortest(problem) == clew.shortest(problem) == clew.shortest(pickle.loads(pickle.dumps(problem)))
    assert rows == [list("AA."), list("B..")]


def test_the_model_has_no_faults():
    assert not list(clew.check(SlidingBlocks("AAB/C../.#.", goal={"A": (0, 1)})))


def test_the_verifier_refuses_wrong_moves():
    problem = SlidingBlocks("AB./...", goal="..A/...", metric="slides")
    assert verify(problem, [("B", "D"), ("A", "RR")])
    for wrong in ([("A", "RR")], [("A", "DRRU")], [("B", "D"), ("A", "R")], [("B", "U"), ("A", "RR")], [("Z", "D")]):
        assert not verify(problem, wrong)


@pytest.mark.parametrize(
    "layout",
    [
        "HAAI\nHAAI\nJBBK\nJNOK\nP  Q\n",
        "\n  HAAI\r\n  HAAI\r\n  JBBK\r\n  JNOK\r\n  P__Q\r\n\r\n",
        "H A A I / H A A I / J B B K / J N O K / P . . Q",
        "H,A,A,I\nH,A,A,I\nJ,B,B,K\nJ,N,O,K\nP,0,0,Q",
        "H,A,A,I\nH,A,A,I\nJ,B,B,K\nJ,N,O,K\nP,,,Q",
        "H\tA\tA\tI\nH\tA\tA\tI\nJ\tB\tB\tK\nJ\tN\tO\tK\nP\t\t\tQ",
        ["HAAI", "HAAI", "JBBK", "JNOK", ["P", None, "", "Q"]],
    ],
)
def test_ways_to_write_a_layout(layout):
    assert repr(SlidingBlocks(layout)) == repr(SlidingBlocks(HENG_DAO_LI_MA))


@pytest.mark.parametrize(
    ("layout", "keywords", "message"),
    [
        ("AA./AA/...", {}, "ragged at row 1, column 2"),
        (
            "AAB/.../B..",
            {},
            "piece B of the layout is in two parts: one at row 0, column 2, and one at row 2, column 0",
        ),
        ("..A/A..", {}, "two parts"),
        ("AB./...", {}, "no piece is the largest"),
        ("AA./...", {}, "cannot be centred"),
        (".A./.#.", {}, "on a wall at row 1, column 1: give a goal"),
        (".../...", {}, "no piece"),
        ("", {}, "no cells"),
        (7, {}, "must be text"),
        ("heng dao li mo", {}, "did you mean 'Heng Dao Li Ma'"),
        ("A./..", {"goal": "../.Z"}, "no such piece"),
        ("A./..", {"goal": "../AA"}, "another shape"),
        ("A./..", {"goal": "..A"}, "the goal is 1x3"),
        ("A./..", {"goal": "#./.A"}, "wall at row 0, column 0"),
        ("A./..", {"goal": {"A": (2, 0)}}, "at most 1"),
        ("AB/..", {"goal": {"A": (1, 0), "B": (1, 0)}}, "on a piece"),
        ("A./..", {"goal": ".A/a."}, "both A and a"),
        ("A./..", {"metric": "turns"}, "metric must be one of"),
        ("/".join(["A" * 40] * 40), {}, "at most 1,024"),
    ],
)
def test_bad_input(layout, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        SlidingBlocks(layout, **keywords)


@pytest.mark.parametrize(
    "text", ["BAC\n A \n   \n", "B\tA\tC\n\tA\t\n\t\t\n", "B,A,C\n,A,\n,,\n", "B,A,C\n.,A,.\n.,.,.\n,,\n"]
)
def test_a_blank_row_is_part_of_a_board_whose_gaps_are_blank(tmp_path, text):
    (tmp_path / "layout.txt").write_text(text)
    assert repr(SlidingBlocks.from_file(tmp_path / "layout.txt")) == repr(SlidingBlocks("BAC/.A./..."))


def test_indentation_is_no_part_of_the_board():
    assert repr(SlidingBlocks("\n  BAC\n   A \n     \n  ")) == repr(SlidingBlocks("BAC/.A./..."))


def test_the_metric_cannot_be_reassigned():
    with pytest.raises(AttributeError, match="make a new SlidingBlocks"):
        SlidingBlocks(".A./...").metric = "steps"


def test_a_file_with_its_goal(tmp_path):
    path = tmp_path / "tiles.txt"
    path.write_text("10 11\n0 12\n\n10 11\n12 0\n", "utf-16")
    assert clew.shortest(SlidingBlocks.from_file(path)).solution == (("12", "L"),)
    path.write_text("AA.\nAA\n")
    with pytest.raises(clew.InputError, match=r"tiles\.txt: .* row 1, column 2"):
        SlidingBlocks.from_file(path)
