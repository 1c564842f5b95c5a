"""The IR as LLVM's assembly. A function takes the context first, and returns its status and then its result."""

import struct
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from clew.compiler.ir.analysis import writes
from clew.compiler.ir.code import GENERATOR, POINTER, Access, Function, Literal, Op, Operand, Register, Static
from clew.compiler.runtime.context import HOST, MOST_ARGUMENTS, PLACE, READABLE, STATICS, Context

ENTRY_POINT = "clew_entry"
MOST_INLINED_OPS = 70
_CASTS = {"zext", "sext", "trunc", "sitofp", "uitofp", "fptosi", "fpext", "fptrunc", "bitcast", "inttoptr", "ptrtoint"}
_ARGUMENTS = ", ".join(f"i64 %a{number}" for number in range(MOST_ARGUMENTS))
# The program has a stack of its own, so that its depth and its bounds are known. A vast `alloca` moves there.
# The store keeps it: the quick instruction selector drops a fake use, and the collector would scan the wrong stack.
_MOVING = """  %kept = alloca ptr
  %field = getelementptr i8, ptr %context, i64 {offset}
  %there = load i64, ptr %field
  %pointer = call ptr @llvm.stacksave.p0()
  %here = ptrtoint ptr %pointer to i64
  %distance = sub i64 %here, %there
  %gap = alloca i8, i64 %distance, align 16
  store volatile ptr %gap, ptr %kept"""
# The host runs on the thread's own stack, where Python expects to be. It changes nothing that the code has loaded.
_HOST = f"""define internal void @{HOST}(ptr %context) cold noinline optnone nounwind memory(inaccessiblemem: readwrite)
  "no-stack-arg-probe" {{
{_MOVING.format(offset=Context.host_stack.offset)}
  %entry = getelementptr i8, ptr %context, i64 {Context.host.offset}
  %host = load ptr, ptr %entry
  call void %host()
  ret void
}}"""
_ENTRY = f"""define i64 @{ENTRY_POINT}(ptr %context, {_ARGUMENTS}) noinline optnone "no-stack-arg-probe" {{
{_MOVING.format(offset=Context.stack.offset)}
  %below = sub i64 %here, 256
  %back = getelementptr i8, ptr %context, i64 {Context.host_stack.offset}
  store volatile i64 %below, ptr %back
  %both = call fastcc {{i64, i64}} @MAIN(ptr %context, {_ARGUMENTS})
  %status = extractvalue {{i64, i64}} %both, 0
  %result = extractvalue {{i64, i64}} %both, 1
  %failed = icmp ne i64 %status, 0
  %negative = sub i64 0, %status
  %either = select i1 %failed, i64 %negative, i64 %result
  ret i64 %either
}}"""


class Module:
    """`offset_of` places a static word, and `caught` lists the faults that some classes of exception catch."""

    def __init__(self, offset_of: Callable[[Static], int], caught: Callable[[Any], Sequence[int]]) -> None:
        self.offset_of, self.caught = offset_of, caught
        self.names: dict[Function, str] = {}
        self.declarations = {
            "llvm.fake.use": "declare void @llvm.fake.use(...)",
            "llvm.stacksave.p0": "declare ptr @llvm.stacksave.p0()",
        }
        self._regions: dict[Hashable, int] = {}

    def write(self, functions: Sequence[Function]) -> str:
        """Return the assembly of functions that each come after those that they call. The last is the entry."""
        bodies: dict[str, str] = {}
        written: dict[Function, str] = {}
        recursive = set()
        for function in functions:
            body = _Writer(self, function).write()
            if function in self.names:
                recursive.add(function)
            # Many instances differ only in types that have the same words.
            if function in recursive or body not in bodies:
                bodies[body], written[function] = self.name(function), body
            self.names.setdefault(function, bodies[body])
        inlined = self._inlined([each for each in written if each not in recursive], written)
        lines = [
            body.replace("MANNER", _manner(function, inlined), 1).replace("@SELF", self.names[function])
            for function, body in written.items()
        ]
        if HOST in self.declarations:
            self.declarations[HOST] = _HOST
        metadata = ["!0 = !{}", '!1 = !{!"branch_weights", i32 2000, i32 1}', '!2 = !{!"memory"}']
        for number in self._regions.values():
            metadata += [
                f"!{number} = !{{!{number + 1}, !{number + 1}, i64 0}}",
                f'!{number + 1} = !{{!"{number}", !2, i64 0}}',
            ]
        return "\n".join(
            [*self.declarations.values(), *lines, _ENTRY.replace("@MAIN", self.names[functions[-1]]), *metadata]
        )

    def _inlined(self, candidates: Sequence[Function], written: Iterable[Function]) -> set[Function]:
        """Return those that are called once, or are small with all that is inlined in them."""
        callees = {each: [self.names[op.detail] for op in each.ops() if op.name == "call"] for each in written}
        calls, sizes = Counter(chain(*callees.values())), dict[str, int]()
        for function in candidates:
            size = len(list(function.ops())) + sum(sizes.get(each, 0) for each in callees[function])
            if "cold" not in function.traits and (calls[self.names[function]] == 1 or size <= MOST_INLINED_OPS):
                sizes[self.names[function]] = size
        return {each for each in candidates[:-1] if self.names[each] in sizes}

    def name(self, function: Function) -> str:
        plain = "".join(each for each in function.name if each.isascii() and (each.isalnum() or each in "._"))
        return self.names.setdefault(function, f"@f{len(self.names)}.{plain}")

    def region(self, access: Access) -> str:
        return f", align 1, !tbaa !{self._regions.setdefault(access.region, 3 + 2 * len(self._regions))}"


def _manner(function: Function, inlined: set[Function]) -> str:
    return "alwaysinline" if function in inlined else "noinline cold" if "cold" in function.traits else "noinline"


def _type(kind: str) -> str:
    return POINTER if kind == GENERATOR else kind


def _returned(kinds: Sequence[str]) -> str:
    return "{" + ", ".join(["i64", *map(_type, kinds)]) + "}"


def _literal(literal: Literal) -> str:
    kind, value = literal
    if isinstance(value, str):
        return value
    if kind == "double":
        return "0x" + struct.pack(">d", value).hex()
    return str(value) if value else "zeroinitializer"


class _Writer:
    """A register that is written in several places lives in a slot, and LLVM turns that into phis."""

    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function, self.lines = module, function, list[str]()
        written = writes(function)
        self.names: Mapping[Register, str] = {register: f"%r{number}" for number, register in enumerate(written)}
        self.slots = {register: None for register, count in written.items() if count > 1}
        self.labels = {block: f"b{number}" for number, block in enumerate(function.blocks)}
        self.returned = _returned(function.results)

    def write(self) -> str:
        function, lines = self.function, self.lines
        given = [f"{_type(each.kind)} {self.names[each]}{'.0' * (each in self.slots)}" for each in function.parameters]
        context = f"ptr nonnull align 8 dereferenceable({READABLE}) %context"
        head = f"{self.returned} @SELF({', '.join([context, *given])})"
        lines.append(f'define internal fastcc {head} MANNER nounwind "no-stack-arg-probe" {{')
        lines += [f"{self.names[each]} = alloca {_type(each.kind)}" for each in self.slots]
        for each in function.parameters:
            if each in self.slots:
                lines.append(f"store {_type(each.kind)} {self.names[each]}.0, ptr {self.names[each]}")
        lines.append("br label %b0")
        for block, label in self.labels.items():
            lines.append(f"{label}:")
            for op in block.ops:
                self._write(op)
        return "\n".join([*lines, "}"])

    def _temporary(self, expression: str) -> str:
        self.lines.append(f"%t{len(self.lines)} = {expression}")
        return f"%t{len(self.lines) - 1}"

    def _value(self, operand: Operand) -> str:
        if type(operand) is Register:
            name = self.names[operand]
            return self._temporary(f"load {_type(operand.kind)}, ptr {name}") if operand in self.slots else name
        if isinstance(operand, Static):
            address = self._temporary(f"getelementptr i8, ptr %context, i64 {STATICS + self.module.offset_of(operand)}")
            return self._temporary(f"load {operand.kind}, ptr {address}, align 8, !invariant.load !0")
        return _literal(operand)  # type: ignore[arg-type]

    def _define(self, result: Register, expression: str) -> None:
        if result in self.slots:
            self.lines.append(f"store {_type(result.kind)} {self._temporary(expression)}, ptr {self.names[result]}")
        else:
            self.lines.append(f"{self.names[result]} = {expression}")

    def _write(self, op: Op) -> None:
        name, values = op.name, list(map(self._value, op.operands))
        typed = [f"{_type(each.kind)} {value}" for each, value in zip(op.operands, values, strict=True)]
        if op.targets or name in ("return", "fail", "unreachable"):
            self._write_exit(op, typed, [f"label %{self.labels[each]}" for each in op.targets])
        elif name == "move" and op.results[0] in self.slots:
            self.lines.append(f"store {typed[0]}, ptr {self.names[op.results[0]]}")
        elif name == "store":
            self.lines.append(
                f"store {typed[2]}, ptr {self._address(op.detail, values)}{self.module.region(op.detail)}"
            )
        elif name == "machine":
            self._write_machine(op, typed)
        elif name == "keep":
            self.lines += [f"call void (...) @llvm.fake.use({each})" for each in typed]
        elif name == "fence":
            self.lines.append('fence syncscope("singlethread") seq_cst')
        else:
            self._define(op.results[0], self._expression(op, values, typed))

    def _expression(self, op: Op, values: list[str], typed: list[str]) -> str:
        name, kind = op.name, _type(op.results[0].kind)
        if name == "load" and op.detail.region == (Context.__name__, "is_wanted"):  # Another thread sets it.
            return f"load volatile {kind}, ptr {self._address(op.detail, values)}"
        if name == "load":
            lasting = ", !invariant.load !0" if op.detail.cell and op.detail.cell.is_constant else ""
            return f"load {kind}, ptr {self._address(op.detail, values)}{self.module.region(op.detail)}{lasting}"
        if name == "move" or name in _CASTS:
            return f"{'bitcast' if name == 'move' else name} {typed[0]} to {kind}"
        if name == "offset":
            return f"getelementptr i8, {typed[0]}, {typed[1]}"
        if name == "catches":
            fault, found = self._temporary(f"and {typed[0]}, {PLACE - 1}"), "false"
            for each in self.module.caught(op.detail):
                found = self._temporary(f"or i1 {found}, {self._temporary(f'icmp eq i64 {fault}, {each}')}")
            return f"or i1 {found}, false"
        if name in ("icmp", "fcmp"):
            return f"{name} {op.detail} {typed[0]}, {values[1]}"
        return f"{name} {typed[0]}, {values[1]}" if len(typed) == 2 else f"{name} {', '.join(typed)}"

    def _address(self, access: Access, values: list[str]) -> str:
        address = values[0]
        if access.stride and values[1] != "zeroinitializer":
            address = self._temporary(f"getelementptr [{access.stride} x i8], ptr {address}, i64 {values[1]}")
        return self._temporary(f"getelementptr i8, ptr {address}, i64 {access.offset}") if access.offset else address

    def _write_machine(self, op: Op, typed: list[str]) -> None:
        kinds = [each.kind for each in op.results]
        returned = "{" + ", ".join(kinds) + "}" if len(kinds) > 1 else kinds[0] if kinds else "void"
        parameters = ", ".join(_type(each.kind) for each in op.operands)
        self.module.declarations.setdefault(op.detail, f"declare {returned} @{op.detail}({parameters})")
        # LLVM would rewrite some of the C library's functions, such as `pow`, in ways that round differently.
        is_libm = returned == "double" and not op.detail.startswith("llvm.")
        call = f"call {returned} @{op.detail}({', '.join(typed)}){' nobuiltin' * is_libm}"
        if len(kinds) > 1:
            self._extract(op.results, returned, self._temporary(call))
        elif kinds:
            self._define(op.results[0], call)
        else:
            self.lines.append(call)

    def _extract(self, results: Sequence[Register], type: str, whole: str) -> None:
        for number, result in enumerate(results):
            self._define(result, f"extractvalue {type} {whole}, {number}")

    def _write_exit(self, op: Op, typed: list[str], labels: list[str]) -> None:
        if op.name == "call":
            type, arguments = _returned(op.detail.results), ", ".join(["ptr %context", *typed])
            whole = self._temporary(f"call fastcc {type} {self.module.name(op.detail)}({arguments})")
            self._extract(op.results, type, whole)
            typed = [f"i1 {self._temporary(f'icmp eq i64 {self._value(op.results[0])}, 0')}"] if labels[1:] else []
        if op.name in ("return", "fail"):
            whole = "undef"
            for number, each in enumerate(typed if op.name == "fail" else ["i64 0", *typed]):
                whole = self._temporary(f"insertvalue {self.returned} {whole}, {each}, {number}")
            if op.name == "fail" and isinstance(op.operands[0], Register):  # So that callers need not test it again.
                self.module.declarations["llvm.assume"] = "declare void @llvm.assume(i1)"
                self.lines.append(f"call void @llvm.assume(i1 {self._temporary(f'icmp ne {typed[0]}, 0')})")
            self.lines.append(f"ret {self.returned} {whole}")
        elif op.name == "switch":
            ways = " ".join(f"i64 {number}, {label}" for number, label in zip(op.detail[1:], labels[1:], strict=True))
            self.lines.append(f"switch {typed[0]}, {labels[0]} [{ways}]")
        elif labels:
            is_likely = len(labels) > 1 and op.detail is not None
            self.lines.append(f"br {', '.join(typed + labels)}{', !prof !1' * is_likely}")
        else:
            self.lines.append("unreachable")
