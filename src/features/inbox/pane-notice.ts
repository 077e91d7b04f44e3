import { PaneNote } from '../../panes/note.ts';
import type { Pane } from '../../panes/pane.ts';

export interface Notice {
  text: string;
  at: number;
}

const NOTICE = new PaneNote<Notice>('notice', () => undefined);

/** A program that notifies in a loop is stored this often at most. */
const STORE_MS = 200;

/** Notifications this close to one that has not been seen change its text, and raise no new alert. */
const SAME_MS = 10_000;

/** Keeps the last notification that a pane's program sent, until the user sees it or types there. */
export class PaneNotice {
  #latest: string | undefined;

  constructor(private readonly pane: Pane) {
    pane.on('notified', (text) => {
      if (this.#latest === undefined) setTimeout(() => this.#store(), STORE_MS);
      this.#latest = text;
    });
    pane.on('typed', () => this.clear());
  }

  get current(): Notice | undefined {
    return NOTICE.of(this.pane);
  }

  clear(): void {
    if (this.current) NOTICE.set(this.pane, undefined);
  }

  #store(): void {
    const [text, before, now] = [this.#latest, this.current, Date.now()];
    this.#latest = undefined;
    if (text && !this.pane.closed)
      NOTICE.set(this.pane, { text, at: before && now - before.at < SAME_MS ? before.at : now });
  }
}
