import { randomBytes } from 'node:crypto';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Comparison, changesIn, contentStamps, digestOf, patchOf } from '../../git/changes.ts';
import { emptyObject, statusOf } from '../../git/checkout.ts';
import { mergeCommits } from '../../git/merge-tree.ts';
import { snapshot, withOwnObjects } from '../../git/snapshot.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { isWithin } from '../../platform/paths.ts';
import { type ChangedFile, reviewKey, type Scope } from '../../protocol/checkout.ts';
import type { Changes, Diff } from '../../protocol/contract/review.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { CheckoutRef, Repositories } from '../checkouts/repositories.ts';
import type { Reviewed } from './comments.ts';

export interface ReviewedTasks {
  /** The path of its linked worktree, if it has one. It is then reviewed as that checkout. */
  worktreeOf(task: string): string | undefined;
  keyOf(task: string): string;
  comparison(task: string, scope: Scope): Promise<Comparison>;
}

/** A checkout, or with `task` that task. */
type Subject = CheckoutRef & { task?: string | undefined };
type Scoped = Subject & { scope: Scope };
type MaybeScoped = Subject & { scope?: Scope | undefined };

const stampOf = (files: ChangedFile[]) =>
  digestOf(JSON.stringify(files.map(({ path, added, removed }) => [path, added, removed])));

const headOf = async ({ to, head, checkout }: Comparison) => to ?? head ?? checkout.git.commit('HEAD');

async function textOf(root: string, file: string): Promise<string | null> {
  const path = join(root, file);
  const stats = isWithin(root, path) ? await lstat(path).catch(() => null) : null;
  return stats?.isFile() && stats.size <= LIMITS.diffBytes ? readFile(path, 'utf8').catch(() => null) : null;
}

/** What has changed in a checkout, and what the user has seen of it. */
export class Review {
  constructor(
    private readonly repositories: Repositories,
    private readonly records: CheckoutRecords,
    private readonly tasks: ReviewedTasks,
    /** The folder for the objects of last looks. */
    private readonly looks: string,
  ) {}

  /** What its marks and comments are kept under. */
  async keyOf(subject: Subject): Promise<string> {
    const { task, ...place } = this.#resolve(subject);
    return task ? this.tasks.keyOf(task) : reviewKey(await this.repositories.checkout(place));
  }

  async reviewed(named: Subject): Promise<Reviewed> {
    const subject = this.#resolve(named);
    const read = async (file: string) => {
      if (!subject.task) return textOf((await this.repositories.checkout(subject)).path, file);
      for (const scope of ['base', 'uncommitted'] as const) {
        const { checkout, to } = await this.comparison({ ...subject, scope });
        const blob = await checkout.git.look(['cat-file', 'blob', `${to}:${file}`]).catch(() => null);
        if (blob) return blob.toString();
      }
      return null;
    };
    return { key: await this.keyOf(subject), read };
  }

  /** For when the user has asked for more commits, or made one, and so expects another head than they were shown. */
  async forgetShown(subject: Subject): Promise<void> {
    this.#noteShown(await this.keyOf(subject), undefined);
  }

  async comparison({ scope, ...subject }: Scoped): Promise<Comparison> {
    return (scope === 'since' && (await this.#sinceApproval(subject))) || this.#comparison({ ...subject, scope });
  }

  /** For work that has been mended after a failed merge. What was approved is put on the same base, conflicts and all. */
  async #sinceApproval(subject: Subject): Promise<Comparison | null> {
    const { approved, looked } = this.records.get(await this.keyOf(subject));
    if (!approved || (looked && looked.at > approved.at)) return null;
    const whole = await this.#comparison({ ...subject, scope: 'base' });
    if ((await headOf(whole)) === approved.commit) return null;
    const merged = await mergeCommits(whole.checkout.git, whole.against, approved.commit).catch(() => null);
    return merged && { ...whole, scope: 'since', against: merged.tree };
  }

  async #comparison({ scope, ...subject }: Scoped): Promise<Comparison> {
    const { task, ...place } = this.#resolve(subject);
    if (task) return this.tasks.comparison(task, scope);
    const { repositories, records, looks } = this;
    const checkout = await repositories.checkout(place);
    const { git } = checkout;
    const { looked } = records.get(checkout.path);
    if (scope === 'unstaged') return { checkout, scope, against: '' };
    if (scope === 'since' && looked) {
      const own = await withOwnObjects(checkout, join(looks, looked.objects));
      // It borrows from the repository, which may have collected a commit that was rebased away.
      if ((await own.git.ask('rev-list', '--objects', '--no-walk', '--quiet', looked.commit)) !== null)
        return { checkout: own, scope, against: looked.commit };
    }
    const needsBase = scope === 'base' || scope === 'since';
    const [base, head] = await Promise.all([
      needsBase ? repositories.locate(place).then((located) => repositories.baseOf(located)) : null,
      git.commit('HEAD'),
    ]);
    const from = base && head && (await unmergedOf(checkout, base, head)).from;
    const against = from ?? head ?? (await emptyObject(git, 'tree'));
    return { checkout, scope: scope === 'since' ? 'base' : scope, against, head, base: base?.name };
  }

  async changes({ standsForDiff, ...request }: MaybeScoped & { standsForDiff?: boolean }): Promise<Changes> {
    const { scope, comparison } = await this.#chosen(request);
    if (standsForDiff) await this.#noteShowing(request, comparison, { isWhole: false });
    const files = await changesIn(comparison);
    const { viewed, looked } = this.records.get(await this.keyOf(request));
    const marks = new Map(viewed);
    const marked = files.filter(({ path }) => marks.has(path));
    const stamps = await contentStamps(
      comparison,
      marked.map(({ path }) => path),
    );
    for (const [index, file] of marked.entries()) file.viewed = marks.get(file.path) === stamps[index];
    return {
      shownScope: scope,
      files,
      stamp: stampOf(files),
      lookedAt: scope === comparison.scope ? (looked?.at ?? null) : null,
    };
  }

  async diff({ paths, context, ...request }: MaybeScoped & { paths: string[]; context: number }): Promise<Diff> {
    const { scope, comparison } = await this.#chosen(request);
    // The stamp comes first, so that a change meanwhile takes the mark away.
    const [stamp = ''] = await contentStamps(comparison, paths.slice(-1));
    await this.#noteShowing(request, comparison, { isWhole: paths.length === 0 });
    const patch = await patchOf(comparison, paths, context);
    const tooLarge = patch.length > LIMITS.diffBytes;
    return {
      shownScope: scope,
      bytes: tooLarge ? Buffer.alloc(0) : patch,
      tooLarge,
      version: tooLarge ? '' : digestOf(patch),
      stamp,
    };
  }

  async markViewed({
    path,
    viewed,
    stamp,
    ...subject
  }: Subject & { path: string; viewed: boolean; stamp?: string | undefined }): Promise<void> {
    const { records } = this;
    const key = await this.keyOf(subject);
    const [now = ''] =
      stamp === undefined ? await contentStamps(await this.comparison({ ...subject, scope: 'base' }), [path]) : [stamp];
    const others = records.get(key).viewed.filter(([other]) => other !== path);
    records.update(key, {
      viewed: (viewed ? [...others, [path, now] as [string, string]] : others).slice(-LIMITS.viewedFiles),
    });
  }

  markLooked({
    seen,
    ...place
  }: CheckoutRef & { seen?: { scope: Scope; stamp: string } | undefined }): Promise<boolean> {
    const { repositories, records, looks } = this;
    return repositories.locks.hold(looks, async () => {
      const checkout = await repositories.checkout(place);
      const objects = randomBytes(6).toString('hex');
      const commit = await snapshot(
        await withOwnObjects(checkout, join(looks, objects)),
        await checkout.git.commit('HEAD'),
        await statusOf(checkout),
      );
      const same = !seen || (await this.changes({ ...place, scope: seen.scope })).stamp === seen.stamp;
      if (same) records.update(checkout.path, { looked: { commit, objects, at: new Date().toISOString() } });
      const used = new Set(records.all().map(({ looked }) => looked?.objects));
      for (const name of await readdir(looks)) if (!used.has(name)) await deleteFolder(join(looks, name));
      return same;
    });
  }

  #resolve(subject: Subject): Subject {
    const checkout = subject.task && this.tasks.worktreeOf(subject.task);
    return checkout ? { checkout, env: subject.env } : subject;
  }

  /** With no scope, work is compared with what was approved of it, else with its base if it has commits, else with its head. */
  async #chosen({ scope, ...subject }: MaybeScoped): Promise<{ scope: Scope; comparison: Comparison }> {
    if (scope) return { scope, comparison: await this.comparison({ ...subject, scope }) };
    const mended = await this.#sinceApproval(subject);
    if (mended) return { scope: 'since', comparison: mended };
    const withBase = await this.#chosen({ ...subject, scope: 'base' });
    const head = await headOf(withBase.comparison);
    const hasCommits = head !== null && head !== withBase.comparison.against;
    return hasCommits ? withBase : this.#chosen({ ...subject, scope: 'uncommitted' });
  }

  /** Only a whole diff stands for commits that came after an earlier one. */
  async #noteShowing(subject: Subject, comparison: Comparison, { isWhole }: { isWhole: boolean }): Promise<void> {
    const { scope, against, base } = comparison;
    const head = (scope === 'base' || scope === 'since') && (await headOf(comparison));
    const key = await this.keyOf(subject);
    if (head && (isWhole || !this.records.get(key).shown))
      this.#noteShown(key, head === against ? undefined : head, base);
  }

  #noteShown(key: string, shown: string | undefined, base?: string): void {
    const { records } = this;
    const record = records.get(key);
    const shownAgainst = shown && (base ?? record.shownAgainst);
    if (record.shown !== shown || record.shownAgainst !== shownAgainst) records.update(key, { shown, shownAgainst });
  }
}
