import type { ChangedFile, Comment, Scope } from '../../../protocol/checkout.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import type { Changes, Diff } from '../../../protocol/contract/review.ts';
import { type FileDiff, parseDiff } from '../../../protocol/diff.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { MergePlan } from '../../../protocol/merge.ts';

/** A task, or a checkout that is none. */
export interface Work {
  name: string;
  subject: { checkout: string; task?: string };
  task: string | undefined;
}

export type FileText = (Pick<Diff, 'stamp' | 'version' | 'tooLarge'> & { parts: FileDiff[] }) | { error: string };

/** Some work's changes as they were when they were listed. They do not follow the agent, so what is merged is what was read. */
export class Reviewed {
  changes: Changes | undefined;
  comments: Comment[] = [];
  /** What a merge would take, or why there can be none. */
  plan: MergePlan | string = 'It has yet to load.';
  /** The work has changed since it was listed. */
  isStale = false;
  /** By path. Null while it loads. */
  texts = new Map<string, FileText | null>();
  #loads = 0;

  constructor(
    private readonly api: Api,
    private readonly work: Work,
    private readonly changed: () => void,
  ) {}

  private get subject(): Work['subject'] {
    return this.work.subject;
  }

  /** With no scope, the server chooses. */
  async load(scope?: Scope): Promise<void> {
    const load = ++this.#loads;
    // The head is read first, so that a commit meanwhile fails the merge, and is not merged unseen.
    const plan = await this.#plan();
    const [changes] = await Promise.all([this.api.review.changes({ ...this.subject, scope }), this.loadComments()]);
    // The task's record names the files that a merge commits. This has it catch up with what is listed.
    if (this.work.task !== undefined) await this.api.tasks.get({ task: this.work.task });
    if (load !== this.#loads) return;
    this.changes = changes;
    this.plan = plan;
    this.texts = new Map();
    this.isStale = false;
  }

  async loadComments(): Promise<void> {
    this.comments = await this.api.review.comments(this.subject);
  }

  /** A file's diff is fetched once it comes into sight. */
  fetch(file: ChangedFile): void {
    const { texts } = this;
    if (texts.has(file.path)) return;
    texts.set(file.path, null);
    void this.#diffOf(file)
      .then(({ bytes, ...diff }) => ({ ...diff, parts: parseDiff(new TextDecoder().decode(bytes)) }))
      .catch((error) => ({ error: messageOf(error) }))
      .then((text) => {
        texts.set(file.path, text);
        this.changed();
      });
  }

  /** Looks again. `loose` are uncommitted files, which can change with no new commit and no new count of lines. */
  async hasChanged(loose: string[] = []): Promise<boolean> {
    const [{ changes, plan, texts }, load] = [this, this.#loads];
    if (!changes) return false;
    const isEdited = async (file: ChangedFile) => {
      const text = texts.get(file.path);
      return !!text && 'version' in text && text.version !== (await this.#diffOf(file)).version;
    };
    const [now, listed, edits] = await Promise.all([
      this.#plan(),
      this.api.review.changes({ ...this.subject, scope: changes.shownScope }),
      Promise.all(changes.files.filter(({ path }) => loose.includes(path)).map(isEdited)),
    ]);
    const headOf = (each: MergePlan | string) => (typeof each === 'string' ? null : each.head);
    const hasChanged = headOf(now) !== headOf(plan) || listed.stamp !== changes.stamp || edits.includes(true);
    if (load === this.#loads) this.isStale = hasChanged;
    return hasChanged;
  }

  async toggleViewed(file: ChangedFile): Promise<void> {
    const text = this.texts.get(file.path);
    file.viewed = !file.viewed;
    const stamp = text && 'stamp' in text ? text.stamp : undefined;
    await this.api.review.markViewed({ ...this.subject, path: file.path, viewed: file.viewed, stamp });
  }

  /** A task's clone has no last look. */
  async markLooked(): Promise<void> {
    const { changes, subject } = this;
    if (changes && !subject.task)
      await this.api.review.markLooked({ ...subject, seen: { scope: changes.shownScope, stamp: changes.stamp } });
  }

  #diffOf({ path, from }: ChangedFile): Promise<Diff> {
    return this.api.review.diff({
      ...this.subject,
      scope: this.changes?.shownScope,
      paths: from ? [from, path] : [path],
    });
  }

  #plan(): Promise<MergePlan | string> {
    const { checkout, task } = this.subject;
    return (task ? this.api.tasks.plan({ task }) : this.api.checkouts.plan({ checkout })).catch(messageOf);
  }
}
