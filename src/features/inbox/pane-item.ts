import type { AgentPane } from '../../agents/agents.ts';
import { OUTCOME } from '../../agents/outcome.ts';
import { shownAsk } from '../../agents/state/showing.ts';
import type { Pane } from '../../panes/pane.ts';
import { type InboxItem, isRequest } from '../../protocol/inbox.ts';
import { backgroundNote } from '../../protocol/pane.ts';
import type { Holdup } from '../prompts/prompt-queue.ts';
import { plainItem } from './inbox.ts';
import type { Notice } from './pane-notice.ts';
import { possibleAnswers, requestId } from './requests.ts';

/** The one item, if any, that follows from a pane's state and from its prompts that cannot go. */
export function itemOf(agentPane: AgentPane, holdup: Holdup | null): InboxItem | null {
  const { pane } = agentPane;
  const item = itemOfState(agentPane);
  if (!holdup) return item;
  const { why, needsLook, since, tickets: prompts } = holdup;
  if (item && (isRequest(item) || !needsLook)) return { ...item, prompts };
  const [id, text] = [`${pane.id}-unsent${since.toString(36)}`, `A prompt was not sent: ${why}.`];
  return plainItem({ ...plainFor(pane), id, kind: 'unsent', text, since: new Date(since).toISOString(), prompts });
}

export const itemOfNotice = (pane: Pane, { text, at }: Notice): InboxItem =>
  plainItem({
    ...plainFor(pane),
    id: `${pane.id}-notice${at.toString(36)}`,
    kind: 'notice',
    text,
    since: new Date(at).toISOString(),
  });

const plainFor = ({ id, marks }: Pane) => ({ pane: id, muted: marks.muted, where: null });

function itemOfState(agentPane: AgentPane): InboxItem | null {
  const { pane, tracker } = agentPane;
  const { verdict, tracked, followed } = tracker;
  const outcome = followed.unfinished?.wentDown ? followed.unfinished : OUTCOME.of(pane);
  const plain = plainFor(pane);
  if (outcome && verdict?.state !== 'blocked') {
    const { kind, text, at } = outcome;
    return plainItem({ ...plain, id: `${pane.id}-end${Date.parse(at).toString(36)}`, kind, text, since: at });
  }
  if (!verdict) return null;
  const { state, reason, message } = verdict;
  const id = requestId(agentPane) ?? `${pane.id}-${followed.state.since.toString(36)}`;
  const since = new Date(followed.state.since).toISOString();
  const hasEnded = state === 'done' || (state === 'failed' && !tracked.seen);
  if (state === 'stalled' || (hasEnded && !pane.marks.spokenFor)) {
    const text = [message, backgroundNote(pane.activity)].filter(Boolean).join('\n\n');
    return plainItem({ ...plain, id, kind: state, text, since, resetsAt: pane.activity.resetsAt });
  }
  if (state !== 'blocked') return null;
  const ask = shownAsk(tracked);
  return plainItem({
    ...plain,
    id,
    // An agent that does not say what it waits for still needs a person to look and decide.
    kind: reason === 'permission' || reason === 'auth' ? reason : 'question',
    text: message ?? '',
    ...(ask?.plan && { plan: true }),
    since,
    tool: ask?.tool ?? null,
    options: ask?.options ?? [],
    ...(ask?.descriptions && { descriptions: ask.descriptions }),
    answers: possibleAnswers(agentPane),
  });
}
