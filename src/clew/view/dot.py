"""A recording's whole tree for Graphviz."""

from clew.view.figure import BEATEN, INKS, shown_nodes
from clew.view.recording import Kind, Recording

_SHAPES: dict[str, str] = {
    Kind.ENTERED: "shape=ellipse",
    Kind.WAITING: 'shape=ellipse, style="filled,dashed"',
    Kind.PRUNED: "shape=box",
    Kind.BOUNDED: "shape=hexagon",
    BEATEN: "shape=ellipse, peripheries=2",
    Kind.SOLUTION: "shape=ellipse, peripheries=2",
}


def tree_dot(trace: Recording) -> str:
    caption = _quoted(f"{trace.title}\n{trace.summary}")
    lines = [
        "digraph search {",
        f"  graph [label={caption}, labelloc=t, ordering=out, nodesep=0.12, ranksep=0.4, fontname=Helvetica];",
        "  node [style=filled, width=0.4, height=0.4, margin=0.03, fontsize=11, fontname=Helvetica];",
        '  edge [arrowhead=none, color="#8b909b", fontsize=10, fontname=Helvetica];',
    ]
    for number, node in enumerate(shown_nodes(trace)):
        ink = INKS[node.kind]
        colours = f'color="{ink.line}", fillcolor="{ink.fill}", fontcolor="{ink.text}"'
        texts = f"label={_quoted(node.label)}" + (f", tooltip={_quoted(node.why)}" if node.why else "")
        lines.append(f"  n{number} [{texts}, class={node.kind}, {_SHAPES[node.kind]}, {colours}];")
        if number:
            thread = f', color="{INKS[Kind.SOLUTION].line}", penwidth=2' if node.on_thread else ""
            lines.append(f"  n{node.parent} -> n{number} [label={_quoted(node.edge and f' {node.edge}')}{thread}];")
    return "\n".join([*lines, "}", ""])


def _quoted(text: str) -> str:
    # Graphviz reads escapes such as \N and entities such as &lt; even inside quotes.
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n") + '"'
