import { uptime } from 'node:os';

/** The machine's uptime is not exact, and time services nudge the clock. */
const LEAST_JUMP_MS = 30_000;

const bootedAt = () => Date.now() - 1000 * uptime();

/** Gives a function that says by how much the clock has been set since it was last asked. Sleeping does not count. */
export function watchClock(): () => number {
  let known = bootedAt();
  return () => {
    const jump = bootedAt() - known;
    known += jump;
    return Math.abs(jump) < LEAST_JUMP_MS ? 0 : jump;
  };
}
