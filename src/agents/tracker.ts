import { basename } from 'node:path';
import type { Pane } from '../panes/pane.ts';
import { signal } from '../platform/processes.ts';
import type { Table } from '../platform/store.ts';
import { NO_ACTIVITY } from '../protocol/pane.ts';
import { ADAPTERS } from './adapters.ts';
import { parseStatus } from './program-status.ts';
import { type AgentEvent, judge, reduce, type Tracked } from './reducer.ts';

export interface StoredActivity {
  tracked: Tracked;
  since: string;
  /** The process group that reported last. */
  group: number;
}

/** Follows the agent in one pane: it turns what happens there into events, and keeps the state that they give. */
export class Tracker {
  #now: StoredActivity | null;

  constructor(
    private readonly pane: Pane,
    private readonly table: Table<StoredActivity>,
  ) {
    this.#now = table.get(pane.id) ?? null;
    this.#publish();
    const { job, launched } = pane.record;
    if (!pane.running) this.apply({ type: 'exited' });
    else if (!this.#now && job === 'agent' && launched) this.apply({ type: 'launched', agent: launched.agent });
    this.#checkReporter();

    pane.on('status', (body) => this.#hear(body));
    pane.on('flowed', () => this.#checkReporter());
    pane.on('job-ended', () => this.apply({ type: 'exited' }));
    pane.on('closed', () => table.keep(pane.id, null));
  }

  apply(event: AgentEvent, group = this.#now?.group ?? 0): void {
    const before = this.#now;
    const tracked = reduce(before?.tracked ?? null, event);
    const sameState = before && tracked && judge(before.tracked).state === judge(tracked).state;
    this.#now = tracked && { tracked, group, since: sameState ? before.since : new Date().toISOString() };
    if (JSON.stringify(this.#now) === JSON.stringify(before)) return;
    this.table.keep(this.pane.id, this.#now && this.pane.record.private ? withoutMessages(this.#now) : this.#now);
    this.#publish();
  }

  #hear(body: string): void {
    const report = parseStatus(body);
    if (!report || !this.pane.running) return;
    const { job, command } = this.pane.record;
    const program = job === 'command' ? basename(command[0] ?? '') : '';
    const agent = ADAPTERS.find(({ app }) => app === report.app)?.id ?? report.app ?? (program || 'program');
    this.apply({ type: 'report', report, agent }, this.pane.pty?.foreground);
  }

  /** An agent that was typed into a shell, and then killed, cannot say that it has gone. */
  #checkReporter(): void {
    const now = this.#now;
    if (now && !now.tracked.launched && now.group > 0 && !signal(-now.group, 0)) this.apply({ type: 'exited' });
  }

  #publish(): void {
    const now = this.#now;
    this.pane.activity = now ? { agent: now.tracked.agent, ...judge(now.tracked), stateSince: now.since } : NO_ACTIVITY;
  }
}

function withoutMessages(activity: StoredActivity): StoredActivity {
  const records = activity.tracked.records.map((record) => ({ ...record, message: null }));
  return { ...activity, tracked: { ...activity.tracked, records } };
}
