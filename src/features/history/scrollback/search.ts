import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Pane } from '../../../panes/pane.ts';
import type { ScrollbackHit } from '../../../protocol/contract/history.ts';
import { Matcher, termsOf } from '../../../protocol/search.ts';
import { type Found, findIn, searchedText } from './lines.ts';
import { ScrollbackThread } from './thread.ts';

export class ScrollbackSearch {
  readonly #thread = new ScrollbackThread();

  /** The panes that have a line with every term. They are taken one at a time, so that keys get through in between. */
  async among(panes: Pane[], query: string, signal: AbortSignal): Promise<ScrollbackHit[]> {
    const terms = termsOf(query);
    const matcher = new Matcher(terms);
    const hits: ScrollbackHit[] = [];
    for (const pane of terms.length > 0 ? panes : []) {
      if (signal.aborted) return [];
      const found = await this.#inPane(pane, query, matcher);
      if (found && found.matches > 0) hits.push({ pane: pane.id, ...found });
    }
    return hits;
  }

  /** Making a parked pane's engine again is most of the work, and is left to the thread. */
  async #inPane(pane: Pane, query: string, matcher: Matcher): Promise<Found | null> {
    if (pane.closed) return null;
    pane.pump?.readAll();
    const saved = pane.screen.savedIfParked();
    const found = await (saved ? this.#thread.find({ ...saved, query }) : nextTurn(null));
    if (pane.closed) return null;
    // One that has woken meanwhile may have replaced its file.
    return found && pane.screen.parked ? found : findIn(pane.peek(searchedText), matcher);
  }
}
