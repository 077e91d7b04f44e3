import type { Staleness } from '../../../client/all-hosts.ts';
import { checkoutAt, checkoutName } from '../../../client/checkouts.ts';
import type { ControlPhase } from '../../../client/control.ts';
import { longLabel, statusOf, type Tone, toneOfItem } from '../../../client/status.ts';
import type { TuiReport } from '../../../protocol/contract/views.ts';
import { type InboxItem, kindLabel, nameOf } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { fitted, type Line, lineWidth, type Span, type Style } from './line.ts';

const styleOf = (tone: Tone): Style => (tone === 'quiet' ? 'dim' : tone);

export type ControlLabel = TuiReport['control'];

export const CONTROL_LABELS: Record<ControlPhase, ControlLabel> = {
  observing: 'OBSERVE',
  waiting: 'OBSERVE',
  requesting: 'REQUESTING CONTROL',
  held: 'CONTROL READY',
  unknown: 'CONTROL UNKNOWN',
};

export const RULE: Span = ['─', 'dim'];

export function stateLabel(pane: Pane & Staleness): Span {
  const status = statusOf(pane);
  return pane.stale ? [`stale: ${longLabel(status)}`, 'dim'] : [longLabel(status), styleOf(status.tone)];
}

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
    [` ${kindLabel(item).padEnd(11)}`, item.stale ? 'dim' : toneOfItem(item)],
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
