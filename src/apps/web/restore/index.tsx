// Bringing panes back. The shell loads this file at once, so anything heavy belongs behind `import()`.

import { RotateCcw, X } from 'lucide-react';
import { useState } from 'react';
import type { Pane } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { age } from '../../../protocol/text.ts';
import { useHost, useOnline, useWorkbench } from '../app/context.ts';
import type { Workbench } from '../app/workbench.ts';
import { matching } from '../commands/matching.ts';
import { shortPath } from '../pane/facts.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { useSubmit } from '../ui/submit.ts';

const restorableIn = ({ panes }: State) => Object.values(panes).filter(({ restorable }) => restorable).length;

export const panesCount = (count: number) => (count === 1 ? '1 pane' : `${count} panes`);

/** The one offer for all the panes that the machine took with it. */
export function RestoreOffer() {
  const workbench = useWorkbench();
  const count = useHost(({ state }) => restorableIn(state));
  const online = useOnline();
  const [dismissed, setDismissed] = useState(false);
  if (dismissed && count === 0) setDismissed(false);
  if (count === 0 || dismissed || !online || workbench.popout || workbench.observing) return null;
  return (
    <div className="chip restore-offer" role="status">
      <RotateCcw data-tone="attention" />
      <span>{panesCount(count)} ended when the machine went down.</span>
      <button type="button" className="button primary" onClick={() => workbench.openDialog({ type: 'restore' })}>
        Restore…
      </button>
      <IconButton icon={X} label="Not now" onClick={() => setDismissed(true)} />
    </div>
  );
}

export function RestoreNotice({ pane }: { pane: Pane }) {
  const workbench = useWorkbench();
  const { busy, error, submit } = useSubmit();
  const restore = submit(async () => {
    const [restored] = await workbench.client.api.restore.run({ panes: [pane.id] });
    if (restored?.error) throw new Error(restored.error);
    workbench.ui.update({ notice: restored?.notice ?? null });
    if (document.activeElement === document.body || document.activeElement?.closest('.restore-notice'))
      workbench.reveal(pane);
  });
  return (
    <div className="chip restore-notice">
      <RotateCcw />
      <span role={error ? 'alert' : undefined} data-tone={error ? 'failure' : undefined}>
        {error ?? 'Ended with the machine.'}
      </span>
      <button
        type="button"
        className="button"
        data-changes
        aria-label={`Restore ${pane.name}`}
        aria-disabled={busy}
        onClick={restore}
      >
        Restore
      </button>
    </div>
  );
}

export function registerRestoreCommands(workbench: Workbench): void {
  const reopen = (id: string) =>
    workbench.attempt(async () => {
      const { pane, notice } = await workbench.client.api.restore.reopen({ pane: id });
      workbench.ui.update({ notice });
      workbench.reveal(pane);
    });
  const closed = () =>
    Object.values(workbench.state.closed)
      .sort((a, b) => b.closedAt.localeCompare(a.closedAt))
      .map(({ id, name, agent, cwd, closedAt }) => ({
        id,
        title: `Reopen ${name}`,
        icon: RotateCcw,
        detail: `${agent ? (workbench.ui.getSnapshot().agentNames[agent] ?? agent) : 'Shell'} · ${shortPath(cwd)} · closed ${age(closedAt)} ago`,
        run: () => reopen(id),
      }));
  workbench.commands.addSource({
    id: 'closed',
    title: 'Recently closed',
    search: (query) => matching(closed(), query),
  });
  workbench.commands.add({
    id: 'restore',
    section: 'Workspace',
    title: 'Restore panes',
    icon: RotateCcw,
    available: () => restorableIn(workbench.state) > 0,
    run: () => workbench.openDialog({ type: 'restore' }),
  });
}
