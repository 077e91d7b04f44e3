import { Text } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { Client } from '../../../client/client.ts';
import type { FileContent } from '../../../protocol/contract/files.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { keyOn } from '../app/keys.ts';
import { Store } from '../app/store.ts';
import { remembered } from '../side-panel/state.ts';
import { createEditor, replaceText } from './editor.ts';
import { forEditing, forStoring, type TextForm } from './text-form.ts';

/** Unsaved edits are copied to the browser's storage once typing has paused this long. */
const DRAFT_MS = 300;

interface BufferState {
  /** What was last read. Null until then. */
  disk: FileContent | null;
  view: EditorView | null;
  dirty: boolean;
  /** The file has changed under unsaved edits, and the user must choose. */
  conflict: boolean;
  error: string | null;
}

/** Null for a file that is not there, or is not text. */
const versionOf = (content: FileContent) => (content.kind === 'text' ? content.version : null);

/** One open file. A clean one follows the disk. An edited one never does, and never overwrites it, without asking. */
export class FileBuffer extends Store<BufferState> {
  /** What the edits started from. A null `doc` matches no text. */
  #base: { version: string | null; doc: Text | null } = { version: null, doc: null };
  #form: TextForm = { mark: '', lineEnd: '\n' };
  /** Reads and saves take turns, so that a save is never mistaken for someone else's change. */
  #turn = Promise.resolve();
  #draftTimer: ReturnType<typeof setTimeout> | undefined;
  readonly #draft;

  constructor(
    private readonly client: Client,
    private readonly place: { workspace: string; path: string },
  ) {
    super({ disk: null, view: null, dirty: false, conflict: false, error: null });
    this.#draft = remembered<{ text: string; form: TextForm; version: string | null }>(
      `edits ${keyOn(client, place.workspace)} ${place.path}`,
    );
    const draft = this.#draft.get();
    if (!draft) return;
    this.#base.version = draft.version;
    this.#form = draft.form;
    this.update({ view: this.#createView(draft.text), dirty: true });
  }

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  save(): Promise<void> {
    return this.#inTurn(async () => {
      const { view, dirty } = this.getSnapshot();
      if (!view || !dirty) return;
      const { doc } = view.state;
      const text = forStoring(doc.toString(), this.#form);
      const bytes = new TextEncoder().encode(text);
      try {
        const saved = await this.client.api.files.write({ ...this.place, bytes, version: this.#base.version });
        this.#base = { version: saved.version, doc };
        this.update({ disk: { ...saved, kind: 'text', text, size: bytes.length }, conflict: false });
        this.#edited();
      } catch (error) {
        if (!hasCode(error, 'stale')) throw error;
        await this.#read();
        if (!this.getSnapshot().conflict) throw error;
      }
    });
  }

  /** Settles a conflict by saving over the change that the user was told of. A later one is a new conflict. */
  overwrite(): Promise<void> {
    const { disk } = this.getSnapshot();
    if (disk) this.#base = { version: versionOf(disk), doc: null };
    this.update({ conflict: false });
    return this.save();
  }

  /** Settles a conflict by taking what is on disk. Undo brings the edits back. */
  takeDisk(): void {
    const { disk } = this.getSnapshot();
    if (disk) this.#show(disk, { undoable: true });
  }

  close(): void {
    clearTimeout(this.#draftTimer);
    this.#draft.set(null);
    this.getSnapshot().view?.destroy();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(work).then(
      () => this.update({ error: null }),
      (error) => this.update({ error: messageOf(error) }),
    );
    return this.#turn;
  }

  async #read(): Promise<void> {
    const disk = await this.client.api.files.read(this.place);
    const { dirty, view } = this.getSnapshot();
    const sameText =
      disk.kind === 'text' && dirty && view && disk.text === forStoring(view.state.doc.toString(), this.#form);
    if (dirty && !sameText) this.update({ disk, conflict: versionOf(disk) !== this.#base.version });
    else this.#show(disk, { undoable: false });
  }

  #show(disk: FileContent, how: { undoable: boolean }): void {
    let { view } = this.getSnapshot();
    if (disk.kind === 'text') {
      const { text, form } = forEditing(disk.text);
      this.#form = form;
      this.#base = { version: disk.version, doc: Text.of(text.split('\n')) };
      if (view) replaceText(view, text, how);
      view ??= this.#createView(text);
    } else {
      view?.destroy();
      view = null;
    }
    this.update({ disk, view, conflict: false });
    this.#edited();
  }

  #createView(text: string): EditorView {
    return createEditor(this.place.path, text, { edited: () => this.#edited(), save: () => void this.save() });
  }

  #edited(): void {
    const doc = this.getSnapshot().view?.state.doc;
    const dirty = doc !== undefined && !this.#base.doc?.eq(doc);
    this.update({ dirty });
    clearTimeout(this.#draftTimer);
    if (!dirty) this.#draft.set(null);
    else
      this.#draftTimer = setTimeout(
        () => this.#draft.set({ text: `${doc}`, form: this.#form, version: this.#base.version }),
        DRAFT_MS,
      );
  }
}
