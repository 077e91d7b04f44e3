import { GitBranch } from 'lucide-react';
import type { Conversation } from '../../../protocol/conversation.ts';
import { useAgentName } from '../app/context.ts';
import { shortPath } from '../pane/facts.ts';

const lastName = (path: string) => path.split('/').at(-1);

/** Who had a conversation, and where. */
export function Facts({
  conversation,
  agent,
  place,
}: {
  conversation: Conversation;
  agent: boolean;
  place: 'name' | 'path' | null;
}) {
  const nameOf = useAgentName();
  const { cwd, worktree, forkOf, copyOnly } = conversation;
  return (
    <>
      {agent && <span>{nameOf(conversation.agent)}</span>}
      {place && cwd && (
        <span className="truncate" title={cwd}>
          {place === 'name' ? lastName(cwd) : shortPath(cwd)}
        </span>
      )}
      {worktree && (
        <span className="history-branch" title={worktree.path}>
          <GitBranch role="img" aria-label="Worktree" />
          <span className="truncate">{worktree.branch ?? lastName(worktree.path)}</span>
          {worktree.removed && <span>(removed)</span>}
        </span>
      )}
      {forkOf && !conversation.title.startsWith('Fork') && <span title={`Forked from ${forkOf}`}>fork</span>}
      {copyOnly && <span>copy only</span>}
    </>
  );
}
