import { appendFileSync, existsSync, readFileSync, statSync, truncateSync } from 'node:fs';

/** What the keeper logs after trying every build. */
export const NO_BUILD_STARTED = 'No build could start. Trying again.';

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

const linesOf = (log: string) => (existsSync(log) ? readFileSync(log, 'utf8').split('\n') : []);

export const failedRounds = (log: string): number => linesOf(log).filter((line) => line === NO_BUILD_STARTED).length;

/** The line that best says why the server has failed to start since it last did. */
export function lastFailure(log: string): string {
  const lines = linesOf(log).filter((line) => line.trim() && line !== NO_BUILD_STARTED);
  const recent = lines.slice(lines.findLastIndex((line) => line.includes(STARTED)) + 1);
  return (recent.findLast((line) => /^\w*Error\b/.test(line)) ?? recent.at(-1) ?? 'it gave no reason').slice(0, 300);
}
