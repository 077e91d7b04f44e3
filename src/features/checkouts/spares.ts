// A spare is a worktree that is made and set up ahead of need, on no branch, at the main checkout's commit. A new task takes
// it where it is, since tools store absolute paths. Unless someone has worked in it, it can be thrown away at any step.

import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../git/changes.ts';
import { branchAt } from '../../git/checkout.ts';
import { type Git, gitsEnded, partOf } from '../../git/git.ts';
import { addSubmodules } from '../../git/submodules.ts';
import { ADD_WORKTREE, ownFolderOf } from '../../git/worktrees.ts';
import type { Launcher } from '../../launch/launcher.ts';
import { newPaneId, type Panes } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { deleteFolder } from '../../platform/delete.ts';
import type { WorktreeSettings } from '../../protocol/config.ts';
import { worktreesFolder } from './folders.ts';
import { jobEnding, shellJob, startedPane, withoutInput } from './jobs.ts';
import { panesIn } from './occupants.ts';
import type { CheckoutRecords, Spare } from './records.ts';
import { type Located, projectIn, type Repositories } from './repositories.ts';
import { copyIgnored, freePorts } from './setup.ts';
import { isWrittenSince, statusDigest } from './spare-work.ts';

export interface SpareCheckout extends Spare {
  path: string;
}

/** The steps of one spare's life. `SparePool` decides which to take. */
export class Spares {
  constructor(
    private readonly records: CheckoutRecords,
    private readonly repositories: Repositories,
    private readonly launcher: Launcher,
    private readonly panes: Panes,
    /** Where new worktrees go. */
    private readonly folder: string,
  ) {}

  get all(): SpareCheckout[] {
    return this.records.all().flatMap(({ path, spare }) => (spare ? { ...spare, path } : []));
  }

  at(path: string): SpareCheckout | undefined {
    const { spare } = this.records.get(path);
    return spare && { ...spare, path };
  }

  /** Makes one at the checkout's commit, and starts its set-up. */
  async make(located: Located, settings: WorktreeSettings, wanted: Pick<Spare, 'project' | 'commit' | 'stamp'>) {
    const { records } = this;
    const { git, common } = located.checkout;
    const path = join(worktreesFolder(this.folder, located.main.path), `task-${randomBytes(3).toString('hex')}`);
    const spare: Spare = { ...wanted, common, pane: settings.setup ? newPaneId() : null, status: null };
    await this.repositories.locks.hold(common, async () => {
      const ports = settings.ports ? await freePorts(settings.ports, records) : undefined;
      records.update(path, { spare, ports, unfinished: true });
    });
    await git.run([...partOf(digestOf(path)), ...ADD_WORKTREE, '--detach', '--', path, spare.commit]);
    crashPoint('spare: made');
    await addSubmodules(git, path);
    const { project, pane } = spare;
    const cwd = join(path, projectIn(located, project).inside);
    await copyIgnored(git.in(project), settings.copy ?? [], cwd);
    const made = { ...spare, path };
    if (!pane || !settings.setup) return this.#noteReady(git, made);
    await this.launcher.launch({
      by: null,
      id: pane,
      name: `spare-${pane.slice(0, 6)}`,
      purpose: 'Spare checkout: set-up',
      cwd,
      project,
      env: git.env,
      ...shellJob(withoutInput(settings.setup)),
    });
    crashPoint('spare: setting up');
    return made;
  }

  /** Waits for its set-up, which an earlier server may have started. It is then ready, unless that did not pass. */
  async awaitSetup(git: Git, spare: SpareCheckout, minutes: number, signal: AbortSignal) {
    const pane = startedPane(this.panes, spare.pane);
    const ending = pane ? await jobEnding(this.panes, pane, minutes, signal) : 'lost';
    if (typeof ending !== 'string' && ending.exitCode === 0) await this.#noteReady(git, spare);
    await this.#stopSetup(spare);
    return ending;
  }

  /** For a commit at which its set-up still holds. */
  async moveTo(git: Git, spare: SpareCheckout, commit: string): Promise<void> {
    this.#save({ ...spare, pane: null, status: null });
    await git.in(spare.path).run([...partOf(digestOf(spare.path)), 'checkout', '-q', '--detach', commit]);
    await this.#noteReady(git, { ...spare, commit });
  }

  /** Whether someone has found it in `git worktree list`, and worked in it. */
  async isInUse(git: Git, { path, pane, status }: SpareCheckout): Promise<boolean> {
    if (!existsSync(path)) return false;
    if (branchAt(path) || panesIn(this.panes, path, []).some(({ id }) => id !== pane)) return true;
    return status !== null && status !== (await statusDigest(git.in(path)).catch(() => status));
  }

  /** One that is in use is not deleted, but becomes a worktree like any other. */
  async discard(git: Git, spare: SpareCheckout): Promise<void> {
    const { path, common, status, readyAt } = spare;
    await this.#stopSetup(spare);
    await gitsEnded(digestOf(path));
    const isKept =
      (await this.isInUse(git, spare)) ||
      (status !== null && readyAt !== undefined && (await isWrittenSince(path, readyAt)));
    if (isKept) return this.records.update(path, { spare: undefined, unfinished: undefined });
    this.#save({ ...spare, status: null });
    // After `git worktree move`, the folder that git had for it belongs to the user's worktree.
    const own = ownFolderOf(common, path);
    await Promise.all([path, ...(own ? [own] : [])].map(deleteFolder));
    this.records.forget(path);
  }

  async #noteReady(git: Git, spare: SpareCheckout): Promise<SpareCheckout> {
    const inSpare = git.in(spare.path);
    // Until its index is written again, git reads each file that is as new as that on every look.
    await inSpare.run(['update-index', '-q', '--refresh']);
    return this.#save({ ...spare, status: await statusDigest(inSpare), readyAt: Date.now() });
  }

  async #stopSetup(spare: SpareCheckout): Promise<void> {
    const pane = this.panes.get(spare.pane);
    if (pane) await this.panes.stop([pane]);
  }

  #save({ path, ...spare }: SpareCheckout): SpareCheckout {
    this.records.update(path, { spare });
    return { ...spare, path };
  }
}
