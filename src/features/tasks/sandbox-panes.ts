// Follows the panes whose programs run in sandboxes. Each sandbox has its pane's id, and goes when that pane's program has,
// if only to sleep.

import { existsSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { PaneNote } from '../../panes/note.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Feed } from '../../protocol/feed.ts';
import { NO_NETWORK } from '../../sandboxes/network/policy.ts';
import type { Sandboxes } from '../../sandboxes/sandboxes.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

const MOST_REFUSED = 50;

/** Why a pane's remote sandbox went, if it did so before the program had ended. */
export const LOST = new PaneNote<string>('lost');

export class SandboxPanes {
  constructor(
    private readonly panes: Panes,
    private readonly sandboxes: Sandboxes,
    private readonly records: TaskRecords,
    private readonly specs: SandboxSpecs,
    feed: Feed,
  ) {
    panes.on('added', (pane) => {
      if (!pane.record.sandbox) return;
      this.#follow(pane);
      if (pane.record.sandbox.role !== 'inspect') this.#followLink(pane);
      pane.on('reused', () => this.#followLink(pane));
    });
    feed.subscribe(({ collection }) => collection === 'settings' && queueMicrotask(() => this.applyPolicies()));
  }

  /** Removes the sandboxes that have nothing running. */
  async sweep(): Promise<void> {
    const { sandboxes } = this;
    await Promise.allSettled(
      sandboxes.ids.filter((id) => !this.panes.get(id)?.running).map((id) => sandboxes.close(id)),
    );
  }

  /** Gives each running sandbox its project's network policy as that is now. */
  applyPolicies(): void {
    const { panes, records, sandboxes, specs } = this;
    for (const { id, record } of panes.all) {
      const task = records.get(record.sandbox?.task);
      if (task) sandboxes.setPolicy(id, specs.policy(task.project, task.own.endpoints) ?? NO_NETWORK);
    }
  }

  /** Adds a host to the allow-list of a task's project. */
  async allow({ project }: TaskRecord, host: string): Promise<void> {
    const entry = await this.specs.allow(project, host);
    this.applyPolicies();
    const without = (hosts: string[]) => hosts.filter((other) => other !== entry);
    for (const { id, refused, setup } of this.records.all.filter((task) => task.project === project))
      this.records.note(id, { refused: without(refused), setup: { ...setup, refused: without(setup.refused) } });
  }

  /** Shows on the task when its remote sandbox is out of reach. */
  #followLink(pane: Pane): void {
    const { sandboxes, records } = this;
    const [file, task] = [sandboxes.awayFile(pane.id), pane.record.sandbox?.task];
    if (!task || !existsSync(file)) return;
    const note = () =>
      records.noteWaiting(task, (pane.running && existsSync(file) && readFileSync(file, 'utf8')) || null);
    const watcher = watch(file, note).on('error', () => {});
    const close = () => watcher.close();
    const end = () => {
      close();
      pane.off('resumed', note).off('job-ended', end).off('slept', end).off('closed', close);
      records.noteWaiting(task, null);
    };
    pane.on('resumed', note).on('job-ended', end).on('slept', end).on('closed', close);
  }

  #follow(pane: Pane): void {
    const { sandboxes, records } = this;
    const noteRefusals = () => {
      const task = records.get(pane.record.sandbox?.task);
      const fresh = sandboxes.refused(pane.id).slice(seen);
      seen += fresh.length;
      if (!task || fresh.length === 0) return;
      const withFresh = (hosts: string[]) => [...new Set([...hosts, ...fresh])].slice(-MOST_REFUSED);
      const setup =
        task.setup.pane === pane.id ? { ...task.setup, refused: withFresh(task.setup.refused) } : task.setup;
      records.note(task.id, { refused: withFresh(task.refused), setup });
    };
    let seen = 0;
    let watcher: ReturnType<typeof watch> | undefined;
    const begin = () => {
      seen = 0;
      try {
        watcher = watch(join(sandboxes.folder(pane.id), 'refused'), noteRefusals).on('error', () => {});
      } catch {
        // It has no network.
      }
    };
    const end = () => {
      watcher?.close();
      noteRefusals();
      pane.record.killedForMemory ||= sandboxes.killedForMemory(pane.id);
      const lost = sandboxes.lost(pane.id);
      if (lost && !pane.closed && !pane.asleep) LOST.set(pane, lost);
      sandboxes.close(pane.id).catch(() => {});
    };
    begin();
    pane.on('reused', begin).on('resumed', noteRefusals).on('job-ended', end).on('slept', end).on('closed', end);
  }
}
