import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const TIMEOUT_MS = 20_000;
const MOST_OUTPUT = 256 * 1024 * 1024;

// A repository's own config must not get a command run, and looking must not take the lock that an agent's git needs.
const JUST_LOOKING = ['--no-optional-locks', '-c', 'core.fsmonitor=false'];

/** Runs a git command that changes nothing. Null if it fails, as it does outside a repository. */
export async function askGit(cwd: string, ...args: string[]): Promise<string | null> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const options = { cwd, env: { ...env, LC_ALL: 'C' }, timeout: TIMEOUT_MS, maxBuffer: MOST_OUTPUT };
  return promisify(execFile)('git', [...JUST_LOOKING, ...args], options).then(
    ({ stdout }) => stdout,
    () => null,
  );
}
