import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bytesAt, withFile } from '../../../agents/logs/peek.ts';
import type { Channel } from '../channel.ts';
import { isLogPath } from '../log-paths.ts';
import type { Logs } from '../messages.ts';

const SLICE_BYTES = 256 * 1024;

/** With this much waiting to be sent, the rest stays on the disk for now. */
const BACKLOG_BYTES = 2 * 2 ** 20;

/** Sends what an agent's logs have gained. A file of lines only grows, and any other is sent whole when it changes. */
export class LogSender {
  readonly #sent = new Map<string, { inode: number; changedAt: number; offset: number; whole: boolean }>();

  constructor(
    private readonly channel: Channel,
    private readonly logs: Logs,
  ) {}

  /** Without `all`, only files of lines, which is cheap. False if there is more to send. */
  send({ all }: { all: boolean }): boolean {
    const paths = this.logs.folders.flatMap((folder) => [...this.#list(dirname(folder), 0), ...this.#list(folder, 8)]);
    return paths
      .filter((path) => isLogPath(this.logs.folders, path) && (all || path.endsWith('.jsonl')))
      .every((path) => this.#sendOne(path));
  }

  #list(folder: string, depth: number): string[] {
    const full = join(this.logs.home, folder);
    if (!existsSync(full) || !lstatSync(full).isDirectory()) return [];
    return readdirSync(full, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isFile() ? path : entry.isDirectory() && depth > 0 ? this.#list(path, depth - 1) : [];
    });
  }

  #sendOne(path: string): boolean {
    const file = join(this.logs.home, path);
    const [stats, before] = [lstatSync(file, { throwIfNoEntry: false }), this.#sent.get(path)];
    if (!stats) return true;
    const { ino: inode, mtimeMs: changedAt, size } = stats;
    const unchanged = before?.inode === inode && before.changedAt === changedAt;
    if (unchanged && before.whole && before.offset === size) return true;
    const goesOn = before && before.offset < size && (unchanged || (before.inode === inode && path.endsWith('.jsonl')));
    const sent = { inode, changedAt, offset: goesOn ? before.offset : 0, whole: false };
    this.#sent.set(path, sent);
    const finished = withFile(file, (fd) => {
      while (!sent.whole && this.channel.backlog < BACKLOG_BYTES) {
        const bytes = bytesAt(fd, sent.offset, Math.min(SLICE_BYTES, size - sent.offset));
        sent.whole = bytes.length === 0 || sent.offset + bytes.length >= size;
        this.channel.send({ type: 'log', path, offset: sent.offset, last: sent.whole }, bytes);
        sent.offset += bytes.length;
      }
      return sent.whole;
    });
    return finished ?? true;
  }
}
