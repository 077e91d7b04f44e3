import type { Client } from '../../../client/client.ts';
import { ON_SERVERS_MACHINE } from '../app/device.ts';

/** Asking starts each agent's CLI, so it waits until nobody has touched the page for this long. */
const IDLE_MS = 90_000;

/** Has the server ask for quotas once, so that a first look finds figures. Returns how to cancel that. */
export function warmUpWhenIdle(client: Client): (() => void) | undefined {
  if (!ON_SERVERS_MACHINE) return undefined;
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    listening.abort();
    clearTimeout(timer);
  };
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      stop();
      client.api.usage.warmUp({}).catch(() => {});
    }, IDLE_MS);
  };
  for (const type of ['keydown', 'pointerdown'])
    window.addEventListener(type, wait, { capture: true, signal: listening.signal });
  wait();
  return stop;
}
