import { dirname, join } from 'node:path';
import { resolveBase } from '../../git/base.ts';
import type { Pane } from '../../panes/pane.ts';
import type { KeyedLock } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import type { Environment } from '../../platform/programs.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { MergePlan, MergeResult } from '../../protocol/merge.ts';
import { listed } from '../../protocol/text.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Merger } from '../merging/merger.ts';
import { planOf, refusal, subjectsIn } from '../merging/plan.ts';
import type { Check, Source } from '../merging/source.ts';
import type { Clones } from './clones.ts';
import { describeOtherCommits } from './kept-refs.ts';
import type { Lives } from './lives.ts';
import { makeClone } from './make-clone.ts';
import { mergedInto } from './merged.ts';
import type { TaskRecord, TaskRecords } from './record.ts';
import { plainly, type SandsandboxPanes } from './sandbox-panes.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

export interface MergesParts {
  records: TaskRecords;
  lives: Lives;
  locks: KeyedLock;
  clones: Clones;
  sandboxPanes: SandsandboxPanes;
  specs: SandboxSpecs;
  repositories: Repositories;
  merger: Merger;
}

/** Lands tasks. A task is saved before, after a check, and once its agent has been stopped, so no commit goes unnoticed. */
export class Merges {
  constructor(private readonly parts: MergesParts) {}

  /** Finds out how the merges of an earlier server ended. Call once its landings have been cleared up. */
  async recover(tasks: TaskRecord[]): Promise<void> {
    const { repositories, locks, lives } = this.parts;
    for (const task of tasks) {
      const merged = await repositories
        .repository(task.own.main)
        .then((checkout) => mergedInto(checkout, task, task.own.mergingInto))
        .catch(() => null);
      await locks.hold(task.id, () =>
        lives.apply(task.id, merged ? { type: 'merged', merged } : { type: 'not-merged' }),
      );
    }
  }

  async plan(task: TaskRecord, into: string | undefined): Promise<MergePlan> {
    const source = this.#sourceOf(task, undefined);
    return planOf(await this.parts.repositories.checkout(source.place), source, into);
  }

  async merge(task: TaskRecord, options: MergeOptions, cancelled: AbortSignal): Promise<MergeResult> {
    const { lives, locks, merger, clones, records } = this.parts;
    const { id } = task;
    const source = this.#sourceOf(task, options.env);
    const asShown = await locks.hold(id, async () => {
      const tip = await this.#tipOf(task);
      await lives.apply(id, { type: 'merging', into: options.into ?? task.base });
      return tip;
    });
    try {
      const commit = await merger.expect(source, options.commit, asShown ?? task.head);
      const landing = await merger.land(source, { ...options, commit }, cancelled);
      if (landing.outcome !== 'landed' && landing.outcome !== 'nothing') return landing;
      const { uncommitted, commits } = records.find(id);
      if (uncommitted && landing.outcome === 'nothing')
        throw new PaddockError(
          'refused',
          `It has no commits to land, only uncommitted changes: ${listed(uncommitted.files)}. Send it back to commit them, or take over.`,
        );
      crashPoint('task: landed');
      const { into } = landing;
      const git = await clones.git(task);
      const result =
        landing.outcome === 'landed' ? landing.commit : commits > 0 && (await resolveBase(git, into))?.commit;
      const merged = result ? { into, commit: result } : null;
      const after = await locks.hold(id, () => lives.apply(id, { type: 'merged', merged }));
      const notices = [landing.notice, await this.#whatStays(after, commit), await describeOtherCommits(git, after)];
      return { ...landing, notice: notices.filter(Boolean).join(' ') || null };
    } finally {
      if (records.get(id)?.own.mergingInto) lives.store(id, { type: 'not-merged' });
    }
  }

  async #whatStays(task: TaskRecord, landed: string): Promise<string | null> {
    const { status, head, uncommitted, own } = task;
    if (status === 'running') return 'Its agent is at work again, so the task goes on.';
    if (own.saveError) return `It may have later commits. ${own.saveError}`;
    if (head !== landed) {
      const later = await subjectsIn(await this.parts.clones.git(task), [head, `^${landed}`]);
      return `It has since gained ${later || 'another head'}, which did not land, so it is in review again.`;
    }
    return uncommitted && `Uncommitted changes did not land: ${listed(uncommitted.files)}. They stay in its files.`;
  }

  async #tipOf(task: TaskRecord): Promise<string | null> {
    return (await this.parts.clones.git(task)).commit(`refs/heads/${task.branch}`);
  }

  #sourceOf(task: TaskRecord, env: Environment | undefined): Source {
    const { records, lives, locks } = this.parts;
    const { id, branch, title, project } = task;
    return {
      place: { checkout: project, env },
      key: reviewKey({ task: id }),
      branch,
      name: branch,
      title,
      base: async () => task.base,
      leftOut: async () => null,
      save: async () => void (await locks.hold(id, () => lives.save(id))),
      head: async () => {
        const { status, own } = records.find(id);
        if (own.mergingInto && status === 'running') throw refusal('Its agent is at work again.');
        if (own.mergingInto && own.saveError) throw refusal(own.saveError);
        const tip = await this.#tipOf(task);
        if (!tip) throw refusal(`The branch ${branch} is gone.`);
        return tip;
      },
      sandbox: { root: dirname(task.files), startCheck: (check) => this.#startCheck(records.find(id), check) },
    };
  }

  /** In a clone of its own, since a sandbox cannot reach the project's repository. */
  async #startCheck(task: TaskRecord, { commit, into, folder, pane, command }: Check): Promise<Pane> {
    const { clones, specs, sandboxPanes } = this.parts;
    const box = await specs.furnished(task, 'check');
    // As for a check on the host, `.git` is a file, so tools that walk the files do not walk the history.
    const [files, gitFolder] = [join(folder, 'files'), join(folder, 'git')];
    await makeClone(await clones.git(task), files, { branch: into, commit, gitFolder });
    const mounts = [
      ...box.mounts.filter(({ path }) => path !== task.files),
      { path: folder, writable: true, copied: true },
    ];
    return sandboxPanes.start(
      {
        id: pane,
        project: task.project,
        box: { ...box, mounts, workspace: undefined, cwd: join(files, task.own.inside) },
        role: 'check',
        task: task.id,
      },
      plainly(command),
    );
  }
}
