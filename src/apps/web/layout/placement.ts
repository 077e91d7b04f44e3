/** Below this a pane is too small to work in: about 62 columns by 16 rows. */
export const MIN_USEFUL = { width: 520, height: 330 };

export interface Area {
  width: number;
  height: number;
  tabs: number;
}

export type Direction = 'right' | 'below' | 'within';

/** Where a new pane goes: into half of the largest area that can spare it, or else among the fewest tabs. */
export function choosePlace<A extends Area>(areas: readonly A[]): { area: A; direction: Direction } | undefined {
  for (const area of areas.toSorted((a, b) => b.width * b.height - a.width * a.height)) {
    if (area.width >= 2 * MIN_USEFUL.width) return { area, direction: 'right' };
    if (area.height >= 2 * MIN_USEFUL.height) return { area, direction: 'below' };
  }
  const [area] = areas.toSorted((a, b) => a.tabs - b.tabs);
  return area && { area, direction: 'within' };
}
