import type { Feed } from '../protocol/feed.ts';
import type { Size } from '../protocol/pane.ts';
import { Journal } from './journal.ts';
import type { PaneRecord } from './record.ts';

/** Opens panes' journals, and tells the user when one is damaged or cannot be saved. */
export class Journals {
  /** Why, by pane. */
  readonly #unsaved = new Map<string, string>();

  constructor(private readonly feed: Feed) {}

  open(record: PaneRecord, folder: string | null, size: Size): Journal {
    return new Journal(
      folder,
      size,
      (failure) => this.#reportSaving(record.id, failure),
      () =>
        this.feed.notify(
          'damaged-screen',
          `The saved output of ${record.name} was damaged or deleted, so some of its history may be missing. Its program was not touched.`,
        ),
    );
  }

  forget(pane: string): void {
    this.#reportSaving(pane, null);
  }

  #reportSaving(pane: string, failure: string | null): void {
    if (failure) this.#unsaved.set(pane, failure);
    else this.#unsaved.delete(pane);
    const [cause] = this.#unsaved.values();
    const problem = `History is not being saved (${cause}). Panes keep running, and saving resumes once the disk has room.`;
    this.feed.report('history', cause ? problem : null);
  }
}
