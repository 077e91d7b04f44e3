import type { AgentPane, Agents } from '../../agents/agents.ts';
import { MOVE } from '../../agents/move.ts';
import type { Caller } from '../../panes/control.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import type { PaneSummary, WorkerOrder, WorkerOutcome } from '../../protocol/contract/agent-tools.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { isAtRest } from '../../protocol/pane.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { until } from '../prompts/until.ts';
import type { NewTasks } from '../tasks/new-tasks.ts';
import type { GroupRecords } from './records.ts';
import { MEMBER } from './records.ts';
import type { AgentTools } from './tools.ts';

/** How a main agent directs its workers. */
export class WorkerTools {
  constructor(
    private readonly tools: AgentTools,
    private readonly records: GroupRecords,
    private readonly tasks: NewTasks,
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly prompts: Prompts,
  ) {}

  async startWorker(main: Pane, { branch, base, memoryMb, ...order }: WorkerOrder): Promise<PaneSummary> {
    const { records } = this;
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
    const { root: cwd } = this.tools.placeOf({ pane: main });
    const request = { ...order, by: main, worker: { workspace, memoryMb }, cwd, scheme, env, worktree };
    return this.tools.summaryOf(await this.tasks.start(request));
  }

  async prompt(main: Pane, caller: Caller & { signal: AbortSignal }, reference: string, text: string) {
    const { prompts } = this;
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
    const agentPane = this.agents.find(this.#workerOf(main, reference).id);
    const settled = this.#isSettled(agentPane) || (await until(agentPane, () => this.#isSettled(agentPane), signal));
    const { pane } = agentPane;
    if (pane.closed) throw new PaddockError('not-found', `${pane.record.name} was stopped.`);
    return { settled, worker: this.tools.summaryOf(pane), reply: settled ? await this.tools.replyOf(agentPane) : null };
  }

  async stopWorker(main: Pane, reference: string): Promise<void> {
    const worker = this.#workerOf(main, reference);
    this.records.assertMayStop(main, worker);
    await this.panes.stop([worker]);
  }

  #isSettled(agentPane: AgentPane): boolean {
    const { pane, tracker } = agentPane;
    const { job } = pane.record;
    const state = tracker.verdict?.state;
    if (MOVE.of(pane) && state !== 'blocked') return false;
    if (!pane.running || state === 'blocked') return true;
    if (!state) return job === 'shell';
    const unbegun = MEMBER.of(pane)?.briefed && tracker.tracked.turn.number === 0 && state === 'idle';
    return isAtRest(state) && !unbegun && !this.prompts.isPending(agentPane);
  }

  #workerOf(main: Pane, reference: string): Pane {
    const { records } = this;
    if (records.roleOf(main) !== 'main')
      throw new PaddockError('refused', "Only a group's main agent directs workers. Use mail to reach another member.");
    const worker = this.tools.find({ pane: main }, reference);
    if (records.roleOf(worker) !== 'worker')
      throw new PaddockError('refused', `${worker.record.name} is not a worker of your group.`);
    return worker;
  }
}
