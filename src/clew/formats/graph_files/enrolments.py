"""Who sits which exam. The exams are the vertices, and two clash if a student sits both.

A table may have a row for each student and exam, or a row for each student: with a column for each of their exams,
with a list of them in one cell, or with a column of ticks for each exam.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from clew.errors import InputError, warn
from clew.formats.amounts import is_number
from clew.formats.graph import Edge, Timetable
from clew.formats.graph_files.common import MOST_EDGES, Layout, as_labels, loosely, warn_of_lookalikes
from clew.formats.graph_files.edge_lists import chosen_columns, first_wide_row, with_header
from clew.formats.graph_files.matrices import mark
from clew.formats.tables import HEADER_REACH, Row, Table, plain_name

# Each in order of preference.
_STUDENTS = ("student", "candidate", "pupil", "learner", "etudiant", "attendee", "participant", "person", "name")
_EXAMS = ("exam", "examination", "examen", "paper", "prufung", "course", "module", "subject", "class", "session")
_IDENTIFIERS = ("id", "code", "number", "no", "#", "", "name", "title")
_PART_OF_NAME = re.compile(r"(?:\w+ )?(?:sur|fore|(?:first|last|given|family|middle) ?)name")
_NO_EXAM = frozenset(("", "-", "--", "–", "—", "n/a", "#n/a", "none"))


def resembles(table: Table) -> bool:
    return _header_at(table) is not None


def read(table: Table, layout: Layout) -> Timetable:
    at = _header_at(table) if layout.header is not False else None
    if at is not None or layout.header:
        table = with_header(table, first_wide_row(table) if at is None else at)
    elif layout.columns and layout.header is None:
        table = table.headed([str(choice) for choice in layout.columns if len(str(choice)) > 1], by_numbers=False)
    index: dict[str, int] = {}
    sittings: dict[str, set[int]] = {}
    for student, exam in _enrolments(table, layout):
        vertex = index.setdefault(exam, len(index))
        if student is not None:
            sittings.setdefault(student, set()).add(vertex)
    if not sittings:
        raise InputError(f"{table.name}: nobody is enrolled in any exam")
    warn_of_lookalikes(sittings, table.name)
    edges: set[Edge] = set()
    for exams in {frozenset(exams) for exams in sittings.values()}:
        if len(edges) > MOST_EDGES or len(exams) ** 2 > 2 * MOST_EDGES:
            raise InputError(f"{table.name}: there are more clashes than the limit of {MOST_EDGES:,}")
        edges.update(combinations(sorted(exams), 2))
    if not edges and len(index) > 1:
        warn(f"{table.name}: no student has two exams; if the wrong columns were read, give --columns")
    return Timetable(as_labels(index, table.name), tuple(sorted(edges)))


def _enrolments(table: Table, layout: Layout) -> Iterator[tuple[str | None, str]]:
    """Yield (student, exam). An exam that has a column of ticks is first yielded with no student."""
    student, columns = _columns(table, layout)
    headings = table.header.cells if table.header else ()
    ticked = bool(headings) and not layout.columns and _are_ticks(table, columns)
    listed = bool(headings) and any(f"{word}s" in plain_name(headings[columns[0]]).split() for word in _EXAMS)
    identity = [student] if layout.columns else _whole_name(headings, student)
    if ticked:
        yield from ((None, headings[column]) for column in columns)
    for row in table.rows:
        if headings and len(row.cells) > len(headings) and not listed:
            raise InputError(f"{table.where(row)}: there are more cells than the header has columns")
        if ticked:
            exams = [headings[column] for column in columns if mark(row.cell(column))]
        elif listed:
            exams = [exam.strip() for cell in _listed_cells(table, row, columns) for exam in re.split("[,;|\n]", cell)]
        else:
            exams = [row.cell(column) for column in columns]
        exams = [exam for exam in exams if exam.casefold() not in _NO_EXAM]
        name = " ".join(filter(None, map(row.cell, identity)))
        if exams and not name:
            raise InputError(f"{table.where(row)}: the student is missing")
        yield from ((name, exam) for exam in exams)


def _whole_name(headings: tuple[str, ...], student: int) -> list[int]:
    """Return the columns that together tell students apart: their id, or else every part of their name."""
    if not headings or not plain_name(headings[student]).endswith("name"):
        return [student]
    return sorted({student, *_parts_of_name(headings)})


def _parts_of_name(headings: tuple[str, ...]) -> list[int]:
    return [column for column, heading in enumerate(headings) if _PART_OF_NAME.fullmatch(plain_name(heading))]


def _listed_cells(table: Table, row: Row, columns: list[int]) -> list[str]:
    """A list in the last column may have been cut at its commas."""
    is_last = table.header is not None and columns[-1] == len(table.header.cells) - 1
    return [*(row.cell(column) for column in columns), *(row.cells[columns[-1] + 1 :] if is_last else ())]


def _columns(table: Table, layout: Layout) -> tuple[int, list[int]]:
    if layout.columns:
        student, exam = chosen_columns(table, layout.columns)
        return student, [exam]
    if table.header is None:
        return 0, list(range(1, table.width))
    headings = table.header.cells
    students, exams = _students(headings) or [0], _named(headings, _EXAMS)
    others = [column for column, heading in enumerate(headings) if heading and column not in students]
    if not exams or _are_ticks(table, others):
        if not others or (others[1:] and not _are_ticks(table, others)):
            raise InputError(f"{table.where(table.header)}: name the student's column and the exam's with --columns")
        return students[0], others
    # The first of a series may lack its number: `Exam`, `Exam 2`.
    numbered = [column for column in exams if re.search(r"[0-9]+$", headings[column])]
    series = {_unnumbered(headings[column]) for column in numbered or exams[:1]}
    columns = [column for column in exams if _unnumbered(headings[column]) in series]
    # `Exam code 1` and `Exam name 1` are the same exam.
    by_code = [column for column in columns if not _unnumbered(headings[column]).endswith(("name", "title"))]
    return students[0], by_code or columns


def _are_ticks(table: Table, columns: list[int]) -> bool:
    cells = {row.cell(column) for row in table.rows for column in columns}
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
        if students and _heads_ticks(with_header(table, at), row.cells, students):
            return at
    return None


def _heads_ticks(table: Table, headings: tuple[str, ...], students: list[int]) -> bool:
    """Tell a column of ticks for each exam from a matrix, whose columns are named as its rows are."""
    if not table.rows or plain_name(headings[students[0]]) == "name" or students[0] in _parts_of_name(headings):
        return False
    others = [column for column in range(len(headings)) if column not in students]
    is_matrix = {loosely(headings[column]) for column in others} == {loosely(row.cell(0)) for row in table.rows}
    return not is_matrix and _are_ticks(table, others)
