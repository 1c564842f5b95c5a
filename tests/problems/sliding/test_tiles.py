import subprocess
import sys
from functools import cache
from itertools import product
from random import Random

import pytest
from support.puzzles import THOROUGH, interpreted, seeds

import clew
from clew.problems import SlidingBlocks
from clew.problems.sliding.solver.tiles import choice, filling, search, sharing, tables
from clew.problems.sliding.solver.tiles.blocks import Blocks
from clew.problems.sliding.solver.tiles.patterns import views_within
from clew.problems.sliding.solver.tiles.puzzle import Puzzle
from clew.problems.sliding.verify import verify

FIFTEEN = "123A/456B/789C/DEF."
# Two tiles of the goal have changed places with their neighbours, which Manhattan distance all but misses.
ELEVEN, ELEVEN_GOAL = "2134/5678/A9B.", "1234/5678/9AB."
NAMES = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@pytest.fixture
def eager(monkeypatch):
    """Send every board to IDA*, and let it change tables and go to every core almost at once."""
    monkeypatch.setattr(choice, "MOST_LOOKS", 0)
    monkeypatch.setattr(search, "FEW_CELLS", 0)
    monkeypatch.setattr(search, "STAGES", ((3, 600), (15, 20_000)))
    monkeypatch.setattr(search, "FIRST_MEMO_BYTES", 500)
    monkeypatch.setattr(search, "NODES_BEFORE_SHARING", 60)
    monkeypatch.setattr(sharing, "NODES_PER_TURN", 50)
    monkeypatch.setattr(sharing, "NODES_PER_TASK", 10)
    monkeypatch.setattr(sharing, "SHARED_DEPTH", 4)
    monkeypatch.setattr(tables, "_kept", {})


def around(text, cell):
    """Cells are indices into rows that are joined by slashes."""
    pitch = (text + "/").index("/") + 1
    steps = (cell - pitch, cell - 1, cell + 1, cell + pitch)
    return [near for near in steps if 0 <= near < len(text) and text[near] not in "/#"]


def slid(text, cell):
    filled = text.replace(".", text[cell])
    return filled[:cell] + "." + filled[cell + 1 :]


def breadth_first(layout, goal):
    """Return the number of positions, and the names moved on the first of the shortest paths."""
    start = "".join(mark if mark in goal or mark in "/#." else "x" for mark in layout)
    wanted = [(cell, "x" if mark.islower() else mark) for cell, mark in enumerate(goal) if mark.isalnum()]
    paths, queue, moved = {start: ()}, [start], None
    for text in queue:
        if moved is None and all(text[cell] == mark for cell, mark in wanted):
            moved = []
            for cell in paths[text]:
                moved.append(layout[cell])
                layout = slid(layout, cell)
        for cell in around(text, text.index(".")):
            if (child := slid(text, cell)) not in paths:
                paths[child] = (*paths[text], cell)
                queue.append(child)
    return len(paths), moved


def shuffled(text, random, moves):
    last = None
    for _ in range(moves):
        gap = text.index(".")
        if cells := around(text, gap):
            text, last = slid(text, random.choice([cell for cell in cells if cell != last] or cells)), gap
    return text


@cache
def random_board(seed):
    """Return a layout with a few thousand positions at most, a goal, and what breadth-first search says of them."""
    random = Random(seed)
    while True:
        height, width = random.choice([(1, 4), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3), (3, 4), (4, 4), (3, 5)])
        walls = random.choice([0, 0, 1, 2, height * width // 3])
        marks = [".", *"#" * walls, *NAMES][: height * width]
        random.shuffle(marks)
        layout = "/".join("".join(marks[row * width : (row + 1) * width]) for row in range(height))
        goal, names = shuffled(layout, random, random.randrange(200)), sorted(set(marks) - set(".#"))
        if len(names) < 2:
            continue
        if random.random() < 0.4:
            one, other = random.sample([*names, "."], 2)
            goal = goal.translate(str.maketrans(one + other, other + one))
        for name in random.sample(names, random.choice([0, 0, 1, 2, random.randrange(len(names))]) % len(names)):
            goal = goal.replace(name, random.choice([".", ".", name.lower()]))
        if Blocks(Puzzle(SlidingBlocks(layout, goal=goal))).positions() < 4000:
            return layout, goal, *breadth_first(layout, goal)


def test_which_positions_can_be_reached_against_breadth_first_search():
    reasons = set()
    for layout, goal, positions, moved in map(random_board, seeds(300)):
        blocks = Blocks(puzzle := Puzzle(SlidingBlocks(layout, goal=goal)))
        assert (blocks.obstacle() is None) == (moved is not None), (layout, goal)
        assert puzzle.stranded or blocks.positions() == positions, (layout, goal)
        reasons.add(blocks.obstacle())
    assert all(any(word in reason for reason in reasons - {None}) for word in ("parity", "ring", "narrow", "walls"))


def test_random_boards_against_breadth_first_search(eager):
    long = 0
    for seed in seeds(300):
        layout, goal, _, moved = random_board(seed)
        problem = SlidingBlocks(layout, goal=goal, metric=("moves", "slides", "steps")[seed % 3])
        result = clew.shortest(problem, workers=1)
        assert (result.status, result.value) == ("complete", None if moved is None else len(moved))
        if moved and Puzzle(problem).starts:
            assert [name for name, _ in result.solution] == moved, problem
            assert verify(problem, result.solution)
            long += result.nodes > 15
    assert long > 20


def test_neither_workers_nor_compiling_change_the_result(eager):
    for seed, goal in product(seeds(2), ("123/456/78.", "123/4.5/678", "1234/5.67", "123/4../...")):
        problem = SlidingBlocks(shuffled(goal.replace("../...", "56/78."), Random(seed), 40), goal=goal)
        alone = clew.shortest(problem, workers=1, engine="specialist")
        assert clew.shortest(problem, workers=3, engine="specialist") == alone
        with interpreted():
            assert clew.shortest(problem, workers=3) == alone


@pytest.mark.parametrize(("goal", "views"), [("123/456/78.", 2), ("1.2/345/678", 2), ("1.23/4567/89AB", 1)])
def test_mirror_images_are_used_only_if_they_keep_the_goal(goal, views):
    assert len(views_within(Puzzle(SlidingBlocks(goal, goal=goal)), 3000)) == views


def test_the_fifteen_puzzle_gets_six_six_and_three():
    views = views_within(Puzzle(SlidingBlocks(FIFTEEN, goal=FIFTEEN)), search.EAGER_STAGES[-1][1])
    assert [homes for homes, _ in views[0].patterns] == [(0, 1, 2, 4, 5, 6), (8, 9, 10, 12, 13, 14), (3, 7, 11)]
    assert len(views) == 2


@pytest.mark.parametrize(
    ("layout", "goal", "reason"),
    [
        ("213A/456B/789C/DEF.", FIFTEEN, "parity"),
        ("213/456/78.", "123/456/78.", "parity"),
        # The last tile has no name, but either way to finish has the wrong parity.
        ("213A/456B/789C/DEF.", FIFTEEN.replace("F", "."), "parity"),
        ("2314/5##6/789.", "1234/5##6/789.", "ring"),
        ("923#AB/4561CD/78.#EF", "123#AB/4569CD/78.#EF", "narrow"),
        ("A#B/C#.", {"A": (0, 2)}, "the walls keep A"),
    ],
)
def test_an_unsolvable_board_needs_no_search(layout, goal, reason):
    result = clew.shortest(SlidingBlocks(layout, goal=goal))
    assert (result.status, result.solution, result.nodes) == ("complete", None, 0)
    assert reason in result.reason


def test_an_easy_board_needs_no_table_and_no_numba():
    code = """
import sys, clew
from clew.problems import SlidingBlocks
goal = [[str((10 * row + col + 1) % 100) for col in range(10)] for row in range(10)]
layout = [*goal[:9], [*goal[9][:6], "0", *goal[9][6:9]]]
print(clew.shortest(SlidingBlocks(layout, goal=goal)).solution, "numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == (
        "(('97', 'L'), ('98', 'L'), ('99', 'L')) False\n"
    )


def test_one_named_tile_crosses_a_board_of_more_than_a_machine_word():
    layout = [[str((12 * row + col + 1) % 144) for col in range(12)] for row in range(12)]
    # Corner to corner on a board of side n takes 8n - 11 moves.
    assert clew.shortest(SlidingBlocks(layout, goal={"1": (11, 11)}), engine="specialist").value == 85


def test_korfs_instances(data):
    rows = [line.split("\t") for line in (data / "sliding/korf100.tsv").read_text().splitlines()[1:]]

    def board(tiles):
        return [tiles[first : first + 4] for first in range(0, 16, 4)]

    for number, tiles, optimum in rows:
        if THOROUGH or number in ("2", "12", "55", "79"):
            problem = SlidingBlocks(board(tiles.split()), goal=board(list(map(str, range(16)))))
            assert clew.shortest(problem, engine="specialist").value == int(optimum)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_node_limit_leaves_a_true_bound_and_a_checkpoint_goes_on(eager, tmp_path, workers):
    problem = SlidingBlocks(ELEVEN, goal=ELEVEN_GOAL)
    whole = clew.shortest(problem, engine="specialist")
    assert clew.shortest(problem, node_limit=whole.nodes) == whole
    for limit in (0, 1, 30, whole.nodes // 2, whole.nodes - 1):
        path = tmp_path / f"{limit}.clew"
        with pytest.warns(clew.ClewWarning):
            cut = clew.shortest(problem, node_limit=limit, checkpoint=path)
        assert (cut.status, cut.nodes, cut.solution) == ("node_limit", limit, None)
        assert (cut.bound or 0) <= whole.value
        assert clew.shortest(problem, checkpoint=path, workers=workers) == whole
        assert clew.shortest(problem, checkpoint=path, workers=workers).solution == whole.solution
    assert cut.bound == whole.value


def test_a_memory_limit_means_smaller_tables(eager, monkeypatch):
    monkeypatch.setattr(search, "STAGES", ((5, 1_000_000),))
    problem = SlidingBlocks(ELEVEN, goal=ELEVEN_GOAL)
    tight = clew.shortest(problem, memory_limit="100KB", engine="specialist")
    assert 1000 < max(len(each.entries) for each in tables._kept.values()) < 50_000
    ample = clew.shortest(problem)
    assert (tight.solution, tight.nodes > ample.nodes) == (ample.solution, True)
    with pytest.warns(clew.ClewWarning):
        assert clew.shortest(problem, memory_limit=100).status == "memory_limit"


@pytest.fixture
def cached(eager, monkeypatch, tmp_path):
    """Solve a puzzle whose tables go to an empty cache, as in a new process."""
    problem = SlidingBlocks(ELEVEN, goal=ELEVEN_GOAL)
    whole = clew.shortest(problem, engine="specialist")
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(tables, "LEAST_CACHED_ENTRIES", 0)

    def solve():
        tables._kept.clear()
        assert clew.shortest(problem) == whole
        return sorted(tmp_path.glob("cache/*.tiles"))

    return solve


def test_tables_are_read_from_the_cache(cached, monkeypatch):
    files = cached()
    monkeypatch.delattr(filling, "fill_additive")
    assert files == cached() != []


def test_a_damaged_table_is_made_again(cached):
    file = cached()[0]
    whole = file.read_bytes()
    for damaged in (whole[:-1], whole[:40] + bytes(len(whole) - 40), b""):
        file.write_bytes(damaged)
        cached()
        assert file.read_bytes() == whole


def test_a_cache_that_cannot_be_written(cached, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert cached() == []


def test_the_cache_keeps_few_tables(cached, monkeypatch):
    monkeypatch.setattr(tables, "MOST_CACHED_TABLES", 2)
    assert 0 < len(cached()) <= 2


def test_ctrl_c_while_a_table_is_filled_leaves_no_part_of_it(cached, monkeypatch, tmp_path):
    def interrupted(*arguments):
        yield next(fill(*arguments))
        raise KeyboardInterrupt

    fill = filling.fill_additive
    with monkeypatch.context() as patch, pytest.raises(clew.Interrupted) as stopped:
        patch.setattr(filling, "fill_additive", interrupted)
        cached()
    assert stopped.value.result.bound > 0
    assert not list(tmp_path.glob("cache/*.tiles"))
    assert cached()
