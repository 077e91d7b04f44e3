import { randomBytes } from 'node:crypto';
import type { Agents } from '../../agents/agents.ts';
import { MOVE } from '../../agents/move.ts';
import type { Loads } from '../../panes/loads.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { probeCgroup } from '../../platform/cgroups/create.ts';
import { enforcedOn, memoryKillsAround } from '../../platform/cgroups/limits.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Environment } from '../../platform/programs.ts';
import type { GroupReport, MemberReport } from '../../protocol/contract/groups.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Enforcement, Grants, Group } from '../../protocol/group.ts';
import type { Workspace } from '../../protocol/state.ts';
import type { Sandboxes } from '../../sandboxes/sandboxes.ts';
import type { SandboxSpecs } from '../tasks/sandbox-specs.ts';
import { limitsOf } from './grants.ts';
import type { GroupRecords } from './records.ts';

/** What groups have reserved and use, and holding them still. */
export class Budgets {
  /** The reservations of workers that have no pane yet. */
  readonly #starting = new Map<string, number>();

  constructor(
    private readonly records: GroupRecords,
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly loads: Loads,
    private readonly sandboxes: Sandboxes,
    private readonly specs: SandboxSpecs,
    private readonly login: LoginEnvironment,
  ) {}

  /** The last server may have died half-way through a pause. */
  start(): void {
    for (const group of this.records.all) {
      const unlike = this.records.membersOf(group).some(({ record }) => !!record.paused !== group.paused);
      if (unlike) this.pause(group, group.paused).catch(console.error);
    }
  }

  /** Of each active worker. */
  reservations({ workers, grants }: Group): number[] {
    return workers.flatMap((id) => {
      const pane = this.panes.get(id);
      const active = pane && (pane.running || MOVE.of(pane));
      return (
        this.#starting.get(id) ?? (active ? (pane.record.confinement?.limits.memoryMb ?? grants.memberMemoryMb) : [])
      );
    });
  }

  async reserving<T>(pane: string, memoryMb: number, start: () => Promise<T>): Promise<T> {
    this.#starting.set(pane, memoryMb);
    return start().finally(() => this.#starting.delete(pane));
  }

  /** It sets the limits that the workspace's members share. */
  async probe(
    grants: Grants,
    { id: workspace, path: project }: Pick<Workspace, 'id' | 'path'>,
    callerEnv?: Environment,
  ): Promise<Enforcement> {
    const { login, sandboxes, specs } = this;
    const env = callerEnv ?? (await login.get());
    const limits = limitsOf({ workspace, grants }, grants.memberMemoryMb);
    if (grants.sandbox !== 'docker') return probeCgroup(`paddock-${randomBytes(5).toString('hex')}`, limits, env);
    const { memory } = await sandboxes.probe({ ...specs.kind('docker', project, env), limits });
    return { by: 'container', memory, pids: false, cpu: !grants.cpus };
  }

  async inspect(group: Group): Promise<GroupReport> {
    const { records, loads } = this;
    const load = await loads.now();
    const members = records.membersOf(group).map((pane): MemberReport => {
      const { confinement, pid } = pane.record;
      const confined = pane.hasProcesses && confinement?.cgroup && enforcedOn(pid, confinement.limits).memory;
      return {
        pane: pane.currentInfo(),
        role: records.roleOf(pane) ?? 'worker',
        load: load[pane.id] ?? null,
        reservedMb: pane.running ? (confinement?.limits.memoryMb ?? group.grants.memberMemoryMb) : 0,
        enforced:
          !!confinement && group.enforcement.memory && (!!confined || !confinement.cgroup || !pane.hasProcesses),
        memoryKills: Math.max(confined ? memoryKillsAround(pid) : 0, Number(pane.info.killedForMemory)),
      };
    });
    const reservedMb = this.reservations(group).reduce((sum, reserved) => sum + reserved, group.grants.memberMemoryMb);
    return { ...group, reservedMb, members };
  }

  async pause(group: Group, paused: boolean, from?: Pane): Promise<Group> {
    const { records, panes, sandboxes } = this;
    if (from && records.membersOf(group).includes(from))
      throw new PaddockError('refused', 'This terminal is a member, and would be paused too. Use another.');
    const changed = records.save({ ...group, paused });
    const members = records.membersOf(changed);
    const boxed = members.filter(({ record, running }) => running && record.sandbox && !!record.paused !== paused);
    panes.pause(members, paused);
    await Promise.all(boxed.map(({ id }) => sandboxes.pause(id, paused)));
    for (const pane of members) this.#restartStallClock(pane);
    return changed;
  }

  async stop(group: Group): Promise<void> {
    const { records, panes, sandboxes } = this;
    const members = records.membersOf(group);
    records.remove(group.workspace);
    await panes.stop(members);
    await Promise.all(members.map(({ id, record }) => record.sandbox && sandboxes.close(id)));
  }

  #restartStallClock(pane: Pane): void {
    const { tracker } = this.agents.of(pane);
    if (tracker.verdict?.state === 'working') tracker.apply({ type: 'progress', source: 'user', at: Date.now() });
    tracker.commit();
  }
}
