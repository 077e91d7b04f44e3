import type { Agents } from '../../agents/agents.ts';
import type { Admission, Grant, LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { newPaneId } from '../../panes/panes.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Group } from '../../protocol/group.ts';
import type { Budgets } from './budgets.ts';
import { grantOf } from './grants.ts';
import { assertWorkerName } from './names.ts';
import type { GroupRecords, Member } from './records.ts';
import { MEMBER, replaced } from './records.ts';

export interface Applicant {
  /** Null for a shell or a command. */
  agent: string | null;
  memoryMb: number;
  /** The pane that asks, or null for the user. */
  by: string | null;
}

/** Why a worker may not start, or null if it may. `reservations` are those of the workers that are active. */
export function whyRefused(
  { main, grants, paused }: Group,
  reservations: number[],
  applicant: Applicant,
): string | null {
  const { agent, memoryMb, by } = applicant;
  if (paused) return 'The group is paused. `paddock group resume` lets it go on.';
  if (main?.status !== 'running')
    return 'The group has no live main agent. `paddock tui recovery` lists what you can do.';
  if (by && by !== main.pane) return 'Only the main agent starts workers. Ask it to, by mail.';
  if (grants.agents && (agent ? !grants.agents.includes(agent) : by))
    return `The group's grant allows ${grants.agents.length > 0 ? `only ${grants.agents.join(', ')}` : 'no agent'}, and not ${agent ?? 'a command'}.`;
  if (reservations.length >= grants.workers)
    return `The group's grant allows ${grants.workers} active worker${grants.workers === 1 ? '' : 's'}, and it has ${reservations.length}.${grants.workers > 0 ? ' Stop one first.' : ''}`;
  const free = grants.memoryMb - reservations.reduce((sum, reserved) => sum + reserved, grants.memberMemoryMb);
  return memoryMb > free
    ? `The worker would reserve ${memoryMb} MB of memory, and ${Math.max(0, free)} MB of the group's ${grants.memoryMb} MB are free. Stop a worker, or reserve less with --memory-mb.`
    : null;
}

/** Applies a group's grants to each worker that is asked for, and to all else that a member's agent starts. */
export class GroupAdmission implements Admission {
  constructor(
    private readonly records: GroupRecords,
    private readonly budgets: Budgets,
    private readonly panes: Panes,
    private readonly agents: Agents,
  ) {}

  async admit<T>(request: LaunchRequest, start: (grant: Grant | undefined) => Promise<T>): Promise<T> {
    const { records, budgets, panes } = this;
    const { by, worker, into, replaces } = request;
    // A member's sandbox is made again under the grant that it had.
    const own =
      into?.record.sandbox && records.roleOf(into) && into.record.workspace && records.in(into.record.workspace);
    if (own) return start(grantOf(own, into.id, into.record.confinement?.limits.memoryMb ?? own.grants.memberMemoryMb));
    const workspace = (by && records.roleOf(by) && by.record.workspace) || worker?.workspace;
    // A member that is started again in its own pane has its place.
    if (!workspace || (into && records.roleOf(into))) return start(undefined);
    assertWorkerName(request.name);
    // A main agent may ask in its first moment.
    await records.mainStarted(workspace);
    const group = records.in(workspace);
    if (worker?.group && worker.group.toLowerCase() !== group?.id) throw replaced(worker.group);
    if (!group)
      throw new PaddockError('refused', 'This workspace has no live main agent. `paddock group start` starts one.');
    const memoryMb = worker?.memoryMb ?? group.grants.memberMemoryMb;
    const applicant = {
      agent: request.agent ? this.agents.profile(request.agent).id : null,
      memoryMb,
      by: by?.id ?? null,
    };
    const staying = { ...group, workers: group.workers.filter((id) => id !== replaces) };
    const refusal = whyRefused(group, budgets.reservations(staying), applicant);
    if (refusal) throw new PaddockError('refused', `No worker was started. ${refusal}`);

    const id = into?.id ?? request.id ?? newPaneId();
    records.save({ ...group, workers: [...group.workers, id] });
    try {
      const started = await budgets.reserving(id, memoryMb, () => start(grantOf(group, id, memoryMb)));
      const pane = panes.get(id);
      if (pane) await this.#enlist(pane, group, { startedBy: applicant.by, briefed: !!request.prompt });
      else records.dropWorker(workspace, id);
      return started;
    } catch (error) {
      records.dropWorker(workspace, id);
      throw error;
    }
  }

  /** Its group may have been stopped or paused while it started. */
  async #enlist(pane: Pane, { id, workspace }: Group, member: Member): Promise<void> {
    const group = this.records.in(workspace);
    if (!group?.workers.includes(pane.id)) {
      await this.panes.stop([pane]);
      throw replaced(id);
    }
    MEMBER.set(pane, member);
    if (group.paused) await this.budgets.pause(group, true);
  }
}
