import type { Client } from '../../../client/client.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { keyOn } from '../app/keys.ts';
import { Store } from '../app/store.ts';
import { merge } from '../files/merge.ts';
import { lastingKey, remembered } from './state.ts';

interface NoteState {
  /** Null until it has loaded. */
  text: string | null;
  unsaved: boolean;
  problem: string | null;
}

interface NoteDraft {
  text: string;
  revision: number;
  base?: string;
}

/** Neither window's words are thrown away, and none are kept twice. */
function keepBoth(mine: string[], theirs: string[]): string[] {
  return [...theirs.filter((line) => !mine.some((own) => own.startsWith(line))), ...mine];
}

/** Saves a workspace's notes as they are typed. What the server has not confirmed is also kept in this browser. */
export class NoteSaver extends Store<NoteState> {
  /** What the server had when it was last heard from. */
  #base = { text: '', revision: 0 };
  #busy = false;
  /** Another window may have saved since `#base`. */
  #behind = false;
  readonly #draft;

  constructor(
    private readonly client: Client,
    private readonly workspace: string,
  ) {
    super({ text: null, unsaved: false, problem: null });
    this.#draft = remembered<NoteDraft>(`notes ${lastingKey(client, workspace)}`);
    // 0.1.0 went by the workspace's id.
    const older = remembered<NoteDraft>(`notes ${keyOn(client, workspace)}`);
    const draft = older.get() ?? this.#draft.get();
    if (!draft) return;
    older.set(null);
    this.#draft.set(draft);
    this.#base = { text: draft.base ?? '', revision: draft.revision };
    this.update({ text: draft.text, unsaved: true });
  }

  edit(text: string): void {
    this.#show(text);
    void this.#work();
  }

  /** Takes what another window has saved, and saves what is unsaved. */
  sync(): Promise<void> {
    this.#behind = true;
    return this.#work();
  }

  async #work(): Promise<void> {
    if (this.#busy) return;
    this.#busy = true;
    try {
      while (this.#behind || this.getSnapshot().unsaved) await (this.#behind ? this.#load() : this.#save());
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
    this.#behind = false;
    const saved = await this.client.api.notes.get({ workspace: this.workspace });
    const base = this.#base.text;
    this.#base = saved;
    this.#show(merge({ base, mine: this.getSnapshot().text ?? base, theirs: saved.text }, keepBoth));
  }

  async #save(): Promise<void> {
    const { workspace } = this;
    const text = this.getSnapshot().text ?? '';
    try {
      const { revision } = await this.client.api.notes.save({ workspace, text, revision: this.#base.revision });
      this.#base = { text, revision };
      this.#show(this.getSnapshot().text ?? text);
    } catch (error) {
      if (!hasCode(error, 'stale')) throw error;
      this.#behind = true;
    }
  }

  #show(text: string): void {
    const { revision, text: base } = this.#base;
    const unsaved = text !== base;
    // A window with nothing unsaved leaves alone the draft of another.
    if (unsaved || this.getSnapshot().unsaved) this.#draft.set(unsaved ? { text, revision, base } : null);
    this.update({ text, unsaved });
  }
}
