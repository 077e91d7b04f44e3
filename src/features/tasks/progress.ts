import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import { isAtRest } from '../../protocol/pane.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Ending } from './endings.ts';
import { programEnding, turnEnding } from './endings.ts';
import type { TaskJobs } from './jobs.ts';
import type { Lives } from './lives.ts';
import type { Presence } from './presence.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import type { TaskPanes } from './task-panes.ts';
import { hasAgent } from './task-panes.ts';

const isBusy = ({ activity: { state } }: Pane) => state === 'working' || state === 'blocked' || state === 'stalled';

/** Turns what a task's panes show into events of its life. */
export class TaskProgress {
  #halted = true;

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly panes: TaskPanes,
    private readonly agents: Agents,
    private readonly prompts: Prompts,
    private readonly specs: SandboxSpecs,
    private readonly jobs: TaskJobs,
    private readonly presence: Presence,
  ) {
    agents.on('watching', (agentPane) => this.#follow(agentPane));
    lives.on('settled', (id) => this.#check(id));
  }

  start(): void {
    this.#halted = false;
    for (const { id, status, attended } of this.records.all) if (status === 'running' || attended) this.#check(id);
  }

  halt(): void {
    this.#halted = true;
  }

  /** Says what a pane that the user has just started in an attended task is for. One that is a guest there changes nothing. */
  async introduce(id: string, pane: Pane, { args = [], prompt }: LaunchRequest): Promise<void> {
    const { job, launched, private: isPrivate } = pane.record;
    await this.lives.locked(id, async () => {
      const task = this.records.find(id);
      const leader = this.panes.get(task.pane);
      const isFirst = task.agent === null && task.command.length === 0 && !leader?.running;
      if (!isFirst && (!launched || (leader && leader !== pane && hasAgent(leader)))) return;
      this.lives.store(id, {
        type: 'joined',
        pane: pane.id,
        agent: launched?.agent ?? null,
        command: job === 'command' && !isPrivate ? args : [],
        ...(prompt && !task.prompt && !isPrivate && { prompt }),
        isBusy: job === 'command' || prompt !== undefined,
      });
    });
    this.#check(id);
  }

  #follow({ pane, tracker }: AgentPane): void {
    // An agent that has moved on leaves a task behind.
    let last: string | undefined;
    const check = () => {
      const task = this.panes.taskOf(pane);
      if (last && last !== task?.id) this.#check(last);
      last = task?.id;
      if (task && (task.pane === pane.id || (task.attended && pane.marks.leadsTask))) this.#check(task.id);
      else if (task?.attended && task.status === 'running') this.#check(task.id);
    };
    tracker.on('changed', check);
    pane.on('job-ended', check).on('closed', check);
  }

  #check(id: string): void {
    if (!this.#halted) this.lives.locked(id, () => this.#advance(id)).catch(console.error);
  }

  async #advance(id: string): Promise<void> {
    const task = this.records.get(id);
    if (this.#halted || !task || task.own.step || task.status === 'queued' || task.status === 'held') return;
    const isBlocked = this.panes.of(task).some(({ activity }) => activity.state === 'blocked');
    this.lives.store(id, { type: 'blocked', isBlocked });
    if (task.attended) await this.#advanceAttended(task);
    else if (task.pane) await this.#advanceQueued(task);
  }

  async #advanceQueued(task: TaskRecord): Promise<void> {
    const { id, own } = task;
    const pane = this.panes.get(task.pane);
    if (!pane?.running) return this.#programEnded(task, pane);
    if (!task.agent) return;
    const { tracker } = this.#attend(task, pane);
    const { verdict, tracked } = tracker;
    const { number, acted, empty } = tracked.turn;
    if (!verdict || number <= own.turn) return;
    // Someone may prompt it in its own pane.
    if (verdict.state !== 'unknown' && (task.status !== 'running' || own.awaitsCheck))
      this.lives.store(id, { type: 'prompted' });
    if (own.next && acted) this.lives.store(id, { type: 'heard' });
    if (!isAtRest(verdict.state) || (empty && task.status === 'running' && own.turn === 0)) return;
    await this.#end(task, { ...turnEnding(tracker), turn: number });
  }

  /** It runs for as long as its command does, or any agent in its checkout is in a turn. */
  async #advanceAttended(before: TaskRecord): Promise<void> {
    const inside = this.panes.of(before);
    const agents = inside.filter(hasAgent);
    const task = this.#withLeader(before, agents);
    const { id, status, own } = task;
    const pane = inside.find((one) => one.id === task.pane);
    const tracker = pane && hasAgent(pane) ? this.#attend(task, pane).tracker : undefined;
    if (own.next && tracker?.tracked.turn.acted) this.lives.store(id, { type: 'heard' });
    if (agents.some(isBusy)) {
      if (status !== 'running') this.lives.store(id, { type: 'prompted' });
    } else if (tracker) {
      const { number, empty } = tracker.tracked.turn;
      const isYetToBegin = own.awaitsTurn && (number === 0 || empty);
      if (status === 'running' && isAtRest(tracker.verdict?.state) && !isYetToBegin)
        await this.#end(task, turnEnding(tracker));
    } else if (!pane?.running) await this.#programEnded(task, pane);
    else if (status === 'running' && pane.record.job === 'shell')
      await this.#end(task, { type: 'ended', failure: pane.activity.crashed && pane.activity.message });
  }

  /** An agent leads the task for as long as it runs, so that the task's name keeps meaning the same pane. */
  #withLeader(task: TaskRecord, agents: Pane[]): TaskRecord {
    const leader = agents.find(({ id }) => id === task.pane) ?? agents[0];
    const agent = leader && this.agents.of(leader).tracker.adapter && leader.activity.agent;
    if (!leader || (leader.id === task.pane && (!agent || agent === task.agent))) return task;
    this.lives.store(task.id, { type: 'joined', pane: leader.id, ...(agent && { agent, command: [] }), isBusy: false });
    return this.records.find(task.id);
  }

  /** Notes its agent's conversation, and hands over any prompt that could not be an argument. */
  #attend({ id, own }: TaskRecord, pane: Pane): AgentPane {
    const agentPane = this.agents.of(pane);
    const { verdict, tracked } = agentPane.tracker;
    const conversation = tracked.conversation?.id;
    if (conversation && !pane.record.private) this.records.note(id, { own: { conversation } });
    if (own.unsent && verdict) {
      this.prompts.enqueueOnce(agentPane, own.unsent);
      this.records.note(id, { own: { unsent: null } });
    }
    return agentPane;
  }

  async #end(task: TaskRecord, ending: Ending): Promise<void> {
    const projectCheck = this.jobs.checkOf(task);
    await this.lives.apply(task.id, { ...ending, projectCheck, userIsThere: this.presence.isUserAt(task) });
  }

  async #programEnded(task: TaskRecord, pane: Pane | undefined): Promise<void> {
    const { id, status, project, own } = task;
    if (status === 'running' && !own.awaitsCheck) {
      const ending = await programEnding(task, pane, this.specs.settings(project).memory_mb);
      if (!ending.failure) this.lives.store(id, { type: 'heard' });
      await this.#end(task, ending);
    }
    if (task.pane && (!pane || pane.record.stopping)) await this.lives.apply(id, { type: 'pane-closed' });
  }
}
