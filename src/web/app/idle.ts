/** Long enough for input and a frame to pass between two steps. */
const GAP_MS = 30;

let last = Promise.resolve();

/** Resolves in a task of its own, after those who asked earlier, so that many small jobs never make one long task. */
export function spareMoment(): Promise<void> {
  last = last.then(() => new Promise((resolve) => setTimeout(resolve, GAP_MS)));
  return last;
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
