import type { Client } from '../../client/client.ts';
import type { View } from '../../client/view.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { HistoryWindow, Viewport } from '../../protocol/contract/views.ts';
import { type InputModes, NO_INPUT_MODES } from '../../protocol/input-modes.ts';
import type { ViewEvent } from '../../protocol/messages.ts';
import type { Rect } from './layout/rect.ts';
import { onlyPainting } from './painted.ts';

/** Where a pane is on this terminal. */
export interface TilePlacement {
  pane: string;
  role: Viewport['role'];
  rect: Rect;
  /** How many of its rows show. Chrome covers the rest, and the pane is not resized for that. */
  height: number;
  cursor: boolean;
  history?: HistoryWindow | undefined;
}

export interface Tile {
  readonly view: View;
  place: TilePlacement;
  modes: InputModes;
  /** The cell of the pane that is at the top left. */
  origin: { x: number; y: number };
}

interface OpenTile extends Tile {
  /** What the server was last asked for: all of it, and the part that says which cells and cursor are the pane's. */
  asked: { viewport: string; footprint: string; placement: number };
  painting: number;
}

/** The panes that are showing. The server paints them, and its output goes straight to the terminal. */
export class Tiles {
  readonly #open = new Map<string, OpenTile>();
  #resizes = 0;

  constructor(
    private readonly client: Client,
    private readonly listener: { output(output: Uint8Array | string): void; event(event: ViewEvent): void },
  ) {}

  get(pane: string | undefined): Tile | undefined {
    return pane === undefined ? undefined : this.#open.get(pane);
  }

  /** The terminal no longer shows what was painted. */
  invalidate(): void {
    this.#resizes++;
  }

  show(places: TilePlacement[], scheme: ColorScheme | undefined): void {
    for (const [pane, { view }] of this.#open) {
      if (places.some((place) => place.pane === pane)) continue;
      view.close();
      this.#open.delete(pane);
    }
    for (const place of places) this.#place(place, scheme);
  }

  #place(place: TilePlacement, scheme: ColorScheme | undefined): void {
    const { pane, role, rect, height, cursor, history } = place;
    const known = this.#open.get(pane);
    const footprint = JSON.stringify([rect, height, cursor, this.#resizes]);
    const placement = (known?.asked.placement ?? 0) + Number(footprint !== known?.asked.footprint);
    const rows = { left: rect.left, top: rect.top, height, cursor, history, placement };
    const viewport = { role, scheme, size: { cols: rect.cols, rows: rect.rows }, rows };
    const asked = { viewport: JSON.stringify(viewport), footprint, placement };
    if (known) {
      if (asked.viewport !== known.asked.viewport) known.view.update(viewport);
      Object.assign(known, { place, asked });
      return;
    }
    const view = this.client.openView(pane, viewport, {
      output: (bytes, shown) => {
        // Output that was on its way when the pane moved would land on what has taken its place.
        if (tile.painting === tile.asked.placement)
          this.listener.output(this.client.isUntrusted ? onlyPainting(bytes) : bytes);
        shown();
      },
      event: (event) => {
        if (event.type === 'placed') tile.painting = event.placement;
        if (event.type === 'modes') tile.modes = event.modes;
        if (event.type === 'origin') tile.origin = event;
        this.listener.event(event);
      },
    });
    const tile: OpenTile = { view, place, asked, modes: NO_INPUT_MODES, origin: { x: 0, y: 0 }, painting: -1 };
    this.#open.set(pane, tile);
  }
}
