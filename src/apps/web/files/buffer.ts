import { Text } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { Client } from '../../../client/client.ts';
import type { FileContent } from '../../../protocol/contract/files.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { Store } from '../app/store.ts';
import type { ParkedKeyboard } from '../keyboard/parking.ts';
import { claimDraft, type DraftSlot } from './drafts.ts';
import { createEditor } from './editor.ts';
import { keepMine, keepTheirs, merge } from './merge.ts';
import { takeOutsideChanges } from './outside-changes.ts';
import { countOverlaps, showOverlaps, theirSide } from './overlaps.ts';
import { forEditing, forStoring, type TextForm } from './text-form.ts';

/** Unsaved edits are copied to the browser's storage once typing has paused this long. */
const DRAFT_MS = 300;

interface BufferState {
  /** What was last read. Null until then. */
  disk: FileContent | null;
  view: EditorView | null;
  dirty: boolean;
  /** The places that both the user and the disk changed. Nothing is saved until the user has chosen in each. */
  overlaps: number;
  /** The file was deleted under unsaved edits, or is no longer text. */
  gone: boolean;
  /** The browser's storage has no room for the edits. */
  atRisk: boolean;
  /** The user is on the way here. The editor takes the keyboard once it is in the page. */
  arriving: { line: number | undefined; keyboard: ParkedKeyboard } | null;
  error: string | null;
}

const docOf = (text: string) => Text.of(text.split('\n'));

/** One open file. It follows the disk, and merges what changes there with the user's edits. */
export class FileBuffer extends Store<BufferState> {
  /** The file as it was when it was last merged or saved. A null `doc` matches no text. */
  #base: { version: string | null; doc: Text | null } = { version: null, doc: null };
  #form: TextForm = { mark: '', lineEnd: '\n' };
  /** Reads and saves take turns, so that a save is never mistaken for someone else's change. */
  #turn = Promise.resolve();
  #draft: DraftSlot | undefined;
  #draftTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly client: Client,
    private readonly place: { workspace: string; path: string },
  ) {
    super({
      disk: null,
      view: null,
      dirty: false,
      overlaps: 0,
      gone: false,
      atRisk: false,
      arriving: null,
      error: null,
    });
    void this.#inTurn(() => this.#restoreDraft());
  }

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  save(): Promise<void> {
    // The button that was pressed is about to go, or to be disabled.
    this.getSnapshot().view?.focus();
    return this.#inTurn(() => this.#write());
  }

  /** Shows the edits that a closed window left, unless this one has its own. */
  takeLeftDraft(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#restoreDraft();
      await this.#read();
    });
  }

  /** Settles every overlap one way. Undo brings back what the user wrote. */
  settle(side: 'mine' | 'theirs'): void {
    const { view } = this.getSnapshot();
    if (!view) return;
    const theirs = theirSide(view);
    showOverlaps(view, null);
    if (side === 'theirs' && theirs !== null) takeOutsideChanges(view, theirs);
    this.#edited();
    view.focus();
  }

  /** For a file that is gone. */
  saveAgain(): Promise<void> {
    this.#base = { version: null, doc: null };
    this.update({ gone: false });
    return this.save();
  }

  /** For a file that is gone. */
  discardEdits(): void {
    this.getSnapshot().view?.destroy();
    this.update({ view: null, gone: false });
    this.#edited();
  }

  /** Copies the edits to the browser's storage now. */
  keepDraft(): void {
    clearTimeout(this.#draftTimer);
    const { view, dirty } = this.getSnapshot();
    const { version, doc } = this.#base;
    const stored = this.#draft?.set(
      view && dirty
        ? { text: `${view.state.doc}`, form: this.#form, version, base: doc && `${doc}`, theirs: theirSide(view) }
        : null,
    );
    this.update({ atRisk: dirty && stored === false });
  }

  /** With `keepEdits`, they come back when the file is next opened. */
  close({ keepEdits }: { keepEdits: boolean }): void {
    void this.#inTurn(async () => {
      if (keepEdits) this.keepDraft();
      this.#draft?.release();
      this.#draft = undefined;
    });
    if (!keepEdits) this.discardEdits();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(work).then(
      () => this.update({ error: null }),
      (error) => this.update({ error: messageOf(error) }),
    );
    return this.#turn;
  }

  async #restoreDraft(): Promise<void> {
    const slot = await claimDraft(this.client, this.place.workspace, this.place.path);
    if (this.getSnapshot().dirty) return slot.release();
    this.#draft?.release();
    this.#draft = slot;
    const draft = slot.get();
    if (!draft) return;
    this.getSnapshot().view?.destroy();
    const { text, form, version, base = null, theirs = null } = draft;
    this.#base = { version, doc: base === null ? null : docOf(base) };
    this.#form = form;
    const view = this.#createView(text);
    showOverlaps(view, theirs);
    this.update({ view });
    this.#edited();
  }

  async #write(): Promise<void> {
    const { view, dirty, overlaps, gone } = this.getSnapshot();
    if (!view || !dirty || overlaps > 0 || gone) return;
    const { doc } = view.state;
    const { version } = this.#base;
    const text = forStoring(doc.toString(), this.#form);
    const bytes = new TextEncoder().encode(text);
    try {
      const saved = await this.client.api.files.write({ ...this.place, bytes, version });
      this.#base = { version: saved.version, doc };
      this.update({ disk: { ...saved, kind: 'text', text, size: bytes.length } });
      this.#edited();
    } catch (error) {
      if (!hasCode(error, 'stale')) throw error;
      await this.#read();
      if (this.#base.version !== version) await this.#write();
      else if (!this.getSnapshot().gone) throw error;
    }
  }

  async #read(): Promise<void> {
    const disk = await this.client.api.files.read(this.place);
    const { dirty, view } = this.getSnapshot();
    if (disk.kind !== 'text') {
      if (!dirty) this.discardEdits();
      return this.update({ disk, gone: dirty && (this.#base.version !== null || disk.kind !== 'missing') });
    }
    const { text, form } = forEditing(disk.text);
    if (view && disk.version !== this.#base.version) {
      if (dirty) this.#mergeIn(view, text);
      else takeOutsideChanges(view, text);
    }
    this.#form = form;
    this.#base = { version: disk.version, doc: docOf(text) };
    this.update({ disk, view: view ?? this.#createView(text), gone: false });
    this.#edited();
  }

  #mergeIn(view: EditorView, onDisk: string): void {
    const edited = view.state.doc.toString();
    const base = this.#base.doc?.toString() ?? '';
    const mine = merge({ base, mine: edited, theirs: onDisk }, keepMine);
    // Overlaps that are still open stay so.
    const theirs = merge({ base, mine: theirSide(view) ?? edited, theirs: onDisk }, keepTheirs);
    showOverlaps(view, null);
    takeOutsideChanges(view, mine);
    if (theirs !== mine) showOverlaps(view, theirs);
  }

  #createView(text: string): EditorView {
    // The editor takes no change while it reports one.
    const edited = () => queueMicrotask(() => this.#edited());
    return createEditor(this.place.path, text, { edited, save: () => void this.save() });
  }

  #edited(): void {
    const { view } = this.getSnapshot();
    if (view && countOverlaps(view) === 0) showOverlaps(view, null);
    const overlaps = (view && countOverlaps(view)) ?? 0;
    const dirty = view !== null && (overlaps > 0 || !this.#base.doc?.eq(view.state.doc));
    this.update({ dirty, overlaps });
    clearTimeout(this.#draftTimer);
    if (dirty) this.#draftTimer = setTimeout(() => this.keepDraft(), DRAFT_MS);
    else this.keepDraft();
  }
}
