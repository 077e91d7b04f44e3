import { Budgets, type BudgetsParts } from '../groups/budgets.ts';
import { Granter } from '../groups/grants.ts';
import { Groups, type GroupsParts } from '../groups/groups.ts';
import { openMailStore } from '../groups/mail-store.ts';
import { Mailbox } from '../groups/mailbox.ts';
import { Moves, type MovesParts } from '../groups/moves.ts';
import { GroupRecords } from '../groups/records.ts';
import { AgentTools, type ToolsParts } from '../groups/tools.ts';
import { postWaitingMail } from '../groups/waiting-mail.ts';
import type { Inbox } from '../inbox/inbox.ts';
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
    ...{ records, granter, budgets, groups },
    mailbox: new Mailbox({ ...parts, records, stored: openMailStore(store) }),
    moves: new Moves(parts),
    tools: new AgentTools({ ...parts, records, groups }),
  };
}
