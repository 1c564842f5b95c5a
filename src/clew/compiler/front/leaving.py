"""What leaves a script: its result, and whatever it stores in the objects that it was given."""

import ast
from collections.abc import Iterator

from clew.compiler.front.unit import Unit
from clew.compiler.ir.types import UNBOUND, Record, Ref, Run, Type, members
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.forms import SEEN, form_of, is_by_address
from clew.compiler.runtime.primitives import Buffer

_COPYING = {"list", "sorted", "set", "dict", "tuple", "frozenset", "deque"}


def show_sets(unit: Unit, result: Type) -> bool:
    """Note that the order is seen of each set that may leave. Say whether that is news."""
    reached = [(result, True), *((read.type, False) for read in unit.world.reads.values())]
    seen, is_news = set(), False
    for type, leaves in reached:
        if isinstance(type, Ref):
            cell = type.cell.root
            leaves = leaves or (cell.is_changed and type.cls is not Cached)
            if (id(cell), leaves) in seen:
                continue
            seen.add((id(cell), leaves))
            if (
                leaves
                and type.python_class in (set, frozenset)
                and SEEN not in cell.fields
                and not is_by_address(form_of(cell).member)
            ):
                unit.lattice.widen(cell, SEEN, UNBOUND)
                is_news = True
        reached += [(each, leaves) for each in _parts(type)]
    return is_news


def _parts(type: Type) -> Iterator[Type]:
    if isinstance(type, Ref):
        yield from type.cell.root.fields.values()
    elif isinstance(type, Record | Run):
        yield from type.items if isinstance(type, Record) else [type.item]
    elif len(members(type)) > 1:
        yield from members(type)


def is_unshared(node: ast.expr | None, type: Type) -> bool:
    """Say whether an expression is sure to make the mutable objects in its value, so that nothing else holds them."""
    if not has_objects(type):
        return True
    items = [each for part in _parts(type) for each in (_parts(part) if part.cls is Buffer else [part])]
    match node:
        case ast.Tuple(parts) if isinstance(type, Record) and len(parts) == len(type.items):
            return all(map(is_unshared, parts, type.items))
        case ast.ListComp(part) | ast.List([part]) if isinstance(type, Ref):
            return all(is_unshared(part, each) for each in items)
        case ast.Call(ast.Name("deepcopy") | ast.Attribute(ast.Name("copy"), "deepcopy")):
            return True
        case ast.Call(ast.Name(name)) if name not in _COPYING:
            return False
        case ast.Call(ast.Name() | ast.Attribute(_, "copy")) | ast.Subscript(_, ast.Slice()) | ast.BinOp():
            pass
        case ast.List() | ast.Set() | ast.Dict() | ast.SetComp() | ast.DictComp():
            pass
        case _:
            return False
    is_container = isinstance(type, Ref) and type.python_class is not type.cls
    return is_container and not any(map(has_objects, items))


def has_objects(type: Type) -> bool:
    """Say whether a value may be or hold an object with an identity."""
    is_array = isinstance(type, Record) and hasattr(type.cls, "__setitem__")
    return is_array or (isinstance(type, Ref) and type.cls is not Buffer) or any(map(has_objects, _parts(type)))
