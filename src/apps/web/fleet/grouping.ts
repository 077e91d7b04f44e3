import { statusOf } from '../../../client/status.ts';
import type { Config } from '../../../protocol/config.ts';
import type { Pane } from '../../../protocol/pane.ts';

export const GROUPINGS = {
  workspace: 'Workspace',
  directory: 'Directory',
  agent: 'Agent',
  state: 'State',
  activity: 'Last activity',
  rules: 'My groups',
};
export type Grouping = keyof typeof GROUPINGS;

export interface Group {
  title: string;
  /** Groups are ordered by this, and then by title. */
  rank: number;
}

export interface GroupingContext {
  rules: Config['fleet']['groups'];
  agentName(pane: Pane): string;
  now: number;
}

/** Where each tile is, in order. */
export type TileOrder = readonly { pane: string; group: Group }[];

const STATES = {
  blocked: 'Needs you',
  failed: 'Failed',
  stalled: 'Stalled',
  done: 'Done',
  working: 'Working',
  paused: 'Paused',
  idle: 'Idle',
  unknown: 'Unknown',
};
const AGES = [
  { title: 'In the last 5 minutes', minutes: 5 },
  { title: 'In the last hour', minutes: 60 },
];

/** `*` stands for any text. */
function fits(pattern: string | undefined, text: string | null): boolean {
  if (pattern === undefined || pattern === '*') return true;
  if (text === null) return false;
  const literals = pattern.split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`, 'is').test(text);
}

function placed(place: string, { host, plainHost }: FleetPane): Group {
  return { title: plainHost ?? (host ? `${place} on ${host}` : place), rank: host ? 1 : 0 };
}

const lastActive = (pane: Pane, now: number) =>
  pane.state === 'working' ? now : Date.parse(pane.stateSince ?? pane.createdAt);

/** A pane of another host has that host's name. `owner` is the name of its workspace or its assistant. */
export type FleetPane = Pane & { host?: string | null; owner?: string | undefined };

export function groupOf(pane: FleetPane, by: Grouping, { rules, agentName, now }: GroupingContext): Group {
  if (by === 'workspace') return placed(pane.owner ?? 'Others', pane);
  if (by === 'directory') return placed(pane.cwd, pane);
  if (by === 'agent') return { title: agentName(pane), rank: 0 };
  if (by === 'state') {
    const state = statusOf(pane).kind === 'paused' ? 'paused' : (pane.state ?? 'unknown');
    return { title: STATES[state], rank: Object.keys(STATES).indexOf(state) };
  }
  if (by === 'activity') {
    const age = AGES.find(({ minutes }) => now - lastActive(pane, now) < minutes * 60_000);
    return age ? { title: age.title, rank: AGES.indexOf(age) } : { title: 'Earlier', rank: AGES.length };
  }
  const rule = rules.find(
    ({ agent, state, directory, pane: name }) =>
      // The browser does not know the host's home directory.
      fits(agent, pane.agent ?? pane.crashed) &&
      fits(state, pane.state) &&
      fits(name, pane.name) &&
      fits(directory?.replace(/^~/, '*'), pane.cwd),
  );
  return rule
    ? { title: rule.name, rank: rules.findIndex(({ name }) => name === rule.name) }
    : { title: 'Others', rank: rules.length };
}

/** Keeps every tile of `before` in its group and order, and puts the others at the end of theirs. */
export function arrange(
  before: TileOrder,
  panes: readonly FleetPane[],
  by: Grouping,
  context: GroupingContext,
): TileOrder {
  const { now } = context;
  const newcomers = panes
    .filter(({ id }) => !before.some(({ pane }) => pane === id))
    .sort(
      (a, b) =>
        (by === 'activity' && lastActive(b, now) - lastActive(a, now)) || a.createdAt.localeCompare(b.createdAt),
    )
    .map((pane) => ({ pane: pane.id, group: groupOf(pane, by, context) }));
  return [...before.filter(({ pane }) => panes.some(({ id }) => id === pane)), ...newcomers].sort(
    (a, b) => a.group.rank - b.group.rank || a.group.title.localeCompare(b.group.title),
  );
}
