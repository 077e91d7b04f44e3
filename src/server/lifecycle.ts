import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { markBuildGood, versionAt } from '../platform/builds.ts';
import { lastFailure, markStarted } from '../platform/log.ts';
import type { Paths } from '../platform/paths.ts';
import type { ServerStatus } from '../protocol/contract/server.ts';
import type { Services } from './services/index.ts';
import { stopServices } from './services/start.ts';

/** Input that a slow program has not read yet gets this long before a restart. */
const DRAIN_MS = 5000;

/** Time for the answer to reach the caller before the process exits. */
const FAREWELL_MS = 20;

/** The server's start, restart and stop. */
export class Lifecycle {
  readonly version: string;

  /** `build` is the folder that this process runs from. */
  constructor(
    private readonly services: Services,
    private readonly paths: Paths,
    private readonly build: string,
  ) {
    this.version = versionAt(build);
  }

  /** Call once it serves. Until then, the keeper that started it falls back to another build if it exits. */
  takeOver(): void {
    const failed = markBuildGood(this.build);
    if (failed) {
      const cause = lastFailure(this.paths.log);
      this.services.feed.report(
        'build',
        `Paddock ${failed} failed to start (${cause}), so ${basename(this.build)} runs instead, with every pane. See ${this.paths.log}, install a working version and run \`paddock server restart\`.`,
      );
    }
    this.services.terminals.takeOver();
    markStarted(this.paths.log, `Paddock ${basename(this.build)}, pid ${process.pid}`);
  }

  status(): ServerStatus {
    const { terminals, panes, feed } = this.services;
    return {
      pid: process.pid,
      keeperPid: terminals.keeperPid,
      version: this.version,
      build: basename(this.build),
      socket: this.paths.socket,
      panes: panes.all.length,
      problems: Object.values(feed.state.problems),
    };
  }

  async restart(): Promise<void> {
    const { panes } = this.services;
    await Promise.race([Promise.all(panes.all.map(({ pty }) => pty?.drained())), sleep(DRAIN_MS)]);
    setTimeout(() => this.exit(), FAREWELL_MS);
  }

  async stop(): Promise<void> {
    await stopServices(this.services);
    this.services.terminals.end();
    // By its absence another host knows not to start this server again.
    rmSync(this.paths.socket, { force: true });
    setTimeout(() => this.exit(), FAREWELL_MS);
  }

  /** Leaves every pane running, saved in a form that another version can read. */
  exit(): never {
    const { panes, store } = this.services;
    try {
      for (const pane of panes.all) pane.screen.rest({ park: false });
      store.close();
    } finally {
      process.exit(0);
    }
  }
}
