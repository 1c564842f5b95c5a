// Which nodes are shown, and in which column. The method is that of layout.py, which draws the still pictures.

const COUSIN_GAP = 1.3;

/** Lay out the tree below the nodes that are `open`. In `nodes`, each level runs from left to right. */
export function layOut(recording, open) {
  const childrenOf = (node) => (open(node) ? recording.children[node] : []);
  const nodes = [0];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  const column = new Float64Array(recording.nodes.length);
  const outlines = [];
  for (let index = nodes.length - 1; index >= 0; index--) {
    outlines[nodes[index]] = family(childrenOf(nodes[index]), outlines, column);
  }
  let [least, most] = [0, 0];
  for (const node of nodes) {
    if (node) column[node] += column[recording.nodes[node].parent];
    [least, most] = [Math.min(least, column[node]), Math.max(most, column[node])];
  }
  return { nodes, column, least, most, deepest: recording.depth[nodes.at(-1)], open };
}

/** Place children side by side below their parent. An outline holds each level's ends, deepest level first. */
function family(children, outlines, column) {
  let outline = children.length ? outlines[children[0]] : { left: [], right: [], offset: 0 };
  for (const child of children.slice(1)) {
    column[child] = clearance(outline, outlines[child]);
    outlines[child].offset += column[child];
    outline = joined(outline, outlines[child]);
  }
  const middle = children.length ? column[children.at(-1)] / 2 : 0;
  for (const child of children) column[child] -= middle;
  outline.offset -= middle;
  outline.left.push(-outline.offset);
  outline.right.push(-outline.offset);
  return outline;
}

function clearance(first, second) {
  let most = -Infinity;
  for (let level = 1; level <= Math.min(first.right.length, second.left.length); level++) {
    most = Math.max(most, first.right.at(-level) - second.left.at(-level) + (level > 1 ? COUSIN_GAP : 1));
  }
  return most + first.offset - second.offset;
}

function joined(first, second) {
  const [deep, shallow, side] =
    first.left.length >= second.left.length ? [first, second, "right"] : [second, first, "left"];
  const start = deep[side].length - shallow[side].length;
  shallow[side].forEach((end, level) => (deep[side][start + level] = end + shallow.offset - deep.offset));
  return deep;
}
