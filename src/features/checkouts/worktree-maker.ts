import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { locate } from '../../agents/launch.ts';
import { findProfile } from '../../agents/profiles.ts';
import { assertBranchName, branchesOf, branchIn, requireBase, resolveBase } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { branchOf } from '../../git/checkout.ts';
import { gitsEnded, partOf } from '../../git/git.ts';
import { type FullLaunch, type LauncherParts, launch } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { unused } from '../../platform/names.ts';
import type { Environment } from '../../platform/programs.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { Launch } from '../../protocol/contract/panes.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { ownFolderOf } from '../trash/removal.ts';
import type { Remover } from '../trash/remover.ts';
import type { Trash } from '../trash/trash.ts';
import type { CheckoutRecords } from './records.ts';
import { type CheckoutRef, type Located, projectIn, type Repositories } from './repositories.ts';
import { copyIgnored, freePorts, type Setups } from './setup.ts';

export interface WorktreeMakerParts extends LauncherParts {
  repositories: Repositories;
  records: CheckoutRecords;
  setups: Setups;
  trash: Trash;
  remover: Remover;
  /** Where new checkouts go. */
  folder: string;
}

interface Wanted {
  branch: string;
  base?: string | undefined;
  batch?: string;
}

interface FanOut extends CheckoutRef, Pick<Launch, 'scheme'> {
  branch: string;
  base?: string | undefined;
  prompt: string;
  agents: { agent: string; model?: string | undefined }[];
}

/** Starts panes in linked worktrees, and makes those. */
export class WorktreeMaker {
  constructor(private readonly parts: WorktreeMakerParts) {}

  /** In the branch's checkout, which is made if there is none. */
  async launch(request: FullLaunch, wanted: Wanted): Promise<Pane> {
    const { settings, login, workspaces, repositories } = this.parts;
    const { agent, config, env } = request;
    const place = { checkout: request.cwd, env };
    const { common } = await repositories.checkout(place);
    // Of two panes that start at once, only the first runs the set-up.
    return repositories.locks.hold(`start ${common} ${wanted.branch}`, async () => {
      const { cwd, project, made, setup } = await this.prepare(place, wanted, async (root, found) => {
        if (agent) await locate(findProfile(agent, settings.forProject(root, config)), found, login);
      });
      const workspace = request.workspace ?? workspaces.open(project).id;
      const pane = await launch(this.parts, { ...request, cwd, workspace, setup }).catch((error) => {
        throw made ? new PaddockError('refused', `${messageOf(error)} The new checkout stays, in ${made}.`) : error;
      });
      this.noteStarted(cwd);
      return pane;
    });
  }

  /**
   * Finds or makes the branch's checkout. `check` comes first, so that what can be known to fail leaves none behind.
   * It gives the checkout as `made`, with the set-up to run, each time until `noteStarted` has been called.
   */
  async prepare(place: CheckoutRef, wanted: Wanted, check?: (project: string, env: Environment) => Promise<void>) {
    const { repositories, setups, records } = this.parts;
    const first = await repositories.locate(place);
    const { inside, project } = projectIn(first, place.checkout);
    await check?.(project, first.checkout.git.env);
    const { setup, copy = [] } = setups.inForce(project);
    await this.#clearHalfMade(first, wanted.branch);
    const { path, unfinished } = await repositories.locks.hold(first.checkout.common, async () => {
      const located = await repositories.locate(place);
      const record = records.get(this.#existing(located, wanted) ?? (await this.#make(located, wanted, project)));
      crashPoint('new checkout: made');
      if (record.unfinished) await copyIgnored(located.checkout.git.in(project), copy, join(record.path, inside));
      return record;
    });
    crashPoint('new checkout: copied');
    repositories.touched(path);
    const cwd = [join(path, inside), path].find(existsSync) as string;
    return { cwd, project, made: unfinished ? path : null, setup: unfinished && setup };
  }

  /** Says that a pane has started in a checkout, with the set-up that `prepare` gave. */
  noteStarted(directory: string): void {
    const { records } = this.parts;
    const path = checkoutRoot(directory);
    if (path && records.get(path).unfinished) records.update(path, { unfinished: undefined });
  }

  async fanOut({
    checkout: cwd,
    env,
    branch,
    base,
    prompt,
    agents,
    scheme,
  }: FanOut): Promise<{ panes: Pane[]; failures: string[] }> {
    const { checkout } = await this.parts.repositories.locate({ checkout: cwd, env });
    await assertBranchName(checkout.git, branch);
    const profiles = agents.map(({ agent }) => findProfile(agent, this.parts.settings.user));
    const result = { panes: [] as Pane[], failures: [] as string[] };
    const taken = new Set(await branchesOf(checkout.git, ['heads']));
    for (const [index, { id: agent }] of profiles.entries()) {
      const name = unused(`${branch}-${agent}`, (candidate) => taken.has(candidate));
      taken.add(name);
      const request = { cwd, env, agent, model: agents[index]?.model, prompt, scheme, args: [], private: false };
      await this.launch(request, { branch: name, base, batch: branch }).then(
        (pane) => result.panes.push(pane),
        (error) => result.failures.push(`${name}: ${messageOf(error)}`),
      );
    }
    return result;
  }

  #existing({ all, main }: Located, { branch, base }: Wanted): string | undefined {
    const existing = all.find((worktree) => branchIn(worktree) === branch);
    if (!existing) return undefined;
    if (existing.path === main.path)
      throw new PaddockError('refused', `${branch} is the main checkout's own branch. Name another.`);
    if (existing.removed)
      throw new PaddockError('refused', `${existing.path} is gone. \`paddock worktree rm\` makes git forget it.`);
    const record = this.parts.records.get(existing.path);
    const isRetry = record.unfinished && (record.base?.name === base || record.base?.name === existing.head);
    if (base && !isRetry)
      throw new PaddockError('refused', `${branch} already has a checkout, so it cannot start from ${base}.`);
    return existing.path;
  }

  /** The last server's git may still be making the branch's checkout. One that it died in goes to the trash. */
  async #clearHalfMade({ checkout, all }: Located, branch: string): Promise<void> {
    const { records, remover, repositories } = this.parts;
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
    if (halfMade) await remover.remove({ checkout: checkout.path, env: checkout.git.env, path, deleteBranch: false });
  }

  async #make({ checkout, main }: Located, { branch, base: chosen, batch }: Wanted, project: string): Promise<string> {
    const { records, setups, trash, folder } = this.parts;
    const { git, common } = checkout;
    await assertBranchName(git, branch);
    if (!(await git.commit('HEAD')) && !chosen)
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
    const remote = !exists && !chosen && (await git.commit(`refs/remotes/origin/${branch}`));
    const base = await requireBase(
      git,
      chosen ?? (await branchOf(checkout)) ?? (await git.text(['rev-parse', 'HEAD'])),
    );

    const parent = join(
      folder,
      `${slugOf(basename(main.path))}-${digestOf(main.path).replace(/\W|_/g, '').slice(0, 5).toLowerCase()}`,
    );
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    // A checkout in the trash keeps its names, so that it can come back as it was.
    const reserved = trash.reservedNames();
    const name = unused(
      slugOf(branch),
      (name) => reserved.has(name) || existsSync(join(parent, name)) || existsSync(join(common, 'worktrees', name)),
    );
    const path = join(realpathSync.native(parent), name);
    const settings = setups.inForce(project);
    const ports = settings.ports
      ? await freePorts(
          settings.ports,
          records.all().flatMap((record) => record.ports ?? []),
        )
      : undefined;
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
      : [
          remote ? '--track' : '--no-track',
          '-b',
          branch,
          '--',
          path,
          remote ? `refs/remotes/origin/${branch}` : base.commit,
        ];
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
