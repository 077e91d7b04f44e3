// Runs the user's `notify` command for each alert. The item is on its input, and never among its words.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { signal } from '../../platform/processes.ts';
import { type Environment, scriptShell } from '../../platform/programs.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { printable, shortened } from '../../protocol/text.ts';
import type { TakeAlert } from './alerts.ts';

/** Enough for a slow network. One that hangs holds up others for no longer. */
const TIME_LIMIT_MS = 30_000;

/** A hundred agents that finish together must not start a hundred programs. */
const AT_ONCE = 4;

/** What it left running may keep its output open, so its last words are waited for only this long. */
const LAST_WORDS_MS = 200;

const KEPT_OUTPUT = 2000;

/** Rejects with why it failed. */
export async function runCommand(line: string, input: string, env: Environment, limitMs = TIME_LIMIT_MS) {
  // In a group of its own, it outlives a restart of the server, and all that it starts can be ended with it.
  const child = spawn(scriptShell(), ['-c', line], {
    cwd: homedir(),
    env,
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  let [output, timedOut] = ['', false];
  const closed = new Promise((resolve) => child.on('close', resolve));
  child.stderr.setEncoding('utf8').on('data', (text) => {
    output = (output + text).slice(-KEPT_OUTPUT);
  });
  // It need not read its input.
  child.stdin.on('error', () => {}).end(input);
  const timer = setTimeout(() => {
    timedOut = true;
    if (child.pid) signal(-child.pid, 'SIGKILL');
  }, limitMs);
  const [code, killedBy] = await once(child, 'exit').finally(() => clearTimeout(timer));
  if (code === 0) return;
  if (timedOut) throw new Error(`it was stopped after ${limitMs / 1000} s.`);
  await Promise.race([closed, sleep(LAST_WORDS_MS)]);
  const lastLine = shortened(
    printable(
      output
        .trim()
        .split(/[\r\n]/)
        .at(-1) ?? '',
    ),
    200,
  );
  throw new Error(`it ended with ${killedBy ?? `code ${code}`}${lastLine ? `: ${lastLine}` : '.'}`);
}

export class NotifyCommand {
  readonly #waiting: TakeAlert[] = [];
  #running = 0;
  #failures = 0;

  constructor(
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
    private readonly feed: Feed,
  ) {}

  add(take: TakeAlert): void {
    this.#waiting.push(take);
    if (this.#running < AT_ONCE) void this.#work();
  }

  async #work(): Promise<void> {
    this.#running++;
    for (let take = this.#waiting.shift(); take; take = this.#waiting.shift()) {
      const failuresBefore = this.#failures;
      try {
        await this.#send(take);
        // One that ran beside a failure does not show that the fault is mended.
        if (this.#failures === failuresBefore) this.feed.report('notify', null);
      } catch (error) {
        this.#failures++;
        this.feed.report('notify', `The notify command in config.toml failed: ${messageOf(error)}`);
      }
    }
    this.#running--;
  }

  async #send(take: TakeAlert): Promise<void> {
    const { notify } = this.settings.user;
    // With no command it is taken all the same, so that one that is set later gets only what is new.
    if (!notify) return void take();
    const env = await this.login.get();
    // Taken at the last moment, so that a server that ends before this leaves it to the next.
    const alert = take();
    if (!alert) return;
    const { item, title, host } = alert;
    await runCommand(notify, `${JSON.stringify({ ...item, title, host })}\n`, env);
  }
}
