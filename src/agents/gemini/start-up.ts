import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Place } from '../adapter.ts';
import { textIn } from '../logs/peek.ts';

export const homeOf = (env: Place['env']): string => join(env.GEMINI_CLI_HOME ?? env.HOME ?? '', '.gemini');

/** Whether its files show that it has no reason to ask how to sign in, or whether to trust this folder. */
export function isSetUp({ cwd, env }: Place): boolean {
  const read = (name: string) => textIn(join(homeOf(env), name));
  try {
    // Settings may have comments, so they are searched and not parsed.
    const settings = read('settings.json');
    if (!settings.includes('"selectedType"')) return false;
    if (/"folderTrust"\s*:\s*{\s*"enabled"\s*:\s*false/.test(settings)) return true;
    return Object.entries(JSON.parse(read('trustedFolders.json'))).some(([path, choice]) =>
      join(realpathSync(cwd), '/').startsWith(join(choice === 'TRUST_PARENT' ? dirname(path) : path, '/')),
    );
  } catch {
    return false;
  }
}
