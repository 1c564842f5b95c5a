"""The exceptions with which a script ends its work: those of its own classes, and `sys.exit`.

What is called to make one is kept, with its arguments, so that the interpreter can raise it without repeating the work.
"""

import builtins
import sys
from functools import partial
from typing import Any, NoReturn

from clew.compiler.front.attributes import assign_to
from clew.compiler.front.calls import INTRINSICS
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.unit import Fault
from clew.compiler.front.values import constant, record
from clew.compiler.front.world import unset
from clew.compiler.runtime.table import is_library


def is_ending(cls: Any) -> bool:
    is_exception = isinstance(cls, type) and issubclass(cls, BaseException) and not issubclass(cls, StopIteration)
    return is_exception and (cls is SystemExit or not is_library(cls))


def end(flow: Flow, cls: type, maker: Any, arguments: Value) -> NoReturn:
    kept = flow.unit.world.read(unset, flow.node, flow.instance.host, flow.instance)
    assign_to(flow, kept, record([constant(maker), arguments]))
    flow.fail(Fault(exception=cls, kept=kept))


def _exit(function: Any, flow: Flow, *given: Value) -> None:
    if flow.lattice.is_script:
        end(flow, SystemExit, function, record(given))


for _each in filter(None, (sys.exit, vars(builtins).get("exit"), vars(builtins).get("quit"))):
    INTRINSICS[_each] = partial(_exit, _each)
