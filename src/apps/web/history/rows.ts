import type { ScrollbackHit } from '../../../protocol/contract/history.ts';
import type { Conversation, Excerpt, Hit } from '../../../protocol/conversation.ts';

/** One line of the list. */
export type Row = { key: string } & (
  | { type: 'group'; id: string; title: string; count: number; collapsed: boolean }
  | { type: 'conversation'; conversation: Conversation; title: Excerpt; matches: number | null }
  | { type: 'excerpt'; conversation: Conversation; position: number; excerpt: Excerpt }
  | { type: 'scrollback'; hit: ScrollbackHit; excerpt: Excerpt }
);

export const conversationKey = (id: string): string => `conversation ${id}`;

export interface Arrangement {
  /** Gives each agent's title. Without it, conversations make one list. */
  groupBy: ((agent: string) => string) | null;
  collapsed: string[];
}

function rowsOfConversation(conversation: Conversation | Hit): Row[] {
  const { excerpts, matches } = 'excerpts' in conversation ? conversation : { excerpts: [], matches: null };
  const title = excerpts.find(({ position }) => position === null) ?? { text: conversation.title, marks: [] };
  return [
    { key: conversationKey(conversation.id), type: 'conversation', conversation, title, matches },
    ...excerpts.flatMap(({ position, ...excerpt }): Row[] =>
      position === null
        ? []
        : [{ key: `${position} ${conversation.id}`, type: 'excerpt', conversation, position, excerpt }],
    ),
  ];
}

/** Groups are in the order of their titles, so that none moves from under the pointer. */
export function rowsOf(
  conversations: Conversation[],
  panes: ScrollbackHit[],
  { groupBy, collapsed }: Arrangement,
): Row[] {
  const group = <Item>(id: string, title: string, items: Item[], rowsOfItem: (item: Item) => Row[]): Row[] => {
    if (items.length === 0) return [];
    const heading: Row = {
      key: `group ${id}`,
      type: 'group',
      id,
      title,
      count: items.length,
      collapsed: collapsed.includes(id),
    };
    return heading.collapsed ? [heading] : [heading, ...items.flatMap(rowsOfItem)];
  };
  const live = group(':panes', 'In open panes', panes, (hit) =>
    hit.excerpts.slice(-1).map((excerpt) => ({ key: `pane ${hit.pane}`, type: 'scrollback', hit, excerpt })),
  );
  if (!groupBy) {
    const saved = live.length > 0 ? group(':saved', 'Conversations', conversations, rowsOfConversation) : undefined;
    return [...live, ...(saved ?? conversations.flatMap(rowsOfConversation))];
  }
  const agents = [...new Set(conversations.map(({ agent }) => agent))].sort((a, b) =>
    groupBy(a).localeCompare(groupBy(b)),
  );
  const of = (id: string) => conversations.filter(({ agent }) => agent === id);
  return [...live, ...agents.flatMap((id) => group(id, groupBy(id), of(id), rowsOfConversation))];
}
