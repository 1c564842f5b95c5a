"""From Python functions to machine code that gives exactly Python's results. It knows no problem and no search.

    program     `compile_call`, the way in; `workspace` is where a thread runs the result
    front/      source, and the live objects that it reaches, to the typed IR; it collects every refusal
    ir/         types and how they join; operations, blocks, a printer and a checker
    runtime/    lists, dicts, sets, strings and the rest, written in the Python that compiles
    passes/     IR to IR: inlining, generators, frames, vector tests
    llvm/       IR to machine code
    codec/      Python's data to native data, and back

The one rule: where machine code might part from Python, it checks first and *gives up*. The caller then drops that
piece of work and repeats it in the interpreter.
"""
