/** Long enough for input and a frame to pass between two steps. */
const GAP_MS = 30;

/** A server that is slow to send a pane must not hold up all else. */
const LONGEST_HOLD_MS = 500;

const holds = new Set<unknown>();
const waiting = { inSight: [] as (() => void)[], ahead: [] as (() => void)[] };
let due = false;

function stepLater(): void {
  if (!due) setTimeout(step, GAP_MS);
  due = true;
}

function step(): void {
  due = false;
  if (holds.size > 0) return;
  const next = waiting.inSight.shift() ?? waiting.ahead.shift();
  next?.();
  // The gap starts once the job is done.
  if (next) queueMicrotask(stepLater);
}

/**
 * Resolves in a task of its own, after those who asked earlier, so that many small jobs never make one long task.
 * What is `inSight` goes before all that is only done ahead of need.
 */
export function spareMoment({ inSight = false } = {}): Promise<void> {
  stepLater();
  return new Promise((resolve) => waiting[inSight ? 'inSight' : 'ahead'].push(resolve));
}

/** There is no spare moment until the returned function is called, since the user is waiting for something else. */
export function holdSpareMoments(): () => void {
  const release = () => {
    clearTimeout(timer);
    if (holds.delete(timer)) stepLater();
  };
  const timer = setTimeout(release, LONGEST_HOLD_MS);
  holds.add(timer);
  return release;
}

/** Returns how to cancel it. */
export function afterNextFrame(run: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const frame = requestAnimationFrame(() => {
    timer = setTimeout(run);
  });
  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}
