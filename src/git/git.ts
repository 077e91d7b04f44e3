import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, PaddockError } from '../protocol/errors.ts';

const TIMEOUT_MS = 20_000;
const MOST_OUTPUT = 256 * 1024 * 1024;

// A repository's own config must not get a command run, and looking must not take the lock that an agent's git needs.
const JUST_LOOKING = ['--no-optional-locks', '-c', 'core.fsmonitor=false'];

const environment = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
  LC_ALL: 'C',
});

/** Runs a git command that changes nothing. Null if it fails, as it does outside a repository. */
export async function askGit(cwd: string, ...args: string[]): Promise<string | null> {
  const options = { cwd, env: environment(), timeout: TIMEOUT_MS, maxBuffer: MOST_OUTPUT };
  return promisify(execFile)('git', [...JUST_LOOKING, ...args], options).then(
    ({ stdout }) => stdout,
    () => null,
  );
}

/** Runs a git command that the user asked for. A failure says what git said. */
export async function runGit(cwd: string, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)('git', args, { cwd, env: environment(), maxBuffer: MOST_OUTPUT })).stdout;
  } catch (error) {
    throw new PaddockError(
      'refused',
      `git ${args[0]} failed: ${(error as { stderr?: string }).stderr?.trim() || messageOf(error)}`,
    );
  }
}
