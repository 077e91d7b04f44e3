import { memoryIsLow } from '../platform/memory.ts';
import type { Services } from './services/index.ts';

const CHECK_MS = 2000;

/** Parking a pane that is printing would only have it restored at once. */
const QUIET_MS = 1500;

/** Gives memory back while the machine is short of it. It looks only while there is some to give, so never when idle. */
export function relieveMemoryPressure({ panes, history, settings, feed }: Services): void {
  let timer: NodeJS.Timeout | undefined;
  const arm = () => {
    if (!timer) timer = setTimeout(check, CHECK_MS);
  };
  function check(): void {
    timer = undefined;
    if (memoryIsLow(settings.current.low_memory_mb)) {
      for (const pane of panes.all) pane.parkIfQuietFor(QUIET_MS);
      void history.index.rest();
    }
    if (
      history.index.isRunning ||
      panes.all.some(({ screen, audience }) => !screen.parked && audience.viewers.size === 0)
    )
      arm();
  }
  for (const pane of panes.all) pane.on('flowed', arm);
  panes.on('added', (pane) => pane.on('flowed', arm));
  feed.subscribe(({ collection }) => collection === 'history' && arm());
}
