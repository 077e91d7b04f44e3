import { join } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { namedFolder } from '../logs/folders.ts';
import { familyReader } from '../pi/reader.ts';

const rootOf = (env: Environment) => join(homeIn(env), env.PI_CONFIG_DIR || '.omp');

/** Where `omp config migrate` moves them. */
const migratedOf = (env: Environment) => (env.XDG_DATA_HOME ? [join(env.XDG_DATA_HOME, 'omp')] : []);

const profileOf = (env: Environment) => (env.OMP_PROFILE ? join('profiles', env.OMP_PROFILE) : '');

export const agentFolderOf = (env: Environment): string =>
  (!env.OMP_PROFILE && namedFolder(env, env.PI_CODING_AGENT_DIR)) || join(rootOf(env), profileOf(env), 'agent');

export const reader = familyReader('omp', (env) => {
  const roots = [agentFolderOf(env), ...migratedOf(env).map((root) => join(root, profileOf(env)))];
  const usual = roots.map((root) => join(root, 'sessions'));
  return [namedFolder(env, env.PI_CODING_AGENT_SESSION_DIR) ?? [], usual].flat();
});
