import { withoutRemote } from '../../git/base.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Pane } from '../../protocol/pane.ts';
import { listed } from '../../protocol/text.ts';
import { AFTER_RESET_MS } from '../prompts/obstacles.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

/** The clock may jump, or the machine sleep, so no timer runs for longer. */
const LONGEST_TIMER_MS = 60_000;

/** What keeps queued tasks from starting, besides the limit: the tasks that they come after, and their agents' quotas. */
export class TaskWaits {
  /** By the pane or the task that has run into it. */
  readonly #quotas = new Map<string, { agent: string; until: number }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    feed: Feed,
  ) {
    records.on('changed', (id) => this.#followTask(id));
    feed.subscribe(({ collection, id, value }) => collection === 'panes' && this.#followPane(id, value));
  }

  start(): void {
    for (const task of this.records.all) this.#noteQuotaOf(task.id, task);
    for (const task of this.records.queued) this.#settleAwaited(task);
    this.#review();
  }

  /** Null if only a free place is needed. */
  reasonOf({ agent, attended, own }: TaskRecord): string | null {
    if (attended || own.hurried) return null;
    const titles = own.awaits.flatMap((id) => this.records.get(id) ?? []).map(({ title }) => `"${title}"`);
    if (own.awaits.length > 0) return `It starts once ${listed(titles)} ${titles.length > 1 ? 'are' : 'is'} merged.`;
    const until = Math.max(
      ...[...this.#quotas.values()].flatMap((quota) => (quota.agent === agent ? quota.until : [])),
    );
    return until > Date.now()
      ? `${agent} is out of quota. It is tried again at ${new Date(until).toLocaleString()}.`
      : null;
  }

  /** Has those that wait for any of `dropped` wait for `kept` instead. */
  redirect(dropped: string[], kept: string): void {
    for (const { id, own } of this.records.queued) {
      const awaits = [...new Set(own.awaits.map((other) => (dropped.includes(other) ? kept : other)))];
      this.lives.store(id, { type: 'awaiting', awaits });
    }
  }

  #followPane(id: string, pane: Pane | null): void {
    // A task that waits says so itself, once its pane has gone.
    const until = pane?.resetsAt && Date.parse(pane.resetsAt) + AFTER_RESET_MS;
    this.#noteQuota(id, until && pane.agent ? { agent: pane.agent, until } : undefined);
  }

  #followTask(id: string): void {
    const task = this.records.get(id);
    this.#noteQuotaOf(id, task);
    // Nothing is stored from inside another task's change.
    if (!task || task.status === 'done') queueMicrotask(() => this.#release(id));
    else if (task.status === 'queued') queueMicrotask(() => this.#explain(id));
  }

  #noteQuotaOf(id: string, task: TaskRecord | undefined): void {
    const quota = task?.own.quota;
    const waits = task?.agent && quota && (task.status === 'queued' || task.own.step === 'ending');
    this.#noteQuota(id, waits && task.agent ? { agent: task.agent, until: Date.parse(quota.retryAt) } : undefined);
  }

  #noteQuota(source: string, quota: { agent: string; until: number } | undefined): void {
    if (this.#quotas.get(source)?.until === quota?.until) return;
    if (quota) this.#quotas.set(source, quota);
    else this.#quotas.delete(source);
    queueMicrotask(() => this.#review());
  }

  #release(finished: string): void {
    const waiting = this.records.all.filter(({ own }) => own.awaits.includes(finished));
    for (const task of waiting) this.#settleAwaited(task);
    if (waiting.length > 0) this.lives.emit('dispatch');
  }

  #settleAwaited({ id, base, own }: TaskRecord): void {
    const { records, lives } = this;
    const whyLost = (other: string) => {
      const task = records.get(other);
      if (!task) return `task ${other}, which was removed without being merged`;
      const into = task.status === 'done' && task.base === base && task.merged?.into;
      return into && ![base, withoutRemote(base)].some((name) => name === into || name === withoutRemote(into))
        ? `"${task.title}", which was merged into ${into}`
        : [];
    };
    const [cause] = own.awaits.flatMap(whyLost);
    const awaits = own.awaits.filter((other) => (records.get(other)?.status ?? 'done') !== 'done');
    lives.store(id, {
      type: 'awaiting',
      awaits,
      ...(cause && { lost: `It was to start after ${cause}. A retry starts it even so.` }),
    });
  }

  #explain(id: string): void {
    const task = this.records.get(id);
    if (task?.status !== 'queued') return;
    // It may have been queued, or sent back, after what it waits for was merged or removed.
    this.#settleAwaited(task);
    const now = this.records.find(id);
    this.records.noteWaiting(id, now.status === 'queued' ? this.reasonOf(now) : null);
    if (now.own.awaits.length < task.own.awaits.length) this.lives.emit('dispatch');
  }

  #review(): void {
    clearTimeout(this.#timer);
    for (const task of this.records.queued) this.records.noteWaiting(task.id, this.reasonOf(task));
    this.lives.emit('dispatch');
    const next = Math.min(...[...this.#quotas.values()].map(({ until }) => until - Date.now()).filter((ms) => ms > 0));
    if (Number.isFinite(next)) this.#timer = setTimeout(() => this.#review(), Math.min(next + 1, LONGEST_TIMER_MS));
  }
}
