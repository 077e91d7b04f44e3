import { Pause } from 'lucide-react';
import type { Pane } from '../../../protocol/pane.ts';
import { useHost, useWorkbench } from '../app/context.ts';

export function PausedNotice({ pane }: { pane: Pane }) {
  const workbench = useWorkbench();
  const group = useHost(({ state }) => state.groups[pane.workspace ?? '']?.id);
  const resume = () => group && workbench.attempt(() => workbench.client.api.groups.pause({ group, paused: false }));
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
