import type { Main } from '../../protocol/group.ts';
import { type InboxItem, inboxOrder, isListed, needsAttention } from '../../protocol/inbox.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { isShowable } from './listing.ts';

/** The panes of one workspace. Every pane but the main one is a worker, whoever started it. */
export interface Roster {
  /** The group's record, which outlasts the pane. */
  record: Main | null;
  main: Pane | undefined;
  /** Oldest first, so that a new pane changes no number. */
  workers: Pane[];
}

/** An assistant belongs to no workspace. Its pane joins the workers as a `guest`, for as long as it is selected. */
export function rosterOf({ panes, groups }: State, workspace: string | undefined, guest?: string): Roster {
  const record = (workspace && groups[workspace]?.main) || null;
  const own = Object.values(panes).filter(
    (pane) => (pane.assistant ? pane.id === guest : pane.workspace === workspace) && isShowable(pane),
  );
  return {
    record,
    main: own.find(({ id }) => id === record?.pane),
    workers: own
      .filter(({ id }) => id !== record?.pane)
      .sort((a, b) => Number(!a.workspace) - Number(!b.workspace) || a.createdAt.localeCompare(b.createdAt)),
  };
}

/** What needs the user, in any workspace, most pressing first. */
export const waitingIn = ({ inbox }: State): InboxItem[] => inboxOrder(Object.values(inbox).filter(needsAttention));

/** With the work that has been seen, and still waits to be merged. */
export const listedIn = ({ inbox }: State): InboxItem[] => inboxOrder(Object.values(inbox).filter(isListed));
