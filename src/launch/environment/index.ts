import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { type Environment, findProgram } from '../../platform/programs.ts';
import { SYSTEM } from '../../platform/system.ts';
import { Direnv, needsDirenv } from './direnv.ts';
import { haveSameVersions, namesVersions, withVersionsOf } from './version-managers.ts';

/** What `env` would become if its shell went to that directory. Where there is nothing to load or unload, nothing is run. */
export async function environmentAt(
  directory: string,
  env: Environment,
  login: LoginEnvironment,
): Promise<Environment> {
  if (!SYSTEM.posix) return env;
  const program =
    needsDirenv(directory, env) && (findProgram('direnv', env) ?? findProgram('direnv', await login.get()));
  const direnv = program ? new Direnv(program) : null;
  let changed = env;
  if (namesVersions(directory) && !haveSameVersions(directory, env.PWD ?? '/')) {
    // Unloading puts PATH back as it was, so it comes first.
    changed = await withVersionsOf(directory, (await direnv?.unload(env)) ?? env, login);
  }
  return direnv ? direnv.load(directory, changed) : changed;
}
