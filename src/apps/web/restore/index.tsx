// Bringing panes back. The shell loads this file at once, so anything heavy belongs behind `import()`.

import { RotateCcw, X } from 'lucide-react';
import { useState } from 'react';
import { briefLabel } from '../../../client/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { age } from '../../../protocol/text.ts';
import { useHost, useHostSession, useOnline } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { matching } from '../commands/matching.ts';
import { shortPath } from '../pane/facts.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { useSubmit } from '../ui/submit.ts';

const restorableIn = ({ panes }: State) => Object.values(panes).filter(({ restorable }) => restorable).length;

export const panesCount = (count: number) => (count === 1 ? '1 pane' : `${count} panes`);

/** The one offer for all the panes that the machine took with it. */
export function RestoreOffer() {
  const hostSession = useHostSession();
  const count = useHost(({ state }) => restorableIn(state));
  const online = useOnline();
  const [dismissed, setDismissed] = useState(false);
  if (dismissed && count === 0) setDismissed(false);
  if (count === 0 || dismissed || !online || hostSession.popout || hostSession.observing) return null;
  return (
    <div className="chip restore-offer" role="status">
      <RotateCcw data-tone="attention" />
      <span>{panesCount(count)} ended when the machine went down.</span>
      <button type="button" className="button primary" onClick={() => hostSession.openDialog({ type: 'restore' })}>
        Restore…
      </button>
      <IconButton icon={X} label="Not now" onClick={() => setDismissed(true)} />
    </div>
  );
}

export function RestoreNotice({ pane }: { pane: Pane }) {
  const hostSession = useHostSession();
  const { busy, error, submit } = useSubmit();
  const restore = submit(async () => {
    const [restored] = await hostSession.client.api.restore.run({ panes: [pane.id] });
    if (restored?.error) throw new Error(restored.error);
    hostSession.ui.update({ notice: restored?.notice ?? null });
    if (document.activeElement === document.body || document.activeElement?.closest('.restore-notice'))
      hostSession.reveal(pane);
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
        aria-label={`Restore ${briefLabel(pane)}`}
        aria-disabled={busy}
        onClick={restore}
      >
        Restore
      </button>
    </div>
  );
}

export function registerRestoreCommands(hostSession: HostSession): void {
  const reopen = (id: string) =>
    hostSession.attempt(async () => {
      const { pane, notice } = await hostSession.client.api.restore.reopen({ pane: id });
      hostSession.ui.update({ notice });
      hostSession.reveal(pane);
    });
  const closed = () =>
    Object.values(hostSession.state.closed)
      .sort((a, b) => b.closedAt.localeCompare(a.closedAt))
      .map(({ id, name, agent, cwd, closedAt }) => ({
        id,
        title: `Reopen ${name}`,
        icon: RotateCcw,
        detail: `${agent ? (hostSession.ui.getSnapshot().agentNames[agent] ?? agent) : 'Shell'} · ${shortPath(cwd)} · closed ${age(closedAt)} ago`,
        run: () => reopen(id),
      }));
  hostSession.commands.addSource({
    id: 'closed',
    title: 'Recently closed',
    search: (query) => matching(closed(), query),
  });
  hostSession.commands.add({
    id: 'restore',
    section: 'Workspace',
    title: 'Restore panes',
    icon: RotateCcw,
    available: () => restorableIn(hostSession.state) > 0,
    run: () => hostSession.openDialog({ type: 'restore' }),
  });
}
