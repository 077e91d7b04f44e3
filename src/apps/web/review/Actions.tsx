import {
  Ellipsis,
  FolderTree,
  GitCommitHorizontal,
  GitCompareArrows,
  GitMerge,
  GitPullRequest,
  SquareTerminal,
  Trash2,
  Upload,
} from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { checkoutName, folderIn } from '../../../client/checkouts.ts';
import type { CheckoutInfo, Repository } from '../../../protocol/checkout.ts';
import { useDevice, useHostSession, useUi } from '../app/context.ts';
import { launchers } from '../pane/Launch.tsx';
import { browseFiles } from '../side-panel/index.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { useResult } from '../ui/result.ts';
import { push } from './actions.ts';
import { ShortButton } from './elements.tsx';
import { type CheckoutAction, openDialog } from './state.ts';

interface Props {
  repository: Repository;
  checkout: CheckoutInfo;
  /** Gives Commit a button of its own. */
  committing?: boolean;
  /** For a task's checkout: the task's own menu, which has its pull request, its merge and its removal. */
  taskMenu?: { label: string; sections: MenuItem[][] };
  /** Buttons that go before the menus. */
  children?: ReactNode;
}

/** What can be done with a checkout, wherever it is shown. */
export function Actions({ repository, checkout, committing, taskMenu, children }: Props) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const agents = useUi(({ agents }) => agents);
  const phone = useDevice(({ phone }) => phone);
  const { value: hasGh } = useResult(useCallback(() => api.checkouts.canOpenPullRequest({}), [api]));
  const name = checkoutName(checkout);
  const { main, error, uncommitted, ahead, branch } = checkout;
  const folder = folderIn(repository.checkouts, checkout, hostSession.workspace?.path);
  const ask = (type: CheckoutAction) => () => openDialog({ type, checkout });
  const offer = (when: unknown, item: MenuItem) => (when && !error ? [item] : []);
  const sections = [
    [
      ...offer(uncommitted && !committing, { title: 'Commit…', icon: GitCommitHorizontal, run: ask('commit') }),
      ...offer(branch, { title: 'Push', icon: Upload, run: () => push(hostSession, checkout) }),
      ...offer(branch && hasGh && !taskMenu, {
        title: 'Open a pull request…',
        icon: GitPullRequest,
        run: ask('pull-request'),
      }),
    ],
    [
      ...offer(!phone, { title: 'Browse its files', icon: FolderTree, run: () => browseFiles(hostSession, folder) }),
      ...offer(true, { title: 'Change the base…', icon: GitCompareArrows, run: ask('base') }),
    ],
    ...(taskMenu?.sections ?? [main ? [] : [{ title: 'Remove…', icon: Trash2, run: ask('remove') }]]),
  ];

  if (hostSession.observing) return children;
  return (
    <>
      {committing && uncommitted > 0 && (
        <ShortButton icon={GitCommitHorizontal} title="Commit" onClick={ask('commit')} />
      )}
      {ahead > 0 && !main && !taskMenu && (
        <ShortButton icon={GitMerge} title="Merge" aria-label={`Merge ${name}`} onClick={ask('merge')} />
      )}
      {children}
      {!error && (
        <Menu icon={SquareTerminal} label={`Launch in ${name}`} sections={[launchers(hostSession, agents, folder)]} />
      )}
      <Menu icon={Ellipsis} label={taskMenu?.label ?? `More for ${name}`} sections={sections} />
    </>
  );
}
