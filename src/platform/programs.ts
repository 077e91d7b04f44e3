import { accessSync, constants, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { SYSTEM } from './system.ts';
import { asSpawned, invocationOf, resolveProgram, variableIn, windowsPowerShell } from './windows/command-line.ts';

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
export function findProgram(name: string, env: Partial<Environment>, cwd = '/'): string | null {
  if (!SYSTEM.posix) return resolveProgram(name, env, cwd, isExecutable);
  const { PATH = '/usr/bin:/bin' } = env;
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

export function userShell(env: Partial<Environment>): string {
  if (!SYSTEM.posix) return findProgram('pwsh', env) ?? findProgram('powershell', env) ?? windowsPowerShell(env);
  return [env.SHELL, accountShell()].find((shell) => shell && isExecutable(shell)) ?? '/bin/sh';
}

/** Windows calls HOME `USERPROFILE`, and spells PATH as it likes. */
export function withUsualNames(env: Environment, { posix } = SYSTEM): Environment {
  if (posix) return env;
  const others = Object.entries(env).filter(([name]) => name.toUpperCase() !== 'PATH');
  const HOME = variableIn(env, 'USERPROFILE') ?? homedir();
  return { HOME, ...Object.fromEntries(others), PATH: variableIn(env, 'PATH') ?? '' };
}

/** How to `spawn` a command, which on Windows may be a script for cmd.exe. */
export function asProgram([name = '', ...args]: string[], env: Partial<Environment>) {
  if (SYSTEM.posix) return { program: name, args, options: {} };
  return asSpawned(invocationOf([findProgram(name, env) ?? name, ...args], env));
}

/** The shell for the scripts that Paddock itself writes. */
export const scriptShell = (): string => SYSTEM.scriptShells.find(isExecutable) ?? '/bin/sh';

/** A shell that was given nothing to run, and so takes what is typed for commands. */
export const isInteractiveShell = ([program = '', ...args]: string[]): boolean =>
  /(^-?|\/)(ba|da|z|k|mk|c|tc|fi|a)?sh$|(^|\\)(pwsh|powershell|cmd)\.exe$/.test(program) &&
  args.every((arg) => arg.startsWith('-'));
