"""A recording's tree as a figure for print. It uses no style sheet, so that editors and converters all agree on it."""

import math
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from clew.brief import shortened
from clew.view.figure import (
    BEATEN,
    FOLDED,
    INKS,
    LONGEST_EDGE,
    Shown,
    ems,
    keeps_columns,
    lines_of,
    meaning,
    shown_nodes,
)
from clew.view.layout import tidy
from clew.view.recording import Kind, Recording

# Past this many nodes, failed subtrees are folded. If that is not enough, nodes shrink to dots.
MOST_LABELLED = 300
# A picture is scaled down to fit this. Failed subtrees are also folded if it would shrink by more than half.
SLIDE_WIDTH, SLIDE_HEIGHT = 1280, 720
FONT, LINE_HEIGHT, MARGIN, HEADING = 12, 14, 28, 84
LEAST_WIDTH, DOTS_WIDTH, DOTS_HEIGHT = 460, 1120, 540
MUTED, TWIG, GREEN = "#5d6472", "#a3a7b0", INKS[Kind.SOLUTION].line
SANS, SERIF, MONO = "Helvetica, Arial, sans-serif", "Palatino, P052, Georgia, serif", "Menlo, Consolas, monospace"


class _Grid(NamedTuple):
    """Half a node's width and height, and the distances between columns and between rows."""

    half_width: float
    half_height: float
    across: float
    down: float


Point = tuple[float, float]


def tree_svg(trace: Recording) -> str:
    nodes = shown_nodes(trace)
    if trace.goal.seeks and (len(nodes) > MOST_LABELLED or _labelled_width(nodes) > 2 * SLIDE_WIDTH):
        folded = shown_nodes(trace, fold=True)
        nodes = folded if len(folded) <= MOST_LABELLED and any(node.on_thread for node in folded) else nodes
    labelled = len(nodes) <= MOST_LABELLED
    columns, deepest = tidy([node.parent for node in nodes]), max(node.depth for node in nodes)
    grid = _labelled_grid(nodes, max(columns)) if labelled else _dotted_grid(max(columns), deepest)
    levels = [lines_of(level) for level in trace.levels[:deepest]] if grid.down >= 2 * LINE_HEIGHT else []
    left = MARGIN + (max(ems(line) for lines in levels for line in lines) * FONT * 0.85 + 16 if levels else 0)
    legend, legend_width = _legend(trace, nodes)
    tree_width = max(columns) * grid.across + 2 * grid.half_width
    least_width = MARGIN + max(legend_width, ems(trace.title) * 16, ems(trace.summary) * 11)
    width = math.ceil(max(left + tree_width, least_width) + MARGIN)
    first_x, first_y = (left + width - MARGIN - tree_width) / 2 + grid.half_width, HEADING + grid.half_height
    points = [
        (first_x + x * grid.across, first_y + node.depth * grid.down) for x, node in zip(columns, nodes, strict=True)
    ]
    height = math.ceil(first_y + deepest * grid.down + grid.half_height + 88)
    scale = min(1, SLIDE_WIDTH / width, SLIDE_HEIGHT / height)
    size = f'width="{round(width * scale)}" height="{round(height * scale)}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'role="img" font-family="{SANS}" font-size="{FONT}">',
        f"<title>{escape(trace.title)}</title><desc>{escape(trace.summary)}</desc>",
        f'<rect width="{width}" height="{height}" rx="10" fill="#ffffff"/>',
        _text(trace.title, (MARGIN, 40), f'font-family="{SERIF}" font-size="20" fill="#1d2330"'),
        _text(trace.summary, (MARGIN, 61), f'font-size="13" fill="{MUTED}"'),
        *(_level(level, first_y + depth * grid.down, left, width) for depth, level in enumerate(levels, 1)),
        *(_labelled(nodes, points, grid) if labelled else _dotted(nodes, points)),
        f'<g transform="translate({MARGIN} {height - 30})">{legend}</g>',
        "</svg>\n",
    ]
    return "\n".join(parts)


def _labelled_width(nodes: list[Shown]) -> float:
    columns = max(tidy([node.parent for node in nodes]))
    return columns * _labelled_grid(nodes, columns).across


def _labelled_grid(nodes: list[Shown], columns: float) -> _Grid:
    labels = [lines_of(node.label) for node in nodes]
    half_height = max(map(len, labels)) * LINE_HEIGHT / 2 + 9
    # The root has no neighbour, so it may be wider than the rest.
    half_width = max(half_height, *map(_half_width, labels[1:] or labels))
    if half_width < 1.25 * half_height:  # Nearly round is made round.
        half_height = half_width
    edge = max(ems(shortened(node.edge, LONGEST_EDGE)) for node in nodes) * FONT
    across = max(2 * half_width + 10, 1.7 * edge + 18 if edge else 0)
    across = max(across, min(1.8 * across, LEAST_WIDTH / max(columns, 1)))
    # The bars below a bounded node must clear the move on a cousin's edge.
    gap = 62 if edge and any(node.bounded for node in nodes) else 46
    # A wide tree is drawn taller too, or its edges would lie flat.
    roomy = min(3 * (2 * half_height + gap), 0.4 * across * columns / max(1, *(node.depth for node in nodes)))
    return _Grid(half_width, half_height, across, max(2 * half_height + gap, roomy * (across * columns > SLIDE_WIDTH)))


def _half_width(lines: list[str]) -> float:
    return max(map(ems, lines)) * FONT / 2 + 5


def _dotted_grid(columns: float, deepest: int) -> _Grid:
    return _Grid(4, 4, min(24, DOTS_WIDTH / max(columns, 1)), min(70, DOTS_HEIGHT / max(deepest, 1)))


def _level(lines: list[str], y: float, left: float, width: float) -> str:
    rule = f'<path d="M{left - 6:.1f} {y:.1f}H{width - MARGIN}" stroke="#e6e4de" stroke-dasharray="2 4"/>'
    return rule + _lines(lines, (MARGIN, y), f'fill="{MUTED}" font-style="italic"')


def _labelled(nodes: list[Shown], points: list[Point], grid: _Grid) -> Iterator[str]:
    for node, (x, y) in zip(nodes[1:], points[1:], strict=True):
        top, bottom = (points[node.parent][0], points[node.parent][1] + grid.half_height), (x, y - grid.half_height)
        pen = f'stroke="{GREEN}" stroke-width="2.4"' if node.on_thread else f'stroke="{TWIG}" stroke-width="1.1"'
        yield f'<path d="{_segment(top, bottom)}" {pen} stroke-linecap="round"/>'
    for node, (x, y) in zip(nodes[1:], points[1:], strict=True):
        if node.edge:
            yield _edge_label(shortened(node.edge, LONGEST_EDGE), points[node.parent][0], x, y, grid)
    aligned = keeps_columns([node.label for node in nodes])
    for node, (x, y) in zip(nodes, points, strict=True):
        yield f'<g class="node {node.kind}" transform="translate({x:.1f} {y:.1f})">{_node(node, grid, aligned)}</g>'


def _edge_label(label: str, parent_x: float, x: float, y: float, grid: _Grid) -> str:
    """Write a move on a patch of paper, most of the way down its edge, where siblings' edges have parted."""
    share = 0.6
    middle = parent_x + (x - parent_x) * share
    level, half = y - grid.half_height - (1 - share) * (grid.down - 2 * grid.half_height), ems(label) * 11 / 2 + 2
    patch = f'<rect x="{middle - half:.1f}" y="{level - 7:.1f}" width="{2 * half:.1f}" height="14" rx="4" fill="#fff"/>'
    return patch + _text(label, (middle, level + 4), f'text-anchor="middle" font-size="11" fill="{MUTED}"')


def _node(node: Shown, grid: _Grid, aligned: bool) -> str:
    lines, foot = lines_of(node.label), grid.half_height
    style = f'text-anchor="middle" fill="{INKS[node.kind].text}"'
    style += f' font-family="{MONO}" xml:space="preserve"' if aligned else ""
    tooltip = "\n".join(filter(None, [node.label * (lines != node.label.split("\n")), node.why]))
    parts = [f"<title>{escape(tooltip)}</title>"] if tooltip else []
    parts.append(_shape(node.kind, max(grid.half_width, _half_width(lines)), grid.half_height))
    parts.append(_lines(lines, (0, 0), style))
    if node.kind == Kind.PRUNED:
        cross = f"M-4 {foot + 6:g}l8 8m0 -8l-8 8"
        parts.append(f'<path d="{cross}" stroke="{INKS[node.kind].line}" stroke-width="1.8" stroke-linecap="round"/>')
    if node.bounded:
        ground = f"M-8 {foot + 8:g}h16m-13 4h10m-7 4h4"
        parts.append(
            f'<path d="{ground}" stroke="{INKS[Kind.BOUNDED].line}" stroke-width="1.6" stroke-linecap="round"/>'
        )
    if node.hidden:
        parts.append(f'<g transform="translate(0 {foot + 11:g})">{_shape(FOLDED, 13, 11)}</g>')
        parts.append(_text(f"{node.hidden:,}", (0, foot + 34), f'text-anchor="middle" font-size="10" fill="{MUTED}"'))
    return "".join(parts)


def _shape(kind: str, w: float, h: float) -> str:
    """Draw the outline of a kind of node, `w` to each side of the origin and `h` above and below it."""
    ink = INKS[kind]
    paint = f'fill="{ink.fill}" stroke="{ink.line}" stroke-width="1.3" stroke-linejoin="round"'

    def box(grow: float, radius: float, style: str) -> str:
        x, y = w + grow, h + grow
        return f'<rect x="{-x:g}" y="{-y:g}" width="{2 * x:g}" height="{2 * y:g}" rx="{radius:g}" {style}/>'

    radius = min(w, h, 30)
    if kind == Kind.PRUNED:
        return box(0, 2, paint)
    if kind == Kind.BOUNDED:
        inset = w - min(w, h) * 0.4
        return f'<path d="M{-w - 2:g} 0L{-inset:g} {-h:g}H{inset:g}L{w + 2:g} 0L{inset:g} {h:g}H{-inset:g}z" {paint}/>'
    if kind == FOLDED:
        return f'<path d="M0 {-h:g}L{w:g} {h:g}H{-w:g}z" {paint}/>'
    if kind in (Kind.SOLUTION, BEATEN):
        return box(2.5, radius + 2.5, f'fill="#fff" stroke="{ink.line}" stroke-width="1.3"') + box(
            -1, radius - 1, paint
        )
    return box(0, radius, paint + (' stroke-dasharray="3 2.5"' if kind == Kind.WAITING else ""))


def _dotted(nodes: list[Shown], points: list[Point]) -> Iterator[str]:
    """Draw a large tree as a few long paths that touch no spot twice, and a dot for each node that has a tooltip."""
    points = [(round(x * 2) / 2, y) for x, y in points]
    pairs = list(zip(nodes, points, strict=True))
    for on_thread, pen in (
        (False, f'stroke="{TWIG}" stroke-width="0.4"'),
        (True, f'stroke="{GREEN}" stroke-width="0.8"'),
    ):
        edges = (_segment(points[node.parent], point) for node, point in pairs[1:] if node.on_thread == on_thread)
        yield f'<path d="{"".join(dict.fromkeys(edges))}" {pen}/>'
    for kind, size, cap in _DOTS:
        dots = [(f"M{x:g} {y:.1f}h.01", node.why) for node, (x, y) in pairs if node.kind == kind]
        yield f'<g stroke="{INKS[kind].line}" stroke-width="{size}" stroke-linecap="{cap}">'
        yield f'<path d="{"".join(dict.fromkeys(dot for dot, why in dots if not why))}" pointer-events="none"/>'
        yield from (f'<path d="{dot}"><title>{escape(why)}</title></path>' for dot, why in dots if why)
        yield "</g>"


_DOTS = (
    (Kind.WAITING, 2, "round"),
    (Kind.PRUNED, 2, "square"),
    (Kind.BOUNDED, 3.5, "square"),
    (Kind.ENTERED, 3, "round"),
    (BEATEN, 4.5, "round"),
    (Kind.SOLUTION, 7, "round"),
)


def _legend(trace: Recording, nodes: list[Shown]) -> tuple[str, float]:
    present: set[str] = {node.kind for node in nodes} | {FOLDED for node in nodes if node.hidden}
    parts, x = [], 0.0
    for kind in filter(present.__contains__, INKS):
        parts.append(f'<g transform="translate({x + 7:g} 0)">{_shape(kind, 6, 6)}</g>')
        parts.append(_text(meaning(trace, kind), (x + 21, 4), f'fill="{MUTED}"'))
        x += 42 + ems(meaning(trace, kind)) * FONT * 0.8
    parts.append(_text(trace.key, (x, 4), f'fill="{MUTED}" font-style="italic"'))
    return "".join(parts), x + ems(trace.key) * FONT * 0.8


def _segment(start: Point, end: Point) -> str:
    return f"M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}"


def _lines(lines: list[str], middle: Point, style: str) -> str:
    first = middle[1] - (len(lines) - 1) / 2 * LINE_HEIGHT + 0.35 * FONT
    return "".join(_text(line, (middle[0], first + row * LINE_HEIGHT), style) for row, line in enumerate(lines))


def _text(text: str, at: Point, style: str) -> str:
    return f'<text x="{at[0]:.1f}" y="{at[1]:.1f}" {style}>{escape(text)}</text>'
