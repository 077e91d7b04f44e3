import { basename } from 'node:path';
import { checkoutAt, checkoutName } from '../../../client/checkouts.ts';
import { type InboxItem, type InboxKind, kindLabel, nameOf } from '../../../protocol/inbox.ts';
import { type AgentState, EXIT_UNKNOWN, type Pane } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import type { Staleness } from '../overview.ts';
import { fitted, type Line, lineWidth, type Span, type Style } from './line.ts';

const STATE_STYLES: Record<AgentState | InboxKind, Style> = {
  unknown: 'dim',
  idle: 'dim',
  working: 'busy',
  done: 'success',
  failed: 'failure',
  stalled: 'attention',
  blocked: 'attention',
  permission: 'attention',
  question: 'attention',
  auth: 'attention',
  unsent: 'attention',
  mail: 'attention',
  interrupted: 'attention',
};

export const RULE: Span = ['─', 'dim'];

export function stateLabel(pane: Pane & Staleness): Span {
  const label = lastStateLabel(pane);
  return pane.stale ? [`stale: ${label[0]}`, 'dim'] : label;
}

function lastStateLabel({ exitCode, state, reason, restorable, paused, killedForMemory }: Pane): Span {
  if (restorable) return ['restorable', 'attention'];
  if (paused && exitCode === null) return ['paused', 'attention'];
  if (killedForMemory && (!state || reason === 'crashed')) return ['killed for memory', 'failure'];
  if (exitCode === EXIT_UNKNOWN) return ['lost', 'failure'];
  if (exitCode !== null) return [`exited ${exitCode}`, exitCode === 0 ? 'dim' : 'failure'];
  if (state === null) return ['running', 'dim'];
  return [reason ? `${state} (${reason})` : state, STATE_STYLES[state]];
}

export const programOf = ({ agent, crashed, command }: Pane): string => agent ?? crashed ?? basename(command[0] ?? '');

/** The branch of a pane in a linked worktree, as in ` on fix-login`. */
export function onBranch({ cwd }: Pane, state: State): string {
  const checkout = checkoutAt(state, cwd);
  return checkout && !checkout.main ? ` on ${checkoutName(checkout)}` : '';
}

/** A time of day needs no timer to stay true, as an age would. */
export const clock = (iso: string): string => new Date(iso).toTimeString().slice(0, 5);

export const needYou = (count: number): string => `${count} ${count === 1 ? 'needs' : 'need'} you`;

/** The start of a text, on one line. */
export const gist = (text: string): string => text.slice(0, 400).replace(/\s+/g, ' ').trim();

export function inboxLines(items: (InboxItem & Staleness)[], { panes }: State): Line[] {
  const nameCols = items.some(({ id, task }) => task || id.includes('/')) ? 20 : 12;
  return items.map((item) => [
    [' '],
    ...fitted([[nameOf(item, panes), 'strong']], nameCols),
    [` ${kindLabel(item).padEnd(11)}`, item.stale ? 'dim' : STATE_STYLES[item.kind]],
    [item.stale ? 'stale ' : '', 'attention'],
    [gist(item.text)],
  ]);
}

/** Keys with what they do, as in `y allow  n deny`. */
export const keyHelp = (...pairs: (readonly [key: string, does: string])[]): Line =>
  pairs.flatMap(
    ([key, does], index): Line => [
      [`${index === 0 ? ' ' : '  '}${key}`, 'key'],
      [` ${does}`, 'dim'],
    ],
  );

export type KeyHint = readonly [key: string, does: string];

/** The first of the keys, as many as fit. */
export const keysThatFit = (keys: readonly KeyHint[], cols: number): Line =>
  keyHelp(...keys.filter((_, index) => lineWidth(keyHelp(...keys.slice(0, index + 1))) <= cols));
