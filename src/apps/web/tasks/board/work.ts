// What is on the board, and in which order.

import { mergeHosts, type OfHost } from '../../../../client/all-hosts.ts';
import { statusOf } from '../../../../client/status.ts';
import { type Stage, stateOfTask } from '../../../../client/tasks.ts';
import type { Pane } from '../../../../protocol/pane.ts';
import type { Task } from '../../../../protocol/task.ts';
import type { HostSession } from '../../app/host-session.ts';
import { STAGE_NAMES } from '../words.ts';

export type HostTask = OfHost<Task, HostSession>;
export type HostPane = OfHost<Pane, HostSession>;

/** A card is of a task, or of an agent that has none. */
export type Work = HostTask | HostPane;

export const isTask = (work: Work): work is HostTask => 'statusSince' in work;

export const STAGES = Object.keys(STAGE_NAMES) as Stage[];

export const isAgentWithoutTask = ({ agent, task, sandbox, workspace, exitCode }: Pane): boolean =>
  agent !== null && !task && !sandbox && workspace !== null && exitCode === null;

function stageOf(work: Work): Stage {
  if (isTask(work)) return stateOfTask(work, work.pane ? work.source.state.panes[work.pane] : undefined).stage;
  const { tone } = statusOf(work);
  return tone === 'busy' || tone === 'quiet' ? 'working' : 'needs-you';
}

/** Names a workspace among those of all hosts. */
export const placeKey = (host: string | null, path: string | undefined): string => `${host ?? ''}:${path}`;

const placeOf = (work: Work) =>
  placeKey(work.source.host, isTask(work) ? work.project : work.source.state.workspaces[work.workspace ?? '']?.path);

export interface Filter {
  /** A `placeKey`, or empty for every workspace. */
  place: string;
  text: string;
}

/** Every word must be in the title, the branch, the agent or the id. */
export function filtered<Item extends Work>(all: Item[], { place, text }: Filter): Item[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (work: Work) => {
    const names = [isTask(work) ? `${work.title} ${work.branch}` : work.label, work.agent, work.id]
      .join(' ')
      .toLowerCase();
    return words.every((word) => names.includes(word));
  };
  return all.filter((work) => (!place || placeOf(work) === place) && (words.length === 0 || matches(work)));
}

const ascending = (one: string, other: string) => (one < other ? -1 : Number(one > other));
const arrivalOf = (work: Work) => (isTask(work) ? work.statusSince : work.createdAt);

/** What has waited longest is at the top, except in Done, which has the latest there. */
export function columnsOf(all: Work[]): Record<Stage, Work[]> {
  const columns = Object.fromEntries(STAGES.map((stage): [Stage, Work[]] => [stage, []])) as Record<Stage, Work[]>;
  for (const work of all.toSorted((one, other) => ascending(one.createdAt, other.createdAt)))
    columns[stageOf(work)].push(work);
  columns.done.sort((one, other) => ascending(arrivalOf(other), arrivalOf(one)));
  return columns;
}

/** The ready task after or before this one on the board, over all hosts, and round again at the end. */
export function readyBeside(hostSession: HostSession, task: Task, step: 1 | -1): HostTask | undefined {
  const here = hostSession.key(task.id);
  const run = mergeHosts(hostSession.appWindow.hostSessions, 'tasks')
    .filter((each) => each.key === here || (!each.stale && stageOf(each) === 'ready'))
    .sort((one, other) => ascending(one.createdAt, other.createdAt));
  return run.length > 1 ? run.at((run.findIndex(({ key }) => key === here) + step) % run.length) : undefined;
}
