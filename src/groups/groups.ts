import type { Agents } from '../agents/agents.ts';
import { profilesIn } from '../agents/profiles.ts';
import type { Isolation } from '../git/checkouts/isolation.ts';
import type { History } from '../history/history.ts';
import type { Pane } from '../panes/pane.ts';
import { newPaneId } from '../panes/panes.ts';
import { projectRoot } from '../platform/project.ts';
import type { Table } from '../platform/store.ts';
import type { AgentChoices, MainRequest, WorkerRequest } from '../protocol/contract/groups.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import { type Group, hasEnded, type Main } from '../protocol/group.ts';
import { type LauncherParts, launch } from '../workspaces/launcher.ts';
import { chooseAmong } from './choices.ts';

const LAST_AGENT = 'last-main-agent';

export interface GroupsParts extends LauncherParts {
  agents: Agents;
  history: History;
  isolation: Isolation;
  table: Table<Group>;
  facts: Table<unknown>;
  feed: Feed;
}

/**
 * The main agent and the workers of each workspace. A group names a pane before that pane is made, so whenever a
 * server dies, the next one can tell whether the start came about.
 */
export class Groups {
  readonly #starting = new Map<string, Promise<Group>>();

  /** The panes of earlier servers must have been adopted. */
  constructor(private readonly parts: GroupsParts) {
    const { table, feed, panes } = parts;
    for (const group of table.all()) this.#save(this.#recovered(group));
    for (const pane of panes.all) this.#follow(pane);
    panes.on('added', (pane) => this.#follow(pane));
    feed.subscribe(({ collection, id, value }) => {
      if (collection !== 'workspaces' || value) return;
      table.keep(id, null);
      feed.publish('groups', id, null);
    });
  }

  find(path: string): Group | null {
    const root = projectRoot(path);
    const { workspaces, groups } = this.parts.feed.state;
    return Object.values(groups).find(({ workspace }) => workspaces[workspace]?.path === root) ?? null;
  }

  async choices(path: string, config?: string): Promise<AgentChoices> {
    const { settings, agents, facts } = this.parts;
    const { agent } = settings.forProject(projectRoot(path), config);
    return chooseAmong(await agents.list(), agent, facts.get(LAST_AGENT) as string | undefined);
  }

  start(request: MainRequest): Promise<Group> {
    const { workspace } = request;
    const started =
      this.#starting.get(workspace) ?? this.#start(request).finally(() => this.#starting.delete(workspace));
    this.#starting.set(workspace, started);
    return started;
  }

  async startWorker(request: WorkerRequest): Promise<Pane> {
    const { workspace, worktree } = request;
    const group = this.#of(workspace);
    const config = request.config ?? group.config ?? undefined;
    const id = newPaneId();
    const cwd = this.parts.workspaces.get(workspace).path;
    this.#save({ ...group, workers: [...group.workers, id] });
    try {
      const full = { ...request, id, cwd, config, args: [], private: false };
      return await (worktree ? this.parts.isolation.launch(full, worktree) : launch(this.parts, full));
    } catch (error) {
      this.#dropWorker(workspace, id);
      throw error;
    }
  }

  promote(reference: string): Group {
    const pane = this.parts.panes.find(reference);
    const { workspace, cwd, name } = pane.record;
    if (!workspace) throw new PaddockError('refused', `${name} is an assistant, which belongs to no workspace.`);
    const group = this.#of(workspace);
    if (group.main?.pane === pane.id) return group;
    if (!pane.running) throw new PaddockError('refused', `The program in ${name} has exited. Choose another pane.`);
    if (this.#starting.has(workspace))
      throw new PaddockError('refused', 'A main agent is starting in this workspace. Try again once it has.');
    const { agent, conversation } = pane.activity;
    const demoted = group.main && this.#pane(group.main.pane) ? [group.main.pane] : [];
    return this.#save({
      ...group,
      main: this.#observed({ pane: pane.id, agent, cwd, conversation, status: 'running', resumable: false }),
      workers: [...group.workers.filter((id) => id !== pane.id), ...demoted],
    });
  }

  async #start({ workspace, how, scheme, ...asked }: MainRequest): Promise<Group> {
    const { table, facts, agents, workspaces, history } = this.parts;
    const before = this.#of(workspace);
    const last = before.main;
    if (last && !hasEnded(last)) return before;
    if (last && how === 'first')
      throw new PaddockError('refused', 'The main agent has stopped. `paddock tui recovery` lists what you can do.');
    if (how === 'resume' && !last?.resumable)
      throw new PaddockError('refused', 'There is no conversation to resume. `paddock tui --new` starts a new one.');

    const resumed = how === 'resume' ? last : null;
    const agent = resumed?.agent ?? asked.agent ?? last?.agent;
    if (!agent) throw new PaddockError('invalid', 'Name the main agent, with --agent.');
    const { id, adapter } = agents.profile(agent);
    const { conversation = null, cwd = workspaces.get(workspace).path } = resumed ?? {};
    const main: Main = { pane: newPaneId(), agent: id, cwd, conversation, status: 'starting', resumable: !!resumed };
    const config = asked.config ?? before.config;
    // If the disk refuses this, nothing is started.
    table.put(workspace, { ...before, main, config });
    this.#save({ ...before, main, config });
    try {
      const saved = conversation ? await history.locate(adapter.id, { id: conversation }) : null;
      if (conversation && (!saved || saved.copyOnly))
        throw new PaddockError(
          'refused',
          'The log of that conversation is gone. `paddock tui --new` starts a new one.',
        );
      const args = (saved && adapter.resume?.({ id: saved.ownId, log: saved.path, cwd })) ?? [];
      await launch(this.parts, {
        ...{ id: main.pane, workspace, agent: id, cwd, args: [], scheme, private: false, config: config ?? undefined },
        ...(saved && { variables: saved.home.env, continues: { args, conversation: saved.ownId } }),
      });
    } catch (error) {
      this.#save({ ...this.#of(workspace), main: last, config: before.config });
      throw error;
    }
    facts.keep(LAST_AGENT, id);
    return this.#save({ ...this.#of(workspace), main: this.#observed(main) });
  }

  #recovered(group: Group): Group {
    const { main } = group;
    const workers = group.workers.filter((id) => this.#pane(id));
    if (!main || main.status === 'interrupted') return { ...group, workers };
    const neverRan = main.status === 'starting' && !this.#pane(main.pane)?.record.pid;
    return { ...group, workers, main: neverRan ? { ...main, status: 'interrupted' } : this.#observed(main) };
  }

  #follow(pane: Pane): void {
    const { workspace } = pane.record;
    if (!workspace) return;
    const update = () => {
      const group = this.parts.feed.state.groups[workspace];
      if (group?.main?.pane === pane.id && (group.main.status === 'running' || group.main.status === 'stopped'))
        this.#save({ ...group, main: this.#observed(group.main) });
    };
    pane.on('changed', update).on('closed', () => {
      update();
      this.#dropWorker(workspace, pane.id);
    });
  }

  /** A main as its pane shows it now. An agent that exits leaves a shell behind, and that counts as stopped. */
  #observed(main: Main): Main {
    const pane = this.#pane(main.pane);
    const { agent = null, state = null, conversation: current = null } = pane?.activity ?? {};
    const running = pane?.running && (main.agent === null || agent !== null || pane.record.job === 'agent');
    // An agent saves nothing to resume before its first turn.
    const hasTurn = state !== null && state !== 'idle' && state !== 'unknown';
    const earlier = agent === null || agent === main.agent ? main.conversation : null;
    const now = { ...main, agent: agent ?? main.agent, conversation: (hasTurn && current) || earlier };
    const profile = profilesIn(this.parts.settings.current).find(({ id }) => id === now.agent);
    return {
      ...now,
      status: running ? 'running' : 'stopped',
      resumable: !!(now.conversation && profile?.adapter.resume),
    };
  }

  #dropWorker(workspace: string, pane: string): void {
    const group = this.parts.feed.state.groups[workspace];
    if (group?.workers.includes(pane)) this.#save({ ...group, workers: group.workers.filter((id) => id !== pane) });
  }

  #pane(id: string): Pane | undefined {
    return this.parts.panes.all.find((pane) => pane.id === id && !pane.closed);
  }

  #of(workspace: string): Group {
    const { id } = this.parts.workspaces.get(workspace);
    return this.parts.feed.state.groups[id] ?? { workspace: id, main: null, workers: [], config: null };
  }

  #save(group: Group): Group {
    const { table, feed } = this.parts;
    const { workspace } = group;
    if (JSON.stringify(group) !== JSON.stringify(feed.state.groups[workspace])) table.keep(workspace, group);
    feed.publish('groups', workspace, group);
    return group;
  }
}
