import type { Watched } from '../agents/agents.ts';
import { shownAsk } from '../agents/state/showing.ts';
import type { InboxItem } from '../protocol/inbox.ts';
import { backgroundNote } from '../protocol/pane.ts';
import { possibleAnswers, requestId } from './requests.ts';

/** The one item, if any, that follows from a pane's state. */
export function itemOf(watched: Watched): InboxItem | null {
  const { pane, tracker } = watched;
  const { verdict, tracked, followed } = tracker;
  const { outcome, muted } = pane.record;
  const plain = { pane: pane.id, tool: null, options: [], answers: [], resetsAt: null, muted, snoozedUntil: null };
  if (outcome) {
    const { kind, text, at } = outcome;
    return { ...plain, id: `${pane.id}-end${Date.parse(at).toString(36)}`, kind, text, since: at };
  }
  if (!verdict) return null;
  const { state, reason, message } = verdict;
  const id = requestId(watched) ?? `${pane.id}-${followed.state.since.toString(36)}`;
  const since = new Date(followed.state.since).toISOString();
  if (state === 'done' || state === 'stalled' || (state === 'failed' && !tracked.seen)) {
    const text = [message, backgroundNote(pane.activity)].filter(Boolean).join('\n\n');
    return { ...plain, id, kind: state, text, since, resetsAt: pane.activity.resetsAt };
  }
  if (state !== 'blocked') return null;
  const ask = shownAsk(tracked);
  return {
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
    answers: possibleAnswers(watched),
  };
}
