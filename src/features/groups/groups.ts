import { randomBytes } from 'node:crypto';
import type { Workspaces } from '../../launch/workspaces.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { newPaneId } from '../../panes/panes.ts';
import type { MainRequest } from '../../protocol/contract/groups.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { type Group, hasEnded, type Main } from '../../protocol/group.ts';
import type { Budgets } from './budgets.ts';
import type { Granter } from './grants.ts';
import { grantOf } from './grants.ts';
import type { MainAgents } from './main-agents.ts';
import { isReservedName } from './names.ts';
import type { GroupRecords } from './records.ts';

/** Starts the main agent of each workspace's group, or makes a pane that. */
export class Groups {
  constructor(
    private readonly records: GroupRecords,
    private readonly granter: Granter,
    private readonly budgets: Budgets,
    private readonly mains: MainAgents,
    private readonly workspaces: Workspaces,
    private readonly panes: Panes,
  ) {}

  find(path: string): Group | null {
    return this.records.in(this.workspaces.at(path)?.id) ?? null;
  }

  start(request: MainRequest): Promise<Group> {
    const { workspace } = request;
    const { starting } = this.records;
    const started = starting.get(workspace) ?? this.#start(request).finally(() => starting.delete(workspace));
    starting.set(workspace, started);
    return started;
  }

  async promote(reference: string): Promise<Group> {
    const { panes, records } = this;
    const pane = panes.find(reference);
    const { workspace, cwd, name, sandbox } = pane.record;
    if (!workspace) throw new PaddockError('refused', `${name} is an assistant, which belongs to no workspace.`);
    const known = records.in(workspace);
    const group = known ?? this.#create(workspace, null);
    if (group.main?.pane === pane.id) return group;
    if (!pane.running) throw new PaddockError('refused', `The program in ${name} has exited. Choose another pane.`);
    if (records.starting.has(workspace))
      throw new PaddockError('refused', 'A main agent is starting in this workspace. Try again once it has.');
    const { agent, conversation } = pane.activity;
    const demoted = group.main && panes.get(group.main.pane) ? [group.main.pane] : [];
    const reserved = demoted.map((id) => panes.find(id).record.name).find(isReservedName);
    if (reserved)
      throw new PaddockError(
        'refused',
        `The main agent would become a worker, which cannot be named "${reserved}". Rename it first.`,
      );
    const main = { pane: pane.id, agent, cwd, conversation, task: sandbox?.task ?? undefined };
    const promoted = records.save({
      ...group,
      main: records.observed({ ...main, status: 'running', resumable: false }),
      workers: [...group.workers.filter((id) => id !== pane.id), ...demoted],
    });
    if (!known) await this.#readBack(promoted);
    return records.in(workspace) ?? promoted;
  }

  #create(workspace: string, config: string | null): Group {
    const { granter, workspaces } = this;
    const { grants, untrusted } = granter.offer(workspaces.get(workspace).path, config ?? undefined);
    return {
      id: `g${randomBytes(3).toString('hex')}`,
      workspace,
      main: null,
      workers: [],
      config,
      grants,
      paused: false,
      withheld: Object.keys(untrusted?.settings ?? {}),
      enforcement: { by: null, memory: false, pids: false, cpu: false },
    };
  }

  async #readBack({ workspace, grants }: Group, env?: MainRequest['env']): Promise<void> {
    const { budgets, workspaces, records } = this;
    const enforcement = await budgets.probe(grants, workspaces.get(workspace), env);
    records.update(workspace, () => ({ enforcement }));
  }

  async #start({ workspace, how, ...asked }: MainRequest): Promise<Group> {
    const { mains, workspaces, records, panes } = this;
    const { path } = workspaces.get(workspace);
    const before = records.in(workspace);
    const last = before?.main;
    if (last && !hasEnded(last)) return before;
    if (last && how === 'first')
      throw new PaddockError('refused', 'The main agent has stopped. `paddock tui recovery` lists what you can do.');
    if (how === 'resume' && !last?.resumable)
      throw new PaddockError('refused', 'There is no conversation to resume. `paddock tui --new` starts a new one.');
    if (before?.paused && records.membersOf(before).some(({ running }) => running))
      throw new PaddockError('refused', 'The group is paused. `paddock group resume` lets it go on.');

    const resumed = how === 'resume' ? last : undefined;
    const named = resumed?.agent ?? asked.agent ?? (asked.args.length > 0 ? undefined : last?.agent);
    if (!named && asked.args.length === 0) throw new PaddockError('invalid', 'Name the main agent, with --agent.');
    const agent = named ? mains.idOf(named) : null;
    const config = asked.config ?? before?.config ?? null;
    const { conversation = null, cwd = path, task } = resumed ?? {};
    const earlierPanes = resumed ? [...(resumed.earlierPanes ?? []), resumed.pane] : undefined;
    const main: Main = {
      pane: newPaneId(),
      agent,
      cwd,
      conversation,
      task,
      earlierPanes,
      status: 'starting',
      resumable: !!resumed,
    };
    // The workers of a group that is replaced go on in the new one.
    const base = resumed && before ? before : this.#create(workspace, config);
    // If the disk refuses this, nothing is started.
    const group = records.saveOrThrow({
      ...base,
      main,
      config,
      paused: false,
      workers: records.in(workspace)?.workers ?? [],
    });
    const grant = grantOf(group, main.pane);
    let started: Pane;
    try {
      await this.#readBack(group, asked.env);
      started = await mains.start({ ...asked, by: null, grant, agent: agent ?? undefined, cwd }, resumed ?? undefined);
    } catch (error) {
      if (before) records.update(workspace, ({ workers }) => ({ ...before, workers }));
      else records.remove(workspace);
      throw error;
    }
    for (const pane of group.workers.flatMap((id) => panes.get(id) ?? [])) {
      const { confinement } = pane.record;
      if (confinement)
        pane.change({
          confinement: { ...confinement, limits: { ...confinement.limits, within: grant.limits.within } },
        });
    }
    const now = records.in(workspace) ?? group;
    return records.save({
      ...now,
      main: records.observed({ ...main, pane: started.id, task: started.record.sandbox?.task ?? undefined }),
      workers: now.workers.filter((id) => id !== started.id),
    });
  }
}
