import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { removeCgroup } from '../platform/cgroups/create.ts';
import { crashPoint } from '../platform/crash-point.ts';
import { newId } from '../platform/ids.ts';
import type { Table } from '../platform/store.ts';
import type { Daemon } from '../protocol/contract/panes.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import { LIMITS } from '../protocol/limits.ts';
import { foldName } from '../protocol/names.ts';
import { EXIT_UNKNOWN, type Size } from '../protocol/pane.ts';
import type { PaneFolders } from './folders.ts';
import { Journals } from './journals.ts';
import type { PaneNames } from './names.ts';
import { assertValidName } from './names.ts';
import { Pane } from './pane.ts';
import { daemonsOf, enclosingPanes, endTrees, suspendTrees, type Tree } from './process-tree.ts';
import { Pumps } from './pump.ts';
import type { PaneOwner, PanePlace } from './record.ts';
import { DEFAULT_SIZE, forDisk, type PaneRecord, upgraded, type Version1 } from './record.ts';
import { notStarted, type PaneProgram, spawn } from './spawn.ts';
import type { Terminal, Terminals } from './terminals.ts';

/** Wasm memory goes back to the system only when it is collected, and an idle server would never get to that. */
const COLLECT_MS = 1000;

export const newPaneId = (): string => newId(10);

export interface NewPane
  extends PaneProgram,
    PaneOwner,
    Omit<PanePlace, 'cwd'>,
    Pick<PaneRecord, 'job' | 'launched' | 'scheme' | 'private' | 'purpose'> {
  /** From `newPaneId`, for a caller that records the pane before it is made. */
  id?: string | undefined;
  /** A pane whose program has ended, or sleeps. It is used again, with its name and its scrollback. */
  into?: Pane | undefined;
  name: string | undefined;
  size: Size | undefined;
  /** What is shown and stored as its command. */
  shownCommand: string[];
}

const treeOf = ({ id, record, pty, running }: Pane): Tree => ({ pane: id, leader: pty && running ? record.pid : 0 });

/** All the panes of this host. */
export class Panes extends EventEmitter<{ added: [Pane] }> {
  readonly #panes = new Map<string, Pane>();
  readonly #stopping = new Map<Pane, Promise<void>>();
  readonly #slept = new WeakMap<Pane, Promise<void>>();
  readonly #journals: Journals;
  readonly pumps = new Pumps();
  #collect: NodeJS.Timeout | undefined;

  constructor(
    private readonly table: Table<PaneRecord | Version1>,
    private readonly feed: Feed,
    private readonly terminals: Terminals,
    private readonly folders: PaneFolders,
    private readonly names: PaneNames,
  ) {
    super();
    this.#journals = new Journals(feed);
  }

  get all(): Pane[] {
    return [...this.#panes.values()];
  }

  get(id: string | null | undefined): Pane | undefined {
    const pane = id ? this.#panes.get(id) : undefined;
    return pane?.closed ? undefined : pane;
  }

  /** The panes that a process runs inside of. Null if it is gone. */
  around(pid: number): Pane[] | null {
    const found = enclosingPanes(pid);
    return (
      found &&
      this.all.filter(({ id, record, asleep }) => (!asleep && found.leaders.has(record.pid)) || found.ids.has(id))
    );
  }

  /** By id, or by any of its names. */
  find(reference: string): Pane {
    return this.#panes.get(foldName(reference)) ?? this.names.find(reference, this.all);
  }

  /** Whether a new pane could have this name. */
  isFree(name: string): boolean {
    return this.#holderOf(name) === undefined;
  }

  /**
   * Takes over what earlier servers left: every stored pane, and every pty that the keeper held. `canRestore` is asked of
   * each whose processes have gone, and is told whether all have.
   */
  adopt(
    workspaceAt: (path: string) => string,
    canRestore: (record: PaneRecord, afterReboot: boolean) => boolean,
  ): void {
    const { table, terminals } = this;
    const records = new Map(table.all().map((record) => [record.id, upgraded(record)]));
    const held = terminals.inherited();
    const sleepers: Pane[] = [];
    for (const id of new Set([...records.keys(), ...held.keys()])) {
      const { pty, leader = 0 } = held.get(id) ?? {};
      // A pty without a record means that the store was lost or full, which is no reason to lose the program.
      const record = records.get(id) ?? this.#newRecord(id, { cwd: homedir(), workspace: workspaceAt(homedir()) });
      record.pid ||= leader;
      if (record.asleep) {
        // A pty is that of a program that the last server was ending, or had only just started again.
        record.pid = leader || record.pid;
        sleepers.push(this.#add(record, pty, DEFAULT_SIZE));
        continue;
      }
      const { exitCode, pid, rejoin } = record;
      if (!pty && exitCode === null && rejoin && existsSync(rejoin)) {
        this.#rejoin(record, rejoin);
        continue;
      }
      const wentDown = !pty && pid > 0 && !record.restorable && canRestore(record, held.size === 0);
      record.restorable ||= wentDown;
      const pane = this.#add(record, pty, DEFAULT_SIZE);
      if (wentDown || !records.has(id)) pane.change({});
      pane.resume();
    }
    if (sleepers.length > 0) this.#endSleepers(sleepers);
    for (const pane of sleepers) pane.resume();
    // The last server may have died while it was stopping a pane, or before it had started one's program.
    const unwanted = ({ stopping, pid, exitCode }: PaneRecord) => stopping || (pid === 0 && exitCode === EXIT_UNKNOWN);
    void this.stop(this.all.filter(({ record }) => unwanted(record)));
  }

  create(spec: NewPane): Pane {
    const { table, folders } = this;
    const { cwd, workspace, job, launched, scheme, shownCommand: command, into } = spec;
    if (into) return this.#restart(into, spec);
    if (this.#panes.size >= LIMITS.panes) {
      throw new PaddockError('limit', 'This server has reached its limit of 1,000 panes. Stop some first.');
    }
    if (spec.name !== undefined) this.#assertFree(spec.name);
    const record = this.#newRecord(spec.id ?? newPaneId(), {
      cwd,
      workspace,
      job,
      launched,
      scheme,
      command,
      private: spec.private,
      sizePinned: spec.size !== undefined,
      ...(spec.name !== undefined && { name: spec.name }),
      purpose: spec.purpose,
      assistant: spec.assistant,
      task: spec.task,
      sandbox: spec.sandbox,
      plainHost: spec.plainHost,
      confinement: spec.confinement,
      rejoin: spec.rejoin,
      followedBy: spec.fallback,
    });

    let pane: Pane | undefined;
    try {
      // The record and the keeper come before the program, so that a crash at any point leaves nothing unaccounted for.
      table.put(record.id, forDisk(record));
      folders.create(record);
      const { pty, start } = this.terminals.open(record.id);
      pane = this.#add(record, pty, spec.size ?? DEFAULT_SIZE);
      pane.started(spawn(pane, spec, start, this.folders));
      return pane;
    } catch (error) {
      pane?.close();
      this.#forget(record);
      throw notStarted(error);
    }
  }

  rename(pane: Pane, name: string): void {
    if (foldName(name) === foldName(pane.record.name)) assertValidName(name);
    else this.#assertFree(name);
    pane.change({ name, named: true, purpose: undefined });
  }

  /** Those of a sandbox serve nothing outside it. */
  daemons(panes: Pane[]): Daemon[] {
    const trees = panes.filter(({ record }) => !record.sandbox).map(treeOf);
    return daemonsOf(trees).map(({ pid, name }) => ({ pid, name }));
  }

  /** Ends the panes' whole process trees, and removes the panes. */
  async stop(panes: Pane[]): Promise<void> {
    const fresh = panes.filter((pane) => !this.#stopping.has(pane));
    if (fresh.length > 0) {
      const stopped = this.#stop(fresh);
      for (const pane of fresh) this.#stopping.set(pane, stopped);
    }
    await Promise.all(panes.map((pane) => this.#stopping.get(pane)));
  }

  /** Ends a pane's processes, and keeps the pane for another program. */
  async end(pane: Pane): Promise<void> {
    await endTrees([treeOf(pane)], () => pane.closePty());
    if (pane.running) pane.change({ exitCode: EXIT_UNKNOWN });
  }

  /**
   * Ends a pane's processes, and keeps its screen as it is now. It has not exited, and holds its input until a program is
   * started in it again. For one that sleeps already, it only waits until those have gone.
   */
  async sleep(pane: Pane): Promise<void> {
    if (!pane.asleep) {
      pane.startedWith = pane.environment;
      pane.held.holding = true;
      pane.change({ asleep: true, restorable: false });
      crashPoint('sleep: recorded');
      this.#endSleepers([pane]);
      crashPoint('sleep: signalled');
    }
    await this.#slept.get(pane);
  }

  pause(panes: Pane[], paused: boolean): void {
    const running = panes.filter((pane) => pane.hasProcesses);
    suspendTrees(running.map(treeOf), paused);
    for (const pane of panes) pane.change({ paused: paused && pane.running });
  }

  /** Their ptys close at once, so that nothing that a program draws as it leaves is read. */
  #endSleepers(panes: Pane[]): void {
    const ended = endTrees(panes.map(treeOf), () => {
      for (const pane of panes) pane.closePty();
    });
    for (const pane of panes)
      this.#slept.set(
        pane,
        ended.then(() => void pane.emit('slept')),
      );
  }

  #restart(pane: Pane, spec: NewPane): Pane {
    if (pane.closed || pane.hasProcesses || this.#stopping.has(pane))
      throw new PaddockError('refused', `${pane.mention} has been closed or restored meanwhile.`);
    const { cwd, job, launched, shownCommand: command } = spec;
    try {
      this.folders.create(pane.record);
      const { pty, start } = this.terminals.open(pane.id);
      pane.reuse(pty, { clear: job === 'agent' });
      const wrapper = spawn(pane, spec, start, this.folders);
      crashPoint('pane: used again');
      Object.assign(pane.record, {
        cwd,
        job,
        launched,
        command,
        followedBy: spec.fallback,
        exitCode: null,
        restorable: false,
        paused: false,
        asleep: false,
        rejoin: spec.rejoin,
        killedForMemory: false,
        confinement: spec.confinement,
      });
      pane.emit('reused');
      pane.started(wrapper);
      return pane;
    } catch (error) {
      pane.closePty();
      throw notStarted(error);
    }
  }

  /** Its program has run on elsewhere while this machine was down, so it keeps its screen and its state. */
  #rejoin(record: PaneRecord, script: string): void {
    const { pty, start } = this.terminals.open(record.id);
    const pane = this.#add(record, pty, DEFAULT_SIZE);
    const program = { command: ['/bin/sh', script], cwd: '/', env: { PATH: process.env.PATH ?? '' } };
    pane.change({ pid: spawn(pane, program, start, this.folders).pid });
    pane.resume();
  }

  async #stop(panes: Pane[]): Promise<void> {
    for (const pane of panes) pane.change({ stopping: true });
    await endTrees(panes.map(treeOf), () => {
      for (const pane of panes) pane.closePty();
    });
    await Promise.all(
      panes.map(({ record: { confinement } }) => confinement?.cgroup && removeCgroup(confinement.cgroup)),
    );
    for (const pane of panes) {
      pane.close();
      this.#forget(pane.record);
      this.#stopping.delete(pane);
    }
  }

  #newRecord(id: string, fields: Pick<PaneRecord, 'cwd' | 'workspace'> & Partial<PaneRecord>): PaneRecord {
    return {
      id,
      pid: 0,
      command: [],
      job: 'command',
      launched: null,
      title: '',
      scheme: 'dark',
      exitCode: null,
      sizePinned: false,
      private: false,
      stopping: false,
      createdAt: new Date().toISOString(),
      restorable: false,
      ...fields,
      name: fields.name ?? this.names.fresh(this.all),
      named: fields.name !== undefined,
    };
  }

  #holderOf(name: string): Pane | undefined {
    const folded = foldName(name);
    return this.all.find(({ id, record }) => id === folded || foldName(record.name) === folded);
  }

  #assertFree(name: string): void {
    assertValidName(name);
    const holder = this.#holderOf(name);
    if (holder) throw new PaddockError('refused', `The name "${name}" is taken by pane ${holder.id}. Choose another.`);
  }

  #add(record: PaneRecord, pty: Terminal | undefined, size: Size): Pane {
    const { table, feed, terminals, folders } = this;
    const folder = folders.journal(record);
    const pane = new Pane({
      record,
      folder,
      exchangeFolder: folders.exchange(record),
      journal: this.#journals.open(record, folder, size),
      pty: pty ?? null,
      pumps: this.pumps,
      endingFile: folders.endingFile(record),
    });
    pane.on('changed', () => feed.publish('panes', record.id, pane.info));
    pane.on('recorded', () => table.putOrRetry(record.id, forDisk(record)));
    pane.on('pty-closed', () => terminals.drop(record.id));
    for (const event of ['parked', 'shed'] as const) pane.on(event, () => this.#collectSoon());
    this.#panes.set(record.id, pane);
    this.emit('added', pane);
    pane.emit('changed');
    return pane;
  }

  #forget(record: PaneRecord): void {
    const { table, feed, folders } = this;
    this.#panes.delete(record.id);
    feed.publish('panes', record.id, null);
    folders.remove(record);
    table.putOrRetry(record.id, null);
    this.#journals.forget(record.id);
    this.#collectSoon();
  }

  #collectSoon(): void {
    this.#collect ??= setTimeout(() => {
      this.#collect = undefined;
      globalThis.gc?.();
    }, COLLECT_MS);
  }
}
