import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { OutputBuffer } from '../../../panes/output-buffer.ts';
import type { Pane } from '../../../panes/pane.ts';
import type { ScrollbackHit } from '../../../protocol/contract/history.ts';
import { Matcher, termsOf } from '../../../protocol/search.ts';
import { type Found, findIn, searchedText } from './lines.ts';
import type { SavedScreen } from './main.ts';
import { ScrollbackThread } from './thread.ts';

/** Null unless the pane is parked, when its files hold all that it has. */
function savedScreenOf({ screen, folder }: Pane): SavedScreen | null {
  if (!screen.parked || folder === null || !existsSync(join(folder, 'landing'))) return null;
  const outputBuffer = new OutputBuffer(join(folder, 'landing'));
  const { start, settled, lasting } = outputBuffer;
  const saved = { path: join(folder, 'screen'), position: start, rest: new Uint8Array(settled) };
  outputBuffer.close();
  return lasting ? saved : null;
}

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
    const saved = savedScreenOf(pane);
    const found = await (saved ? this.#thread.find({ ...saved, query }) : nextTurn(null));
    if (pane.closed) return null;
    // One that has woken meanwhile may have replaced its file.
    return found && pane.screen.parked ? found : findIn(pane.peek(searchedText), matcher);
  }
}
