import type { Table } from '../../platform/store.ts';
import type { TaskReport } from '../../protocol/task.ts';
import type { TaskRecord } from './record.ts';
import { hasWork } from './record.ts';
import type { TaskRecords } from './records.ts';

const MOST_KEPT = 10_000;

function outcomeOf(task: TaskRecord): string {
  const { status, merged, error, waiting, conflict, check, own } = task;
  if (task.merging) return 'in the merge queue';
  if (status === 'done') return merged ? `merged into ${merged.into}` : 'changed nothing';
  if (status === 'failed') return `${own.gaveUp ? 'gave up' : 'failed'}: ${error?.split('\n', 1)[0]}`;
  if (status === 'queued') return waiting ?? 'queued';
  if (status === 'held') return 'taken over';
  if (status === 'running')
    return own.isBlocked ? 'waits for an answer' : own.awaitsCheck ? 'being checked' : 'running';
  if (conflict) return `conflicts with ${conflict.into}`;
  if (check.state === 'failed') return 'fails its check';
  return hasWork(task) ? 'ready' : 'changed nothing';
}

function reportOf(task: TaskRecord): TaskReport {
  const { ms, since } = task.own.waited;
  return {
    id: task.id,
    title: task.title,
    project: task.project,
    branch: task.branch,
    agent: task.agent,
    status: task.status,
    outcome: outcomeOf(task),
    check: task.check,
    diff: task.diff,
    merged: task.merged,
    pullRequest: task.pullRequest,
    waitedSeconds: Math.round((ms + (since ? Math.max(0, Date.now() - Date.parse(since)) : 0)) / 1000),
    costUsd: task.costUsd,
    estimatedCostUsd: task.estimatedCostUsd,
    removed: false,
    createdAt: task.createdAt,
    updatedAt: task.own.news?.at ?? task.statusSince,
  };
}

/** What has happened to tasks. That of a removed one outlasts the trash. */
export class TaskReports {
  constructor(
    private readonly records: TaskRecords,
    private readonly removed: Table<TaskReport>,
  ) {
    records.on('removing', (task) => {
      const report = reportOf(task);
      const outcome = task.status === 'done' ? report.outcome : 'removed without being merged';
      const check = { ...task.check, summary: null, pane: null };
      removed.putOrRetry(task.id, { ...report, outcome, check, removed: true, updatedAt: new Date().toISOString() });
      removed.trim(MOST_KEPT);
    });
  }

  /** With those that run now, whenever they began. */
  since(time: string): TaskReport[] {
    const { records, removed } = this;
    const reports = [...removed.all().filter(({ id }) => !records.get(id)), ...records.all.map(reportOf)];
    return reports
      .filter(({ updatedAt, status }) => Date.parse(updatedAt) >= Date.parse(time) || status === 'running')
      .sort((one, other) => one.createdAt.localeCompare(other.createdAt));
  }
}
