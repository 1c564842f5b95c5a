"""Find an exam timetable with no clashes, by forward checking on copied sets of sittings."""
import random
from collections import defaultdict
from itertools import combinations

import clew

STUDENTS = 300
SEED = 2
SITTINGS = ["Mon am", "Mon pm", "Tue am", "Tue pm", "Wed am", "Wed pm"]
COURSES = [f"{dept}{level}" for dept in ("BIO", "CHE", "ECO", "HIS", "MAT", "PHY") for level in range(101, 117)]


def find_clashes():
    # Each student's three courses come from different blocks, so a timetable exists.
    rng = random.Random(SEED)
    shuffled = rng.sample(COURSES, len(COURSES))
    blocks = [shuffled[i::len(SITTINGS)] for i in range(len(SITTINGS))]
    clashes = defaultdict(set)
    for _ in range(STUDENTS):
        enrolled = [rng.choice(block) for block in rng.sample(blocks, 3)]
        for a, b in combinations(enrolled, 2):
            clashes[a].add(b)
            clashes[b].add(a)
    return clashes


CLASHES = find_clashes()


def hardest(options):
    return min(options, key=lambda course: (len(options[course]), -len(CLASHES[course])))


def narrow(options, course, sitting):
    return {
        other: left - {sitting} if other in CLASHES[course] else left
        for other, left in options.items()
        if other != course
    }


def summary(timetable):
    return "".join(str(SITTINGS.index(timetable[course])) for course in COURSES)


class Exams(clew.Problem):
    def root(self):
        return {course: set(SITTINGS) for course in COURSES}

    def children(self, options):
        course = hardest(options)
        for sitting in sorted(options[course]):
            yield (course, sitting), narrow(options, course, sitting)

    def promising(self, options):
        return all(options.values())

    def is_solution(self, options):
        return not options

    def answer(self, options, moves):
        return summary(dict(moves))


VERB = "first"


def problem():
    return Exams()


def schedule(options):
    if not options:
        return {}
    if not all(options.values()):
        return None
    course = hardest(options)
    for sitting in sorted(options[course]):
        timetable = schedule(narrow(options, course, sitting))
        if timetable is not None:
            timetable[course] = sitting
            return timetable
    return None


def plain():
    return summary(schedule({course: set(SITTINGS) for course in COURSES}))


ANSWER = "045555023113033042013020230401353243314210220145454425023423423210514210142351545350053011122004"
