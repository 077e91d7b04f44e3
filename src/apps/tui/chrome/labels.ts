import type { Staleness } from '../../../client/all-hosts.ts';
import { splitKey } from '../../../client/all-hosts.ts';
import { checkoutAt, checkoutName } from '../../../client/checkouts.ts';
import type { ControlPhase } from '../../../client/control.ts';
import { taskNote } from '../../../client/names.ts';
import { longLabel, statusOf, type Tone, toneOfItem } from '../../../client/status.ts';
import type { TuiReport } from '../../../protocol/contract/views.ts';
import { type InboxItem, kindLabel, nameOf, whereOf } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import type { TaskCheck } from '../../../protocol/task.ts';
import { clipped, fitted, type Line, lineWidth, type Span, type Style, spread, widthOf } from './line.ts';

export const styleOf = (tone: Tone): Style => (tone === 'quiet' ? 'dim' : tone);

export type ControlLabel = TuiReport['control'];

export const CONTROL_LABELS: Record<ControlPhase, ControlLabel> = {
  observing: 'OBSERVE',
  waiting: 'OBSERVE',
  requesting: 'REQUESTING CONTROL',
  held: 'CONTROL READY',
  unknown: 'CONTROL UNKNOWN',
};

export const CHECK_STYLES: Record<TaskCheck['state'], Style> = {
  none: 'dim',
  running: 'busy',
  passed: 'success',
  failed: 'failure',
  stale: 'attention',
};

export const RULE: Span = ['─', 'dim'];

export function stateLabel(pane: Pane & Staleness): Span {
  const status = statusOf(pane);
  return pane.stale ? [`stale: ${longLabel(status)}`, 'dim'] : [longLabel(status), styleOf(status.tone)];
}

/** What a pane's label leaves unsaid of its task or its linked worktree, as in ` on fix-login`. */
export function workOf(pane: Pane, state: State): string {
  const note = taskNote(pane);
  if (note) return note.kind === 'task' ? ` in ${note.text}` : ` on ${note.text}`;
  // The checkouts are those of the host that shows.
  const checkout = !pane.task && splitKey(pane.id).host === null ? checkoutAt(state, pane.cwd) : undefined;
  return checkout && !checkout.main ? ` on ${checkoutName(checkout)}` : '';
}

/** The width of a column of names: what the longest needs, within limits. */
export const columnFor = (names: string[], least: number, most: number): number =>
  Math.max(least, Math.min(Math.floor(most), Math.max(0, ...names.map(widthOf))));

/** A time of day needs no timer to stay true, as an age would. */
export const clock = (iso: string): string => new Date(iso).toTimeString().slice(0, 5);

export const needYou = (count: number): string => `${count} ${count === 1 ? 'needs' : 'need'} you`;

/** The start of a text, on one line. */
export const gist = (text: string): string => text.slice(0, 400).replace(/\s+/g, ' ').trim();

/** A row's kind and the start of its text come first. The open inbox always says where the selected item would run. */
const KIND_AND_TEXT_COLS = 46;
const LEAST_WHERE_COLS = 8;

export function inboxLines(items: (InboxItem & Staleness)[], { panes }: State, cols: number): Line[] {
  const nameCols = columnFor(
    items.map((item) => nameOf(item, panes)),
    12,
    cols * 0.3,
  );
  const whereCols = Math.min(cols * 0.3, cols - nameCols - KIND_AND_TEXT_COLS);
  return items.map((item) => {
    const line: Line = [
      [' '],
      ...fitted([[nameOf(item, panes), 'strong']], nameCols),
      [` ${kindLabel(item).padEnd(11)}`, item.stale ? 'dim' : toneOfItem(item)],
      [item.stale ? 'stale ' : '', 'attention'],
      [gist(item.text)],
    ];
    const where = whereCols >= LEAST_WHERE_COLS && whereOf(item);
    return where ? spread(line, [['  '], ...clipped([[where, 'dim']], whereCols), [' ']], cols) : line;
  });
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
