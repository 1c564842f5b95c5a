from itertools import islice, product

import pytest
from support.cycles import THOROUGH

import clew
from clew.problems import Hamilton, KnightsTour
from clew.problems.knight.solver import construction
from clew.problems.knight.verify import verify


def knight_graph(rows, cols):
    squares = list(product(range(rows), range(cols)))
    return {a: [b for b in squares if abs((a[0] - b[0]) * (a[1] - b[1])) == 2] for a in squares}


def check_first(rows, cols, **keywords):
    problem = KnightsTour(rows, cols, **keywords)
    result = clew.first(problem)
    assert result.reason if result.solution is None else verify(problem, result.solution), problem
    return result.solution is not None


def test_textbook_counts():
    assert clew.count(KnightsTour(5, start=(4, 0))).count == clew.count(KnightsTour(5, start="a1")).count == 304
    assert clew.count(KnightsTour(5)).count == 1728
    assert clew.count(KnightsTour(6)).count == 6637920
    assert clew.count(KnightsTour(6, closed=True)).count == 9862
    assert (
        clew.count(KnightsTour(6, 7, closed=True)).count == clew.count(KnightsTour(7, 6, closed=True)).count == 1067638
    )


@pytest.mark.parametrize(
    ("name", "board", "closed", "largest"),
    [
        ("A165134", lambda n: (n, n), False, 6),
        ("A001230", lambda n: (2 * n, 2 * n), True, 3),
        ("A070030", lambda n: (3, 2 * n), True, 14),
        ("A175855", lambda n: (5, 2 * n), True, 7 if THOROUGH else 5),
        ("A175881", lambda n: (6, n), True, 10 if THOROUGH else 7),
        ("A169696", lambda n: (3, n), False, 18),
        ("A079137", lambda n: (4, n), False, 13 if THOROUGH else 9),
        ("A083386", lambda n: (5, n), False, 10 if THOROUGH else 7),
        ("A306281", lambda n: (6, n), False, 8 if THOROUGH else 5),
    ],
)
def test_published_counts(published, name, board, closed, largest):
    for n, count in published(name).items():
        if n <= largest:
            # Only the table of square boards counts a path and its reverse as two.
            ways = 1 if closed or name == "A165134" else 2
            assert clew.count(KnightsTour(*board(n), closed=closed)).count == ways * count, n


@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 4), (2, 5), (3, 3), (3, 4), (4, 3), (3, 5), (6, 3), (3, 7)])
def test_the_specialist_lists_what_the_model_lists(rows, cols):
    for start, closed in product([None, (0, 0), (rows // 2, cols // 2), (rows - 1, cols // 2)], (False, True)):
        problem = KnightsTour(rows, cols, start=start, closed=closed)
        tours = sorted(clew.solutions(problem, engine="python"))
        assert tours == sorted(clew.solutions(problem, engine="specialist"))
        assert len(tours) == clew.count(problem, engine="specialist").count


def test_closed_tours_are_listed_once_each():
    problem = KnightsTour(3, 10, closed=True, start=(1, 4))
    tours = list(clew.solutions(problem))
    assert all(verify(problem, tour) for tour in tours)
    assert len({frozenset(map(frozenset, zip(tour, tour[1:] + tour[:1], strict=True))) for tour in tours}) == 16
    assert len(tours) == 16


@pytest.mark.parametrize("problem", [KnightsTour(8), KnightsTour(30, closed=True), KnightsTour(4, 50, start=(0, 7))])
def test_a_large_board_streams_tours(problem):
    tours = list(islice(clew.solutions(problem), 50))
    assert len(set(tours)) == 50
    assert all(verify(problem, tour) for tour in tours)


def test_a_tour_is_found_exactly_where_the_general_solver_counts_some():
    boards = [
        (rows, cols) for rows in range(1, 6) for cols in range(rows, 11) if rows * cols <= (40 if THOROUGH else 30)
    ]
    for rows, cols in boards:
        graph = knight_graph(rows, cols)
        assert check_first(rows, cols, closed=True) == (clew.count(Hamilton(graph), engine="specialist").count > 0)
        exists = {}
        for start in product(range((rows + 1) // 2), range((cols + 1) // 2)):
            exists[start] = clew.count(Hamilton(graph, closed=False, start=start), engine="specialist").count > 0
            assert check_first(rows, cols, start=start) == exists[start], (rows, cols, start)
            assert check_first(cols, rows, start=(cols - 1 - start[1], start[0])) == exists[start]
        assert check_first(rows, cols) == any(exists.values())


def test_every_core_and_piece_that_a_board_can_need_has_its_path():
    """The cases are finite, so with the splicing this proves that a tour that exists is found."""

    def cores(lengths, cutting):
        parts = ((length, at, construction._core(length, at, cutting)) for length in lengths for at in range(length))
        return sorted({(end - begin, at - begin, end - begin < length) for length, at, (begin, end) in parts})

    odd = cores(range(5, 60, 2), construction.WIDE)
    opened = [(h, w, (r, c), a or b) for (h, r, a), (w, c, b) in product(odd, odd) if (r + c) % 2 == 0]
    three, four = cores(range(9, 60, 2), construction.THIN[3]), cores(range(5, 60), construction.THIN[4])
    opened += [(3, w, (r, c), b) for w, c, b in three for r in range(3) if (r + c) % 2 == 0]
    opened += [(4, w, (r, c), b) for w, c, b in four for r in (0, 3)]
    for height, width, start, bears_pieces in set(opened):
        assert len(construction._core_tour(height, width, start, False, bears_pieces)) == height * width
    for rows, cols in [*product(range(5, 24), repeat=2), *product([3], range(10, 30))]:
        assert check_first(rows, cols, closed=True) == (rows * cols % 2 == 0)
    for breadth, length in product({height for height, _, _ in odd}, (6, 8, 10)):
        assert len(set(construction._offsets(breadth, length, 1, 100))) == breadth * length


def test_pieces_fit_around_any_start():
    boards = [(3, 33), (3, 35), (36, 3), (4, 21), (22, 4), (4, 23), (5, 25), (21, 7), (19, 21)]
    if THOROUGH:
        boards += product([3, 4, 5, 7, 9, 13, 15, 21, 27], range(9, 32))
    for rows, cols in boards:
        for row, col in product(range(rows), range(cols)):
            inner = (rows == 4 and row in (1, 2)) or (cols == 4 and col in (1, 2))
            assert check_first(rows, cols, start=(row, col)) == (not inner and not rows * cols * (row + col) % 2)


@pytest.mark.parametrize(
    ("rows", "cols", "keywords"),
    [
        (3, 1000, {"closed": True}),
        (3, 1001, {"start": (1, 501)}),
        (4, 1000, {"start": (3, 500)}),
        (1000, 4, {}),
        (201, 203, {"start": (100, 50)}),
        (1000 if THOROUGH else 300, None, {"closed": True, "start": (17, 18)}),
    ],
)
def test_large_boards(rows, cols, keywords):
    assert check_first(rows, cols, **keywords)


def test_a_tour_starts_at_a1_unless_told_otherwise():
    assert clew.first(KnightsTour(8)).solution[0] == clew.first(KnightsTour(8, closed=True)).solution[0] == (7, 0)


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (KnightsTour(4), "dead end"),
        (KnightsTour(5, closed=True), "even number of squares"),
        (KnightsTour(4, 100, closed=True), "4 wide"),
        (KnightsTour(3, 8, closed=True), "Schwenk"),
        (KnightsTour(4, 1000, start=(1, 500)), "inner row"),
        (KnightsTour(10**8, 4, start=(7, 2)), "inner column"),
        (KnightsTour(3, 7, start=(1, 3)), "from d2"),
        (KnightsTour(3, 8, start=(1, 2)), "from c2"),
        (KnightsTour(999, start="b1"), "b1 has the other"),
        (KnightsTour(2, 50), "only 2 wide"),
    ],
)
def test_none_is_answered_at_once_with_the_reason(problem, reason):
    for result in (clew.first(problem), clew.count(problem)):
        assert (result.status, result.count, result.nodes) == ("complete", 0, 0)
        assert reason in result.reason


def test_the_verifier_refuses_each_kind_of_fault():
    problem = KnightsTour(5, start=(0, 0))
    tour = clew.first(problem).solution
    shifted = [(row + 5, col) for row, col in tour]
    assert not any(verify(problem, wrong) for wrong in [tour[:-1], tour[::-1], sorted(tour), tour[:-1] + tour[-3:-2]])
    assert not verify(KnightsTour(5), shifted)
    assert not verify(KnightsTour(5, closed=True), tour)


def test_a_board_too_large_is_refused_at_once():
    with pytest.warns(clew.ClewWarning, match="memory"):
        assert clew.first(KnightsTour(10**6)).status == "memory_limit"
    with pytest.raises(clew.InputError, match="100,000 squares"):
        clew.count(KnightsTour(1000))


@pytest.mark.parametrize("start", ["i1", "a9", "a0", "", "1a", (8, 0), (0, -1), (1,), (1.0, 2), 5])
def test_a_bad_start_is_refused(start):
    with pytest.raises(clew.InputError, match="start"):
        KnightsTour(8, start=start)
