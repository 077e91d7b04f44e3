import { copyFile, lstat, readdir, rename, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import type { Agents } from '../../../agents/agents.ts';
import { adapterById } from '../../../agents/profiles.ts';
import { branchOf, type Checkout, checkoutAt, operationIn, statusOf, withIndexCopy } from '../../../git/checkout.ts';
import { asText } from '../../../git/git.ts';
import { commitOf, withOwnObjects } from '../../../git/snapshot.ts';
import { trailOf } from '../../../launch/trail.ts';
import type { LoginEnvironment } from '../../../platform/login-environment.ts';
import { isWithin } from '../../../platform/paths.ts';
import { inMainCheckout } from '../../../platform/project.ts';
import type { Manifest, Traveller } from '../../../protocol/contract/transfer.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { listed } from '../../../protocol/text.ts';
import type { History } from '../../history/history.ts';
import type { Parcel } from './parcel.ts';

/** The plain files at or under a path. */
async function filesAt(path: string): Promise<string[]> {
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  return (await Promise.all((await readdir(path)).map((name) => filesAt(join(path, name))))).flat();
}

async function leftBehind(checkout: Checkout): Promise<string[]> {
  const statuses = await statusOf(checkout, '--ignored=matching');
  const named = (kept: typeof statuses) => listed(kept.map(({ path }) => asText(path)));
  const ignored = statuses.filter(({ code }) => code === '!!');
  const changed = statuses.filter(({ code }) => code !== '!!');
  const kinds = await Promise.all(
    changed.map(({ path }) => lstat(join(checkout.path, asText(path))).catch(() => null)),
  );
  const nested = changed.filter((_, index) => kinds[index]?.isDirectory());
  return [
    ...(ignored.length > 0 ? [`Ignored files were not copied: ${named(ignored)}.`] : []),
    ...(nested.length > 0 ? [`Changes in repositories inside it were not copied: ${named(nested)}.`] : []),
  ];
}

/** Packs an agent for another host. It changes nothing here, not even in the repository. */
export class Departures {
  constructor(
    private readonly agents: Agents,
    private readonly history: History,
    private readonly login: LoginEnvironment,
  ) {}

  async describe(reference: string): Promise<Traveller> {
    const { agents, history } = this;
    const { pane, tracker } = agents.find(reference);
    const { name, sandbox, plainHost } = pane.record;
    const trail = trailOf(pane);
    const refuse = (why: string) => new PaddockError('refused', `${name} cannot move: ${why}`);
    if (sandbox || plainHost || !trail.agent) throw refuse('no agent of this host has run in it.');
    const { adapter } = agents.profile(trail.agent.id);
    if (!adapter.portable) throw refuse(`${adapter.name} does not keep a conversation in files of its own.`);
    const state = tracker.verdict?.state;
    if (state === 'working' || state === 'stalled' || state === 'blocked')
      throw refuse(`it is ${state}. Let its turn end, or interrupt it.`);
    const conversation = await history.ofPane(pane.id);
    if (!conversation) throw refuse('it has saved no conversation yet.');
    const { ownId, path: log } = await history.get(conversation);
    adapter.portable.companions?.(log);
    const { cwd } = trail.agent;
    const checkout = checkoutAt(cwd);
    const operation = await operationIn(checkout);
    if (operation) throw refuse(`a ${operation} is under way in its checkout.`);
    const main = inMainCheckout(checkout.path) ?? checkout.path;
    const project = join('~', isWithin(homedir(), main) ? relative(homedir(), main) : basename(main));
    return { name, adapter: adapter.id, conversation: ownId, project, cwd, inside: relative(checkout.path, cwd), log };
  }

  async pack(reference: string, haves: string[], parcel: Parcel): Promise<Manifest> {
    const { adapter, cwd, log } = await this.describe(reference);
    await parcel.empty();
    const checkout = checkoutAt(cwd, await this.login.get());
    const commits = await this.#packCommits(checkout, haves, parcel);
    const beside = (adapterById(adapter)?.portable?.companions?.(log) ?? []).map((name) =>
      filesAt(join(dirname(log), name)),
    );
    const files = [...new Set([log, ...(await Promise.all(beside)).flat()])].filter((file) => !file.endsWith('.lock'));
    for (const [index, file] of files.entries()) await copyFile(file, parcel.path(index + 1));
    const names = ['pack', ...files.map((file) => relative(dirname(log), file))];
    const parts = await Promise.all(
      names.map(async (name, part) => ({ name, bytes: (await stat(parcel.path(part))).size })),
    );
    return { branch: await branchOf(checkout), commits, parts, notes: await leftBehind(checkout) };
  }

  async #packCommits(checkout: Checkout, haves: string[], parcel: Parcel): Promise<Manifest['commits']> {
    const head = await checkout.git.commit('HEAD');
    if (!head) throw new PaddockError('refused', 'This repository has no commits yet. Make a first commit.');
    const own = await withOwnObjects(checkout, join(parcel.folder, 'objects'));
    const commits = await withIndexCopy(own, async (git) => {
      const index = await commitOf(git, await git.text(['write-tree']), [head]);
      await git.look(['add', '--all', '--no-warn-embedded-repo']);
      return { head, index, files: await commitOf(git, await git.text(['write-tree']), [index]) };
    });
    const found = await own.git.text(['cat-file', '--batch-check'], { input: haves.map((id) => `${id}\n`).join('') });
    const shared = found.split('\n').flatMap((line) => (/ commit /.test(line) ? `^${line.split(' ')[0]}` : []));
    const base = join(parcel.folder, 'pack');
    const printed = await own.git.run(['pack-objects', '-q', '--revs', base], {
      input: `${[commits.files, ...shared].join('\n')}\n`,
    });
    await rename(`${base}-${printed.split('\n').at(-1)}.pack`, parcel.path(0));
    return commits;
  }
}
