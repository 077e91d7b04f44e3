import { Pause } from 'lucide-react';
import type { Pane } from '../../../protocol/pane.ts';
import { useHost, useHostSession } from '../app/context.ts';

export function PausedNotice({ pane }: { pane: Pane }) {
  const hostSession = useHostSession();
  const group = useHost(({ state }) => pane.workspace && state.groups[pane.workspace]?.id);
  const resume = () =>
    group && hostSession.attempt(() => hostSession.client.api.groups.pause({ group, paused: false }));
  return (
    <div className="chip" role="status">
      <Pause data-tone="attention" />
      <span>Paused with its group.</span>
      <button data-changes type="button" className="button" onClick={resume}>
        Resume the group
      </button>
    </div>
  );
}
