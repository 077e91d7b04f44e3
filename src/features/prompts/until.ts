import type { AgentPane } from '../../agents/agents.ts';

/** Resolves to true once `holds` does, and to false if the time runs out, the pane closes or the caller leaves first. */
export function until(
  { pane, tracker }: AgentPane,
  holds: () => boolean,
  limit: number | AbortSignal,
): Promise<boolean> {
  const signal = typeof limit === 'number' ? AbortSignal.timeout(limit) : limit;
  return new Promise((resolve) => {
    const finish = (result: boolean) => {
      tracker.off('changed', check);
      pane.off('closed', giveUp).off('recorded', check);
      signal.removeEventListener('abort', giveUp);
      pane.watchers--;
      resolve(result);
    };
    const check = () => {
      if (holds()) finish(true);
    };
    const giveUp = () => finish(false);
    pane.watchers++;
    pane.pump?.wake();
    tracker.on('changed', check);
    pane.on('closed', giveUp).on('recorded', check);
    signal.addEventListener('abort', giveUp);
    if (pane.closed || signal.aborted) giveUp();
    else check();
  });
}
