import { appendFileSync, readFileSync, statSync, truncateSync } from 'node:fs';

const STARTED = ' started: ';
const LONGEST_BYTES = 1024 * 1024;

/** Notes a good start in the server's log, which is emptied first if it has grown long. */
export function markStarted(log: string, what: string): void {
  try {
    if (statSync(log).size > LONGEST_BYTES) truncateSync(log);
    appendFileSync(log, `${new Date().toISOString()}${STARTED}${what}\n`);
  } catch {
    // A full disk must not keep the server from starting.
  }
}

/** The line that best says why the server has failed to start since it last did. */
export function lastFailure(log: string): string {
  const text = readFileSync(log, { encoding: 'utf8', flag: 'a+' });
  const lines = text.split('\n').filter((line) => line.trim());
  const recent = lines.slice(lines.findLastIndex((line) => line.includes(STARTED)) + 1);
  return (recent.findLast((line) => /^\w*Error\b/.test(line)) ?? recent.at(-1) ?? 'it gave no reason').slice(0, 300);
}
