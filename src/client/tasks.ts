// What every client says of a task.

import type { ChangedFile } from '../protocol/checkout.ts';
import type { Pane } from '../protocol/pane.ts';
import { type DiffSize, describeDiff, type PullRequest, type Task, type TaskCheck } from '../protocol/task.ts';
import { age } from '../protocol/text.ts';
import { shortLabel, statusOf, type Tone } from './status.ts';

export type Stage = 'queued' | 'working' | 'needs-you' | 'ready' | 'merging' | 'done';

export interface TaskState {
  stage: Stage;
  /** As in `checking` or `permission`. */
  word: string;
  tone: Tone;
}

const state = (stage: Stage, word: string, tone: Tone): TaskState => ({ stage, word, tone });

/** `pane` is that of its agent. */
export function stateOfTask(task: Task, pane: Pane | undefined): TaskState {
  const { status, check, setup, conflict, diff } = task;
  const agent = pane && statusOf(pane);
  if (task.merging) return state('merging', 'merging', 'busy');
  if (agent?.tone === 'attention') return state('needs-you', shortLabel(agent), 'attention');
  if (status === 'done') return state('done', task.merged ? 'merged' : 'done', 'quiet');
  if (status === 'queued') return state('queued', task.waiting ? 'waiting' : 'queued', 'quiet');
  if (status === 'held') return state('needs-you', 'taken over', 'attention');
  if (status === 'failed') return state('needs-you', 'failed', 'failure');
  if (setup.state === 'running') return state('working', 'setting up', 'busy');
  if (check.state === 'running' && agent?.kind !== 'working') return state('working', 'checking', 'busy');
  if (status === 'running')
    return state('working', agent?.kind === 'idle' ? 'idle' : 'working', agent?.kind === 'idle' ? 'quiet' : 'busy');
  if (conflict) return state('needs-you', 'conflict', 'failure');
  if (check.state === 'failed') return state('needs-you', 'fails', 'failure');
  return diff.files > 0 ? state('ready', 'ready', 'success') : state('needs-you', 'no change', 'quiet');
}

export const checkWord = ({ state }: TaskCheck): string => (state === 'none' ? '' : state);

const lineCounts = ({ added, removed }: Pick<DiffSize, 'added' | 'removed'>) => `+${added} −${removed}`;

export const diffWord = (diff: DiffSize): string => (diff.files > 0 ? lineCounts(diff) : '');

/** A tilde marks an estimate. */
export function costOf({ costUsd, estimatedCostUsd }: Pick<Task, 'costUsd' | 'estimatedCostUsd'>): string {
  if (estimatedCostUsd !== null && estimatedCostUsd > (costUsd ?? -1) + 0.005)
    return `~$${estimatedCostUsd.toFixed(2)}`;
  return costUsd === null ? '' : `$${costUsd.toFixed(2)}`;
}

export const duration = (seconds: number): string => age(new Date(0).toISOString(), 1000 * seconds);

export function describePullRequest({ state, checks, review }: PullRequest): string {
  const notes =
    state === 'open' || state === 'draft'
      ? [checks !== 'none' && `checks ${checks}`, review !== 'none' && `review ${review}`]
      : [];
  return [state, ...notes].filter(Boolean).join(', ');
}

const MOST_COMPARED_FILES = 40;

export type Compared = Task & { model: string | null; changes: ChangedFile[] };

/** A column for each, and under their facts a row for each file that any has changed. */
export function comparisonRows(tasks: Compared[]): string[][] {
  const row = (name: string, cell: (task: Compared) => string) => [name, ...tasks.map(cell)];
  const paths = [...new Set(tasks.flatMap(({ changes }) => changes.map(({ path }) => path)))].sort();
  const facts = [
    row('Task', ({ id }) => id),
    row('Agent', ({ agent, model }) => [agent, model].filter(Boolean).join(':')),
    row('Status', ({ status }) => status),
    row('Check', ({ check }) => checkWord(check)),
    row('Commits', ({ commits }) => `${commits}`),
    row('Diff', ({ diff }) => describeDiff(diff)),
    row('Cost', costOf),
  ].filter(([, ...cells]) => cells.some(Boolean));
  const files = paths.slice(0, MOST_COMPARED_FILES).map((path) =>
    row(path, ({ changes }) =>
      changes
        .filter((file) => file.path === path)
        .map(lineCounts)
        .join(''),
    ),
  );
  const more = paths.length > files.length ? [[`and ${paths.length - files.length} more`]] : [];
  return [...facts, [], ...files, ...more];
}
