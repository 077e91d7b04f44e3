// The rows under the panes: the inbox, conflicts, recent events and mail, and any error.

import { clashWarnings, repositoryAt } from '../../../client/checkouts.ts';
import { mailIn } from '../../../client/groups.ts';
import { awaitsUser } from '../../../protocol/mail.ts';
import { SUMMARY_ROWS } from '../layout/dock.ts';
import { waitingIn } from '../roster.ts';
import { clock, inboxLines, keyHelp, needYou, RULE } from './labels.ts';
import { clipped, fitted, type Line, spread, wrap } from './line.ts';
import { envelopeLine } from './mail.ts';
import type { Scene } from './scene.ts';

const LIST_ROWS = SUMMARY_ROWS - 1;

function nobodyWaits({ overview: state, offlineHosts }: Scene): Line {
  const snoozed = Object.values(state.inbox).filter(({ snoozedUntil }) => snoozedUntil).length;
  const offline = offlineHosts.length > 0 ? ` Offline: ${offlineHosts.join(', ')}.` : '';
  return [
    [snoozed > 0 ? ` ${snoozed} snoozed.` : ' Nobody needs you.', 'dim'],
    [offline, 'attention'],
  ];
}

function inboxColumn({ overview: state, keys }: Scene, cols: number): { heading: Line; lines: Line[] } {
  const waiting = waitingIn(state);
  const title: Line = [
    ['─ ', 'dim'],
    ['Inbox ', 'strong'],
  ];
  if (waiting.length === 0) return { heading: fitted(title, cols, RULE), lines: [] };
  const count: Line = [...title, [` ${needYou(waiting.length)} `, 'attentionChip'], [' ']];
  return {
    heading: spread(count, [...keyHelp([keys.label('inbox'), cols < 60 ? '' : 'reply ']), RULE], cols, RULE),
    lines: inboxLines(waiting.slice(0, LIST_ROWS), state, cols),
  };
}

/** In the rows that the inbox leaves, and always in one. */
function withClashes(above: Line[], { state, workspace }: Scene): Line[] {
  const warnings = clashWarnings(workspace && repositoryAt(state, workspace.path));
  const shown = warnings.slice(0, Math.max(1, LIST_ROWS - above.length));
  const more = warnings.length - shown.length;
  const lines = shown.map(
    (warning, index): Line => [[index === 0 && more > 0 ? ` ! (+${more}) ` : ' ! ', 'attention'], [warning]],
  );
  return [...above.slice(0, LIST_ROWS - lines.length), ...lines];
}

const mailOf = ({ state, workspace }: Scene) => (workspace ? mailIn(state.mail, workspace.id) : []);

/** The latest events and envelopes, newest first. */
function recentLines(scene: Scene, cols: number): Line[] {
  const events = scene.notices.events.map(({ at, name, what }): [string, Line] => [
    at,
    [[` ${clock(at)} `, 'dim'], ...clipped([[name]], cols / 2), [' '], what],
  ]);
  const mail = mailOf(scene)
    .slice(0, LIST_ROWS)
    .map((envelope): [string, Line] => [envelope.sentAt, envelopeLine(envelope, cols)]);
  return [...mail, ...events]
    .sort(([a], [b]) => b.localeCompare(a))
    .slice(0, LIST_ROWS)
    .map(([, line]) => line);
}

function recentHeading(scene: Scene, cols: number): Line {
  const mail = mailOf(scene);
  const waiting = mail.filter(awaitsUser).length;
  const count: Line = waiting > 0 ? [[` ${waiting} mail for you `, 'attentionChip'], [' ']] : [];
  const keys = mail.length > 0 ? [...keyHelp([scene.keys.label('group'), cols < 60 ? '' : 'mail ']), RULE] : [];
  return spread([['─ ', 'dim'], ['Recent ', 'strong'], ...count], keys, cols, RULE);
}

/** The newest error and how to dismiss it, in at most `most` rows. No rows if there is none. */
export function errorLines({ notices: { errors }, keys }: Scene, cols: number, most: number): Line[] {
  const [error] = errors;
  if (error === undefined) return [];
  const title: Line = [
    ['─', 'failure'],
    [errors.length > 1 ? ` Error 1 of ${errors.length} ` : ' Error ', 'failureChip'],
  ];
  const rows = wrap(error, cols - 2);
  const shown = [...rows.slice(0, most - 2), rows.slice(most - 2).join(' ')].filter(Boolean);
  return [
    spread(title, [...keyHelp([keys.label('dismiss'), 'dismiss ']), ['─', 'failure']], cols, ['─', 'failure']),
    ...shown.map((row): Line => [[` ${row}`]]),
  ];
}

/** The inbox under the main pane, and events under the dock. An error takes the place of the events. */
export function wideSummary(scene: Scene, cols: number, divider: number): Line[] {
  const inbox = inboxColumn(scene, divider);
  const error = errorLines(scene, cols, SUMMARY_ROWS);
  if (error.length > 0) return [...error, ...inbox.lines];
  const [first = nobodyWaits(scene), ...more] = inbox.lines;
  const left = [inbox.heading, ...withClashes([first, ...more], scene)];
  const right = [recentHeading(scene, cols - divider - 1), ...recentLines(scene, cols - divider - 1)];
  return Array.from({ length: SUMMARY_ROWS }, (_, row) => [
    ...fitted(left[row] ?? [], divider),
    [row === 0 ? '┼' : '│', 'dim'],
    ...(right[row] ?? []),
  ]);
}

export function narrowSummary(scene: Scene, cols: number): Line[] {
  const { heading, lines } = inboxColumn(scene, cols);
  return [heading, ...withClashes(lines.length > 0 ? lines : [nobodyWaits(scene)], scene), ...recentLines(scene, cols)];
}
