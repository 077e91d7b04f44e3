// Panes whose programs run in sandboxes. Each sandbox has its pane's id, and goes when that pane's program has.

import { existsSync, mkdirSync, readFileSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { reportsFolder } from '../../agents/listening/hooks.ts';
import type { Workspaces } from '../../launch/workspaces.ts';
import type { Pane } from '../../panes/pane.ts';
import type { NewPane, Panes } from '../../panes/panes.ts';
import type { Membership } from '../../panes/record.ts';
import { instancePaths } from '../../platform/paths.ts';
import type { PaneSandbox } from '../../protocol/task.ts';
import type { Entrance, Sandboxes, SandboxRequest } from '../../sandboxes/sandboxes.ts';
import type { TaskRecords } from './record.ts';

/** The sandbox's own shell. The user's would lack its start-up files. */
export const SHELL = ['/bin/sh', '-c', 'SHELL=$(command -v bash || echo /bin/sh); export SHELL; exec "$SHELL"'];

const MOST_REFUSED = 50;

export interface SandsandboxPanesParts {
  panes: Panes;
  workspaces: Workspaces;
  sandboxes: Sandboxes;
  records: TaskRecords;
  /** Where panes keep their files. */
  paneFolders: string;
}

type Program = Pick<NewPane, 'command' | 'shownCommand' | 'env'> & Partial<NewPane>;

/** What makes a task's pane a member of a group. */
export type Enlisted = Pick<NewPane, 'name' | 'size' | 'scheme'> & { member: Membership };

export interface SandboxPane extends Omit<PaneSandbox, 'kind'> {
  id: string;
  project: string;
  box: SandboxRequest;
  enlisted?: Enlisted | undefined;
}

export const plainly =
  (command: string[], shownCommand = command) =>
  ({ enter, env }: Entrance): Program => ({ command: [...enter, ...command], shownCommand, env });

export class SandsandboxPanes {
  constructor(private readonly parts: SandsandboxPanesParts) {
    parts.panes.on('added', (pane) => {
      if (!pane.record.sandbox) return;
      this.#follow(pane);
      if (pane.record.sandbox.role !== 'inspect') this.#followLink(pane);
    });
  }

  get(id: string | null | undefined): Pane | undefined {
    return this.parts.panes.get(id);
  }

  async start(
    { id, project, box, role, task, enlisted }: SandboxPane,
    program: (entrance: Entrance) => Program | Promise<Program>,
  ): Promise<Pane> {
    const { panes, workspaces, sandboxes, paneFolders } = this.parts;
    const folder = join(paneFolders, id);
    const own =
      role === 'agent'
        ? [
            { path: reportsFolder(folder), writable: true },
            { path: join(folder, 'launch'), copied: true },
          ]
        : [];
    for (const { path } of own) mkdirSync(path, { recursive: true, mode: 0o700 });
    const mounts = [...box.mounts, ...own, ...(enlisted ? [{ path: dirname(instancePaths().toolSocket) }] : [])];
    try {
      const entrance = await sandboxes.open(id, {
        ...box,
        mounts,
        reports: own[0]?.path,
        limits: enlisted?.member.limits ?? box.limits,
      });
      return panes.create({
        id,
        cwd: box.cwd,
        name: undefined,
        size: undefined,
        scheme: 'dark',
        private: false,
        launched: null,
        job: 'command',
        ...enlisted,
        ...(await program(entrance)),
        rejoin: entrance.rejoin,
        // It starts outside the task's files, whose folders the task may have replaced.
        workspace: workspaces.open(project).id,
        sandbox: { kind: box.kind, role, task },
        startsIn: '/',
      });
    } catch (error) {
      await sandboxes.close(id).catch(() => {});
      throw error;
    }
  }

  /** Returns once nothing runs in its sandbox. */
  async stop(id: string | null | undefined): Promise<void> {
    const pane = this.get(id);
    await this.parts.panes.stop(pane ? [pane] : []);
    if (id) await this.parts.sandboxes.close(id);
  }

  /** Removes the sandboxes that earlier servers left with nothing running. Call once their panes have been adopted. */
  async sweep(): Promise<void> {
    const { sandboxes } = this.parts;
    await Promise.allSettled(sandboxes.ids.filter((id) => !this.get(id)?.running).map((id) => sandboxes.close(id)));
  }

  /** Shows on the task when its remote sandbox is out of reach. */
  #followLink(pane: Pane): void {
    const { sandboxes, records } = this.parts;
    const [file, task] = [sandboxes.awayFile(pane.id), pane.record.sandbox?.task];
    if (!task || !existsSync(file)) return;
    const note = () =>
      records.noteWaiting(task, (pane.running && existsSync(file) && readFileSync(file, 'utf8')) || null);
    const watcher = watch(file, note).on('error', () => {});
    const end = () => {
      watcher.close();
      records.noteWaiting(task, null);
    };
    pane
      .on('resumed', note)
      .once('job-ended', end)
      .once('closed', () => watcher.close());
  }

  #follow(pane: Pane): void {
    const { sandboxes, records } = this.parts;
    const noteRefusals = () => {
      const task = records.get(pane.record.sandbox?.task);
      const fresh = sandboxes.refused(pane.id).slice(seen);
      seen += fresh.length;
      if (task && fresh.length > 0)
        records.note(task.id, { refused: [...new Set([...task.refused, ...fresh])].slice(-MOST_REFUSED) });
    };
    let seen = 0;
    let watcher: ReturnType<typeof watch> | undefined;
    try {
      watcher = watch(join(sandboxes.folder(pane.id), 'refused'), noteRefusals).on('error', () => {});
    } catch {
      // It has no network.
    }
    const end = () => {
      watcher?.close();
      noteRefusals();
      pane.record.killedForMemory ||= sandboxes.killedForMemory(pane.id);
      pane.record.lost ??= sandboxes.lost(pane.id);
      sandboxes.close(pane.id).catch(() => {});
    };
    pane.on('resumed', noteRefusals).on('job-ended', end).on('closed', end);
  }
}
