import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import type { Environment } from '../../platform/programs.ts';

/** Loading a project's environment may build it. A pane starts without it after this long. */
const TIMEOUT_MS = 120_000;

/** What a program prints, also if it then fails, as direnv does for a file that is not allowed. */
export function outputOf(program: string, args: string[], cwd: string, env: Environment): Promise<string> {
  // A service that a project's file starts would hold a pipe for errors open.
  const child = spawn(program, args, { cwd, env, timeout: TIMEOUT_MS, stdio: ['ignore', 'pipe', 'ignore'] });
  return new Promise((resolve) => {
    child.on('error', () => resolve('')).on('spawn', () => resolve(text(child.stdout)));
  });
}
