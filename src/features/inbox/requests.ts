// The request that a pane shows, and how each answer to it would be delivered.

import type { Delivery, Request } from '../../agents/adapter.ts';
import type { AgentPane } from '../../agents/agents.ts';
import { lookAtBox } from '../../agents/listening/box.ts';
import { squeezed } from '../../agents/prompt-box.ts';
import { phaseOf } from '../../agents/state/phase.ts';
import { shownAsk } from '../../agents/state/showing.ts';
import { screenText } from '../../panes/observe.ts';
import type { Answer } from '../../protocol/inbox.ts';

const MOST_WORDS = 200;

const SAMPLES: Answer[] = [
  { type: 'allow' },
  { type: 'allow-conversation' },
  { type: 'deny' },
  { type: 'option', index: 0 },
  { type: 'text', text: 'text' },
];

export const requestId = ({ pane, tracker }: AgentPane): string | null =>
  tracker.tracked.showing && `${pane.id}-${tracker.tracked.showing.serial}`;

/** Whether an id is that of a request that this pane shows, or once did. */
export const hasAsked = ({ tracker }: AgentPane, id: string): boolean =>
  Number(/-(\d+)$/.exec(id)?.[1]) <= tracker.tracked.serial;

/** Why keys could land somewhere other than on the request as it opened, or null if they cannot. */
function whyNoKeys({ tracker: { tracked, followed, inForeground } }: AgentPane): string | null {
  if (!inForeground) return 'the agent is not in the foreground';
  if (tracked.showing?.touched || shownAsk(tracked)?.touched) return 'someone has typed into the pane since it opened';
  if (followed.draft.length > 0) return 'its prompt box may hold a draft, which the keys could join';
  return tracked.asks.length > 1 ? 'the agent has several requests open' : null;
}

/** Why the screen does not bear out that the request is what keys would reach, or null if it does. */
export function whyNotOnScreen({ tracker, pane }: AgentPane): string | null {
  if (typeof lookAtBox(tracker) !== 'string') return 'the agent shows its prompt box, and not that request';
  const ask = shownAsk(tracker.tracked);
  const screen = squeezed(screenText(pane));
  // A dialog words a request in its own way, and cuts a long one short.
  const words = (ask?.options?.[0] ?? ask?.text ?? phaseOf(tracker.tracked).message)?.match(/[\p{L}\p{N}]{3,}/gu);
  const isShown = ask?.plan || !words || words.slice(0, MOST_WORDS).some((word) => screen.includes(word));
  return isShown ? null : 'that request is not on its screen';
}

/** How to deliver an answer to the request that is showing, or why that cannot be done safely. */
export function planAnswer(agentPane: AgentPane, answer: Answer): Delivery | { unsafe: string } {
  const { tracked } = agentPane.tracker;
  const { kind = null, message = null } = phaseOf(tracked);
  const ask = shownAsk(tracked);
  const request: Request = { kind: ask?.kind ?? kind, message, ask };
  const exists = answer.type !== 'option' || answer.index < (ask?.options?.length ?? 0);
  const delivery = exists && agentPane.tracker.adapter?.answer?.(request, answer);
  if (!delivery) return { unsafe: 'Paddock has no safe way to give this agent that answer' };
  const unsafe = 'keys' in delivery && whyNoKeys(agentPane);
  return unsafe ? { unsafe } : delivery;
}

export const possibleAnswers = (agentPane: AgentPane): Answer['type'][] =>
  agentPane.tracker.tracked.showing?.attempted
    ? []
    : SAMPLES.filter((answer) => !('unsafe' in planAnswer(agentPane, answer))).map(({ type }) => type);
