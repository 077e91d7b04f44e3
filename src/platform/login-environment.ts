import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { messageOf } from '../protocol/errors.ts';
import { askShell, type ShellAnswer } from './login-shell.ts';
import { expandHome, instancePaths } from './paths.ts';
import { type Environment, findProgram, userShell, withUsualNames } from './programs.ts';
import { SYSTEM } from './system.ts';

/** After this long, the next use asks the shell again in the background, so that a new PATH is seen. */
const FRESH_MS = 60_000;

interface ShellSettings {
  /** The shell that the user's settings name, if any. */
  shell: string | undefined;
  /** The agents' commands. */
  commands: string[];
}

/** The environment that a new terminal window on this host would have. The shell is asked only when it is needed. */
export class LoginEnvironment {
  #answer: Promise<ShellAnswer> | undefined;
  #askedAt = 0;
  #askedOf = '';

  constructor(
    private readonly base: Environment,
    private readonly settings: () => ShellSettings,
    private readonly report: (problem: string | null) => void,
  ) {}

  get #shell(): string {
    const chosen = this.settings().shell;
    return (chosen && findProgram(expandHome(chosen), this.base)) || userShell(this.base);
  }

  async get(): Promise<Environment> {
    const { env } = await this.#recent();
    // The server may have been started with no SSH agent, as at boot.
    const { sshAgent } = instancePaths();
    const lacksAgent = !existsSync(env.SSH_AUTH_SOCK ?? '') && existsSync(sshAgent);
    return lacksAgent ? { ...env, SSH_AUTH_SOCK: sshAgent } : env;
  }

  /** Whether an agent's command is an alias or a function in that shell. */
  async redefines(command: string): Promise<boolean> {
    return (await this.#recent()).redefined.includes(command);
  }

  /** For a terminal that opens now, in that directory and with those variables. */
  async ask(directory = homedir(), variables: Environment = {}): Promise<Environment> {
    return (await this.#ask(directory, variables)).env;
  }

  #recent(): Promise<ShellAnswer> {
    if (this.#askedOf !== this.#shell) this.#answer = undefined;
    if (this.#answer && Date.now() - this.#askedAt < FRESH_MS) return this.#answer;
    this.#askedAt = Date.now();
    this.#askedOf = this.#shell;
    const next = this.#ask(homedir(), {});
    void next.then(() => {
      this.#answer = next;
    });
    this.#answer ??= next;
    return this.#answer;
  }

  async #ask(directory: string, variables: Environment): Promise<ShellAnswer> {
    const shell = this.#shell;
    // There a terminal gets its variables from the system, and not from a shell.
    if (!SYSTEM.posix) return { env: withUsualNames(this.base), redefined: [] };
    try {
      const env = { ...this.base, ...variables };
      const answer = await askShell(shell, { directory, env, commands: this.settings().commands });
      this.report(null);
      return answer;
    } catch (error) {
      this.report(
        `Could not read the login environment from ${shell}: ${messageOf(error)}. If its start-up files switch to another shell, set \`shell\` in config.toml to that one. Until then, panes from the browser get the server's environment.`,
      );
      return { env: this.base, redefined: [] };
    }
  }
}
