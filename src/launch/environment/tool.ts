import { execFile } from 'node:child_process';
import type { Environment } from '../../platform/programs.ts';

/** Loading a project's environment may build it. A pane starts without it after this long. */
const TIMEOUT_MS = 120_000;

/** What a program prints, also if it then fails, as direnv does for a file that is not allowed. */
export const outputOf = (program: string, args: string[], cwd: string, env: Environment): Promise<string> =>
  new Promise((resolve) => {
    execFile(program, args, { cwd, env, timeout: TIMEOUT_MS }, (_, output) => resolve(output)).stdin?.end();
  });
