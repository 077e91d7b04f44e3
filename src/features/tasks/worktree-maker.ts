import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { assertBranchName, branchesOf, branchIn, fetchedBranch, requireBase, resolveBase } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { branchOf, checkoutAt } from '../../git/checkout.ts';
import { type Git, gitsEnded, partOf } from '../../git/git.ts';
import { addSubmodules } from '../../git/submodules.ts';
import { ADD_WORKTREE, ownFolderOf } from '../../git/worktrees.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { unused } from '../../platform/names.ts';
import type { Environment } from '../../platform/programs.ts';
import { checkoutRoot } from '../../platform/project.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { slugOf, worktreesFolder } from '../checkouts/folders.ts';
import type { CheckoutRecord, CheckoutRecords } from '../checkouts/records.ts';
import { type CheckoutRef, type Located, projectIn, type Repositories } from '../checkouts/repositories.ts';
import { copyIgnored, freePorts, type Setups } from '../checkouts/setup.ts';
import type { SparePool } from '../checkouts/spare-pool.ts';
import type { SpareCheckout } from '../checkouts/spares.ts';
import type { Remover } from '../trash/remover.ts';
import type { Trash } from '../trash/trash.ts';
import type { TaskRecords } from './records.ts';

export interface Wanted {
  branch: string;
  base?: string | undefined;
  batch?: string | undefined;
  /** For its task, in place of the branch. */
  title?: string;
  /** For a task that has waited for its worktree: the path that it was given, and its base. */
  task?: { files: string; base: string } | undefined;
  /** Lets that task have a spare checkout, and so another path. */
  movesTask?: ((files: string) => void) | undefined;
}

export interface Prepared {
  path: string;
  /** The repository as it was found, and where the project is in it. */
  located: Located;
  inside: string;
  project: string;
}

/** Makes linked worktrees, with what their project asks for in each. */
export class WorktreeMaker {
  constructor(
    private readonly repositories: Repositories,
    private readonly records: CheckoutRecords,
    private readonly setups: Setups,
    private readonly spares: SparePool,
    private readonly trash: Trash,
    private readonly remover: Remover,
    private readonly tasks: TaskRecords,
    /** Where new worktrees go. */
    readonly folder: string,
  ) {}

  /** Finds or makes the branch's checkout. `check` comes first, so that what can be known to fail leaves none behind. */
  async prepare(
    place: CheckoutRef,
    asked: Wanted,
    check?: (project: string, env: Environment) => Promise<unknown>,
  ): Promise<Prepared> {
    const { repositories, setups, records } = this;
    const first = await repositories.locate(place);
    const { inside, project } = projectIn(first, place.checkout);
    await check?.(project, first.checkout.git.env);
    const waiting = this.tasks.onBranch(first.main.path, asked.branch).find(({ checkout }) => checkout === 'worktree');
    const wanted = { ...asked, task: asked.task ?? (waiting && !existsSync(waiting.files) ? waiting : undefined) };
    const { copy = [] } = setups.inForce(project);
    await this.#clearUnusable(first, wanted);
    const path = await repositories.locks.hold(first.checkout.common, async () => {
      const located = await repositories.locate(place);
      const record = records.get(this.#existing(located, wanted) ?? (await this.#make(located, wanted, project)));
      crashPoint('new checkout: made');
      if (!record.unfinished || record.wasSpare) return record.path;
      await addSubmodules(located.checkout.git, record.path);
      await copyIgnored(located.checkout.git.in(project), copy, join(record.path, inside));
      return record.path;
    });
    crashPoint('new checkout: copied');
    repositories.touched(path);
    return { path, located: first, inside, project };
  }

  /**
   * Where a pane starts in a checkout: in `folder` if the checkout has that, and else in the project. Until `noteStarted`, the
   * checkout `isNew`, and the pane must run its set-up, unless it was a spare.
   */
  startingPoint(path: string, inside: string, project: string, folder = inside) {
    const isNew = this.records.get(path).unfinished === true;
    const home = existsSync(join(path, inside)) ? join(path, inside) : path;
    const cwd = existsSync(join(path, folder)) ? join(path, folder) : home;
    const line = isNew && !this.isSetUpAsSpare(path) ? this.setups.inForce(project).setup : undefined;
    const setup = line && this.setups.timed(project, line);
    return { cwd, isNew, setup: setup && cwd !== home ? `cd ${quote(home)} || exit\n${setup}` : setup };
  }

  /** Until its first pane has started. */
  isSetUpAsSpare(path: string): boolean {
    return this.records.get(path).wasSpare === true;
  }

  /** A path that no other worktree has, or has been promised. */
  freePath({ checkout, main }: Located, branch: string): string {
    const real = worktreesFolder(this.folder, main.path);
    // A checkout in the trash keeps its names, so that it can come back as it was.
    const reserved = this.trash.reservedNames();
    const isTaken = (name: string) =>
      reserved.has(name) ||
      existsSync(join(real, name)) ||
      existsSync(join(checkout.common, 'worktrees', name)) ||
      this.tasks.withWorktree(join(real, name)) !== undefined;
    return join(real, unused(slugOf(branch), isTaken));
  }

  /** Says that a pane has started in a checkout, with its set-up. */
  noteStarted(directory: string): void {
    const { records } = this;
    const path = checkoutRoot(directory);
    if (path && records.get(path).unfinished) records.update(path, { unfinished: undefined, wasSpare: undefined });
  }

  #existing({ all, main }: Located, { branch, base, task }: Wanted): string | undefined {
    const existing =
      all.find(({ path }) => path === task?.files) ?? all.find((worktree) => branchIn(worktree) === branch);
    if (!existing) return undefined;
    if (task && existing.path !== task.files)
      throw new PaddockError('refused', `${branch} is checked out in ${existing.path}. Switch that to another branch.`);
    if (existing.path === main.path)
      throw new PaddockError('refused', `${branch} is the main checkout's own branch. Name another.`);
    if (existing.removed)
      throw new PaddockError('refused', `${existing.path} is gone. \`paddock worktree rm\` makes git forget it.`);
    const record = this.records.get(existing.path);
    const isRetry = record.unfinished && (record.base?.name === base || record.base?.name === existing.head);
    if (base && !isRetry)
      throw new PaddockError('refused', `${branch} already has a checkout, so it cannot start from ${base}.`);
    return existing.path;
  }

  /** What git keeps of a checkout that is half made, or whose folder has been deleted, goes to the trash. */
  async #clearUnusable(located: Located, { branch, task }: Wanted): Promise<void> {
    const { checkout, all } = located;
    const deleted = all.find(({ path }) => path === task?.files && !existsSync(path));
    const path = deleted?.path ?? (await this.#halfMade(located, branch));
    if (path)
      await this.remover.remove({
        checkout: checkout.path,
        env: checkout.git.env,
        path,
        deleteBranch: false,
        keepsTask: true,
      });
  }

  /** The last server's git may still be making the branch's checkout, or may have died in that. */
  async #halfMade({ checkout, all }: Located, branch: string): Promise<string | undefined> {
    const { records, repositories } = this;
    const { path } =
      all.find((one) => records.get(one.path).unfinished && records.get(one.path).base?.of === branch) ?? {};
    const halfMade =
      path &&
      (await repositories.locks.hold(checkout.common, async () => {
        await gitsEnded(digestOf(path));
        const own = ownFolderOf(checkout.common, path);
        if (own && records.get(path).wasSpare) return existsSync(path) && !(await hasBranch(checkout.git, path));
        // Git holds this lock until it has written all the files.
        if (!own || !existsSync(join(own, 'locked')) || existsSync(join(own, 'index'))) return false;
        for (const lock of ['locked', 'index.lock']) rmSync(join(own, lock), { force: true });
        return true;
      }));
    return halfMade ? path : undefined;
  }

  async #make(located: Located, wanted: Wanted, project: string): Promise<string> {
    const { branch, base: chosen, batch, task, movesTask } = wanted;
    const { records, setups } = this;
    const { checkout } = located;
    const { git } = checkout;
    await assertBranchName(git, branch);
    if (!task && !chosen && !(await git.commit('HEAD')))
      throw new PaddockError(
        'refused',
        'This repository has no commits yet, and a checkout starts from one. Make a first commit.',
      );
    const exists = await git.commit(`refs/heads/${branch}`);
    if (exists && chosen && exists !== (await resolveBase(git, chosen))?.commit)
      throw new PaddockError(
        'refused',
        `The branch ${branch} exists, so it cannot start from ${chosen}. Name another, or give no base.`,
      );
    const nested = (await branchesOf(git, ['heads'])).find(
      (other) => other.startsWith(`${branch}/`) || branch.startsWith(`${other}/`),
    );
    if (nested)
      throw new PaddockError(
        'refused',
        `Git cannot have a branch ${branch} beside the branch ${nested}. Name another.`,
      );
    const remote = !exists && !chosen && (await fetchedBranch(git, branch));
    const base = await requireBase(
      git,
      task?.base ?? chosen ?? (await branchOf(checkout)) ?? (await git.text(['rev-parse', 'HEAD'])),
    );
    const fields = { unfinished: true, base: { name: base.name, of: branch }, ...(batch && { batch }) } as const;
    const flags = exists ? [] : [remote ? '--track' : '--no-track', '-b', branch];
    const start = exists ? branch : remote || base.commit;
    if (!task || movesTask) {
      const take = (spare: SpareCheckout) => this.#take(git, spare, fields, [...flags, start], wanted);
      const spare = await this.spares.offer(git.in(project), exists || start, take);
      if (spare) return spare;
    }

    const path = task?.files ?? this.freePath(located, branch);
    const settings = setups.inForce(project);
    const ports = settings.ports ? await freePorts(settings.ports, records) : undefined;
    records.forget(path);
    records.update(path, { ...fields, ...(ports && { ports }) });
    crashPoint('new checkout: recorded');
    await git.run([...partOf(digestOf(path)), ...ADD_WORKTREE, ...flags, '--', path, start]).catch((error) => {
      if (existsSync(path)) throw unfinishedBy(error, path);
      records.forget(path);
      throw error;
    });
    return path;
  }

  /** Checks the branch out in a spare. If git will not, as when the set-up changed a file that differs, it is given back. */
  async #take(
    git: Git,
    { path, ...spare }: SpareCheckout,
    fields: Partial<CheckoutRecord>,
    branching: string[],
    { task, movesTask }: Wanted,
  ): Promise<boolean> {
    const { records } = this;
    records.update(path, { ...fields, spare: undefined, wasSpare: true });
    movesTask?.(path);
    crashPoint('new checkout: spare taken');
    try {
      await git.in(path).run([...partOf(digestOf(path)), 'checkout', '-q', ...branching, '--']);
      return true;
    } catch (error) {
      if (await hasBranch(git, path)) throw unfinishedBy(error, path);
      if (task) movesTask?.(task.files);
      records.update(path, { spare: { ...spare, status: null }, wasSpare: undefined });
      return false;
    }
  }
}

const hasBranch = async ({ env }: Git, path: string) => (await branchOf(checkoutAt(path, env))) !== null;

const unfinishedBy = (error: unknown, path: string) =>
  new PaddockError(
    'refused',
    `${messageOf(error)}\nThe checkout stays, in ${path}, and is not set up yet. Starting in it again does that.`,
  );
