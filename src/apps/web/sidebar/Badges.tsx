import { Check, CircleAlert, CircleX } from 'lucide-react';
import { toneOfItem } from '../../../client/status.ts';
import { type InboxItem, needsAttention } from '../../../protocol/inbox.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostList } from '../app/context.ts';
import { allPanesOf, grouping } from '../app/selectors.ts';

const BADGES = [
  { tone: 'attention', Icon: CircleAlert, word: 'waiting' },
  { tone: 'failure', Icon: CircleX, word: 'failed' },
  { tone: 'success', Icon: Check, word: 'done' },
];

const itemsOf = grouping<InboxItem>(({ pane }) => pane);
const mailOf = grouping<InboxItem>(({ mail }) => mail?.workspace ?? null);
const withoutPane = grouping<InboxItem>(({ task, pane }) => (task && !pane ? 'all' : null));

/** Counts a workspace's part of the inbox. */
export function Badges({ workspace }: { workspace: Workspace }) {
  const tones: string[] = useHostList(({ state }) =>
    [
      ...allPanesOf(state.panes, workspace.id).flatMap(({ id }) => itemsOf(state.inbox, id)),
      ...mailOf(state.inbox, workspace.id),
      ...withoutPane(state.inbox, 'all').filter(({ task }) => task && state.tasks[task.id]?.project === workspace.path),
    ]
      .filter(needsAttention)
      .map(toneOfItem),
  );
  return BADGES.map(({ tone, Icon, word }) => {
    const count = tones.filter((known) => known === tone).length;
    return (
      count > 0 && (
        <span key={tone} className="count" data-tone={tone} title={`${count} ${word}`}>
          <Icon />
          {count}
          <span className="unseen"> {word}</span>
        </span>
      )
    );
  });
}
