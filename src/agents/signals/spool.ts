import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watchArrivals } from '../../platform/watch.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { PROMPT_FILE, REPLY_SUFFIX } from './hooks.ts';

export const REPORT_NAME = /^([a-z]+)\.([\w-]+)\.(\d+)$/;

export interface Report {
  /** Unique within the pane. */
  id: string;
  adapter: string;
  event: string;
  at: number;
  /** Undefined if it is over the limit or not JSON. */
  payload: unknown;
  /** Whether its sender has left something to be replied through. */
  awaitsReply: boolean;
}

/** A sandbox writes this folder, so a name in it may be a link to any file of the user's. */
const AS_IT_IS = constants.O_NOFOLLOW | constants.O_NONBLOCK;

function readPayload(path: string, size: number): unknown {
  if (size > LIMITS.messageBytes) return undefined;
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | AS_IT_IS);
    const bytes = Buffer.alloc(size);
    return JSON.parse(bytes.toString('utf8', 0, readSync(fd, bytes)));
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** The server's side of the folder that a pane's hooks report to. */
export class Spool {
  readonly close: () => void;

  constructor(
    readonly folder: string,
    arrived: () => void,
  ) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The next agent here must not get what the last server offered an earlier one.
    rmSync(join(folder, PROMPT_FILE), { force: true, recursive: true });
    this.close = watchArrivals(folder, (name) => (name === null || REPORT_NAME.test(name)) && arrived());
  }

  /** Gives the waiting reports, oldest first. Each is removed once `take` has returned, so a crash loses none. */
  drain(take: (report: Report) => void): void {
    const waiting = readdirSync(this.folder).flatMap((name) => {
      const [, adapter = '', event = '', number] = REPORT_NAME.exec(name) ?? [];
      const stats = number ? lstatSync(join(this.folder, name), { throwIfNoEntry: false }) : undefined;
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
        awaitsReply: existsSync(path + REPLY_SUFFIX),
      });
      rmSync(path, { force: true });
    }
  }

  /** Leaves a prompt for the agent's plugin. Whoever deletes the file has it, so it is either taken or taken back. */
  async offerPrompt(text: string, withinMs: number): Promise<boolean> {
    const [file, draft] = [join(this.folder, PROMPT_FILE), join(this.folder, `${randomUUID()}~`)];
    writeFileSync(draft, text, { flag: 'wx', mode: 0o600 });
    renameSync(draft, file);
    for (const end = performance.now() + withinMs; existsSync(file) && performance.now() < end; ) await sleep(15);
    return unlink(file).then(
      () => false,
      () => true,
    );
  }

  /** Gives a waiting hook its reply, or with an empty one lets it go. False if no hook waits. */
  reply(report: string, text: string): boolean {
    const pipe = join(this.folder, report.replace(/@.*/, REPLY_SUFFIX));
    try {
      const fd = openSync(pipe, constants.O_WRONLY | AS_IT_IS);
      try {
        return writeSync(fd, text) === Buffer.byteLength(text);
      } finally {
        closeSync(fd);
      }
    } catch {
      return false;
    } finally {
      rmSync(pipe, { force: true, recursive: true });
    }
  }
}
