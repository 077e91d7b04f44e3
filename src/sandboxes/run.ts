import { execFile } from 'node:child_process';
import type { Environment } from '../platform/programs.ts';

const TIMEOUT_MS = 60_000;

/** Gives what a short command prints. Its error is what it printed on stderr. */
export const printedBy = ([program = '', ...args]: string[], env: Environment): Promise<string> =>
  new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd: '/', env, timeout: TIMEOUT_MS }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim().slice(-1000) || `exit code ${error.code}`)) : resolve(stdout),
    );
    child.stdin?.end();
  });
