/** What hidden terminals may hold together. A cell takes 12 bytes, so their history stays near 100 MB. */
export const KEPT = { cells: 8_000_000, live: 32, screens: 64 };

/** A terminal that keeps `everything` follows its pane. Otherwise the server repaints it when it is next shown. */
export type Retention = 'everything' | 'screen' | 'nothing';

/** Takes the sizes of the hidden terminals, in cells, with the most recently shown first. */
export function retain(sizes: readonly number[]): Retention[] {
  let room = KEPT.cells;
  return sizes.map((cells, index) => {
    if (index >= KEPT.screens) return 'nothing';
    if (index >= KEPT.live || cells > room) return 'screen';
    room -= cells;
    return 'everything';
  });
}
