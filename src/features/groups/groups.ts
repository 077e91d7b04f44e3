import { randomBytes } from 'node:crypto';
import type { Agents } from '../../agents/agents.ts';
import { type FullLaunch, type LauncherParts, launch } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import type { Membership } from '../../panes/record.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import type { AgentChoices, MainRequest, WorkerRequest } from '../../protocol/contract/groups.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { type Group, hasEnded, type Main } from '../../protocol/group.ts';
import type { WorktreeMaker } from '../checkouts/worktree-maker.ts';
import type { History } from '../history/history.ts';
import type { Tasks } from '../tasks/tasks.ts';
import { whyRefused } from './admission.ts';
import type { Budgets } from './budgets.ts';
import { chooseAmong } from './choices.ts';
import { type Granter, limitsOf } from './grants.ts';
import { assertWorkerName, isReservedName } from './names.ts';
import { type GroupRecords, replaced } from './records.ts';

const LAST_AGENT = 'last-main-agent';

export interface GroupsParts extends LauncherParts {
  agents: Agents;
  history: History;
  worktreeMaker: WorktreeMaker;
  tasks: Tasks;
  records: GroupRecords;
  granter: Granter;
  budgets: Budgets;
  table: Table<Group>;
  facts: Table<unknown>;
}

type MemberLaunch = FullLaunch & { id: string; member: Membership };

/** Starts the main agent and the workers of each workspace, within their grants. */
export class Groups {
  readonly #starting = new Map<string, Promise<Group>>();

  constructor(private readonly parts: GroupsParts) {}

  find(path: string): Group | null {
    const { workspaces, records } = this.parts;
    return records.in(workspaces.at(path)?.id) ?? null;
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

  /** `by` is the member that asks, if one does. */
  async startWorker(request: WorkerRequest & Partial<FullLaunch>, by?: Pane): Promise<Pane> {
    const { records, budgets, agents, workspaces } = this.parts;
    const { id: workspace, path } = workspaces.get(request.workspace);
    assertWorkerName(request.name);
    // A main agent may ask in its first moment.
    await this.#starting.get(workspace)?.catch(() => {});
    const group = records.in(workspace);
    if (request.group && request.group.toLowerCase() !== group?.id) throw replaced(request.group);
    if (!group)
      throw new PaddockError('refused', 'This workspace has no live main agent. `paddock group start` starts one.');
    const { memoryMb = group.grants.memberMemoryMb, cwd = path, config = group.config ?? undefined } = request;
    const applicant = { agent: request.agent ? agents.profile(request.agent).id : null, memoryMb, by: by?.id ?? null };
    const refusal = whyRefused(group, budgets.reservations(group), applicant);
    if (refusal) throw new PaddockError('refused', `No worker was started. ${refusal}`);

    const id = newPaneId();
    const member = { limits: limitsOf(group, memoryMb), startedBy: applicant.by, briefed: !!request.prompt };
    records.save({ ...group, workers: [...group.workers, id] });
    try {
      const pane = await budgets.reserving(id, memoryMb, () =>
        this.#launch(group, { private: false, ...request, id, cwd, config, member }),
      );
      if (!records.roleOf(pane)) {
        await this.parts.panes.stop([pane]);
        throw replaced(group.id);
      }
      if (records.in(workspace)?.paused) await budgets.pause(records.in(workspace) as Group, true);
      return pane;
    } catch (error) {
      records.dropWorker(workspace, id);
      throw error;
    }
  }

  async promote(reference: string): Promise<Group> {
    const { panes, records } = this.parts;
    const pane = panes.find(reference);
    const { workspace, cwd, name, sandbox } = pane.record;
    if (!workspace) throw new PaddockError('refused', `${name} is an assistant, which belongs to no workspace.`);
    const known = records.in(workspace);
    const group = known ?? this.#create(workspace, null);
    if (group.main?.pane === pane.id) return group;
    if (!pane.running) throw new PaddockError('refused', `The program in ${name} has exited. Choose another pane.`);
    if (this.#starting.has(workspace))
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
    const { granter, workspaces } = this.parts;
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
    const { budgets, workspaces, records } = this.parts;
    const enforcement = await budgets.probe(grants, workspaces.get(workspace), env);
    records.update(workspace, () => ({ enforcement }));
  }

  async #start({ workspace, how, ...asked }: MainRequest): Promise<Group> {
    const { table, facts, agents, workspaces, records, panes } = this.parts;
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
    const agent = named ? agents.profile(named).id : null;
    const config = asked.config ?? before?.config ?? null;
    const { conversation = null, cwd = path, task } = resumed ?? {};
    const main: Main = { pane: newPaneId(), agent, cwd, conversation, task, status: 'starting', resumable: !!resumed };
    // The workers of a group that is replaced go on in the new one.
    const base = resumed && before ? before : this.#create(workspace, config);
    const group = { ...base, main, config, paused: false, workers: records.in(workspace)?.workers ?? [] };
    // If the disk refuses this, nothing is started.
    table.put(workspace, group);
    records.save(group);
    const limits = limitsOf(group, group.grants.memberMemoryMb);
    try {
      await this.#readBack(group, asked.env);
      const request: MemberLaunch = {
        ...asked,
        id: main.pane,
        workspace,
        agent: agent ?? undefined,
        cwd,
        config: config ?? undefined,
        private: false,
        member: { limits, startedBy: null, briefed: !!asked.prompt },
        ...(resumed && !task && (await this.#continuing(resumed))),
      };
      main.task = (await this.#launch(group, request, task)).record.sandbox?.task ?? undefined;
    } catch (error) {
      if (before) records.update(workspace, ({ workers }) => ({ ...before, workers }));
      else records.remove(workspace);
      throw error;
    }
    for (const pane of group.workers.flatMap((id) => panes.get(id) ?? [])) {
      const { member } = pane.record;
      if (member) pane.change({ member: { ...member, limits: { ...member.limits, within: limits.within } } });
    }
    if (agent) facts.putOrRetry(LAST_AGENT, agent);
    return records.save({ ...(records.in(workspace) ?? group), main: records.observed(main) });
  }

  async #continuing({ agent, conversation, cwd }: Main): Promise<Pick<FullLaunch, 'variables' | 'continues'>> {
    const { adapter } = this.parts.agents.profile(agent ?? '');
    const saved = await this.parts.history.locate(adapter.id, { id: conversation ?? '' });
    if (!saved || saved.copyOnly)
      throw new PaddockError('refused', 'The log of that conversation is gone. `paddock tui --new` starts a new one.');
    const args = adapter.resume?.({ id: saved.ownId, log: saved.path, cwd }) ?? [];
    return { variables: saved.home.env, continues: { args, conversation: saved.ownId } };
  }

  /** In a sandbox a member is a task, with a clone and a branch of its own. `task` is one to go on with. */
  #launch({ grants: { sandbox } }: Group, request: MemberLaunch, task?: string): Promise<Pane> {
    const { tasks, worktreeMaker } = this.parts;
    if (sandbox !== 'host' || task) return tasks.startMember(request, sandbox, task);
    return request.worktree ? worktreeMaker.launch(request, request.worktree) : launch(this.parts, request);
  }
}
