// Puts what comes out of a sandbox where the server expects it from one on this machine. Only plain files are made,
// under names that have been checked, and there is a limit to them all.

import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { REPLY_SUFFIX } from '../../../agents/signals/hooks.ts';
import { REPORT_NAME } from '../../../agents/signals/spool.ts';
import { isLogPath } from '../log-paths.ts';
import type { Logs } from '../messages.ts';

const MOST = { logBytes: 2 ** 30, logs: 10_000, reports: 2000, replies: 64 };
const REPLY_POLL_MS = 100;

export class ReportArrivals {
  readonly #awaited = new Set<string>();
  #lastAt = 0;

  constructor(
    private readonly folder: string,
    private readonly reply: (name: string, text: Buffer) => void,
  ) {
    // An earlier link's hooks may still be waiting.
    for (const file of readdirSync(folder))
      if (file.endsWith(REPLY_SUFFIX)) this.#awaitReply(file.slice(0, -REPLY_SUFFIX.length));
  }

  add({ name, at, awaitsReply }: { name: string; at: number; awaitsReply: boolean }, payload: Buffer): void {
    if (!REPORT_NAME.test(name) || name.length > 100 || readdirSync(this.folder).length >= MOST.reports) return;
    const path = join(this.folder, name);
    if (awaitsReply) this.#awaitReply(name);
    // The server takes reports in the order of their times.
    this.#lastAt = Math.max(this.#lastAt + 0.01, Math.min(at || 0, Date.now()));
    writeFileSync(`${path}~`, payload, { mode: 0o600 });
    utimesSync(`${path}~`, this.#lastAt / 1000, this.#lastAt / 1000);
    renameSync(`${path}~`, path);
  }

  /** The server writes its reply, if it has one, and then removes the file. */
  #awaitReply(name: string): void {
    if (this.#awaited.has(name) || this.#awaited.size >= MOST.replies) return;
    this.#awaited.add(name);
    const path = join(this.folder, name + REPLY_SUFFIX);
    const fd = openSync(path, 'w+', 0o600);
    const timer = setInterval(() => {
      if (existsSync(path)) return;
      clearInterval(timer);
      this.#awaited.delete(name);
      this.reply(name, readFileSync(fd));
      closeSync(fd);
    }, REPLY_POLL_MS);
  }
}

export class LogArrivals {
  readonly #paths = new Set<string>();
  #grown = 0;

  constructor(private readonly logs: Logs) {}

  /** A log is written over in place, so that a reader never finds it emptied. */
  add({ path, offset, last }: { path: string; offset: number; last: boolean }, bytes: Buffer): void {
    if (!isLogPath(this.logs.folders, path) || !Number.isSafeInteger(offset) || offset < 0) return;
    if (!this.#paths.has(path) && this.#paths.size >= MOST.logs) return;
    this.#paths.add(path);
    const file = join(this.logs.home, path);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const fd = openSync(file, constants.O_WRONLY | constants.O_CREAT | constants.O_NOFOLLOW, 0o600);
    try {
      const end = offset + bytes.length;
      const growth = Math.max(0, end - fstatSync(fd).size);
      if (this.#grown + growth > MOST.logBytes) return;
      this.#grown += growth;
      writeSync(fd, bytes, 0, bytes.length, offset);
      if (last) ftruncateSync(fd, end);
    } finally {
      closeSync(fd);
    }
  }
}
