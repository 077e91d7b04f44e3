/** Keeps the repeats and the release of a key that is down from the terminal, which is about to get the focus. */
export function swallowRest(code: string): void {
  const done = new AbortController();
  const swallow = (event: KeyboardEvent) => {
    const rest = event.code === code && (event.repeat || event.type === 'keyup');
    if (rest) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (event.code === code && !event.repeat) done.abort();
  };
  for (const type of ['keydown', 'keyup'] as const)
    window.addEventListener(type, swallow, { capture: true, signal: done.signal });
}
