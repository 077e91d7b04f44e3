import type { Size } from '../../../protocol/pane.ts';
import { columnFor, keysThatFit } from '../chrome/labels.ts';
import { fitted, type Line, type Span } from '../chrome/line.ts';
import { clamp } from '../layout/rect.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

const LEAST_COLS = 8;

export interface TableSource<Item> {
  title: string;
  /** What it says when there are no items. */
  empty: string;
  headings: string[];
  /** Undefined while they load. It is asked at every drawing. */
  items(): Item[] | undefined;
  idOf(item: Item): string;
  cells(item: Item): Span[];
  actions: { key: string; does: string; act(item: Item): unknown }[];
}

/** The widest columns give way first. An empty one takes no room. */
export function widthsOf(rows: string[][], cols: number): number[] {
  const count = Math.max(0, ...rows.map((row) => row.length));
  const widths = Array.from({ length: count }, (_, at) =>
    columnFor(
      rows.map((row) => row[at] ?? ''),
      0,
      cols,
    ),
  );
  const total = () => widths.reduce((sum, width) => sum + (width && width + 2), -1);
  for (let widest = Math.max(...widths); total() > cols && widest > LEAST_COLS; widest = Math.max(...widths))
    widths[widths.indexOf(widest)] = widest - 1;
  return widths;
}

export const tableLine = (cells: Span[], widths: number[]): Line =>
  widths.flatMap((width, at): Line => (width > 0 ? [[' '], ...fitted([cells[at] ?? ['']], width), [' ']] : []));

/** Items in columns, with keys that act on the selected one. The selection names an item, and never slides to another. */
export class Table<Item> implements Overlay {
  readonly wide = true;
  #selected: string | undefined;
  #first = 0;

  constructor(
    private readonly host: OverlayHost,
    private readonly source: TableSource<Item>,
  ) {}

  page(_: unknown, { cols, rows }: Size): Page {
    const { title, empty, headings, cells, actions, idOf } = this.source;
    const items = this.source.items();
    const [first] = items ?? [];
    if (!items || !first) return { title, lines: [[], [[` ${items ? empty : 'Loading…'}`, 'dim']]], footer: [] };
    this.#selected ??= idOf(first);
    const at = this.#indexIn(items);
    const texts = items.slice(Math.max(0, at - rows), at + rows + 1).map((item) => cells(item).map(([text]) => text));
    const used = headings.map((heading, column) => (texts.some((row) => row[column]) ? heading : ''));
    const widths = widthsOf([used, ...texts], cols);
    const list = listWindow(items, at, { cols, rows: rows - 1 }, (item) => tableLine(cells(item), widths));
    this.#first = list.first;
    return {
      title,
      lines: [
        tableLine(
          used.map((heading) => [heading, 'dim']),
          widths,
        ),
        ...list.lines,
      ],
      footer: keysThatFit(
        actions.map(({ key, does }) => [key, does]),
        cols,
      ),
    };
  }

  key(name: string): void {
    const { host, source } = this;
    const items = source.items() ?? [];
    const at = this.#indexIn(items);
    const [item, action] = [items[at], source.actions.find(({ key }) => key === name)];
    if (name === 'q') host.close(this);
    else if (action && item) void host.attempt((async () => action.act(item))());
    else this.#select(items[moved({ j: 'Down', k: 'Up' }[name] ?? name, at, items.length) ?? -1]);
  }

  click(row: number): void {
    const items = this.source.items() ?? [];
    this.#select(items[clamp(this.#first + row - 1, 0, items.length - 1)]);
  }

  #indexIn(items: Item[]): number {
    return items.findIndex((item) => this.source.idOf(item) === this.#selected);
  }

  #select(item: Item | undefined): void {
    if (item) this.#selected = this.source.idOf(item);
  }
}
