import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { messageOf } from '../protocol/errors.ts';
import { expandHome } from './paths.ts';
import { signal } from './processes.ts';
import { type Environment, findProgram, userShell, withUsualNames } from './programs.ts';
import { SYSTEM } from './system.ts';

/** Start-up files that load version managers can take many seconds. */
const TIMEOUT_MS = 30_000;

/** After this long, the next use asks the shell again in the background, so that a new PATH is seen. */
const FRESH_MS = 60_000;

function askShell(shell: string, base: Environment): Promise<Environment> {
  const fence = randomUUID();
  // Start-up files print what they like, so the answer is fenced off. The command suits sh, zsh and fish alike.
  const command = `printf ${fence}; /usr/bin/env -0; printf ${fence}`;
  const child = spawn(shell, ['-l', '-i', '-c', command], {
    cwd: homedir(),
    env: base,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let timer: NodeJS.Timeout;
  return new Promise<Environment>((resolve, reject) => {
    timer = setTimeout(() => {
      if (child.pid) signal(-child.pid, 'SIGKILL');
      reject(new Error(`it did not finish starting in ${TIMEOUT_MS / 1000} s`));
    }, TIMEOUT_MS);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output += text;
      const [, variables = '', after] = output.split(fence);
      if (after === undefined) return;
      const entries = variables.split('\0').filter(Boolean);
      resolve(Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2))));
    });
    child.on('error', reject).on('close', () => reject(new Error('it exited before it ran a command')));
  }).finally(() => {
    clearTimeout(timer);
    child.stdout.destroy();
  });
}

/** The environment that a new terminal window on this host would have. The shell is asked only when it is needed. */
export class LoginEnvironment {
  #answer: Promise<Environment> | undefined;
  #askedAt = 0;
  #askedOf = '';

  constructor(
    private readonly base: Environment,
    /** The shell that the user's settings name, if any. */
    private readonly chosenShell: () => string | undefined,
    private readonly report: (problem: string | null) => void,
  ) {}

  get #shell(): string {
    const chosen = this.chosenShell();
    return (chosen && findProgram(expandHome(chosen), this.base)) || userShell(this.base);
  }

  get(): Promise<Environment> {
    if (this.#askedOf !== this.#shell) this.#answer = undefined;
    if (this.#answer && Date.now() - this.#askedAt < FRESH_MS) return this.#answer;
    this.#askedAt = Date.now();
    const next = this.#ask();
    void next.then(() => {
      this.#answer = next;
    });
    this.#answer ??= next;
    return this.#answer;
  }

  async #ask(): Promise<Environment> {
    const shell = this.#shell;
    this.#askedOf = shell;
    // There a terminal gets its variables from the system, and not from a shell.
    if (!SYSTEM.posix) return withUsualNames(this.base);
    try {
      const environment = await askShell(shell, this.base);
      this.report(null);
      return environment;
    } catch (error) {
      this.report(
        `Could not read the login environment from ${shell}: ${messageOf(error)}. If its start-up files switch to another shell, set \`shell\` in config.toml to that one. Until then, panes from the browser get the server's environment.`,
      );
      return this.base;
    }
  }
}
