"""The IR as text, for tests and for whoever works on the compiler."""

from collections import defaultdict
from itertools import count

from clew.compiler.ir.code import Access, Block, Function, Late, Literal, Op, Operand, Static


def show(function: Function) -> str:
    registers: dict[Operand, int] = defaultdict(count().__next__)
    labels: dict[Block, int] = {block: number for number, block in enumerate(function.blocks)}

    def operand(each: Operand) -> str:
        if isinstance(each, Literal | Late):
            return str(each.value if isinstance(each, Literal) else each.compute())
        return f"static.{each.word}" if isinstance(each, Static) else f"r{registers[each]}"

    def declared(each: Operand) -> str:
        return f"{operand(each)}: {each.kind}"

    def line(op: Op) -> str:
        detail = op.detail
        if isinstance(detail, Function | Access):
            detail = detail.name if isinstance(detail, Function) else f"*{detail.stride}+{detail.offset}"
        parts = [
            op.results and ", ".join(map(declared, op.results)) + " =",
            op.name,
            detail is not None and str(detail),
            ", ".join(map(operand, op.operands)),
            op.targets and "-> " + ", ".join(f"L{labels[target]}" for target in op.targets),
        ]
        return "    " + " ".join(str(part) for part in parts if part)

    lines = [f"def {function.name}({', '.join(map(declared, function.parameters))}):"]
    for block in function.blocks:
        lines += [f"L{labels[block]}:", *map(line, block.ops)]
    return "\n".join(lines)
