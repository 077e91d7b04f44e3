import { Budgets, type BudgetsParts } from '../features/groups/budgets.ts';
import { Granter } from '../features/groups/grants.ts';
import { Groups, type GroupsParts } from '../features/groups/groups.ts';
import { openMailStore } from '../features/groups/mail-store.ts';
import { Mailbox } from '../features/groups/mailbox.ts';
import { Moves, type MovesParts } from '../features/groups/moves.ts';
import { GroupRecords } from '../features/groups/records.ts';
import { AgentTools, type ToolsParts } from '../features/groups/tools.ts';
import { postWaitingMail } from '../features/groups/waiting-mail.ts';
import type { Inbox } from '../features/inbox/inbox.ts';
import type { Store } from '../platform/store.ts';
import type { Group } from '../protocol/group.ts';

type Parts = Omit<
  GroupsParts & BudgetsParts & MovesParts & ToolsParts,
  'table' | 'records' | 'granter' | 'budgets' | 'groups'
>;

/** The panes of earlier servers must have been adopted. */
export function createGroupServices(parts: Parts, store: Store, inbox: Inbox) {
  const table = store.table<Group>('groups');
  const records = new GroupRecords({ ...parts, table });
  const granter = new Granter(parts.settings, store.table('trust'));
  const budgets = new Budgets({ ...parts, records });
  const groups = new Groups({ ...parts, table, records, granter, budgets });
  postWaitingMail(parts.feed, inbox);
  return {
    records,
    granter,
    budgets,
    groups,
    mailbox: new Mailbox({ ...parts, records, stored: openMailStore(store) }),
    moves: new Moves(parts),
    tools: new AgentTools({ ...parts, records, groups }),
  };
}
