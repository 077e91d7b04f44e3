import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeIn, isWithin } from '../../platform/paths.ts';
import type { Adapter, AgentContext } from '../adapter.ts';
import { textIn } from '../logs/peek.ts';

const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

export const homeOf = (env: AgentContext['env']): string => join(env.GEMINI_CLI_HOME ?? homeIn(env), '.gemini');

// Its files may have comments, so they are searched and not parsed.

export const hasSignInMethod = ({ env }: AgentContext): boolean =>
  textIn(join(homeOf(env), 'settings.json')).includes('"selectedType"');

function trustIsOff(env: AgentContext['env']): boolean {
  const files = [
    join(homeOf(env), 'settings.json'),
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? join(SYSTEM_FOLDER, 'settings.json'),
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? join(SYSTEM_FOLDER, 'system-defaults.json'),
  ];
  return files.some((file) => /"folderTrust"\s*:\s*{\s*"enabled"\s*:\s*false/.test(textIn(file)));
}

const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);

/** Of the rules that cover a folder, the one with the longest path counts. */
function choiceFor({ cwd, env }: AgentContext): string | undefined {
  const saved = textIn(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? join(homeOf(env), 'trustedFolders.json'));
  const [rule] = [...saved.matchAll(/"((?:[^"\\\n]|\\.)+)"\s*:\s*"(TRUST_FOLDER|TRUST_PARENT|DO_NOT_TRUST)"/g)]
    .map(([, escaped = '', choice]) => ({ path: escaped.replace(/\\(.)/g, '$1'), choice }))
    .filter(({ path, choice }) => isWithin(real(choice === 'TRUST_PARENT' ? dirname(path) : path), real(cwd)))
    .sort((a, b) => b.path.length - a.path.length);
  return rule?.choice;
}

export const folderTrust: NonNullable<Adapter['folderTrust']> = (place, flags) => {
  const { GEMINI_CLI_TRUST_WORKSPACE: granted, GEMINI_RESTRICTED_MODE: restricted } = place.env;
  if (restricted === 'true' || granted === 'false') return 'distrusted';
  if (granted === 'true' || flags.includes('--skip-trust') || trustIsOff(place.env)) return 'trusted';
  const choice = choiceFor(place);
  return !choice ? 'undecided' : choice === 'DO_NOT_TRUST' ? 'distrusted' : 'trusted';
};
