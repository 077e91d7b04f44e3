import { accessSync, constants, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { SYSTEM } from './system.ts';

export type Environment = Record<string, string>;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where a shell in `cwd` would find the program, or null. */
export function findProgram(name: string, { PATH = '/usr/bin:/bin' }: { PATH?: string }, cwd = '/'): string | null {
  const folders = name.includes('/') ? [''] : PATH.split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, name)).find(isExecutable) ?? null;
}

function accountShell(): string | null {
  try {
    return userInfo().shell;
  } catch {
    // A container's user may have no account.
    return null;
  }
}

export const userShell = (env: { SHELL?: string }): string =>
  [env.SHELL, accountShell()].find((shell) => shell && isExecutable(shell)) ?? '/bin/sh';

/** The shell for the scripts that Paddock itself writes. */
export const scriptShell = (): string => SYSTEM.scriptShells.find(isExecutable) ?? '/bin/sh';
