import type { Overlay } from './overlays/overlay.ts';
import type { HistoryReader } from './reading/reader.ts';

/** What lies over the selected pane and takes its keys: an overlay, or its history. */
export class Cover {
  overlay: Overlay | undefined;
  history: HistoryReader | undefined;
  /** Counts the times that the keys were given to something else. */
  #moves = 0;

  constructor(private readonly changed: () => void) {}

  get isOn(): boolean {
    return this.overlay !== undefined || this.history !== undefined;
  }

  open(overlay: Overlay): void {
    this.lift();
    this.overlay = overlay;
  }

  lift(): void {
    this.#moves++;
    this.history?.close();
    this.history = undefined;
    this.overlay?.closed?.();
    this.overlay = undefined;
    this.changed();
  }

  async unlessMovedOn<T>(work: Promise<T>, show: (result: T) => void): Promise<void> {
    const moves = this.#moves;
    const result = await work;
    if (moves === this.#moves) show(result);
  }
}
