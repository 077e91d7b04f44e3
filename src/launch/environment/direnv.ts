// direnv acts when a shell shows its prompt, so it is asked itself. It loads only what the user has allowed.

import { dirname } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import { inMainCheckout } from '../../platform/project.ts';
import { filesAbove, unchangedOriginal } from './files.ts';
import { outputOf } from './tool.ts';

const envrcOf = (directory: string | null): string | undefined =>
  directory ? filesAbove(directory, ['.envrc'])[0] : undefined;

/** What direnv has loaded for some other directory must go. */
export const needsDirenv = (directory: string, env: Environment): boolean =>
  (env.DIRENV_DIFF ?? envrcOf(directory) ?? envrcOf(inMainCheckout(directory))) !== undefined;

export class Direnv {
  constructor(private readonly program: string) {}

  /**
   * A checkout's `.envrc` is allowed if it is the same as the main checkout's allowed one. A checkout that has none, or has
   * changed it, gets what the main checkout's gives.
   */
  async load(directory: string, env: Environment): Promise<Environment> {
    const own = envrcOf(directory);
    const original = envrcOf(inMainCheckout(directory));
    // One that is above the checkout, as in the home folder, is not the project's.
    const isOwn = own !== undefined && (!original || inMainCheckout(dirname(own)) !== null);
    const file = isOwn && (await this.#allowAsOriginal(own, env)) ? own : original;
    return this.#export(file ? dirname(file) : directory, env);
  }

  unload(env: Environment): Promise<Environment> | Environment {
    return env.DIRENV_DIFF ? this.#export('/', env) : env;
  }

  async #allowAsOriginal(file: string, env: Environment): Promise<boolean> {
    const standing = await this.#standing(file, env);
    if (standing !== 'unknown') return standing === 'allowed';
    const original = unchangedOriginal(file);
    if (!original || (await this.#standing(original, env)) !== 'allowed') return false;
    await outputOf(this.program, ['allow', file], dirname(file), env);
    return true;
  }

  /** Before 2.33 it says `true` or `false`, and since then a number. */
  async #standing(file: string, env: Environment): Promise<'allowed' | 'denied' | 'unknown'> {
    const status = await outputOf(this.program, ['status'], dirname(file), env);
    const [, word] = /^Found RC allowed (\w+)$/m.exec(status) ?? [];
    return word === 'true' || word === '0' ? 'allowed' : word === '2' ? 'denied' : 'unknown';
  }

  async #export(directory: string, env: Environment): Promise<Environment> {
    const output = await outputOf(this.program, ['export', 'json'], directory, { ...env, PWD: directory });
    const changes: Record<string, string | null> = JSON.parse(output || '{}');
    const entries = Object.entries({ ...env, ...changes });
    return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null));
  }
}
