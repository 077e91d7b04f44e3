import { isAbsolute, join } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';

/** A relative one would depend on where the agent ran, and is passed over. */
export function namedFolder(env: Environment, name: string | undefined): string | undefined {
  const path = name?.replace(/^~(?=$|\/)/, () => homeIn(env));
  return path && isAbsolute(path) ? path : undefined;
}

/** The folder that a variable names, or else the usual one under HOME. */
export const homeFolder = (env: Environment, variable: string, ...usual: string[]): string =>
  namedFolder(env, env[variable]) ?? join(homeIn(env), ...usual);
