import type { Client } from '../../../client/client.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { keyOn } from '../app/keys.ts';
import { Store } from '../app/store.ts';
import { remembered } from './state.ts';

interface NoteState {
  /** Null until it has loaded. */
  text: string | null;
  unsaved: boolean;
  problem: string | null;
}

const CLASH = '\n\n--- Written in another window at the same time ---\n';

/** Saves a workspace's notes as they are typed. What the server has not confirmed is also kept in this browser. */
export class NoteSaver extends Store<NoteState> {
  #revision = 0;
  #busy = false;
  readonly #draft;

  constructor(
    private readonly client: Client,
    private readonly workspace: string,
  ) {
    super({ text: null, unsaved: false, problem: null });
    this.#draft = remembered<{ text: string; revision: number }>(`notes ${keyOn(client, workspace)}`);
    const draft = this.#draft.get();
    this.#revision = draft?.revision ?? 0;
    if (draft) this.update({ text: draft.text, unsaved: true });
  }

  edit(text: string): void {
    this.update({ text, unsaved: true });
    this.#draft.set({ text, revision: this.#revision });
    void this.sync();
  }

  /** Saves what is unsaved, and otherwise takes what another window may have saved. */
  async sync(): Promise<void> {
    if (this.#busy) return;
    this.#busy = true;
    try {
      if (!this.getSnapshot().unsaved) await this.#load();
      while (this.getSnapshot().unsaved) await this.#save();
      this.update({ problem: null });
    } catch (error) {
      this.update({
        problem: hasCode(error, 'disconnected') ? 'Offline. Kept in this browser for now.' : messageOf(error),
      });
    } finally {
      this.#busy = false;
    }
  }

  async #load(): Promise<void> {
    const { text, revision } = await this.client.api.notes.get({ workspace: this.workspace });
    if (this.getSnapshot().unsaved) return;
    this.#revision = revision;
    this.update({ text });
  }

  async #save(): Promise<void> {
    const { workspace } = this;
    const sent = this.getSnapshot().text;
    if (sent === null) return;
    try {
      this.#revision = (await this.client.api.notes.save({ workspace, text: sent, revision: this.#revision })).revision;
      this.update({ unsaved: this.getSnapshot().text !== sent });
    } catch (error) {
      if (!hasCode(error, 'stale')) throw error;
      // Neither window's words are thrown away.
      const theirs = await this.client.api.notes.get({ workspace });
      const mine = this.getSnapshot().text ?? sent;
      this.#revision = theirs.revision;
      this.update({ text: mine.includes(theirs.text) ? mine : mine + CLASH + theirs.text });
    }
    const { text, unsaved } = this.getSnapshot();
    this.#draft.set(unsaved && text !== null ? { text, revision: this.#revision } : null);
  }
}
