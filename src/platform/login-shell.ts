// Asks the user's shell, with its start-up files, what a new terminal would have.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { signal } from './processes.ts';
import type { Environment } from './programs.ts';

/** Start-up files that load version managers can take many seconds. */
const TIMEOUT_MS = 30_000;

export interface ShellQuestion {
  directory: string;
  env: Environment;
  /** Commands that may be aliases or functions there. */
  commands: string[];
}

export interface ShellAnswer {
  env: Environment;
  /** Those of the commands that are. */
  redefined: string[];
}

/** A line that prints the command's name if it is an alias or a function. */
function testOf(shell: string, command: string): string[] {
  if (!/^[\w.+-]+$/.test(command)) return [];
  if (basename(shell) === 'fish') return [`functions -q -- ${command}; and echo ${command}`];
  if (!/^(ba|da|z|k|mk|a)?sh$/.test(basename(shell))) return [];
  return [`case $(command -v -- ${command}) in alias\\ *|${command}) echo ${command} ;; esac`];
}

export function askShell(shell: string, { directory, env, commands }: ShellQuestion): Promise<ShellAnswer> {
  // Start-up files print what they like, so the answers are fenced off.
  const fence = randomUUID();
  const mark = `printf ${fence}`;
  const tests = commands.flatMap((command) => testOf(shell, command));
  // Version managers act on a change of directory.
  const script = ['cd .', mark, '/usr/bin/env -0', mark, ...tests, mark].join('; ');
  const child = spawn(shell, ['-l', '-i', '-c', script], {
    cwd: directory,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let timer: NodeJS.Timeout;
  return new Promise<ShellAnswer>((resolve, reject) => {
    timer = setTimeout(() => {
      if (child.pid) signal(-child.pid, 'SIGKILL');
      reject(new Error(`it did not finish starting in ${TIMEOUT_MS / 1000} s`));
    }, TIMEOUT_MS);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output += text;
      const [, variables = '', names = '', after] = output.split(fence);
      if (after === undefined) return;
      const entries = variables.split('\0').filter(Boolean);
      resolve({
        env: Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2))),
        redefined: names.split('\n').filter(Boolean),
      });
    });
    child.on('error', reject).on('close', () => reject(new Error('it exited before it ran a command')));
  }).finally(() => {
    clearTimeout(timer);
    child.stdout.destroy();
  });
}
