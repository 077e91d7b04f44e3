// The ways into checkouts and review. The shell loads this file at once, so the rest belongs behind `import()`.

import { FileDiff, Trash2, TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { clashWarnings, hasUnlistedCheckouts, repositoryAt } from '../../../client/checkouts.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';
import { useSource } from '../app/store.ts';
import { checkoutDialog, openDialog, openReview } from './state.ts';

export const Review = deferred(async () => (await import('./Review.tsx')).Review);
const Dialog = deferred(async () => (await import('./dialogs/Dialog.tsx')).Dialog);

export function CheckoutDialogs() {
  const open = useSource(checkoutDialog, ({ open }) => open);
  return open && <Dialog key={open.type} request={open} />;
}

export function registerReviewCommands(hostSession: HostSession): void {
  const common = { section: 'Checkouts', available: () => hostSession.project !== undefined };
  const home = () => hostSession.workspace?.path ?? '/';
  hostSession.commands.add(
    {
      ...common,
      id: 'review',
      readOnly: true,
      title: 'Review changes',
      icon: FileDiff,
      key: '.',
      run() {
        const { view } = hostSession.ui.getSnapshot();
        if (view === 'review' || view === 'task') hostSession.showView(null);
        else openReview(hostSession, hostSession.activePane?.cwd ?? home());
      },
    },
    {
      ...common,
      id: 'trash',
      title: 'Trash',
      detail: 'Removed checkouts and tasks, and discarded changes',
      icon: Trash2,
      run: () => openDialog({ type: 'trash', directory: home() }),
    },
  );
}

/** Sits in the header, where it takes no room from the panes. */
export function ClashWarning({ workspace }: { workspace: Workspace }) {
  const hostSession = useHostSession();
  const repository = useHost(({ state }) => repositoryAt(state, workspace.path));
  const unlisted = useHost(({ state, status }) => status === 'online' && hasUnlistedCheckouts(state, workspace.id));
  useEffect(() => {
    // The workspace may be no repository.
    if (unlisted) hostSession.client.api.checkouts.list({ checkout: workspace.path }).catch(() => {});
  }, [hostSession, unlisted, workspace.path]);

  const [first, ...more] = clashWarnings(repository);
  if (!first) return null;
  return (
    <button
      type="button"
      className="clash-warning"
      data-tone="attention"
      title={[first, ...more].join('\n')}
      onClick={() => hostSession.showView('board', { tab: 'tasks' })}
    >
      <TriangleAlert />
      <span className="truncate">{first}</span>
      {more.length > 0 && <span>+{more.length}</span>}
    </button>
  );
}
