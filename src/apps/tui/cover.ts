import type { Overlay } from './overlays/overlay.ts';
import type { HistoryReader } from './reading/reader.ts';

/** What lies over the selected pane and takes its keys: overlays, or its history. */
export class Cover {
  history: HistoryReader | undefined;
  readonly #overlays: Overlay[] = [];
  /** Counts the times that the user has turned to something. */
  #moves = 0;

  constructor(private readonly changed: () => void) {}

  /** The one on top. */
  get overlay(): Overlay | undefined {
    return this.#overlays.at(-1);
  }

  get isOn(): boolean {
    return this.#overlays.length > 0 || this.history !== undefined;
  }

  open(overlay: Overlay): void {
    this.lift();
    this.#overlays.push(overlay);
  }

  /** Closing it goes back to the overlay that is there now. */
  push(overlay: Overlay): void {
    if (!this.overlay) this.lift();
    this.#overlays.push(overlay);
    this.changed();
  }

  close(overlay: object): void {
    if (overlay !== this.overlay) return;
    this.noteMove();
    this.#overlays.pop()?.closed?.();
    this.changed();
  }

  lift(): void {
    this.noteMove();
    this.history?.close();
    this.history = undefined;
    for (const overlay of this.#overlays.splice(0)) overlay.closed?.();
    this.changed();
  }

  noteMove(): void {
    this.#moves++;
  }

  async unlessMovedOn<T>(work: Promise<T>, show: (result: T) => void): Promise<void> {
    const moves = this.#moves;
    const result = await work;
    if (moves === this.#moves) show(result);
  }
}
