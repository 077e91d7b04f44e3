// Landing is worked out, and checked, in a checkout of its own. Only a finished result is given to the target branch,
// as a fast-forward, so whatever goes wrong before that changes nothing.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { waitFor } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import type { Landing, Method } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { listed } from '../../protocol/text.ts';
import { type LauncherParts, launch } from '../../workspaces/launcher.ts';
import { branchIn, localBranchOf } from '../base.ts';
import { type Checkout, checkoutAt, isConflicted, operationIn, statusOf } from '../checkout.ts';
import { asText, type Git } from '../git.ts';
import type { CheckoutRecords } from '../records.ts';
import { LANDING_PREFIX } from '../worktrees.ts';
import { projectIn } from './isolation.ts';
import type { Located, Place, Repositories } from './repositories.ts';
import { copyIgnored, type Setups } from './setup.ts';

/** The user's hooks and habits belong to their own checkouts. None may record a resolution or move another branch. */
const PLAIN = [
  'core.hooksPath=/dev/null',
  'rerere.enabled=false',
  'rebase.updateRefs=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

/** A landing under way, so that a later server can clear up after it. */
export interface Attempt {
  path: string;
  common: string;
  pane: string;
}

export interface LanderParts extends LauncherParts {
  repositories: Repositories;
  records: CheckoutRecords;
  setups: Setups;
  attempts: Table<Attempt>;
  scratch: string;
}

export interface LandRequest extends Place {
  method: Method;
  into?: string | undefined;
  message?: string | undefined;
  check?: string | false | undefined;
  /** A branch that has no checkout, to land in place of `checkout`'s. Nothing of it is trusted, so no hook runs. */
  foreign?: { branch: string; base: string; title: string };
  /** Runs the check elsewhere than on the host. The checkout at `root` is its own from then on. */
  startCheck?(pane: string, place: { root: string; inside: string }, command: string[]): Promise<Pane>;
}

interface Ends {
  source: string;
  name: string;
  into: string;
  target: string;
}

const refusal = (message: string) => new PaddockError('refused', `${message} Nothing was changed.`);

async function squashMessage(git: Git, { source, target, name }: Ends, title = `Squash ${name}`): Promise<string> {
  const messages = (
    await git.text([
      'log',
      '-z',
      '--no-show-signature',
      '--reverse',
      '--no-merges',
      '--format=%B',
      `${target}..${source}`,
    ])
  )
    .split('\0')
    .filter(Boolean);
  return messages.length === 1
    ? (messages[0] as string)
    : `${title}\n\n${messages.map((text) => `* ${text.split('\n')[0]}`).join('\n')}`;
}

/** Leaves the result at HEAD, or gives the files that conflict. */
async function combine(scratch: Checkout, ends: Ends, { method, message, foreign }: LandRequest): Promise<string[]> {
  const run = (...args: string[]) => scratch.git.run([...PLAIN, ...args]);
  const { source, target, name, into } = ends;
  try {
    if (method === 'rebase')
      await run('rebase', '-q', '--no-autosquash', '--no-autostash', '--no-fork-point', target, source);
    else if (method === 'merge')
      await run('merge', '-q', '--ff', '--commit', '--no-edit', '-m', message ?? `Merge ${name} into ${into}`, source);
    else {
      await run('merge', '-q', '--ff', '--squash', source);
      if ((await statusOf(scratch)).length > 0)
        await run(
          'commit',
          '-q',
          '--cleanup=whitespace',
          '-m',
          message ?? (await squashMessage(scratch.git, ends, foreign?.title)),
        );
    }
    return [];
  } catch (error) {
    const conflicts = (await statusOf(scratch)).filter(isConflicted);
    if (conflicts.length === 0) throw error;
    return conflicts.map(({ path }) => asText(path));
  }
}

/** The checkout that has the target branch, if it can take the result. */
async function holderOf({ checkout, all }: Located, { into, target }: Ends, result: string): Promise<Checkout | null> {
  if ((await checkout.git.commit(`refs/heads/${into}`)) !== target)
    throw refusal(`${into} has moved meanwhile. Try again.`);
  const worktree = all.find((other) => !other.removed && branchIn(other) === into);
  if (!worktree) return null;
  const holder = checkoutAt(worktree.path, checkout.git.env);
  const operation = await operationIn(holder);
  if (operation) throw refusal(`A ${operation} of ${into} is in progress in ${holder.path}. Finish or abort it first.`);
  const changing = new Set(
    await holder.git.fields(['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=all', target, result]),
  );
  const inTheWay = (await statusOf(holder)).filter(({ path }) => changing.has(path)).map(({ path }) => asText(path));
  if (inTheWay.length > 0)
    throw refusal(
      `That would overwrite uncommitted work in ${holder.path}: ${listed(inTheWay)}. Commit or discard it first.`,
    );
  return holder;
}

export const conflictPrompt = ({ into, files }: { into: string; files: string[] }): string =>
  [
    `Your commits conflict with the branch ${JSON.stringify(into)} in these files:`,
    files.map((file) => `- ${JSON.stringify(file)}`).join('\n'),
    'Rebase your branch onto it, resolve the conflicts so that both changes keep their intent, and check the result. Work only in this checkout, and leave that branch as it is.',
  ].join('\n\n');

export class Lander {
  constructor(private readonly parts: LanderParts) {}

  /** Call once the panes of earlier servers have been adopted. */
  async recover(): Promise<void> {
    for (const attempt of this.parts.attempts.all()) await this.#clear(attempt, { pane: true });
  }

  async land(request: LandRequest, signal: AbortSignal): Promise<Landing> {
    const { repositories } = this.parts;
    const { main, all } = await repositories.locate(request);
    // A check may take long, so only other landings wait for it.
    const landing = await repositories.turns.take(`land ${main.path}`, () => this.#land(request, signal));
    // Every checkout is now further behind. There may be hundreds, so the caller does not wait to learn by how much.
    if (landing.outcome === 'landed') for (const { path } of all) repositories.touched(path);
    return landing;
  }

  async #land(request: LandRequest, signal: AbortSignal): Promise<Landing> {
    const { repositories, records, attempts, scratch: folder } = this.parts;
    const located = await repositories.locate(request);
    const { git, common, path } = located.checkout;
    const ends = await this.#ends(located, request);
    const { source, target, into } = ends;
    const check = this.#checkOf(located, request);
    const left = request.foreign ? 0 : (await statusOf(located.checkout)).length;
    const notice =
      left === 0
        ? null
        : `${left === 1 ? 'One uncommitted change stays' : `${left} uncommitted changes stay`} in ${path}. Only commits land.`;
    const nothing = { into, outcome: 'nothing', notice } as const;
    if ((await git.ask('merge-base', '--is-ancestor', source, target)) !== null) return nothing;

    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const attempt = {
      path: join(realpathSync.native(folder), LANDING_PREFIX + randomBytes(4).toString('hex')),
      common,
      pane: newPaneId(),
    };
    attempts.put(attempt.path, attempt);
    let checkFailed = false;
    try {
      await git.run([...PLAIN, 'worktree', 'add', '-q', '--detach', '--', attempt.path, target]);
      const scratch = checkoutAt(attempt.path, git.env);
      const files = await combine(scratch, ends, request);
      if (files.length > 0) return { into, outcome: 'conflict', files };
      const result = await scratch.git.text(['rev-parse', 'HEAD']);
      if (result === target) return nothing;
      await holderOf(located, ends, result);
      const exitCode = check ? await this.#check(located, request, attempt, check, signal) : 0;
      checkFailed = exitCode !== 0;
      if (checkFailed) return { into, outcome: 'check-failed', pane: attempt.pane, exitCode };

      signal.throwIfAborted();
      const holder = await holderOf(await repositories.locate(request), ends, result);
      const hooks = request.foreign ? PLAIN : [];
      const forward = [
        'merge',
        '-q',
        '--ff-only',
        '--no-squash',
        '--no-autostash',
        '--no-overwrite-ignore',
        '--no-verify-signatures',
        result,
      ];
      await (holder
        ? holder.git.run([...hooks, ...forward])
        : git.run([...hooks, 'update-ref', '-m', `land ${ends.name}`, `refs/heads/${into}`, result, target]));
      if (!request.foreign) records.update(path, { landed: source });
      return { into, outcome: 'landed', commit: result, notice };
    } finally {
      await this.#clear(attempt, { pane: !checkFailed });
    }
  }

  async #ends(located: Located, { into: named, foreign }: LandRequest): Promise<Ends> {
    const { checkout, worktree, main } = located;
    const { git } = checkout;
    const operation = !foreign && (await operationIn(checkout));
    if (operation) throw refusal(`A ${operation} is in progress in ${checkout.path}. Finish or abort it first.`);
    const branch = foreign?.branch ?? worktree.branch;
    const source = await git.commit(foreign ? `refs/heads/${branch}` : 'HEAD');
    if (!source) throw refusal(foreign ? `The branch ${branch} is gone.` : `${checkout.path} has no commits yet.`);
    const base = named ?? foreign?.base ?? (await this.parts.repositories.baseOf(located))?.name;
    const into = (base && (await localBranchOf(git, base))) || (named ? null : branchIn(main));
    const target = into && (await git.commit(`refs/heads/${into}`));
    if (!into || !target || into === branch)
      throw refusal(named && !target ? `There is no branch "${named}".` : 'Name another branch for it to land on.');
    return { source, into, target, name: branch ?? source.slice(0, 12) };
  }

  #checkOf(located: Located, { check, checkout }: LandRequest): string | undefined {
    if (check !== undefined) return check || undefined;
    const { settings, untrusted } = this.parts.setups.of(projectIn(located, checkout).project);
    if (settings.check && untrusted)
      throw refusal(
        `${PROJECT_CONFIG} has a check that you have not trusted. Run \`paddock trust\`, or land without a check.`,
      );
    return settings.check;
  }

  /** Runs in a pane, in a checkout that is set up as any new one is. */
  async #check(
    located: Located,
    { checkout, env, startCheck }: LandRequest,
    attempt: Attempt,
    command: string,
    signal: AbortSignal,
  ): Promise<number> {
    const { setups, workspaces } = this.parts;
    const { inside, project } = projectIn(located, checkout);
    const { copy = [], setup = ':' } = setups.inForce(project);
    const args = ['/bin/sh', '-c', setup === ':' ? command : `(\n${setup}\n) && (\n${command}\n)`];
    const onHost = async () => {
      const cwd = join(attempt.path, inside);
      await copyIgnored(located.checkout.git.in(project), copy, cwd);
      const workspace = workspaces.open(project).id;
      return launch(this.parts, { id: attempt.pane, cwd, env, args, workspace, scheme: 'dark', private: false });
    };
    const pane = await (startCheck?.(attempt.pane, { root: attempt.path, inside }, args) ?? onHost());
    const { exitCode } = await waitFor(pane, { exit: true }, signal);
    if (pane.record.stopping || exitCode === null) throw refusal('The check was stopped.');
    return exitCode;
  }

  async #clear({ path, common, pane }: Attempt, also: { pane: boolean }): Promise<void> {
    const { panes, attempts } = this.parts;
    if (also.pane) await panes.stop(panes.all.filter(({ id }) => id === pane));
    // A git that outlived the last server may still be writing there.
    const patiently = { recursive: true, force: true, maxRetries: 20 };
    await rm(path, patiently);
    if (existsSync(common)) await rm(join(common, 'worktrees', basename(path)), patiently);
    attempts.keep(path, null);
  }
}
