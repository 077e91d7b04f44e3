import { MOVE } from '../../agents/move.ts';
import { profilesIn } from '../../agents/profiles.ts';
import { PaneNote } from '../../panes/note.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Group, Main } from '../../protocol/group.ts';

/** What a group knows of one of its members. */
export interface Member {
  /** The id of the pane that started it, or null for the user. */
  startedBy: string | null;
  /** Whether it was started with a prompt. */
  briefed: boolean;
}

export const MEMBER = new PaneNote<Member>('member');

export const replaced = (id: string) =>
  new PaddockError(
    'stale',
    `The group ${id} has been replaced or stopped. \`paddock group ls\` lists those that are left.`,
  );

/**
 * The group of each workspace, kept in step with its panes. A group names a pane before that pane is made, so whenever a
 * server dies, the next one can tell whether the start came about.
 */
export class GroupRecords {
  /** By workspace, while its main agent is being started. */
  readonly starting = new Map<string, Promise<Group>>();

  constructor(
    private readonly table: Table<Group>,
    private readonly panes: Panes,
    private readonly settings: Settings,
    private readonly feed: Feed,
  ) {
    panes.on('added', (pane) => this.#follow(pane));
    feed.subscribe(({ collection, id, value }) => collection === 'workspaces' && !value && this.remove(id));
  }

  /** Finds out what became of the groups of earlier servers. */
  start(): void {
    for (const group of this.table.all()) this.save(this.#recovered(group));
  }

  get all(): Group[] {
    return Object.values(this.feed.state.groups);
  }

  in(workspace: string | null | undefined): Group | undefined {
    return workspace ? this.feed.state.groups[workspace] : undefined;
  }

  async mainStarted(workspace: string): Promise<void> {
    await this.starting.get(workspace)?.catch(() => {});
  }

  byId(id: string): Group {
    const group = this.all.find((known) => known.id === id.toLowerCase());
    if (!group) throw replaced(id);
    return group;
  }

  roleOf({ id, record }: Pane): 'main' | 'worker' | null {
    const group = this.in(record.workspace);
    return group?.main?.pane === id ? 'main' : group?.workers.includes(id) ? 'worker' : null;
  }

  /** Whether `by` is the main agent that started a worker, in this pane or in one that it has since been resumed from. */
  #hasStarted(by: Pane, worker: Pane): boolean {
    const main = this.in(by.record.workspace)?.main;
    const startedBy = MEMBER.of(worker)?.startedBy;
    return main?.pane === by.id && !!startedBy && [by.id, ...(main.earlierPanes ?? [])].includes(startedBy);
  }

  /** An agent may not stop a group, and so may not stop its members one by one either. */
  assertMayStop(by: Pane | undefined, pane: Pane): void {
    if (pane !== by && !(by && this.#hasStarted(by, pane)))
      throw new PaddockError('refused', `You did not start ${pane.record.name}, so only the user can stop it.`);
  }

  /** The main one first. */
  membersOf({ main, workers }: Group): Pane[] {
    return [main?.pane, ...workers].flatMap((id) => this.panes.get(id) ?? []);
  }

  /** Like `save`, but it throws if the disk refuses. */
  saveOrThrow(group: Group): Group {
    this.table.put(group.workspace, group);
    return this.save(group);
  }

  save(group: Group): Group {
    const { table, feed } = this;
    const { workspace } = group;
    if (JSON.stringify(group) !== JSON.stringify(this.in(workspace))) table.putOrRetry(workspace, group);
    feed.publish('groups', workspace, group);
    return group;
  }

  update(workspace: string, change: (group: Group) => Partial<Group>): void {
    const group = this.in(workspace);
    if (group) this.save({ ...group, ...change(group) });
  }

  remove(workspace: string): void {
    this.table.putOrRetry(workspace, null);
    this.feed.publish('groups', workspace, null);
  }

  dropWorker(workspace: string, pane: string): void {
    this.update(workspace, ({ workers }) => ({ workers: workers.filter((id) => id !== pane) }));
  }

  /** A main as its pane shows it now. An agent that exits leaves a shell behind, and that counts as stopped. */
  observed(main: Main): Main {
    const pane = this.panes.get(main.pane);
    if (pane && MOVE.of(pane)?.leaving) return main;
    const { agent = null, state = null, conversation: current = null } = pane?.activity ?? {};
    const running = pane?.running && (main.agent === null || agent !== null || pane.record.job === 'agent');
    // An agent saves nothing to resume before its first turn.
    const hasTurn = state !== null && state !== 'idle' && state !== 'unknown';
    const earlier = agent === null || agent === main.agent ? main.conversation : null;
    const now = { ...main, agent: agent ?? main.agent, conversation: (hasTurn && current) || earlier };
    const profile = profilesIn(this.settings.current).find(({ id }) => id === now.agent);
    return {
      ...now,
      cwd: pane?.record.cwd ?? main.cwd,
      status: running ? 'running' : 'stopped',
      resumable: !!(now.conversation && profile?.adapter.resume),
    };
  }

  #recovered(group: Group): Group {
    const { panes } = this;
    const { main } = group;
    const workers = group.workers.filter((id) => panes.get(id));
    const paused = group.paused && this.membersOf(group).some(({ running }) => running);
    if (!main || main.status === 'interrupted') return { ...group, workers, paused };
    const neverRan = main.status === 'starting' && !panes.get(main.pane)?.record.pid;
    return { ...group, workers, paused, main: neverRan ? { ...main, status: 'interrupted' } : this.observed(main) };
  }

  #follow(pane: Pane): void {
    const { workspace } = pane.record;
    if (!workspace) return;
    const update = () => {
      const main = this.in(workspace)?.main;
      if (main?.pane === pane.id && (main.status === 'running' || main.status === 'stopped'))
        this.update(workspace, () => ({ main: this.observed(main) }));
    };
    pane.on('changed', update).on('closed', () => {
      update();
      this.dropWorker(workspace, pane.id);
    });
  }
}
