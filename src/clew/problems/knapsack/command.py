"""`clew knapsack`"""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

import typer

from clew.errors import InputError, warn
from clew.formats.amounts import is_number, read_column, total, written
from clew.formats.knapsacks import Instance, read_knapsacks
from clew.frontend import file_flags, sheets
from clew.frontend.file_flags import file_flag
from clew.frontend.instances import solve_each
from clew.frontend.options import Options, refuse_unknown_flags, searching
from clew.frontend.output import exit_status, say
from clew.frontend.perform import Display, draw, perform, report, search
from clew.problems.knapsack.model import Knapsack
from clew.result import Result, Status
from clew.search.goals import BEST


@searching(Knapsack, negative_numbers=True)
@file_flags.reading(*file_flags.ITEMS)
def command(
    options: Options,
    layout: file_flags.Reading,
    items: Annotated[
        list[str],
        typer.Argument(help="A spreadsheet or benchmark file, - for standard input, or items such as 40:2 30:5."),
    ],
    capacity: Annotated[str | None, typer.Option(help="The most that the weights may add up to.", metavar="N")] = None,
    output: file_flags.Output = None,
    value_column: Annotated[str | None, file_flag("--value-column", "What to maximise.", "COLUMN")] = None,
    weight_column: Annotated[str | None, file_flag("--weight-column", "What is limited.", "COLUMN")] = None,
    quantity_column: Annotated[str | None, file_flag("--quantity-column", "How many there are.", "COLUMN")] = None,
    require_where: Annotated[
        list[str] | None, file_flag("--require-where", "The rows with this value must be taken.", "COLUMN=VALUE")
    ] = None,
    instance: Annotated[str | None, file_flag("--instance", "One of many, by name or number.", "NAME")] = None,
) -> int:
    """Choose the most valuable items that fit a capacity or a budget."""
    refuse_unknown_flags(items)
    columns = {"value_column": value_column, "weight_column": weight_column, "quantity_column": quantity_column}
    instances = _read(items, **layout, **columns, require_where=require_where or (), instance=instance)
    if output and options.goal is not BEST:
        raise InputError("--output goes with --best")
    if len(instances) == 1:
        return _solve(instances[0], capacity, options, output)
    if output or options.trace or options.checkpoint or options.goal is not BEST:
        raise InputError(f"{items[0]} holds {len(instances):,} instances: for this, choose one with --instance")
    return solve_each(instances, options, lambda each: _solve_in_brief(each, capacity, options))


def _read(items: list[str], **layout: Any) -> list[Instance]:
    pairs = [item.split(":") for item in items]
    odd = [item for item, pair in zip(items, pairs, strict=True) if len(pair) != 2 or not all(map(is_number, pair))]
    if odd and len(items) == 1:
        return read_knapsacks(items[0], **layout)
    if odd:
        raise InputError(f"give one file, or items as VALUE:WEIGHT, not {odd[0]!r}")
    file_flags.refuse_file_flags(layout)
    values, weights = (
        read_column(side, lambda index: f"item {index + 1}", layout.get("decimal")) for side in zip(*pairs, strict=True)
    )
    return [Instance("the command line", values, weights, ())]


def _solve(instance: Instance, capacity: str | None, options: Options, output: str | None) -> int:
    problem = Knapsack(*instance.by_id(), instance.limit(capacity, "--capacity"), **instance.stock())
    indexes: dict[Any, int] = {name: index for index, name in enumerate(instance.ids or range(len(problem.values)))}
    counted = problem.quantities is not None
    header = ["row" if instance.rows else "item", *["id"] * bool(instance.ids), *["taken"] * counted, "value", "weight"]

    def rows(chosen: Any) -> list[list[sheets.Cell]]:
        return [_row(instance, indexes[name], count if counted else None) for name, count in Counter(chosen).items()]

    def line(chosen: Any) -> str:
        names = (f"{row[-3]} x {row[-4]}" if counted else str(row[-3]) for row in rows(chosen))
        return "{" + ", ".join(names) + "}"

    def picture(result: Result) -> str:
        taken = [indexes[name] for name in result.solution]
        value, weight = (total([figures[index] for index in taken]) for figures in (problem.values, problem.weights))
        proven = options.goal is BEST and result.status is Status.COMPLETE
        verdict = "Best value" if proven else "Best value so far" if options.goal is BEST else "Value"
        stock = len(indexes) if problem.quantities is None else sum(problem.quantities)
        summary = (
            f"{verdict} {written(value)}{', proven' * proven}: {len(taken):,} of {stock:,} items, "
            f"weighing {written(weight)} of {written(problem.capacity)}"
        )
        return f"{sheets.aligned([header, *rows(result.solution)])}\n{summary}" if taken else summary

    display = Display(line=line, picture=picture, nothing="Nothing fits")
    if options.goal is not BEST:
        return perform(problem, options, display)
    draw(problem, options)
    mark = instance.weights.mark or instance.values.mark
    with sheets.table_output(output, header, instance.table, instance.ids or (), mark) as write:
        result = _search(problem, instance, capacity, options)
        for row in rows(result.solution or ()):
            write(row)
    lines = [row[0] for row in rows(result.solution or ())]
    return report(result, options, replace(display, about={"rows": lines} if instance.rows else {}))


def _solve_in_brief(instance: Instance, capacity: str | None, options: Options) -> int:
    result = _search(Knapsack(*instance.by_id(), instance.limit(capacity, "--capacity")), instance, capacity, options)
    if options.json:
        return report(result, options, Display(about={"instance": instance.name}))
    say(f"{instance.name}\t{'' if result.status is Status.COMPLETE else '>='}{written(result.value or 0)}")
    return exit_status(result.status)


def _search(problem: Knapsack, instance: Instance, capacity: str | None, options: Options) -> Result:
    result = search(problem, options)
    if capacity is None and result.status is Status.COMPLETE and instance.optimum not in (None, result.value):
        warn(f"{instance.name} states the optimum {instance.optimum}, but it is {result.value}")
    return result


def _row(instance: Instance, index: int, count: int | None) -> list[sheets.Cell]:
    """The value and the weight are those of one copy."""
    place = instance.rows[index].line if instance.rows else index + 1
    name = [instance.ids[index]] if instance.ids else []
    return [place, *name, *([count] if count else []), instance.values.amounts[index], instance.weights.amounts[index]]
