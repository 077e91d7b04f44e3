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

/** A program from the cache, which micromamba fills with that conda-forge package, or else from PATH. */
export function findTool(name: string, condaPackage: string): string | undefined {
  const path = process.env.PATH?.split(delimiter) ?? [];
  const micromamba = find('micromamba', path);
  if (micromamba && !find(name, [CACHED_BIN])) {
    console.error(`Installing ${condaPackage} into ${CACHE}`);
    const args = [existsSync(CACHE) ? 'install' : 'create', '-q', '-y', '-p', CACHE, '-c', 'conda-forge', condaPackage];
    if (spawnSync(micromamba, args, { stdio: ['ignore', 2, 2] }).status !== 0)
      console.error('That failed. Trying PATH.');
  }
  return find(name, [CACHED_BIN, ...path]);
}

/** Those of the named peers that can be had. */
export function findPeers(names: string[]): Multiplexer[] {
  return PEERS.filter(({ name }) => names.includes(name)).flatMap(
    ({ name, release, open, openSplit }): Multiplexer[] => {
      const program = findTool(name, `${name}=${release}`);
      if (!program) return [];
      const version = execFileSync(program, ['-V'], { encoding: 'utf8' }).replace(name, '').trim();
      const split =
        openSplit && inSplits({ name, version }, (scratch, commands) => openSplit(program, scratch, commands));
      return [{ name, version, split, open: (scratch, commands) => open(program, scratch, commands) }];
    },
  );
}
