import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { CHECKOUT } from '../checkout.ts';
import type { Multiplexer } from './multiplexer.ts';
import { inSplits } from './splits.ts';
import { tmux } from './tmux.ts';
import { zellij } from './zellij.ts';

export const PEERS = [tmux, zellij];

const CACHE = join(CHECKOUT, '.cache', 'peers');
const CACHED_BIN = join(CACHE, 'bin');

const find = (name: string, folders: string[]) => folders.map((folder) => resolve(folder, name)).find(existsSync);

function install(micromamba: string): void {
  const releases = PEERS.map(({ name, release }) => `${name}=${release}`);
  console.error(`Installing ${releases.join(' and ')} into ${CACHE}`);
  const args = ['create', '-q', '-y', '-p', CACHE, '-c', 'conda-forge', ...releases];
  if (spawnSync(micromamba, args, { stdio: ['ignore', 2, 2] }).status !== 0) console.error('That failed. Trying PATH.');
}

/** Those of the named peers that can be had: from the cache, which micromamba fills, or else from PATH. */
export function findPeers(names: string[]): Multiplexer[] {
  const path = process.env.PATH?.split(delimiter) ?? [];
  const micromamba = find('micromamba', path);
  if (micromamba && names.some((name) => !find(name, [CACHED_BIN]))) install(micromamba);
  return PEERS.filter(({ name }) => names.includes(name)).flatMap(({ name, open, openSplit }): Multiplexer[] => {
    const program = find(name, [CACHED_BIN, ...path]);
    if (!program) return [];
    const version = execFileSync(program, ['-V'], { encoding: 'utf8' }).replace(name, '').trim();
    const split =
      openSplit && inSplits({ name, version }, (scratch, commands) => openSplit(program, scratch, commands));
    return [{ name, version, split, open: (scratch, commands) => open(program, scratch, commands) }];
  });
}
