// What the workspaces, in a browser and in a terminal, read from the published repositories.

import type { CheckoutInfo, Clash, Repository } from '../protocol/checkout.ts';
import type { State } from '../protocol/state.ts';
import { listed } from '../protocol/text.ts';

type Named = Pick<CheckoutInfo, 'path' | 'branch'>;

/** The innermost of some checkouts that holds a path. */
export const holding = <T extends Pick<Named, 'path'>>(checkouts: T[], path: string): T | undefined =>
  checkouts.filter((each) => `${path}/`.startsWith(`${each.path}/`)).sort((a, b) => b.path.length - a.path.length)[0];

export const checkoutAt = ({ repositories }: State, path: string): CheckoutInfo | undefined =>
  holding(
    Object.values(repositories).flatMap(({ checkouts }) => checkouts),
    path,
  );

export function repositoryAt(state: State, path: string): Repository | undefined {
  const checkout = checkoutAt(state, path);
  return checkout && Object.values(state.repositories).find(({ checkouts }) => checkouts.includes(checkout));
}

/** Its branch or, on a detached HEAD, its folder. */
export const checkoutName = ({ branch, path }: Named): string => branch ?? path.slice(path.lastIndexOf('/') + 1);

export function clashText({ checkouts }: Repository, { between, files }: Clash, few?: number): string {
  const names = between.map((path) => checkoutName(holding(checkouts, path) ?? { path, branch: null }));
  // The files come first, since a narrow place cuts the end off.
  return `${listed(files, few)} would conflict: ${names.join(' and ')}`;
}

/** Whether a pane works outside its workspace's folder while no checkouts are published, as after a restart. */
export function hasUnlistedCheckouts(state: State, workspace: string): boolean {
  const home = state.workspaces[workspace];
  if (!home || checkoutAt(state, home.path)) return false;
  return Object.values(state.panes).some((pane) => pane.workspace === workspace && !holding([home], pane.cwd));
}

export const UNTRUSTED = 'The [worktrees] settings in paddock.toml do not apply until you have run `paddock trust`.';

/** A workspace may be a folder inside its checkout. This is the same folder in another one. */
export const folderIn = (checkouts: Named[], { path }: Named, workspace: string): string =>
  path + workspace.slice(holding(checkouts, workspace)?.path.length ?? workspace.length);
