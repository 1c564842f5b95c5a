"""The allow-list: all the Python that compiles. The manual is tested against these tables."""

import ast

from clew.compiler.refusal import Refusal

STATEMENTS: dict[type[ast.AST], str] = {
    ast.Assign: "x = y",
    ast.AugAssign: "x += y",
    ast.AnnAssign: "x: int = y",
    ast.Delete: "del xs[i]",
    ast.Expr: "f(x)",
    ast.If: "if",
    ast.For: "for",
    ast.While: "while",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.Pass: "pass",
    ast.Return: "return",
    ast.Yield: "yield",
    ast.YieldFrom: "yield from",
    ast.FunctionDef: "def",
    ast.Nonlocal: "nonlocal",
    ast.Assert: "assert",
    ast.Raise: "raise",
}

EXPRESSIONS: dict[type[ast.AST], str] = {
    ast.Constant: "1.5",
    ast.Name: "x",
    ast.Attribute: "x.y",
    ast.Subscript: "xs[i:j]",
    ast.Call: "f(x, *xs, y=z)",
    ast.UnaryOp: "-x",
    ast.BinOp: "x + y",
    ast.BoolOp: "x and y",
    ast.Compare: "x < y <= z",
    ast.IfExp: "x if y else z",
    ast.NamedExpr: "(x := y)",
    ast.Tuple: "(x, *xs)",
    ast.List: "[x, *xs]",
    ast.Set: "{1, 2}",
    ast.Dict: "{1: 2}",
    ast.ListComp: "[x for x in xs]",
    ast.SetComp: "{x for x in xs}",
    ast.GeneratorExp: "(x for x in xs)",
    ast.Lambda: "lambda",
    ast.JoinedStr: 'f"{x}"',
}

FUNCTIONS = {
    "builtins": (
        "abs all any bin bool chr divmod enumerate filter float int len list map max min next ord pow range reversed "
        "round set sorted str sum super tuple zip"
    ),
    "math": (
        "atan2 ceil comb cos exp fabs factorial floor gcd isfinite isinf isnan isqrt lcm log log10 log2 prod sin sqrt "
        "tan trunc"
    ),
    "itertools": "chain combinations pairwise product",
    "numpy": "ones zeros",
}

METHODS = {
    "int": "bit_count bit_length",
    "tuple": "count index _replace",
    "list": "append clear copy count extend index insert pop remove reverse sort",
    "str": "format",
    "set": "add copy discard remove",
    "dict": "get items keys values",
    "ndarray": "all any copy ndim shape size sum",
}

_ADVICE: dict[type[ast.AST], tuple[str, str]] = {
    ast.Try: ("`try`", "test the condition beforehand"),
    ast.With: ("`with`", "move it out of the search"),
    ast.Match: ("`match`", "use `if` and `elif`"),
    ast.Global: ("`global`", "keep what changes in the state"),
    ast.Import: ("`import`", "move it to the top of the file"),
    ast.ImportFrom: ("`import`", "move it to the top of the file"),
    ast.DictComp: ("a dict comprehension", "use a list indexed by number"),
    ast.Slice: ("a slice in this place", "index with integers"),
    ast.Starred: ("`*` in this place", "name the items one by one"),
    ast.Yield: ("using the result of `yield`", "make it a statement of its own"),
    ast.YieldFrom: ("using the result of `yield from`", "make it a statement of its own"),
}
_FUNCTION_ADVICE = {
    "frozenset": "use a tuple or an integer mask",
    "dict": "use a list indexed by number",
    "print": "remove it, or watch the search with clew.trace",
    "iter": "loop with `for`",
    "math.hypot": "use math.sqrt",
    "math.dist": "use math.sqrt",
    "copy.copy": "use list(x) or x.copy()",
    "copy.deepcopy": "copy with a comprehension such as [row[:] for row in grid]",
}


def unlisted_syntax(node: ast.AST) -> Refusal:
    what, advice = _ADVICE.get(type(node), (f"`{ast.unparse(node).splitlines()[0]}`", "rewrite it more plainly"))
    return Refusal(f"{what} does not compile; {advice}")


def unlisted_function(full_name: str) -> Refusal:
    advice = _FUNCTION_ADVICE.get(full_name, "write it out in plain Python, or work it out before the search")
    return Refusal(f"{full_name}() does not compile; {advice}")


def require_function(module: str, name: str) -> str:
    """Return the name by which `library` knows an allowed function."""
    full_name = name if module == "builtins" else f"{module}.{name}"
    if name not in FUNCTIONS.get(module, "").split():
        raise unlisted_function(full_name)
    return full_name


def require_method(owner: str, name: str) -> str:
    """Return the name by which `library` knows an allowed method."""
    allowed = METHODS.get(owner, "").split()
    if name not in allowed:
        advice = f"these do: {', '.join(allowed)}" if allowed else "use integers, tuples and lists"
        raise Refusal(f"`.{name}` of {owner} does not compile; {advice}")
    return f"{owner}.{name}"
