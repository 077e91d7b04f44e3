import {
  closeSync,
  constants,
  type FSWatcher,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  watch,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../protocol/limits.ts';
import { REPLY_SUFFIX } from './hooks.ts';

const REPORT_NAME = /^([a-z]+)\.([\w-]+)\.(\d+)$/;

export interface Report {
  /** Unique within the pane. */
  id: string;
  adapter: string;
  event: string;
  at: number;
  /** Undefined if it is over the limit or not JSON. */
  payload: unknown;
}

function readPayload(path: string, size: number): unknown {
  try {
    return size > LIMITS.messageBytes ? undefined : JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** The server's side of the folder that a pane's hooks report to. */
export class Spool {
  readonly #watcher: FSWatcher;

  constructor(
    readonly folder: string,
    arrived: () => void,
  ) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#watcher = watch(folder, (_, name) => REPORT_NAME.test(name ?? '') && arrived()).on('error', () => {});
  }

  /** Gives the waiting reports, oldest first. Each is removed once `take` has returned, so a crash loses none. */
  drain(take: (report: Report) => void): void {
    const waiting = readdirSync(this.folder).flatMap((name) => {
      const [, adapter = '', event = '', number] = REPORT_NAME.exec(name) ?? [];
      const stats = number ? statSync(join(this.folder, name), { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? [{ name, adapter, event, number: Number(number), stats }] : [];
    });
    waiting.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs || a.number - b.number);
    for (const { name, adapter, event, stats } of waiting) {
      const path = join(this.folder, name);
      take({
        id: `${name}@${stats.mtimeMs}`,
        adapter,
        event,
        at: Math.floor(stats.mtimeMs),
        payload: readPayload(path, stats.size),
      });
      rmSync(path, { force: true });
    }
  }

  /** Gives a waiting hook its reply, or with an empty one lets it go. False if no hook waits. */
  reply(report: string, text: string): boolean {
    const pipe = join(this.folder, report.replace(/@.*/, REPLY_SUFFIX));
    try {
      const fd = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
      try {
        return writeSync(fd, text) === Buffer.byteLength(text);
      } finally {
        closeSync(fd);
      }
    } catch {
      return false;
    } finally {
      rmSync(pipe, { force: true });
    }
  }

  close(): void {
    this.#watcher.close();
  }
}
