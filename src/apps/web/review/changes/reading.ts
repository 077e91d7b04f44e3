import { KeyedLock } from '../../../../platform/concurrency.ts';
import type { ChangedFile, Comment, Scope, TrashEntry } from '../../../../protocol/checkout.ts';
import type { Changes } from '../../../../protocol/contract/review.ts';
import { hasCode, messageOf } from '../../../../protocol/errors.ts';
import type { HostSession } from '../../app/host-session.ts';
import { Store } from '../../app/store.ts';
import { restoreFromTrash } from '../actions.ts';
import { type FileDiff, pathsOf, type ReviewSubject, readDiff } from './file-diff.ts';
import type { Section } from './lines.ts';

interface ReadingState {
  scope: Scope;
  /** Null until those of this scope are known. */
  changes: Changes | null;
  /** The file on show. */
  file: ChangedFile | undefined;
  /** It may still be that of the file before. */
  diff: FileDiff | null;
  whole: boolean;
  comments: Comment[];
  dialog: 'comments' | 'keys' | null;
  /** The last discard, which can be undone. */
  discarded: TrashEntry | null;
  error: string | null;
}

/** Never runs twice at once. A call meanwhile has it run once more. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let again = false;
  const run = async () => {
    while (again) {
      again = false;
      await work();
    }
    running = undefined;
  };
  return () => {
    again = true;
    running ??= run();
    return running;
  };
}

/** One checkout's changes as they are being read, and what can be done to them. */
export class Reading extends Store<ReadingState> {
  readonly #locks = new KeyedLock();
  /** The changes that were asked for and are not yet done. */
  readonly #asked = new Set<string>();

  constructor(
    readonly hostSession: HostSession,
    readonly subject: ReviewSubject,
    readonly readOnly: boolean,
    scope: Scope,
  ) {
    super({
      scope,
      changes: null,
      file: undefined,
      diff: null,
      whole: false,
      comments: [],
      dialog: null,
      discarded: null,
      error: null,
    });
  }

  get #review() {
    return this.hostSession.client.api.review;
  }

  /** Whether files can be staged and discarded in this scope. */
  get canChange(): boolean {
    return !this.readOnly && !['base', 'since'].includes(this.getSnapshot().scope);
  }

  /** Half of the changes is no look. */
  get canMarkLooked(): boolean {
    return !this.readOnly && !['staged', 'unstaged'].includes(this.getSnapshot().scope);
  }

  readonly refresh = coalesced(() => this.#list().catch(this.#fail));
  readonly refreshComments = coalesced(() =>
    this.#review.comments(this.subject).then((comments) => this.update({ comments }), this.#fail),
  );
  readonly #refreshDiff = coalesced(() => this.#readDiff().catch(this.#fail));

  setScope(scope: Scope): void {
    this.update({ scope, changes: null, diff: null });
    void this.refresh();
  }

  show(file: ChangedFile | undefined): void {
    if (!file) return;
    this.update({ file, error: null });
    void this.#refreshDiff();
  }

  step(by: number): void {
    const { changes, file } = this.getSnapshot();
    const files = changes?.files ?? [];
    this.show(files[Math.min(files.length - 1, Math.max(0, files.indexOf(file as ChangedFile) + by))]);
  }

  toggleWhole(): void {
    this.update({ whole: !this.getSnapshot().whole });
    void this.#refreshDiff();
  }

  /** A file that becomes viewed gives way to the next one that is not. */
  toggleViewed(): void {
    const { changes, file, diff } = this.getSnapshot();
    if (!changes || !file || diff?.path !== file.path) return;
    const { path } = file;
    const marked = { ...file, viewed: !file.viewed };
    const files = changes.files.map((each) => (each === file ? marked : each));
    this.update({ changes: { ...changes, files }, file: marked });
    if (marked.viewed) this.show(files.slice(files.indexOf(marked)).find(({ viewed }) => !viewed));
    const mark = { ...this.subject, path, viewed: marked.viewed, stamp: diff.stamp };
    this.hostSession.attempt(() => this.#review.markViewed(mark).finally(this.refresh));
  }

  /** Of a file, or of everything. */
  stage(direction: 'stage' | 'unstage', file?: ChangedFile, section?: Section): void {
    const choice = this.#choice(file, section);
    this.#change([direction, choice], () => this.#review[direction](choice));
  }

  discard(file?: ChangedFile, section?: Section): void {
    const scope = section || this.getSnapshot().scope === 'unstaged' ? 'unstaged' : 'uncommitted';
    const choice = { ...this.#choice(file, section), scope } as const;
    this.#change(['discard', choice], async () => this.update({ discarded: await this.#review.discard(choice) }));
  }

  undoDiscard(): void {
    const { discarded } = this.getSnapshot();
    if (!discarded) return;
    this.#change(['undo', discarded.id], async () => {
      await restoreFromTrash(this.hostSession, discarded);
      this.update({ discarded: null });
    });
  }

  /** Makes now the last look, unless there are changes that were not listed. */
  async markLooked(): Promise<boolean> {
    const { scope, changes } = this.getSnapshot();
    if (!changes || !this.canMarkLooked) return false;
    return this.#review.markLooked({ ...this.subject, seen: { scope, stamp: changes.stamp } });
  }

  async saveComment(comment: Comment): Promise<void> {
    this.update({ comments: await this.#review.comment({ ...this.subject, comment }) });
  }

  deleteComment({ id }: Comment): void {
    this.hostSession.attempt(async () =>
      this.update({ comments: await this.#review.deleteComment({ ...this.subject, id }) }),
    );
  }

  #choice(file?: ChangedFile, section?: Section) {
    const choice = section?.choice;
    const hunks = choice && { version: choice.version, indexes: [choice.index] };
    return { ...this.subject, paths: file ? pathsOf(file) : [], hunks };
  }

  /** In the order asked, since a change can show before its call returns. A double click is one change. */
  #change(request: unknown[], action: () => Promise<unknown>): void {
    const key = JSON.stringify(request);
    if (this.#asked.has(key) || this.readOnly) return;
    this.#asked.add(key);
    this.hostSession.attempt(() =>
      this.#locks.hold('', action).finally(() => {
        this.#asked.delete(key);
        void this.refresh();
      }),
    );
  }

  async #list(): Promise<void> {
    const { scope } = this.getSnapshot();
    const [changes] = await Promise.all([this.#review.changes({ ...this.subject, scope }), this.refreshComments()]);
    const now = this.getSnapshot();
    if (now.scope !== scope) return;
    // A file that has gone gives way to the one after it.
    const file = changes.files.find(({ path }) => !now.file || path >= now.file.path) ?? changes.files.at(-1);
    this.update({ changes, file, error: null });
    await this.#refreshDiff();
  }

  async #readDiff(): Promise<void> {
    const { file, scope, whole, diff: known } = this.getSnapshot();
    if (!file) return;
    const asked = { file, scope, whole, choosing: this.canChange && !whole };
    for await (const diff of readDiff(this.hostSession.client.api, this.subject, asked, known)) {
      const now = this.getSnapshot();
      if (now.scope !== scope || now.file?.path !== file.path) return;
      this.update({ diff });
    }
  }

  readonly #fail = (error: unknown): void => {
    if (!hasCode(error, 'disconnected')) this.update({ error: messageOf(error) });
  };
}
