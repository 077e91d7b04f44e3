// A layout apart from the window's size and from which tabs are in front: what windows share, and what undo restores.

import type { SerializedDockview } from 'dockview-react';

type Grid = SerializedDockview['grid'];
type Node = Grid['root'];

/** Pixels are whole, so the same split differs a little between windows. */
const TOLERANCE = 0.01;

/** A comfortable pane is about this much wider than it is high. */
const PANE_ASPECT = 1.4;

const childrenOf = ({ data }: Node): Node[] | undefined => (Array.isArray(data) ? data : undefined);
const viewsOf = ({ data }: Node): string[] => (Array.isArray(data) ? data.flatMap(viewsOf) : data.views);
const shares = (nodes: Node[]) =>
  nodes.map(({ size = 0 }) => size / nodes.reduce((sum, { size = 0 }) => sum + size, 0));

function sameNode(a: Node, b: Node, tolerance: number): boolean {
  const [ours, theirs] = [childrenOf(a), childrenOf(b)];
  if (!ours || !theirs) return ours === theirs && viewsOf(a).join() === viewsOf(b).join();
  const theirShares = shares(theirs);
  return (
    ours.length === theirs.length &&
    shares(ours).every((share, index) => !(Math.abs(share - (theirShares[index] as number)) > tolerance)) &&
    ours.every((node, index) => sameNode(node, theirs[index] as Node, tolerance))
  );
}

export const sameShape = (a: Grid, b: Grid, tolerance = TOLERANCE): boolean =>
  a.orientation === b.orientation && sameNode(a.root, b.root, tolerance);

export const panesIn = ({ root }: Grid): string[] => viewsOf(root);

export const samePanes = (a: Grid, b: Grid): boolean => panesIn(a).sort().join() === panesIn(b).sort().join();

/** Rows of equal cells, one for each pane, in reading order. */
export function evenGrid(panes: readonly string[], { width, height }: { width: number; height: number }): Grid {
  const rows = Math.max(
    1,
    Math.min(panes.length, Math.round(Math.sqrt((panes.length * PANE_ASPECT * height) / width))),
  );
  const data = Array.from({ length: rows }, (_, row): Node => {
    const inRow = panes.slice(Math.ceil((row * panes.length) / rows), Math.ceil(((row + 1) * panes.length) / rows));
    const leaves = inRow.map(
      (pane): Node => ({
        type: 'leaf',
        size: width / inRow.length,
        data: { id: `of-${pane}`, views: [pane], activeView: pane },
      }),
    );
    return leaves.length === 1
      ? { ...(leaves[0] as Node), size: height / rows }
      : { type: 'branch', size: height / rows, data: leaves };
  });
  return { width, height, orientation: 'VERTICAL' as Grid['orientation'], root: { type: 'branch', size: width, data } };
}
