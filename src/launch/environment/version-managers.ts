// mise, nvm and their like act from a shell's start-up files, so a shell is started in the directory.

import { delimiter, dirname } from 'node:path';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { type Environment, findProgram } from '../../platform/programs.ts';
import { filesAbove, unchangedOriginal } from './files.ts';
import { outputOf } from './tool.ts';

const MISE_FILES = [
  'mise.toml',
  'mise.local.toml',
  '.mise.toml',
  '.mise.local.toml',
  '.config/mise.toml',
  '.mise/config.toml',
  'mise/config.toml',
];
const VERSION_FILES = [...MISE_FILES, '.tool-versions', '.nvmrc', '.node-version', '.ruby-version', '.sdkmanrc'];

/** Whether a shell's version managers have the same to go by in both. */
export const haveSameVersions = (directory: string, other: string): boolean =>
  filesAbove(directory, VERSION_FILES)[0] === filesAbove(other, VERSION_FILES)[0];

export const namesVersions = (directory: string): boolean => filesAbove(directory, VERSION_FILES).length > 0;

/** Has mise trust those files of a checkout that are the same as trusted ones of the main checkout. */
async function miseTrust(directory: string, home: Environment): Promise<Environment> {
  const mise = findProgram('mise', home);
  const trusted: string[] = [];
  for (const file of filesAbove(directory, MISE_FILES)) {
    const original = unchangedOriginal(file);
    if (!mise || !original) continue;
    const standings = await outputOf(mise, ['trust', '--show'], dirname(original), home);
    if (/: trusted$/m.test(standings) && !/: (untrusted|ignored)$/m.test(standings)) trusted.push(file);
  }
  if (trusted.length === 0) return {};
  return { MISE_TRUSTED_CONFIG_PATHS: [home.MISE_TRUSTED_CONFIG_PATHS, ...trusted].filter(Boolean).join(delimiter) };
}

/** `env`, with whatever a shell has in the directory and does not have at home. */
export async function withVersionsOf(
  directory: string,
  env: Environment,
  login: LoginEnvironment,
): Promise<Environment> {
  const home = await login.get();
  const there = await login.ask(directory, await miseTrust(directory, home));
  const { PATH = '', SSH_AUTH_SOCK, ...variables } = there;
  const added = Object.entries(variables).filter(([name, value]) => home[name] !== value);
  const usual = new Set(home.PATH?.split(delimiter));
  const folders = PATH.split(delimiter).filter((folder) => !usual.has(folder));
  return { ...env, ...Object.fromEntries(added), PATH: [...folders, env.PATH].filter(Boolean).join(delimiter) };
}
