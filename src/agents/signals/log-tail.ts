import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';

/** Only the end of a log bears on the state. A longer backlog or line is passed over. */
const WINDOW_BYTES = 1024 * 1024;

export interface LogPlace {
  path: string;
  offset: number;
}

/** The whole lines of JSON that a log has gained, and where to read from next. */
export function readLog({ path, offset }: LogPlace): { records: unknown[]; place: LogPlace } {
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch {
    return { records: [], place: { path, offset } };
  }
  try {
    const { size } = fstatSync(fd);
    const start = Math.max(offset > size ? 0 : offset, size - WINDOW_BYTES);
    const buffer = Buffer.allocUnsafe(size - start);
    const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
    const whole = bytes.lastIndexOf(0x0a) + 1;
    const records = bytes.toString('utf8', 0, whole).split('\n').flatMap(parseLine);
    return { records, place: { path, offset: start + whole } };
  } finally {
    closeSync(fd);
  }
}

function parseLine(line: string): unknown[] {
  try {
    return line.startsWith('{') ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}
