import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { locate } from '../../agents/launch.ts';
import { findProfile } from '../../agents/profiles.ts';
import type { Pane } from '../../panes/pane.ts';
import { unused } from '../../platform/names.ts';
import type { Environment } from '../../platform/programs.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Launch } from '../../protocol/contract/panes.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { type FullLaunch, type LauncherParts, launch } from '../../workspaces/launcher.ts';
import { assertBranchName, branchesOf, branchIn, requireBase } from '../base.ts';
import { branchOf } from '../checkout.ts';
import type { CheckoutRecords } from '../records.ts';
import { digestOf } from '../review/changes.ts';
import type { Trash } from '../trash/trash.ts';
import type { Located, Place, Repositories } from './repositories.ts';
import { copyIgnored, freePorts, type Setups } from './setup.ts';

export interface IsolationParts extends LauncherParts {
  repositories: Repositories;
  records: CheckoutRecords;
  setups: Setups;
  trash: Trash;
  /** Where new checkouts go. */
  folder: string;
}

interface Wanted {
  branch: string;
  base?: string | undefined;
  batch?: string;
}

interface FanOut extends Place, Pick<Launch, 'scheme'> {
  branch: string;
  base?: string | undefined;
  prompt: string;
  agents: { agent: string; model?: string | undefined }[];
}

/** Where a project is inside its checkout, and where it is in the main one, whose settings count. */
export function projectIn({ checkout, main }: Located, directory: string): { inside: string; project: string } {
  const inside = relative(checkout.path, projectRoot(directory));
  return { inside, project: join(main.bare ? checkout.path : main.path, inside) };
}

/** Starts panes in linked worktrees, and makes those. */
export class Isolation {
  constructor(private readonly parts: IsolationParts) {}

  /** In the branch's checkout, which is made if there is none. */
  async launch(request: FullLaunch, wanted: Wanted): Promise<Pane> {
    const { settings, login, workspaces } = this.parts;
    const { agent, config, env } = request;
    const { cwd, project, made, setup } = await this.prepare(
      { checkout: request.cwd, env },
      wanted,
      async (root, found) => {
        if (agent) await locate(findProfile(agent, settings.forProject(root, config)), found, login);
      },
    );
    const workspace = request.workspace ?? workspaces.open(project).id;
    return launch(this.parts, { ...request, cwd, workspace, setup }).catch((error) => {
      throw made ? new PaddockError('refused', `${messageOf(error)} The new checkout stays, in ${made}.`) : error;
    });
  }

  /** Finds or makes the branch's checkout. `check` comes first, so that what can be known to fail leaves none behind. */
  async prepare(place: Place, wanted: Wanted, check?: (project: string, env: Environment) => Promise<void>) {
    const { repositories, setups } = this.parts;
    const first = await repositories.locate(place);
    const { inside, project } = projectIn(first, place.checkout);
    await check?.(project, first.checkout.git.env);
    const { setup } = setups.inForce(project);
    const { path, made } = await repositories.turns.take(first.checkout.common, async () => {
      const located = await repositories.locate(place);
      const existing = located.all.find((worktree) => branchIn(worktree) === wanted.branch);
      if (!existing) return { path: await this.#make(located, wanted, { inside, project }), made: true };
      if (existing.path === located.main.path)
        throw new PaddockError('refused', `${wanted.branch} is the main checkout's own branch. Name another.`);
      if (existing.removed)
        throw new PaddockError('refused', `${existing.path} is gone. \`paddock worktree rm\` makes git forget it.`);
      if (wanted.base)
        throw new PaddockError(
          'refused',
          `${wanted.branch} already has a checkout, so it cannot start from ${wanted.base}.`,
        );
      return { path: existing.path, made: false };
    });
    repositories.touched(path);
    const cwd = [join(path, inside), path].find(existsSync) as string;
    return { cwd, project, made: made ? path : null, setup: made ? setup : undefined };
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

  async #make(
    { checkout, main }: Located,
    { branch, base: chosen, batch }: Wanted,
    where: ReturnType<typeof projectIn>,
  ): Promise<string> {
    const { records, setups, trash, folder } = this.parts;
    const { git, common } = checkout;
    await assertBranchName(git, branch);
    if (!(await git.commit('HEAD')) && !chosen)
      throw new PaddockError(
        'refused',
        'This repository has no commits yet, and a checkout starts from one. Make a first commit.',
      );
    const exists = await git.commit(`refs/heads/${branch}`);
    if (exists && chosen)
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
    const settings = setups.inForce(where.project);
    const ports = settings.ports
      ? await freePorts(
          settings.ports,
          records.all().flatMap((record) => record.ports ?? []),
        )
      : undefined;
    records.forget(path);
    records.update(path, { base: { name: base.name, of: branch }, ...(batch && { batch }), ...(ports && { ports }) });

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
    await git.run(['worktree', 'add', '-q', ...start]).catch((error) => {
      if (!existsSync(path)) records.forget(path);
      throw error;
    });
    await copyIgnored(git.in(where.project), settings.copy ?? [], join(path, where.inside));
    return path;
  }
}

export const slugOf = (name: string) =>
  [...name.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '')].slice(0, 50).join('') || 'checkout';
