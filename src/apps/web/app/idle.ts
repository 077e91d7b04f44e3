/** Long enough for input and a frame to pass between two steps. */
const GAP_MS = 30;

/** A screen should have opened by then, and a slow server must not hold up all else. */
const LONGEST_HOLD_MS = 500;

const holds = new Set<{ inSight: boolean }>();
const waiting = { inSight: [] as (() => void)[], ahead: [] as (() => void)[] };
let due = false;

function stepLater(): void {
  if (!due) setTimeout(step, GAP_MS);
  due = true;
}

function step(): void {
  due = false;
  if ([...holds].some(({ inSight }) => inSight)) return;
  const next = waiting.inSight.shift() ?? (holds.size === 0 ? waiting.ahead.shift() : undefined);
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

/** Puts off what is done ahead of need, and with `inSight` the rest too, while the user waits. Returns how to end that. */
export function holdSpareMoments({ inSight = false } = {}): () => void {
  const hold = { inSight };
  const release = () => {
    clearTimeout(timer);
    if (holds.delete(hold)) stepLater();
  };
  const timer = setTimeout(release, LONGEST_HOLD_MS);
  holds.add(hold);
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
