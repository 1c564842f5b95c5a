"""The rules that every pass must keep. Tests ask for them after each."""

from clew.compiler.ir.analysis import Liveness, writes
from clew.compiler.ir.code import Function, Op, Register

EXITS = {"jump", "branch", "switch", "return", "fail", "unreachable", "call", "next", "yield", "choice", "backtrack"}


def faults_in(function: Function) -> list[str]:
    blocks, written, faults = set(function.blocks), writes(function), []
    for number, block in enumerate(function.blocks):
        for op in block.ops:
            rules = {
                "is out of place": (op.name in EXITS) == (op is block.exit),
                "leads out of the function": blocks.issuperset(op.targets),
                "reads what is never written": all(each in written for each in op.operands if type(each) is Register),
                "has words of the wrong kinds": _kinds_agree(function, op),
            }
            faults += [f"{function.name}, L{number}: {op.name} {rule}" for rule, holds in rules.items() if not holds]
    if not faults:
        early = set(Liveness(function).at(function.blocks[0])) - set(function.parameters)
        if any(written[register] == 1 for register in early):
            faults.append(f"{function.name}: a register is read where its only write may not have run")
    return faults


def _kinds_agree(function: Function, op: Op) -> bool:
    given = [operand.kind for operand in op.operands]
    if op.name in ("call", "generator"):
        return given == [parameter.kind for parameter in op.detail.parameters]
    if op.name == "yield" or (op.name == "return" and "generator" not in function.traits):
        return given == list(function.results)
    return op.name != "move" or given == [op.results[0].kind]
