"""Who sits which exam. The exams are the vertices, and two clash if a student sits both.

A table may have a row for each student and exam, or a row for each student: with a column for each of their exams,
with a list of them in one cell, or with a column of ticks for each exam. Carter's files have no students' names,
and only a line for each student that lists their exams.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from clew.errors import InputError, warn
from clew.formats.amounts import is_duration, is_number
from clew.formats.codes import ask_about_code, codes, describes
from clew.formats.columns import NAME_NAMES, example, is_date, shape
from clew.formats.damage import refuse_failed_cells
from clew.formats.graph import Edge, Timetable
from clew.formats.graph_files.common import MOST_EDGES, numbered
from clew.formats.graph_files.matrices import mark
from clew.formats.questions import Answer, Question
from clew.formats.tables import HEADER_REACH, Table, loosely, plain_name

# Each in order of preference.
_STUDENTS = (
    *("student", "candidate", "pupil", "learner", "schuler", "etudiant", "eleve", "estudiante", "alumno"),
    *("attendee", "participant", "person", "name"),
)
_EXAMS = (
    *("exam", "examination", "examen", "paper", "prufung", "course", "module"),
    *("subject", "fach", "matiere", "asignatura", "class", "session"),
)
_IDENTIFIERS = ("id", "code", "number", "no", "#", "", "name", "title")
_PART_OF_NAME = re.compile(r"(?:\w+ )?(?:sur|fore|(?:first|last|given|family|middle) ?)name")
_NO_EXAM = frozenset(("", "-", "--", "–", "—", "n/a", "none"))
_LIST_MARK = re.compile(r"\s*[,;|\n]\s*")


def resembles(table: Table) -> bool:
    return _header_at(table) is not None


def read(table: Table) -> Timetable:
    layout = table.layout
    at = _header_at(table) if layout.header is not False else None
    if at is not None or layout.header:
        table = table.with_header(table.first_wide_row() if at is None else at)
    elif layout.header is None:
        table = _headed(table)
    table = table.narrowed()
    student, columns = _columns(table)
    headings = table.header.cells if table.header else ()
    identity = [student] if layout.columns else _whole_name(headings, student)
    refuse_failed_cells(table, [*identity, *columns])
    names = [" ".join(parts).strip() for parts in zip(*map(table.cells, identity), strict=True)]
    is_ticked = bool(headings) and _are_ticks(table, columns)
    if is_ticked:
        lists = [[headings[column] for column in columns if mark(row.cell(column))] for row in table.rows]
    else:
        lists = list(_exams(table, columns, names))
    if nameless := [row for row, name, exams in zip(table.rows, names, lists, strict=True) if exams and not name]:
        above = Answer("it is the one above", fill_down=[str(table.choice(column)) for column in identity])
        raise Question(
            f"{table.where(nameless[0])}: the student is missing",
            *[above] * (not layout.fill_down),
            Answer("leave out", skip_rows=[row.line for row in nameless]),
        )
    if not is_ticked and not (layout.columns and len(layout.columns) == 2):
        _account_for_others(table, identity, columns, names, lists)
    students, _ = numbered(names, table)
    sittings: dict[int, list[str]] = {}
    for name, exams in zip(names, lists, strict=True):
        sittings.setdefault(students[name], []).extend(exams)
    whose, which = (", ".join(map(table.heading, each)) for each in (identity, columns))
    table.tell(f"students from column {whose}, and their exams from {which}")
    offered = [headings[column] for column in columns] if is_ticked else [exam for exams in lists for exam in exams]
    return _timetable(table, offered, sittings.values())


def read_lines(table: Table) -> Timetable:
    """Read a table whose every row lists the exams of one student."""
    lists = [list(filter(None, row.cells)) for row in table.narrowed().rows[bool(table.layout.header) :]]
    table.tell(f"the exams of {len(lists):,} students, one student to a line")
    return _timetable(table, [exam for exams in lists for exam in exams], lists)


def _timetable(table: Table, offered: Sequence[str], sittings: Iterable[Sequence[str]]) -> Timetable:
    if not offered:
        raise InputError(f"{table.name}: nobody is enrolled in any exam")
    index, labels = numbered(offered, table)
    edges: set[Edge] = set()
    for exams in {frozenset(map(index.__getitem__, exams)) for exams in sittings}:
        if len(edges) > MOST_EDGES or len(exams) ** 2 > 2 * MOST_EDGES:
            raise InputError(f"{table.name}: there are more clashes than the limit of {MOST_EDGES:,}")
        edges.update(combinations(sorted(exams), 2))
    if not edges and len(labels) > 1:
        warn(f"{table.name}: no student has two exams")
    return Timetable(labels, tuple(sorted(edges)))


def _headed(table: Table) -> Table:
    """Set apart a header that no known word shows, or ask whether there is one."""
    if (named := table.headed(by_numbers=False)).header:
        return named
    first, *below = named.rows
    others = {cell for row in below for cell in row.cells}
    if below and all(len(cell) > 1 and not is_number(cell) and cell not in others for cell in first.cells):
        doubt = f"{table.where(first)}: this may be the header, or a student"
        raise Question(doubt, Answer("the header", header=True), Answer("a student", header=False))
    return named


def _exams(table: Table, columns: list[int], names: list[str]) -> Iterator[list[str]]:
    """Yield the exams of each row. A cell is a list if its header is a plural, or its parts occur in other cells."""
    cells = {cell for column in columns for cell in table.cells(column)}
    parts = Counter(part for cell in cells for part in _LIST_MARK.split(cell) if part)
    is_plural = any(table.is_called(column, [f"{word}s" for word in _EXAMS]) for column in columns)
    # Where each exam has a row, a comma may be part of its name, as in "History, Modern".
    has_a_row_each = len(set(names)) == len(names)
    recur = len(parts) < parts.total() if has_a_row_each else any(parts[cell] > 1 for cell in cells)
    are_lists = is_plural or recur or (has_a_row_each and len(columns) == 1)
    width = len(table.header.cells) if table.header else table.width
    # A list in the last column may have been cut at its commas.
    spills = is_plural and columns[-1] == width - 1
    for row in table.rows:
        if len(row.cells) > width and not spills:
            raise InputError(f"{table.where(row)}: there are more cells than the header has columns")
        exams = [*map(row.cell, columns), *row.cells[width:]]
        exams = [exam for cell in exams for exam in _LIST_MARK.split(cell)] if are_lists else exams
        yield [exam for exam in exams if exam.casefold() not in _NO_EXAM]


def _account_for_others(
    table: Table, identity: list[int], columns: list[int], names: list[str], lists: list[list[str]]
) -> None:
    """Ask about a column that may hold more exams, or say which rows count. One that describes either side cannot."""
    used, exams = {*identity, *columns, *table.settled}, {exam for each in lists for exam in each}
    width = len(table.header.cells) if table.header else 0
    for column in sorted(set(range(width)) - used):
        cells = table.cells(column)
        values = [cell for cell in cells if cell.casefold() not in _NO_EXAM]
        if column in codes(table, used, plain=True):
            raise ask_about_code(table, column, "may say which rows count")
        if not values or len(set(cells)) == 1 or any(is_date(value) or is_duration(value) for value in values[:9]):
            continue
        parts = {part for value in set(values) for part in _LIST_MARK.split(value)}
        is_alike = {*map(shape, parts)} <= {*map(shape, exams)} and not all(len(part) < 3 for part in parts)
        is_described = (
            table.is_called(column, (*NAME_NAMES, *_IDENTIFIERS[:4], "title", "surname", "room", "grade", "group"))
            or any(describes(cells, keys) for keys in (names, *map(table.cells, columns)))
            or (len(set(values)) == len(cells) and all(" " in value and "," not in value for value in values))
        )
        if not parts.isdisjoint(exams) or (is_alike and not is_described):
            raise Question(
                f"{table.name}: column {table.heading(column)} may hold more exams, such as {example(table, column)}",
                Answer("it does", columns=tuple(map(table.choice, (identity[0], *columns, column)))),
                Answer("it makes no difference", ignore=[str(table.choice(column))]),
            )


def _whole_name(headings: tuple[str, ...], student: int) -> list[int]:
    """Return the columns that together tell students apart: their id, or else every part of their name."""
    if not headings or not plain_name(headings[student]).endswith("name"):
        return [student]
    return sorted({student, *_parts_of_name(headings)})


def _parts_of_name(headings: tuple[str, ...]) -> list[int]:
    return [column for column, heading in enumerate(headings) if _PART_OF_NAME.fullmatch(plain_name(heading))]


def _columns(table: Table) -> tuple[int, list[int]]:
    if table.layout.columns:
        student, *chosen = map(table.column, table.layout.columns)
        if student in chosen:
            raise InputError(f"{table.name}: the student and the exams must be different columns")
        return student, chosen
    if table.header is None:
        return 0, [column for column in range(1, table.width) if column not in table.ignored]
    headings = tuple("" if at in table.ignored else cell for at, cell in enumerate(table.header.cells))
    students, exams = _students(headings) or [0], _named(headings, _EXAMS)
    others = [column for column, heading in enumerate(headings) if heading and column not in students]
    if not exams or _are_ticks(table, others):
        if not others:
            raise InputError(f"{table.where(table.header)}: no column holds exams")
        if others[1:] and not _are_ticks(table, others):
            options = ((students[0], *some) for some in ([each] for each in others[:5]))
            answers = [
                Answer("the student, then the exams", columns=tuple(map(table.choice, each))) for each in options
            ]
            every = Answer("all of them", columns=tuple(map(table.choice, (students[0], *others))))
            raise Question(f"{table.where(table.header)}: it is not clear which columns hold exams", *answers, every)
        return students[0], others
    # The first of a series may lack its number: `Exam`, `Exam 2`.
    in_series = [column for column in exams if re.search(r"[0-9]+$", headings[column])]
    series = {_unnumbered(headings[column]) for column in in_series or exams[:1]}
    columns = [column for column in exams if _unnumbered(headings[column]) in series]
    # `Exam code 1` and `Exam name 1` are the same exam.
    by_code = [column for column in columns if not _unnumbered(headings[column]).endswith(("name", "title"))]
    return students[0], by_code or columns


def _are_ticks(table: Table, columns: list[int]) -> bool:
    cells = (cell for column in columns for cell in set(table.cells(column)))
    # Any other number may be the code of an exam, as 18.01 is.
    return len(columns) > 1 and all(
        mark(cell) is not None and (not is_number(cell) or re.fullmatch("[01]([.,]0*)?", cell)) for cell in cells
    )


def _students(headings: tuple[str, ...]) -> list[int]:
    return _named(headings, _STUDENTS) + _parts_of_name(headings)


def _unnumbered(heading: str) -> str:
    return re.sub(r" ?[0-9]+$", "", plain_name(heading))


def _named(headings: tuple[str, ...], words: tuple[str, ...]) -> list[int]:
    """Return the columns named for one of `words`, the likeliest to identify it first."""
    ranks = []
    for column, heading in enumerate(headings):
        name = _unnumbered(heading)
        for rank, word in enumerate(words):
            if (match := re.fullmatch(rf"{word}(?:e?s)? ?(\S*)", name)) and match[1] in _IDENTIFIERS:
                ranks.append((rank, _IDENTIFIERS.index(match[1]), column))
    return [column for _, _, column in sorted(ranks)]


def _header_at(table: Table) -> int | None:
    for at, row in enumerate(table.rows[:HEADER_REACH]):
        # `Student 1` and `Student 2` are the ends of an edge.
        students = [column for column in _students(row.cells) if not row.cells[column][-1].isdigit()]
        if students and _named(row.cells, _EXAMS):
            return at
        if students and _heads_ticks(table.with_header(at), row.cells, students):
            return at
    return None


def _heads_ticks(table: Table, headings: tuple[str, ...], students: list[int]) -> bool:
    """Tell a column of ticks for each exam from a matrix, whose columns are named as its rows are."""
    if not table.rows or plain_name(headings[students[0]]) == "name" or students[0] in _parts_of_name(headings):
        return False
    others = [column for column in range(len(headings)) if column not in students]
    is_matrix = {loosely(headings[column]) for column in others} == {loosely(row.cell(0)) for row in table.rows}
    return not is_matrix and _are_ticks(table, others)
