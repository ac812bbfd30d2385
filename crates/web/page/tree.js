// The moves tried so far. A node's first child is the main line, and the others are side lines.

/**
 * @typedef {object} MoveNode
 * @property {string} move empty at the root
 * @property {number} ply
 * @property {MoveNode | null} parent
 * @property {MoveNode[]} children
 * @property {import("./types.js").MoveReview} [review]
 * @property {boolean} [held] whether the engine waits, since the move may be taken back
 */

/** @type {() => MoveNode} */
export const newRoot = () => ({ move: "", ply: 0, parent: null, children: [] });

/**
 * The node after these moves, made if it is new.
 * @type {(node: MoveNode, moves: string[]) => MoveNode}
 */
export function extend(node, moves) {
  return moves.reduce((parent, move) => {
    const known = parent.children.find((child) => child.move === move);
    const child = known ?? { move, ply: parent.ply + 1, parent, children: [] };
    if (!known) parent.children.push(child);
    return child;
  }, node);
}

/**
 * The nodes from the root to this one, so that each stands at the index of its ply.
 * @type {(node: MoveNode) => MoveNode[]}
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/** @type {(node: MoveNode) => string[]} */
export const movesTo = (node) =>
  pathTo(node)
    .slice(1)
    .map(({ move }) => move);

/** @type {(node: MoveNode) => MoveNode} */
export function endOf(node) {
  while (node.children[0]) node = node.children[0];
  return node;
}

/**
 * Every other line of the tree, each from where it leaves the one that ends at this node.
 * @type {(end: MoveNode) => import("./types.js").Variation[]}
 */
export function variationsOf(end) {
  const path = pathTo(end);
  const variations = [];
  for (const { ply, children } of path) {
    const pending = children.filter((child) => child !== path[ply + 1]);
    for (const node of pending) {
      pending.push(...node.children);
      if (!node.children.length) variations.push({ ply: ply + 1, moves: movesTo(node).slice(ply) });
    }
  }
  return variations;
}

/** A node with its parent's place in a list. @typedef {Omit<MoveNode, "parent" | "children"> & { above: number }} FlatNode */

/**
 * A node's whole tree as a list, since browsers cannot store what nests as deep as a long game.
 * @type {(node: MoveNode) => { nodes: FlatNode[], at: number }}
 */
export function flatten(node) {
  const all = pathTo(node).slice(0, 1);
  for (const { children } of all) all.push(...children);
  const places = new Map(all.map((it, index) => [it, index]));
  const nodes = all.map((it) => ({
    ...it,
    parent: null,
    children: [],
    above: it.parent ? (places.get(it.parent) ?? -1) : -1,
  }));
  return { nodes, at: places.get(node) ?? 0 };
}

/** The node that was flattened, in a new tree. @type {(flat: ReturnType<typeof flatten>) => MoveNode} */
export function unflatten({ nodes, at }) {
  /** @type {MoveNode[]} */
  const all = [];
  for (const { above, ...rest } of nodes) {
    const node = { ...rest, parent: all[above] ?? null, children: [] };
    node.parent?.children.push(node);
    all.push(node);
  }
  return all[at] ?? newRoot();
}
