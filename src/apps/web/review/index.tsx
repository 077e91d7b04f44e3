// The ways into checkouts and review. The shell loads this file at once, so the rest belongs behind `import()`.

import { FileDiff, GitBranchPlus, GitFork, Trash2, TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { clashWarnings, hasUnlistedCheckouts, repositoryAt } from '../../../client/checkouts.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useWorkbench } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { useSource } from '../app/store.ts';
import type { Workbench } from '../app/workbench.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { checkoutDialog, openDialog, openReview } from './state.ts';

export const Checkouts = deferred(async () => (await import('./Checkouts.tsx')).Checkouts);
export const Review = deferred(async () => (await import('./Review.tsx')).Review);
const Dialog = deferred(async () => (await import('./dialogs/Dialog.tsx')).Dialog);

export function CheckoutDialogs() {
  const open = useSource(checkoutDialog, ({ open }) => open);
  return open && <Dialog key={open.type} request={open} />;
}

export const isolatedAgent = (workbench: Workbench): MenuItem => ({
  title: 'New isolated agent',
  icon: GitBranchPlus,
  run: () => workbench.workspace && openDialog({ type: 'isolate', directory: workbench.workspace.path }),
});

export const checkoutsItem = (workbench: Workbench): MenuItem => ({
  title: 'Checkouts',
  icon: GitFork,
  run: () => workbench.showView('checkouts'),
});

export function registerReviewCommands(workbench: Workbench): void {
  const common = { section: 'Checkouts', available: () => workbench.project !== undefined };
  const home = () => workbench.workspace?.path ?? '/';
  workbench.commands.add(
    { ...common, ...isolatedAgent(workbench), id: 'isolate', detail: 'Or one prompt for several' },
    { ...common, ...checkoutsItem(workbench), id: 'checkouts', looks: true, detail: 'Branches and worktrees' },
    {
      ...common,
      id: 'review',
      looks: true,
      title: 'Review changes',
      icon: FileDiff,
      key: '.',
      run() {
        if (workbench.ui.getSnapshot().view === 'review') workbench.toggleView('review');
        else openReview(workbench, workbench.activePane?.cwd ?? home());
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
  const workbench = useWorkbench();
  const repository = useHost(({ state }) => repositoryAt(state, workspace.path));
  const unlisted = useHost(({ state, status }) => status === 'online' && hasUnlistedCheckouts(state, workspace.id));
  useEffect(() => {
    // The workspace may be no repository.
    if (unlisted) workbench.client.api.checkouts.list({ checkout: workspace.path }).catch(() => {});
  }, [workbench, unlisted, workspace.path]);

  const [first, ...more] = clashWarnings(repository);
  if (!first) return null;
  return (
    <button
      type="button"
      className="clash-warning"
      data-tone="attention"
      title={[first, ...more].join('\n')}
      onClick={() => workbench.showView('checkouts')}
    >
      <TriangleAlert />
      <span className="truncate">{first}</span>
      {more.length > 0 && <span>+{more.length}</span>}
    </button>
  );
}
