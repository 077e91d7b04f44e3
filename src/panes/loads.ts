import { setTimeout as sleep } from 'node:timers/promises';
import { processes } from '../platform/processes.ts';
import type { Load } from '../protocol/group.ts';
import type { Pane } from './pane.ts';
import type { Panes } from './panes.ts';

/** CPU use is the difference between two samples, which are at least and at most this far apart. */
const APART_MS = { least: 300, most: 10_000 };

interface Sample {
  at: number;
  panes: Map<string, Omit<Load, 'cpuPercent'> & { cpuSeconds: number }>;
}

/** The processes of a container are its engine's children, and cannot be told from here. */
export const runsHere = ({ hasProcesses, record: { sandbox } }: Pane) =>
  hasProcesses && (!sandbox || sandbox.kind === 'host' || sandbox.kind === 'bwrap');

function sample(panes: Pane[]): Sample {
  const all = new Map(processes.all().map((info) => [info.pid, info]));
  const leaders = new Map(panes.filter(runsHere).map(({ id, record }) => [record.pid, id]));
  leaders.delete(0);
  const paneOf = (pid: number): string | undefined => {
    const info = all.get(pid);
    return info && (leaders.get(pid) ?? leaders.get(info.session) ?? paneOf(info.parent));
  };
  const totals: Sample['panes'] = new Map();
  for (const { pid, cpuSeconds, residentBytes } of all.values()) {
    const id = paneOf(pid);
    if (!id) continue;
    const total = totals.get(id) ?? { cpuSeconds: 0, memoryBytes: 0, processes: 0 };
    total.cpuSeconds += cpuSeconds;
    total.memoryBytes += residentBytes;
    total.processes++;
    totals.set(id, total);
  }
  return { at: performance.now(), panes: totals };
}

/** Each pane's memory and CPU. Callers that ask at the same time share one sample. */
export class Loads {
  #last: Sample | undefined;
  #pending: Promise<Record<string, Load>> | undefined;

  constructor(private readonly panes: Panes) {}

  now(): Promise<Record<string, Load>> {
    this.#pending ??= this.#measure().finally(() => {
      this.#pending = undefined;
    });
    return this.#pending;
  }

  async #measure(): Promise<Record<string, Load>> {
    const before =
      this.#last && performance.now() - this.#last.at < APART_MS.most ? this.#last : sample(this.panes.all);
    await sleep(Math.max(0, before.at + APART_MS.least - performance.now()));
    const after = sample(this.panes.all);
    this.#last = after;
    const loads = [...after.panes].map(([id, { cpuSeconds, ...load }]) => {
      const used = Math.max(0, cpuSeconds - (before.panes.get(id)?.cpuSeconds ?? 0));
      return [id, { ...load, cpuPercent: Math.round((100_000 * used) / (after.at - before.at)) }];
    });
    return Object.fromEntries(loads);
  }
}
