// The ways into checkouts and review. The shell loads this file at once, so the rest belongs behind `import()`.

import { FileDiff, GitBranchPlus, GitFork, Trash2, TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { clashWarnings, hasUnlistedCheckouts, repositoryAt } from '../../../client/checkouts.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';
import { useSource } from '../app/store.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { checkoutDialog, openDialog, openReview } from './state.ts';

export const Checkouts = deferred(async () => (await import('./Checkouts.tsx')).Checkouts);
export const Review = deferred(async () => (await import('./Review.tsx')).Review);
const Dialog = deferred(async () => (await import('./dialogs/Dialog.tsx')).Dialog);

export function CheckoutDialogs() {
  const open = useSource(checkoutDialog, ({ open }) => open);
  return open && <Dialog key={open.type} request={open} />;
}

export const isolatedAgent = (hostSession: HostSession): MenuItem => ({
  title: 'New isolated agent',
  icon: GitBranchPlus,
  run: () => hostSession.workspace && openDialog({ type: 'isolate', directory: hostSession.workspace.path }),
});

export const checkoutsItem = (hostSession: HostSession): MenuItem => ({
  title: 'Checkouts',
  icon: GitFork,
  run: () => hostSession.showView('checkouts'),
});

export function registerReviewCommands(hostSession: HostSession): void {
  const common = { section: 'Checkouts', available: () => hostSession.project !== undefined };
  const home = () => hostSession.workspace?.path ?? '/';
  hostSession.commands.add(
    { ...common, ...isolatedAgent(hostSession), id: 'isolate', detail: 'Or one prompt for several' },
    { ...common, ...checkoutsItem(hostSession), id: 'checkouts', readOnly: true, detail: 'Branches and worktrees' },
    {
      ...common,
      id: 'review',
      readOnly: true,
      title: 'Review changes',
      icon: FileDiff,
      key: '.',
      run() {
        if (hostSession.ui.getSnapshot().view === 'review') hostSession.toggleView('review');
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
      onClick={() => hostSession.showView('checkouts')}
    >
      <TriangleAlert />
      <span className="truncate">{first}</span>
      {more.length > 0 && <span>+{more.length}</span>}
    </button>
  );
}
