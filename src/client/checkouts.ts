// What the workspaces, in a browser and in a terminal, read from the published repositories.

import type { CheckoutInfo, Repository } from '../protocol/checkout.ts';
import type { WorktreeSettings } from '../protocol/config.ts';
import type { Suggestion } from '../protocol/contract/checkouts.ts';
import type { Pane } from '../protocol/pane.ts';
import type { State } from '../protocol/state.ts';
import { listed, spelledOut } from '../protocol/text.ts';

type Named = Pick<CheckoutInfo, 'path' | 'branch'>;

/** The innermost of some checkouts that holds a path. */
export const holding = <T extends Pick<Named, 'path'>>(checkouts: T[], path: string): T | undefined =>
  checkouts.filter((each) => `${path}/`.startsWith(`${each.path}/`)).sort((a, b) => b.path.length - a.path.length)[0];

/** Every pane's checkout is asked for at every change, so they are indexed once for each state of the repositories. */
const indexes = new WeakMap<State['repositories'], Map<string, CheckoutInfo>>();

export function checkoutAt({ repositories }: Pick<State, 'repositories'>, path: string): CheckoutInfo | undefined {
  const byPath =
    indexes.get(repositories) ??
    new Map(Object.values(repositories).flatMap(({ checkouts }) => checkouts.map((each) => [each.path, each])));
  indexes.set(repositories, byPath);
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const checkout = byPath.get(path.slice(0, end));
    if (checkout) return checkout;
  }
  return undefined;
}

export function repositoryAt(state: State, path: string): Repository | undefined {
  const checkout = checkoutAt(state, path);
  return checkout && Object.values(state.repositories).find(({ checkouts }) => checkouts.includes(checkout));
}

/** Its branch or, on a detached HEAD, its folder. */
export const checkoutName = ({ branch, path }: Named): string => branch ?? path.slice(path.lastIndexOf('/') + 1);

/** One warning for each set of files that conflicts. With `of`, only for that checkout. `few` files are named. */
export function clashWarnings(
  repository: Repository | undefined,
  { of, few }: { of?: string; few?: number } = {},
): string[] {
  const { checkouts = [], clashes = [] } = repository ?? {};
  const byFiles = new Map<string, string[]>();
  for (const { between, files } of clashes.filter(({ between }) => !of || between.includes(of))) {
    const named = listed(files, few);
    byFiles.set(named, [...(byFiles.get(named) ?? []), ...between]);
  }
  return [...byFiles].map(([files, paths]) => {
    const names = checkouts.filter(({ path }) => paths.includes(path)).map(checkoutName);
    // The files come first, since a narrow place cuts the end off.
    return `${files} would conflict: ${new Intl.ListFormat('en-GB').format(names)}`;
  });
}

/** Whether a pane works outside its workspace's folder while no checkouts are published, as after a restart. */
export function hasUnlistedCheckouts(state: State, workspace: string): boolean {
  const home = state.workspaces[workspace];
  if (!home || checkoutAt(state, home.path)) return false;
  return Object.values(state.panes).some((pane) => pane.workspace === workspace && !holding([home], pane.cwd));
}

/** For an agent that is started in a branch's checkout, given the panes that are there. Null if no agent is. */
export function sharingWarning(branch: string, panes: Pick<Pane, 'name' | 'agent'>[]): string | null {
  const names = panes.flatMap(({ name, agent }) => (agent ? name : []));
  return names.length > 0 ? `${branch} is in use by ${listed(names)}, so these agents will share its files.` : null;
}

/** As the user is shown them before they agree. */
export const settingLines = (settings: WorktreeSettings): string[] =>
  Object.entries(settings).map(([key, value]) => `${key} = ${spelledOut(JSON.stringify(value))}`);

/** Says why settings are suggested. */
export function suggestionHeading({ settings, slowSeconds }: Suggestion): string {
  if (slowSeconds === undefined) return 'This project has no settings for checkouts. Its files suggest these:';
  const rerun = settings.setup_files ? ', and run the set-up again only when one of these files changes' : '';
  return `The last set-up took ${slowSeconds} s. These settings keep a checkout ready for the next task${rerun}:`;
}

export const UNTRUSTED = 'The [worktrees] settings in paddock.toml do not apply until you have run `paddock trust`.';

/** A workspace may be a folder inside its checkout. This is the same folder in another one. */
export const folderIn = (checkouts: Named[], { path }: Named, workspace: string | undefined): string => {
  const home = workspace && holding(checkouts, workspace);
  return home ? path + workspace.slice(home.path.length) : path;
};
