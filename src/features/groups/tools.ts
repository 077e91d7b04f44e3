import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { Summaries } from '../../git/summary.ts';
import type { Workspaces } from '../../launch/workspaces.ts';
import type { Caller } from '../../panes/control.ts';
import { readText } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { PaneSummary, WorkerOrder, WorkerOutcome, WorkspaceContext } from '../../protocol/contract/agent-tools.ts';
import type { Hit } from '../../protocol/conversation.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { History } from '../history/history.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { until } from '../prompts/until.ts';
import type { Groups } from './groups.ts';
import type { GroupRecords } from './records.ts';

export interface ToolsParts {
  panes: Panes;
  agents: Agents;
  prompts: Prompts;
  history: History;
  workspaces: Workspaces;
  summaries: Summaries;
  records: GroupRecords;
  groups: Groups;
  feed: Feed;
}

/** A caller in a pane, or outside any in a directory. */
export interface Asker {
  pane: Pane | undefined;
  path?: string | undefined;
}

/** What an agent may see and do. It sees its own workspace, and from a sandbox only its group. */
export class AgentTools {
  constructor(private readonly parts: ToolsParts) {}

  async context(asker: Asker): Promise<WorkspaceContext> {
    const { records, summaries, feed } = this.parts;
    const { root, workspace, directory } = this.#placeOf(asker);
    const task = feed.state.tasks[asker.pane?.record.sandbox?.task ?? ''];
    const group = records.in(workspace);
    return {
      root,
      checkout: task?.files ?? checkoutRoot(directory),
      branch: task?.branch ?? (await summaries.of(directory))?.branch ?? null,
      you: asker.pane ? this.#summary(asker.pane) : null,
      group: group ? { id: group.id, grants: group.grants, paused: group.paused } : null,
      panes: this.#visibleTo(asker).map((pane) => this.#summary(pane)),
    };
  }

  screen(asker: Asker, reference: string): Promise<string> {
    return readText(this.#find(asker, reference), false);
  }

  lastReply(asker: Asker, reference: string): Promise<string | null> {
    return this.#replyOf(this.parts.agents.find(this.#find(asker, reference).id));
  }

  async search(asker: Asker, query: string, limit: number): Promise<Hit[]> {
    if (asker.pane?.record.sandbox)
      throw new PaddockError('refused', "The user's history is out of a sandbox's reach.");
    return (await this.parts.history.search({ path: this.#placeOf(asker).root, wait: 'indexed', query, limit })).hits;
  }

  async startWorker(main: Pane, { branch, base, ...order }: WorkerOrder): Promise<PaneSummary> {
    const { groups, records } = this.parts;
    const { workspace, scheme, sandbox, name } = main.record;
    if (!workspace || !records.roleOf(main))
      throw new PaddockError(
        'refused',
        `No worker was started. ${name} is in no group, or its group has been replaced.`,
      );
    if (base && !branch) throw new PaddockError('invalid', 'A base needs a branch.');
    // A sandbox's own environment is no place to start from.
    const env = sandbox ? undefined : main.environment;
    const worktree = branch === undefined ? undefined : { branch, base };
    return this.#summary(await groups.startWorker({ ...order, workspace, scheme, env, worktree, args: [] }, main));
  }

  async prompt(main: Pane, caller: Caller & { signal: AbortSignal }, reference: string, text: string) {
    const { prompts } = this.parts;
    const worker = this.#workerOf(main, reference);
    worker.assertNotPaused();
    const request = {
      pane: worker.id,
      bytes: Buffer.from(text),
      queue: true,
      afterReset: false,
      force: false,
      take: false,
    };
    const { ticket } = await prompts.submit(caller, request, caller.signal);
    return { waiting: prompts.whyQueued(worker.id, ticket) };
  }

  async wait(main: Pane, reference: string, signal: AbortSignal): Promise<WorkerOutcome> {
    const agentPane = this.parts.agents.find(this.#workerOf(main, reference).id);
    const settled = this.#isSettled(agentPane) || (await until(agentPane, () => this.#isSettled(agentPane), signal));
    const { pane } = agentPane;
    if (pane.closed) throw new PaddockError('not-found', `${pane.record.name} was stopped.`);
    return { settled, worker: this.#summary(pane), reply: settled ? await this.#replyOf(agentPane) : null };
  }

  async stopWorker(main: Pane, reference: string): Promise<void> {
    const worker = this.#workerOf(main, reference);
    if (worker.record.member?.startedBy !== main.id)
      throw new PaddockError('refused', `You did not start ${worker.record.name}, so only the user can stop it.`);
    await this.parts.panes.stop([worker]);
  }

  #isSettled(agentPane: AgentPane): boolean {
    const { pane, tracker } = agentPane;
    const { job, member, move } = pane.record;
    const state = tracker.verdict?.state;
    if (move && state !== 'blocked') return false;
    if (!pane.running || state === 'blocked') return true;
    if (!state) return job === 'shell';
    const unbegun = member?.briefed && tracker.tracked.turn.number === 0 && state === 'idle';
    return ['idle', 'done', 'failed'].includes(state) && !unbegun && !this.parts.prompts.isPending(agentPane);
  }

  async #replyOf({ pane, tracker: { verdict, tracked } }: AgentPane): Promise<string | null> {
    const { history } = this.parts;
    if (verdict?.state === 'blocked' || verdict?.state === 'failed') return verdict.message;
    // What was reported is newer than what the log has yet.
    const reported = tracked.ending?.message ?? tracked.said;
    const conversation = reported ? null : await history.ofPane(pane.id);
    const entries = conversation ? (await history.page(conversation, 'end')).entries : [];
    const logged = entries.flatMap(({ messages }) => messages).findLast(({ kind }) => kind === 'assistant');
    return reported ?? logged?.text ?? verdict?.message ?? null;
  }

  #placeOf({ pane, path }: Asker): { root: string; workspace: string; directory: string } {
    const { workspaces } = this.parts;
    if (pane) {
      const { workspace, cwd } = pane.record;
      if (!workspace) throw new PaddockError('refused', 'An assistant belongs to no workspace.');
      return { root: workspaces.get(workspace).path, workspace, directory: cwd };
    }
    if (!path) throw new PaddockError('invalid', 'Outside a pane, give the path of a directory.');
    return { root: workspaces.rootFor(path), workspace: workspaces.at(path)?.id ?? '', directory: path };
  }

  #visibleTo(asker: Asker): Pane[] {
    const { panes, records } = this.parts;
    const { workspace } = this.#placeOf(asker);
    const confined = !!asker.pane?.record.sandbox;
    return panes.all.filter(
      (pane) => pane.record.workspace === workspace && !pane.record.private && (!confined || records.roleOf(pane)),
    );
  }

  #find(asker: Asker, reference: string): Pane {
    const visible = this.#visibleTo(asker);
    const wanted = reference.trim().toLowerCase();
    const pane =
      visible.find(({ id, record }) => id === wanted || record.name.toLowerCase() === wanted) ??
      visible.find((other) => wanted === 'main' && this.parts.records.roleOf(other) === 'main');
    if (pane) return pane;
    const names = visible.map(({ record }) => record.name).join(', ');
    throw new PaddockError('not-found', `There is no pane "${reference}" here.${names && ` There are: ${names}.`}`);
  }

  #workerOf(main: Pane, reference: string): Pane {
    const { records } = this.parts;
    if (records.roleOf(main) !== 'main')
      throw new PaddockError('refused', "Only a group's main agent directs workers. Use mail to reach another member.");
    const worker = this.#find({ pane: main }, reference);
    if (records.roleOf(worker) !== 'worker')
      throw new PaddockError('refused', `${worker.record.name} is not a worker of your group.`);
    return worker;
  }

  #summary(pane: Pane): PaneSummary {
    const { id, name, agent, state, reason, cwd, exitCode, killedForMemory } = pane.currentInfo();
    return { id, name, role: this.parts.records.roleOf(pane), agent, state, reason, cwd, exitCode, killedForMemory };
  }
}
