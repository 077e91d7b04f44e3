import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENT_MARKERS } from '../../agents/adapters.ts';
import { withoutMarkers } from '../../panes/environment.ts';
import { processes, signal } from '../../platform/processes.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Stored } from '../../platform/store.ts';
import { assertPosix } from '../../platform/system.ts';
import type { StartedService } from './hermes.ts';

const GRACE_MS = 5000;
const LOOK_MS = 25;

/** `started` counts from the boot on Linux, so the clock tells a later boot's process from ours. */
const SAME_BOOT_MS = 10_000;

/** It becomes the service only once it has been recorded. If the server dies before that, it ends. */
const AFTER_RECORDING = 'read -r _ && exec "$@" </dev/null';

/** The `hermes serve` that Paddock started, if it did. It outlives the server. */
export class OwnService {
  constructor(
    private readonly stored: Stored<StartedService>,
    readonly log: string,
  ) {}

  get running(): StartedService | undefined {
    const known = this.stored.get();
    const now = known && processes.one(known.pid);
    const same = now && now.started === known.started && Math.abs(now.startedAt - known.startedAt) < SAME_BOOT_MS;
    return same ? known : undefined;
  }

  start({ command, env }: { command: string[]; env: Environment }, port: number): void {
    assertPosix("Starting Hermes's service");
    const token = randomBytes(32).toString('base64url');
    const serve = [...command, '--profile', 'default', 'serve', '--host', '127.0.0.1', '--port', `${port}`];
    const log = openSync(this.log, 'w', 0o600);
    const child = spawn('/bin/sh', ['-c', AFTER_RECORDING, 'paddock', ...serve], {
      cwd: homedir(),
      env: { ...withoutMarkers(env, AGENT_MARKERS), PWD: homedir(), HERMES_DASHBOARD_SESSION_TOKEN: token },
      detached: true,
      stdio: ['pipe', log, log],
    });
    closeSync(log);
    for (const emitter of [child, child.stdin]) emitter?.on('error', () => {});
    child.unref();
    try {
      const info = processes.one(child.pid ?? 0);
      if (!info) throw new Error('no process could be started');
      const { pid, started, startedAt } = info;
      this.stored.put({ pid, started, startedAt, port, token } satisfies StartedService);
      child.stdin?.write('\n');
    } finally {
      child.stdin?.end();
    }
  }

  /** Never by `hermes serve --stop`, which ends everyone's. */
  async stop(): Promise<void> {
    for (const name of ['SIGTERM', 'SIGKILL'] as const) {
      const { running } = this;
      // Its own process group, in case `hermes` is a script that waits for the real one.
      if (running) signal(-running.pid, name);
      const deadline = Date.now() + GRACE_MS;
      while (this.running && Date.now() < deadline) await sleep(LOOK_MS);
    }
    if (this.stored.get()) this.stored.putOrRetry(null);
  }
}
