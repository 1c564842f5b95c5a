"""`clew subset-sum`"""

import itertools
import os
import sys
from dataclasses import replace
from typing import Annotated, Any

import typer

from clew.errors import InputError, whole_number
from clew.formats.amounts import exact, is_number, read_column, written
from clew.formats.ledgers import Ledger, read_ledger
from clew.frontend import file_flags, sheets
from clew.frontend.jsontext import to_json
from clew.frontend.options import Options, refuse_unknown_flags, searching
from clew.frontend.output import COMPLETE, note, say
from clew.frontend.perform import Display, conclude, draw, list_solutions, nothing_found, perform, report, search
from clew.problems.subset_sum.matches import Matches, count_briefly, uniqueness
from clew.problems.subset_sum.model import SubsetSum
from clew.result import Result, Status
from clew.search.goals import BEST, CHECK, COUNT, ESTIMATE, SOLUTIONS

NOTHING = "No match"


@searching(SubsetSum, negative_numbers=True)
@file_flags.reading(*file_flags.LEDGER)
def command(
    options: Options,
    layout: file_flags.Reading,
    amounts: Annotated[list[str], typer.Argument(help="A spreadsheet, - for standard input, or the amounts.")],
    target: Annotated[str, typer.Option(help="The sum to find, such as a payment.", metavar="AMOUNT")],
    max_items: Annotated[int | None, typer.Option(help="Use no more items than this.", metavar="N")] = None,
    tolerance: Annotated[str, typer.Option(help="Allow a sum this far from the target.", metavar="AMOUNT")] = "0",
    nearest: Annotated[bool, typer.Option("--nearest", help="If nothing matches, give the closest sum.")] = False,
    show: Annotated[int, typer.Option(help="Without --all, show this many matches.", metavar="N")] = 10,
    output: file_flags.Output = None,
) -> int:
    """Find which amounts add up to a target, fewest items first."""
    refuse_unknown_flags(amounts)
    ledger = _read(amounts, **layout)
    problem = SubsetSum(
        ledger.amounts(),
        exact(target, "--target", ledger.figures),
        max_items=None if max_items is None else whole_number("--max-items", max_items),
        tolerance=exact(tolerance, "--tolerance", ledger.figures),
        nearest=nearest,
    )
    most_shown = None if options.flagged else whole_number("--show", show, 1, sys.maxsize)
    if output and not (options.goal.lists or options.goal.keeps_one):
        raise InputError("--output writes matches, so it goes with --all, --first or --best")
    resumable = bool(options.checkpoint)
    if output and resumable and options.flagged and options.goal is SOLUTIONS:
        raise InputError("a resumed --all would overwrite --output: append standard output to a file instead")
    matches = Matches(ledger, problem.target)
    if not options.flagged and (options.json or resumable):
        options = replace(options, goal=BEST)
    draw(problem, replace(options, goal=BEST) if nearest else options)
    options, mark = replace(options, trace=None), ledger.figures.mark
    with sheets.table_output(output, ["match", *matches.header], ledger.table, ledger.ids or (), mark) as matches.write:
        if nearest and options.goal not in (ESTIMATE, CHECK):
            return _answer_nearest(problem, options, matches, most_shown)
        return _answer(problem, options, matches, most_shown)


def _read(arguments: list[str], **layout: Any) -> Ledger:
    if len(arguments) == 1 and (not is_number(arguments[0]) or os.path.isfile(arguments[0])):
        return read_ledger(arguments[0], **layout)
    if files := [argument for argument in arguments if not is_number(argument) and os.path.exists(argument)]:
        raise InputError(f"give {files[0]} alone, or amounts alone")
    file_flags.refuse_file_flags(layout)
    texts = [argument.removesuffix(",") for argument in arguments]
    return Ledger(read_column(texts, lambda index: f"amount {index + 1}", layout.get("decimal")))


def _answer(problem: SubsetSum, options: Options, matches: Matches, most_shown: int | None, near: bool = False) -> int:
    """Serve the verb. If `near`, the matches are the subsets that come closest."""
    if options.goal in (COUNT, ESTIMATE, CHECK):
        return perform(problem, options, Display(line=matches.line, nothing=NOTHING))
    if options.goal is SOLUTIONS:
        return _list(problem, options, matches, most_shown, near)
    result = search(problem, options)
    is_off = result.solution is not None and matches.about(result.solution)["total"] != problem.target
    if is_off and result.status is Status.COMPLETE and not near:
        exactly = search(_exactly(problem, matches), replace(options, checkpoint=None))
        result = replace(result, status=exactly.status) if exactly.solution is None else exactly
    return _report(result, problem, options, matches, near)


def _exactly(problem: SubsetSum, matches: Matches) -> SubsetSum:
    """Return the problem of the exact matches, which rank above those within the tolerance."""
    return SubsetSum(matches.ledger.amounts(), problem.target, max_items=problem.max_items)


def _answer_nearest(problem: SubsetSum, options: Options, matches: Matches, most_shown: int | None) -> int:
    """Find the least distance, and then treat all that come so close as matches, since there may be several."""
    result = search(problem, replace(options, goal=BEST))
    distance = max(problem.tolerance, problem.tolerance if result.value is None else result.value)
    near = distance > problem.tolerance
    closest = SubsetSum(matches.ledger.amounts(), problem.target, max_items=problem.max_items, tolerance=distance)
    if result.status is not Status.COMPLETE or (options.json and options.goal is BEST):
        return _report(result, closest, replace(options, goal=BEST), matches, near)
    if near:
        note(f"{NOTHING}. The nearest sum is {written(distance)} away.")
    return _answer(closest, replace(options, checkpoint=None), matches, most_shown, near)


def _report(result: Result, problem: SubsetSum, options: Options, matches: Matches, near: bool) -> int:
    """Print one match, and say whether it is the only one."""
    complete = result.status is Status.COMPLETE
    title = "Best so far" if not complete else "Nearest" if near else "Match"
    display = Display(picture=lambda result: matches.block(result.solution, title), nothing=NOTHING)
    if result.solution is None:
        status = report(result, options, display)
        if complete and not options.json:
            matches.explain_none(problem)
        return status
    matches.save(1, result.solution)
    count, counted_all = count_briefly(problem, 1, options) if complete else (1, False)
    about = {**matches.about(result.solution), "matches": count, "matches_complete": counted_all}
    status = report(result, options, replace(display, about=about))
    if complete:
        note(uniqueness(count, counted_all, 1, near))
    return status


def _list(problem: SubsetSum, options: Options, matches: Matches, most_shown: int | None, near: bool) -> int:
    """Print the matches as they come: all of them in brief, or the first few in full."""

    def show(number: int, match: Any) -> None:
        if options.json:
            print(to_json({"solution": match, **matches.about(match)}))
        else:
            title = f"{'Nearest' if near else 'Match'} {number}"
            say(matches.block(match, title) if most_shown else matches.line(match))
        matches.save(number, match)
        sys.stdout.flush()

    def show_inexact(_: int, match: Any) -> None:
        if matches.about(match)["total"] != problem.target and (number := next(numbers)) <= (most_shown or number):
            show(number, match)

    # A checkpoint holds one search, so a list that can be resumed keeps to its order of size.
    if near or not problem.tolerance or options.checkpoint:
        result = list_solutions(problem, options, show, most_shown)
    else:
        result = list_solutions(_exactly(problem, matches), options, show, most_shown)
        numbers = itertools.count(result.count + 1)
        if result.status is Status.COMPLETE and result.count != most_shown:
            result = list_solutions(problem, options, show_inexact, most_shown)
    if result.count == most_shown:
        note(uniqueness(*count_briefly(problem, result.count, options), result.count, near))
        return COMPLETE
    if result.count:
        note(uniqueness(result.count, result.status is Status.COMPLETE, result.count, near))
        return conclude(result)
    if most_shown:
        return _report(result, problem, options, matches, near)
    note(nothing_found(replace(result, reason=None), Display(nothing=NOTHING)))
    return conclude(result)
