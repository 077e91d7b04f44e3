// What removing a checkout would take with it.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Removal } from '../../protocol/contract/checkouts.ts';
import { type Checkout, statusOf } from '../checkout.ts';
import { asField, asText, type Git } from '../git.ts';

const REBUILDABLE = ['node_modules'];

/** The repository's folder for a linked worktree, found from its side, since the worktree may be gone. */
export function ownFolderOf(common: string, path: string): string | undefined {
  const folders = readdirSync(join(common, 'worktrees')).map((name) => join(common, 'worktrees', name));
  return folders.find((folder) => {
    const link = join(folder, 'gitdir');
    return existsSync(link) && dirname(resolve(folder, readFileSync(link, 'utf8').replace(/\n$/, ''))) === path;
  });
}

/** A name matches a folder at any depth, and a path the folder that it ends. Only folders with nothing tracked count. */
async function rebuildableAmong({ git }: Checkout, paths: string[], listed: string[]): Promise<Set<string>> {
  const names = [...REBUILDABLE, ...listed].map((name) => `/${asField(name).replace(/^\.?\/|\/$/g, '')}/`);
  const folders = new Set<string>();
  for (const path of paths) {
    const ends = names.flatMap((name) => (`/${path}`.includes(name) ? `/${path}`.indexOf(name) + name.length - 1 : []));
    if (ends.length > 0) folders.add(path.slice(0, Math.min(...ends)));
  }
  const tracked = folders.size > 0 ? await git.fields(['ls-files', '-z', '--', ...[...folders].map(asText)]) : [];
  return new Set([...folders].filter((folder) => !tracked.some((file) => file.startsWith(folder))));
}

export async function filesAtStake(
  checkout: Checkout,
  rebuildable: string[],
): Promise<Pick<Removal, 'uncommitted' | 'untracked' | 'ignored' | 'rebuildable'>> {
  const statuses = await statusOf(checkout, '--ignored=matching');
  const loose = statuses.filter(({ code }) => /[?!]/.test(code));
  const folders = [
    ...(await rebuildableAmong(
      checkout,
      loose.map(({ path }) => path),
      rebuildable,
    )),
  ];
  const withCode = (code: RegExp) =>
    statuses
      .filter((status) => code.test(status.code) && !folders.some((folder) => status.path.startsWith(folder)))
      .map(({ path }) => asText(path));
  return {
    uncommitted: withCode(/[^?!]/),
    untracked: withCode(/\?/),
    ignored: withCode(/!/),
    rebuildable: folders.map(asText),
  };
}

/** Commits that none of `merged` has. */
export async function unmergedCommits(git: Git, tips: string[], merged: string[]): Promise<Removal['unmerged']> {
  if (tips.length === 0) return [];
  const log = await git.text([
    'log',
    '-z',
    '--no-show-signature',
    '--ignore-missing',
    '--format=%H %s',
    ...tips,
    '--not',
    ...merged,
    '--',
  ]);
  return log
    .split('\0')
    .filter(Boolean)
    .map((line) => ({ id: line.slice(0, line.indexOf(' ')), subject: line.slice(line.indexOf(' ') + 1) }));
}
