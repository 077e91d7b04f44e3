import { memoryIsLow } from '../platform/memory.ts';
import type { Services } from './services/index.ts';

const CHECK_MS = 2000;

/** Parking a pane that is printing would only have it restored at once. */
const QUIET_MS = 1500;

/** Each reserves memory, so a burst of new panes could use up a limit on the process before any has gone quiet. */
const MOST_ENGINES = 200;

/**
 * Gives memory back while the machine is short of it, or while very many panes hold some. It looks only while there is
 * some to give, so never when idle.
 */
export function relieveMemoryPressure({ panes, history, settings, feed }: Services): void {
  let timer: NodeJS.Timeout | undefined;
  const arm = () => {
    if (!timer) timer = setTimeout(check, CHECK_MS);
  };
  function check(): void {
    timer = undefined;
    const isLow = memoryIsLow(settings.current.low_memory_mb);
    const unparked = panes.all.filter(({ screen }) => !screen.parked);
    if (isLow || unparked.length > MOST_ENGINES) for (const pane of unparked) pane.parkIfQuietFor(QUIET_MS);
    if (isLow) void history.index.rest();
    if (
      history.index.isRunning ||
      unparked.some(({ screen, audience }) => !screen.parked && audience.viewers.size === 0)
    )
      arm();
  }
  for (const pane of panes.all) pane.on('flowed', arm);
  panes.on('added', (pane) => pane.on('flowed', arm));
  feed.subscribe(({ collection }) => collection === 'history' && arm());
}
