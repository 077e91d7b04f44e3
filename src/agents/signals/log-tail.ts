import { bytesAt, withFile } from '../logs/peek.ts';
import { parseJson } from './payload.ts';

/** Only the end of a log bears on the state. A longer backlog or line is passed over. */
const WINDOW_BYTES = 1024 * 1024;

export interface LogPosition {
  path: string;
  offset: number;
}

/** The whole lines of JSON that a log has gained, and where to read from next. */
export function readLog({ path, offset }: LogPosition): { records: unknown[]; place: LogPosition } {
  const gained = withFile(path, (fd, size) => {
    const start = Math.max(offset > size ? 0 : offset, size - WINDOW_BYTES);
    const bytes = bytesAt(fd, start, size - start);
    const whole = bytes.lastIndexOf(0x0a) + 1;
    const records = bytes
      .toString('utf8', 0, whole)
      .split('\n')
      .flatMap((line) => (line.startsWith('{') && parseJson(line)) || []);
    return { records, place: { path, offset: start + whole } };
  });
  return gained ?? { records: [], place: { path, offset } };
}
