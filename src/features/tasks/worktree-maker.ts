import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { quote } from 'shlex';
import { assertBranchName, branchesOf, branchIn, fetchedBranch, requireBase, resolveBase } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { branchOf } from '../../git/checkout.ts';
import { gitsEnded, partOf } from '../../git/git.ts';
import { addSubmodules } from '../../git/submodules.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { unused } from '../../platform/names.ts';
import type { Environment } from '../../platform/programs.ts';
import { checkoutRoot } from '../../platform/project.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import { type CheckoutRef, type Located, projectIn, type Repositories } from '../checkouts/repositories.ts';
import { copyIgnored, freePorts, type Setups } from '../checkouts/setup.ts';
import { ownFolderOf } from '../trash/removal.ts';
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
      if (!record.unfinished) return record.path;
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
   * checkout `isNew`, and the pane must run its set-up.
   */
  startingPoint(path: string, inside: string, project: string, folder = inside) {
    const isNew = this.records.get(path).unfinished === true;
    const home = existsSync(join(path, inside)) ? join(path, inside) : path;
    const cwd = existsSync(join(path, folder)) ? join(path, folder) : home;
    const setup = isNew ? this.setups.inForce(project).setup : undefined;
    return { cwd, isNew, setup: setup && cwd !== home ? `cd ${quote(home)} || exit\n${setup}` : setup };
  }

  /** A path that no other worktree has, or has been promised. */
  freePath({ checkout, main }: Located, branch: string): string {
    const tag = digestOf(main.path).replace(/\W|_/g, '').slice(0, 5).toLowerCase();
    const parent = join(this.folder, `${slugOf(basename(main.path))}-${tag}`);
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const real = realpathSync.native(parent);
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
    if (path && records.get(path).unfinished) records.update(path, { unfinished: undefined });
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
        // Git holds this lock until it has written all the files.
        if (!own || !existsSync(join(own, 'locked')) || existsSync(join(own, 'index'))) return false;
        for (const lock of ['locked', 'index.lock']) rmSync(join(own, lock), { force: true });
        return true;
      }));
    return halfMade ? path : undefined;
  }

  async #make(located: Located, { branch, base: chosen, batch, task }: Wanted, project: string): Promise<string> {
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
    const path = task?.files ?? this.freePath(located, branch);
    const settings = setups.inForce(project);
    const ports = settings.ports ? await freePorts(settings.ports, records) : undefined;
    records.forget(path);
    records.update(path, {
      unfinished: true,
      base: { name: base.name, of: branch },
      ...(batch && { batch }),
      ...(ports && { ports }),
    });
    crashPoint('new checkout: recorded');

    const start = exists
      ? ['--', path, branch]
      : [remote ? '--track' : '--no-track', '-b', branch, '--', path, remote || base.commit];
    await git.run([...partOf(digestOf(path)), 'worktree', 'add', '-q', ...start]).catch((error) => {
      if (existsSync(path))
        throw new PaddockError(
          'refused',
          `${messageOf(error)}\nThe checkout stays, in ${path}, and is not set up yet. Starting in it again does that.`,
        );
      records.forget(path);
      throw error;
    });
    return path;
  }
}

export const slugOf = (name: string) =>
  [...name.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '')].slice(0, 50).join('') || 'checkout';
