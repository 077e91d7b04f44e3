import type { AgentPane, Agents } from '../../agents/agents.ts';
import { readText } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import type { KeyedLock } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { findProgram } from '../../platform/programs.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { EXIT_UNKNOWN } from '../../protocol/pane.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Clones } from './clones.ts';
import type { TaskEvent } from './life.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import { type Enlisted, plainly } from './sandbox-panes.ts';
import { type SandboxedAgentParts, startAgent } from './sandboxed-agent.ts';

const LAST_LINES = 8;
const LONGEST_MESSAGE = 8000;

/** An agent that the system kills exits so. */
const KILLED = 137;

const CARRY_ON = 'Carry on with the task from where you were.';

export interface DispatcherParts extends SandboxedAgentParts {
  agents: Agents;
  prompts: Prompts;
  clones: Clones;
  lives: Lives;
  feed: Feed;
  /** All that changes a task holds a lock here, by its id. */
  locks: KeyedLock;
}

const briefing = ({ prompt, branch }: TaskRecord) =>
  prompt &&
  `${prompt}\n\nYou are in a private clone, on the branch ${branch}. Commit your work there when you are done, and do not push.`;

/**
 * Starts queued tasks, and sees each through to the end of its turn. A task names its pane before that is made, so
 * whenever a server dies, the next can tell whether it started.
 */
export class Dispatcher {
  #halted = true;
  /** The panes of groups' members, by task. A group has a limit of its own. */
  readonly #members = new Map<string, string>();

  constructor(private readonly parts: DispatcherParts) {
    parts.lives.on('dispatch', () => this.dispatch());
    parts.agents.on('watching', (agentPane) => this.#follow(agentPane));
    parts.feed.subscribe(({ collection }) => collection === 'settings' && queueMicrotask(() => this.dispatch()));
  }

  /** Call once the panes of earlier servers have been adopted. */
  start(): void {
    const { records, sandboxPanes, lives, locks } = this.parts;
    this.#halted = false;
    for (const { id, status, pane, takenOverIn, own } of records.all) {
      const hasStarted = !!sandboxPanes.get(own.hold ? takenOverIn : pane)?.record.pid;
      if (own.step || own.hold)
        locks
          .hold(id, () => lives.apply(id, { type: 'recovered', hasStarted }))
          .then(() => this.dispatch(), console.error);
      if (status === 'running') this.#check(id);
    }
    this.dispatch();
  }

  /** For a server that is stopping for good. The next one finds what became of each task. */
  halt(): void {
    this.#halted = true;
    for (const start of this.parts.specs.starts.values()) start.abort();
  }

  dispatch(): void {
    const { records, settings } = this.parts;
    if (this.#halted) return;
    const members = [...this.#members].filter(
      ([id, pane]) => records.running.has(id) && records.get(id)?.pane === pane,
    );
    const room = Math.max(0, settings.current.tasks.limit - records.running.size + members.length);
    for (const id of records.next(room)) void this.run(id, newPaneId());
  }

  /** Gives up a start that is waiting for its sandbox, and so holds the task's lock. The caller then stops the task. */
  interrupt(id: string): void {
    this.parts.specs.starts.get(id)?.abort();
  }

  /** Starts it now, in a pane with that id. It returns once that has started, or the task has failed. */
  run(id: string, pane: string, enlisted?: Enlisted): Promise<void> {
    const { lives, locks, specs } = this.parts;
    lives.store(id, { type: 'dispatched', pane });
    const start = new AbortController();
    specs.starts.set(id, start);
    return locks.hold(id, async () => {
      await this.#launch(id, pane, start.signal, enlisted);
      if (specs.starts.get(id) === start) specs.starts.delete(id);
    });
  }

  async #launch(id: string, paneId: string, signal: AbortSignal, enlisted?: Enlisted): Promise<void> {
    const { records, lives, sandboxes, sandboxPanes, specs, clones } = this.parts;
    const task = records.get(id);
    if (task?.own.step !== 'starting' || task.pane !== paneId) return;
    try {
      for (const earlier of task.own.earlier) await sandboxPanes.stop(earlier);
      const enforced = await sandboxes.probe(await specs.kindOf(task));
      await clones.prepare(task);
      if (task.enforced) await clones.update(task);
      const ready = records.note(id, { enforced });
      if (task.agent) {
        const first = [briefing(task), task.own.next].filter(Boolean).join('\n\n');
        await startAgent(
          this.parts,
          ready,
          paneId,
          { first, later: task.own.next ?? (enlisted ? '' : CARRY_ON) },
          enlisted,
        );
      } else {
        const box = await specs.furnished(ready, 'agent');
        const env = { ...box.env, PADDOCK_PROMPT: task.prompt, PADDOCK_REPLY: task.own.next ?? '' };
        const program = findProgram(task.command[0] ?? '', box.hostEnv);
        const request = { ...box, env, programs: program ? [program] : [] };
        await sandboxPanes.start(
          { id: paneId, project: task.project, box: request, role: 'agent', task: id, enlisted },
          plainly(task.command),
        );
      }
      crashPoint('task: pane made');
      await lives.apply(id, { type: 'started' });
      this.#check(id);
    } catch (error) {
      if (signal.aborted) return;
      // Whoever starts a member of a group is told by that call.
      await lives.apply(id, { type: 'start-failed', error: messageOf(error), forInbox: !enlisted });
    }
  }

  #follow({ pane, tracker }: AgentPane): void {
    const { sandbox } = pane.record;
    if (sandbox?.role !== 'agent' || !sandbox.task) return;
    const { task } = sandbox;
    if (pane.record.member) {
      this.#members.set(task, pane.id);
      pane.on('closed', () => this.#members.get(task) === pane.id && this.#members.delete(task));
    }
    tracker.on('changed', () => this.#check(task));
    pane.on('job-ended', () => this.#check(task)).on('closed', () => this.#check(task));
  }

  #check(id: string): void {
    if (this.#halted) return;
    this.parts.locks.hold(id, () => this.#advance(id)).catch(console.error);
  }

  /** Turns what its pane shows into events of its life. */
  async #advance(id: string): Promise<void> {
    const { records, lives, sandboxPanes, agents, prompts } = this.parts;
    const task = records.get(id);
    if (this.#halted || !task?.pane || task.own.step || task.status === 'queued' || task.status === 'held') return;
    const pane = sandboxPanes.get(task.pane);
    if (!pane?.running) {
      if (task.status === 'running') {
        const ending = await this.#ending(task, pane);
        if (!ending.failure) lives.store(id, { type: 'heard' });
        await lives.apply(id, ending);
      }
      if (!pane || pane.record.stopping) await lives.apply(id, { type: 'pane-closed' });
      return;
    }
    if (!task.agent) return;
    const agentPane = agents.of(pane);
    const { verdict, tracked } = agentPane.tracker;
    const conversation = tracked.conversation?.id;
    if (conversation) records.note(id, { own: { conversation } });
    const { unsent, next, turn } = task.own;
    if (unsent && verdict) {
      prompts.enqueueOnce(agentPane, unsent);
      records.note(id, { own: { unsent: null } });
    }

    const { number, acted, empty } = tracked.turn;
    if (!verdict || number <= turn) return;
    const over = ['idle', 'done', 'failed'].includes(verdict.state);
    // Someone may prompt it in its own pane.
    if (verdict.state !== 'unknown' && task.status !== 'running') lives.store(id, { type: 'prompted' });
    if (next && acted) lives.store(id, { type: 'heard' });
    if (!over || (empty && task.status === 'running' && turn === 0)) return;
    const message = (verdict.message ?? tracked.ending?.message ?? tracked.said)?.slice(0, LONGEST_MESSAGE) ?? null;
    const cause = verdict.reason === 'quota' ? 'The agent has run out of quota.' : "The agent's turn failed.";
    const outcome =
      verdict.state === 'failed' ? { failure: `${cause} ${message ?? ''}`.trim() } : { failure: null, message };
    await lives.apply(id, { type: 'ended', turn: number, ...outcome });
  }

  async #ending(
    { agent, project }: TaskRecord,
    pane: Pane | undefined,
  ): Promise<Extract<TaskEvent, { type: 'ended' }>> {
    const failed = (failure: string) => ({ type: 'ended', failure }) as const;
    if (!pane || pane.record.stopping) return failed('Its pane was stopped before it had finished.');
    const { exitCode } = pane.record;
    const lines = (await readText(pane, true)).split('\n').filter((line) => line.trim());
    const message = lines.slice(-LAST_LINES).join('\n').slice(-LONGEST_MESSAGE) || null;
    if (exitCode === 0 && !agent) return { type: 'ended', failure: null, message };
    if (exitCode === EXIT_UNKNOWN) return failed('It ended unobserved, as when the machine goes down.');
    const { member, lost, killedForMemory } = pane.record;
    const limit = member
      ? `the ${member.limits.memoryMb} MB of memory that it reserved in its group`
      : `its limit of ${this.parts.specs.settings(project).memory_mb} MB of memory, which is tasks.memory_mb in config.toml`;
    if (lost && !killedForMemory) return failed(lost);
    const exited = `${agent ? 'The agent' : 'The command'} exited with code ${exitCode}.`;
    // A card has room for the first few words.
    const why = killedForMemory
      ? `Out of memory: it reached ${limit}. ${exited}`
      : `${exited}${exitCode === KILLED ? ` It was killed, perhaps at ${limit}.` : ''}`;
    return failed(`${why}${message ? `\n${message}` : ''}`);
  }
}
