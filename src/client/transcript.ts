import type { Api } from '../protocol/contract/index.ts';
import type { Conversation, Entry, Page } from '../protocol/conversation.ts';
import { hasCode, messageOf } from '../protocol/errors.ts';

/** This many of the last entries are fetched again at each change, as some agents go on editing them. */
const UNSETTLED = 12;

/** Past this many entries, those farthest from where the reader is going are dropped. */
const MOST_ENTRIES = 1200;

const RETRY_MS = 1500;

/** A conversation, perhaps around one of its entries, or whichever conversation a pane's agent is in. */
export type Subject = { conversation: string; around?: number | undefined } | { pane: string };

export interface TranscriptState {
  /** Null while it is loading, and for a pane whose agent has saved nothing. */
  conversation: Conversation | null;
  entries: Entry[];
  hasEarlier: boolean;
  hasLater: boolean;
  /** The entries from before it stay. */
  error: string | null;
}

const NOTHING = { conversation: null, entries: [], hasEarlier: false, hasLater: false, error: null };

let readers = 0;

/** The part of a conversation that someone is reading. While that includes the end, it follows the log. */
export class Transcript {
  #state: TranscriptState = NOTHING;
  readonly #listeners = new Set<() => void>();
  readonly #reader = `${readers++}`;
  #stamp = '';
  #closed = false;
  /** A recheck came during a refresh, which may have missed what it was for. */
  #outdated = false;
  #paused: Promise<void> | undefined;
  /** Loads take turns, as each builds on the last. */
  #last: Promise<void> = Promise.resolve();

  constructor(
    private readonly api: Api,
    private readonly subject: Subject,
  ) {
    void this.#follow();
  }

  readonly getSnapshot = (): TranscriptState => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  loadEarlier(): Promise<void> {
    return this.#load(async (conversation, { entries, hasEarlier, hasLater }) => {
      if (!hasEarlier) return;
      const page = await this.api.history.page({ conversation, where: { before: entries[0]?.position ?? -1 } });
      if (!page.joins) return this.#show(page);
      const all = [...page.entries, ...entries];
      const kept = all.slice(0, MOST_ENTRIES);
      this.#set({ entries: kept, hasEarlier: page.hasEarlier, hasLater: hasLater || kept.length < all.length });
    });
  }

  loadLater(): Promise<void> {
    return this.#load((conversation, { hasLater }) => (hasLater ? this.#extend(conversation, 1) : undefined));
  }

  jumpTo(where: 'start' | 'end' | { around: number }): Promise<void> {
    return this.#load(async (conversation) => this.#show(await this.api.history.page({ conversation, where })));
  }

  /** Call when the pane's conversation has changed, as it does at `/clear`. */
  recheck(): void {
    this.#outdated = true;
    this.api.history.unfollow({ reader: this.#reader }).catch(() => {});
  }

  /** Stops following, as while nobody can see it. Returns how to go on. */
  pause(): () => void {
    let resume = () => {};
    this.#paused = new Promise((resolve) => {
      resume = resolve;
    });
    this.recheck();
    return resume;
  }

  close(): void {
    this.#closed = true;
    this.#listeners.clear();
    this.recheck();
  }

  async #follow(): Promise<void> {
    while (!this.#closed) {
      await this.#paused;
      if (this.#closed) return;
      this.#outdated = false;
      await this.#inTurn(() => this.#refresh());
      if (this.#outdated) continue;
      const { conversation, error } = this.#state;
      const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (this.#closed) return;
      if (!conversation || error) await pause();
      else
        await this.api.history
          .changed({ conversation: conversation.id, stamp: this.#stamp, reader: this.#reader })
          .catch(pause);
    }
  }

  async #refresh(): Promise<void> {
    const { subject, api } = this;
    const conversation = 'pane' in subject ? await api.history.ofPane(subject) : subject.conversation;
    const shown = this.#state.conversation?.id;
    if (conversation === null) return this.#set(NOTHING);
    if (shown === undefined || ('pane' in subject && shown !== conversation)) {
      const around = 'around' in subject ? subject.around : undefined;
      return this.#show(await api.history.page({ conversation, where: around === undefined ? 'end' : { around } }));
    }
    if (this.#state.hasLater) {
      const page = await api.history.page({ conversation });
      this.#stamp = page.stamp;
      return this.#set({ conversation: page.conversation, error: null });
    }
    await this.#extend(conversation, UNSETTLED);
    while (this.#state.hasLater && !this.#closed) await this.#extend(conversation, 1);
  }

  /** Fetches on from the last `again` entries, which are replaced. */
  async #extend(conversation: string, again: number): Promise<void> {
    const { entries, hasEarlier } = this.#state;
    const from = entries.slice(-again)[0]?.position;
    const page = await this.api.history.page({ conversation, where: from === undefined ? 'end' : { from } });
    if (!page.joins || from === undefined) return this.#show(page);
    const all = [...entries.slice(0, -again), ...page.entries];
    this.#show({ ...page, entries: all.slice(-MOST_ENTRIES), hasEarlier: hasEarlier || all.length > MOST_ENTRIES });
  }

  #load(load: (conversation: string, state: TranscriptState) => Promise<void> | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const { conversation } = this.#state;
      if (conversation) await load(conversation.id, this.#state);
    });
  }

  #inTurn(load: () => Promise<void>): Promise<void> {
    this.#last = this.#last.then(load).catch((error) => {
      // Every client says for itself that it is offline.
      this.#set({ error: hasCode(error, 'disconnected') ? this.#state.error : messageOf(error) });
    });
    return this.#last;
  }

  #show({ conversation, entries, hasEarlier, hasLater, stamp }: Page): void {
    this.#stamp = stamp;
    this.#set({ conversation, entries, hasEarlier, hasLater, error: null });
  }

  #set(fields: Partial<TranscriptState>): void {
    this.#state = { ...this.#state, ...fields };
    for (const listener of this.#listeners) listener();
  }
}
