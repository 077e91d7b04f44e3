import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { removeCgroup } from '../platform/cgroups/create.ts';
import type { Environment } from '../platform/programs.ts';
import type { Table } from '../platform/store.ts';
import { hasCode, messageOf, PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import { LIMITS } from '../protocol/limits.ts';
import { CREDENTIAL_VARIABLE } from '../protocol/messages.ts';
import { EXIT_UNKNOWN, type Size } from '../protocol/pane.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { issueCredential } from './credential.ts';
import { paneEnvironment } from './environment.ts';
import type { PaneFolders } from './folders.ts';
import { Journal } from './journal.ts';
import { assertValidName, foldName, pickName, RECENT_NAMES } from './names.ts';
import { Pane } from './pane.ts';
import { enclosingPanes, endTrees, suspendTrees, type Tree } from './process-tree.ts';
import { Pumps } from './pump.ts';
import { DEFAULT_SIZE, forDisk, type PaneRecord } from './record.ts';
import type { Enriched, Program, Start, Terminal, Terminals, Wrapper } from './terminals.ts';

/** Wasm memory goes back to the system only when it is collected, and an idle server would never get to that. */
const COLLECT_MS = 1000;

export const newPaneId = (): string => randomBytes(5).toString('hex');

export interface NewPane
  extends Program,
    Pick<
      PaneRecord,
      'workspace' | 'assistant' | 'job' | 'launched' | 'scheme' | 'private' | 'sandbox' | 'plainHost' | 'rejoin'
    > {
  /** From `newPaneId`, for a caller that records the pane before it is made. */
  id?: string | undefined;
  /** A pane whose program has ended. It is used again, with its name and its scrollback. */
  into?: Pane | undefined;
  name: string | undefined;
  size: Size | undefined;
  /** What is shown and stored as its command. */
  shownCommand: string[];
  /** Given a folder of its own, the same command with more added to it. */
  enrich?: (folder: string) => Enriched | null;
}

export interface PanesParts {
  table: Table<PaneRecord>;
  facts: Table<unknown>;
  feed: Feed;
  terminals: Terminals;
  folders: PaneFolders;
  agentMarkers: readonly string[];
  /** More for the environment of a pane with this folder, that starts in `cwd`. */
  variablesFor(folder: string | null, cwd: string): Environment;
}

function notStarted(error: unknown): PaddockError {
  const cause =
    (hasCode(error, 'E2BIG') && 'its arguments are longer than the system allows') ||
    (hasCode(error, 'ENXIO') && 'the system has no more ptys (on macOS, `sysctl kern.tty.ptmx_max` is their number)') ||
    messageOf(error).replace(/\.$/, '');
  return new PaddockError('refused', `Could not start the pane: ${cause}.`);
}

const treeOf = ({ id, record, pty, running }: Pane): Tree => ({ pane: id, leader: pty && running ? record.pid : 0 });

/** All the panes of this host. */
export class Panes extends EventEmitter<{ added: [Pane] }> {
  readonly #panes = new Map<string, Pane>();
  readonly #stopping = new Map<Pane, Promise<void>>();
  readonly #unsaved = new Map<string, string>();
  readonly #pumps = new Pumps();
  #collect: NodeJS.Timeout | undefined;

  constructor(private readonly parts: PanesParts) {
    super();
  }

  get all(): Pane[] {
    return [...this.#panes.values()];
  }

  get(id: string | null | undefined): Pane | undefined {
    const pane = this.#panes.get(id ?? '');
    return pane?.closed ? undefined : pane;
  }

  /** The panes that a process runs inside of. Null if it is gone. */
  around(pid: number): Pane[] | null {
    const found = enclosingPanes(pid);
    return found && this.all.filter(({ id, record }) => found.leaders.has(record.pid) || found.ids.has(id));
  }

  /** By id, or by name in any letter case. */
  find(reference: string): Pane {
    const folded = foldName(reference);
    const pane = this.#panes.get(folded) ?? this.all.find(({ record }) => foldName(record.name) === folded);
    if (pane) return pane;
    const names = this.all.map(({ record }) => record.name);
    const advice = didYouMean(reference, names) || ' `paddock ls` lists them.';
    throw new PaddockError('not-found', `There is no pane "${reference}".${advice}`);
  }

  /** Takes over what earlier servers left: every stored pane, and every pty that the keeper held. */
  adopt(workspaceAt: (path: string) => string): void {
    const { table, terminals } = this.parts;
    const records = new Map(table.all().map((record) => [record.id, record]));
    const held = terminals.inherited();
    for (const id of new Set([...records.keys(), ...held.keys()])) {
      const { pty, leader = 0 } = held.get(id) ?? {};
      // A pty without a record means that the store was lost or full, which is no reason to lose the program.
      const record = records.get(id) ?? this.#newRecord(id, { cwd: homedir(), workspace: workspaceAt(homedir()) });
      record.pid ||= leader;
      const { job, trail, exitCode, pid, rejoin } = record;
      if (!pty && exitCode === null && rejoin && existsSync(rejoin)) {
        this.#rejoin(record, rejoin);
        continue;
      }
      const wentDown = !pty && pid > 0 && (exitCode === null || (held.size === 0 && trail.state === 'ended'));
      // Tasks and assistants start their own panes again.
      record.restorable ||=
        wentDown &&
        !record.sandbox &&
        !record.assistant &&
        !record.plainHost &&
        (job !== 'command' || (!!trail.agent && trail.agent.state !== 'left'));
      const pane = this.#add(record, pty, DEFAULT_SIZE);
      if (wentDown || !records.has(id)) pane.change({});
      pane.resume();
    }
    // The last server may have died while it was stopping a pane, or before it had started one's program.
    const unwanted = ({ stopping, pid, exitCode }: PaneRecord) => stopping || (pid === 0 && exitCode === EXIT_UNKNOWN);
    void this.stop(this.all.filter(({ record }) => unwanted(record)));
  }

  create(spec: NewPane): Pane {
    const { table, folders } = this.parts;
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
      assistant: spec.assistant,
      sandbox: spec.sandbox,
      plainHost: spec.plainHost,
      member: spec.member,
      rejoin: spec.rejoin,
      followedBy: spec.fallback,
    });

    let pane: Pane | undefined;
    try {
      // The record and the keeper come before the program, so that a crash at any point leaves nothing unaccounted for.
      table.put(record.id, forDisk(record));
      folders.create(record);
      const { pty, start } = this.parts.terminals.open(record.id);
      pane = this.#add(record, pty, spec.size ?? DEFAULT_SIZE);
      pane.started(this.#spawn(pane, spec, start));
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
    pane.change({ name });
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

  pause(panes: Pane[], paused: boolean): void {
    const running = panes.filter((pane) => pane.running);
    suspendTrees(running.map(treeOf), paused);
    for (const pane of panes) pane.change({ paused: paused && pane.running });
  }

  #restart(pane: Pane, spec: NewPane): Pane {
    if (pane.closed || pane.running || this.#stopping.has(pane))
      throw new PaddockError('refused', `${pane.record.name} has been closed or restored meanwhile.`);
    const { cwd, job, launched, shownCommand: command } = spec;
    try {
      this.parts.folders.create(pane.record);
      const { pty, start } = this.parts.terminals.open(pane.id);
      pane.reuse(pty, { clear: job === 'agent' });
      const wrapper = this.#spawn(pane, spec, start);
      Object.assign(pane.record, {
        cwd,
        job,
        launched,
        command,
        followedBy: spec.fallback,
        exitCode: null,
        restorable: false,
        paused: false,
        killedForMemory: false,
        member: spec.member,
        trail: { state: 'running' },
      });
      pane.started(wrapper);
      return pane;
    } catch (error) {
      pane.closePty();
      throw notStarted(error);
    }
  }

  /** Its program has run on elsewhere while this machine was down, so it keeps its screen and its state. */
  #rejoin(record: PaneRecord, script: string): void {
    const { pty, start } = this.parts.terminals.open(record.id);
    const pane = this.#add(record, pty, DEFAULT_SIZE);
    const program = { command: ['/bin/sh', script], cwd: '/', env: { PATH: process.env.PATH ?? '' } };
    pane.change({ pid: this.#spawn(pane, program, start).pid });
    pane.resume();
  }

  #spawn(pane: Pane, spec: Program & Pick<NewPane, 'enrich'>, start: (start: Start) => Wrapper): Wrapper {
    const { folders, agentMarkers, variablesFor } = this.parts;
    const { id, record, folder } = pane;
    const env = {
      ...paneEnvironment(spec.env, id, agentMarkers),
      ...variablesFor(folder, spec.cwd),
      [CREDENTIAL_VARIABLE]: issueCredential(record),
    };
    pane.startedWith = env;
    const added = folder && spec.enrich?.(join(folder, 'launch'));
    return start({
      program: { ...spec, env },
      enriched: added ? { ...added, file: join(folder, 'launch.sh') } : undefined,
      size: pane.screen.size,
      endingFile: folders.endingFile(record),
    });
  }

  async #stop(panes: Pane[]): Promise<void> {
    for (const pane of panes) pane.change({ stopping: true });
    await endTrees(panes.map(treeOf), () => {
      for (const pane of panes) pane.closePty();
    });
    await Promise.all(panes.map(({ record: { member } }) => member?.cgroup && removeCgroup(member.cgroup)));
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
      muted: false,
      stopping: false,
      createdAt: new Date().toISOString(),
      trail: { state: 'running' },
      restorable: false,
      ...fields,
      name: fields.name ?? this.#freshName(),
    };
  }

  #freshName(): string {
    const { facts } = this.parts;
    const recent = (facts.get('recent-names') ?? []) as string[];
    const name = pickName(new Set(this.all.map(({ record }) => foldName(record.name))), recent);
    facts.putOrRetry('recent-names', [...recent.filter((other) => other !== name), name].slice(-RECENT_NAMES));
    return name;
  }

  #assertFree(name: string): void {
    assertValidName(name);
    const folded = foldName(name);
    const holder = this.all.find(({ id, record }) => id === folded || foldName(record.name) === folded);
    if (holder) throw new PaddockError('refused', `The name "${name}" is taken by pane ${holder.id}. Choose another.`);
  }

  #add(record: PaneRecord, pty: Terminal | undefined, size: Size): Pane {
    const { table, feed, terminals, folders } = this.parts;
    const folder = folders.journal(record);
    const pane = new Pane({
      record,
      folder,
      journal: new Journal(
        folder,
        size,
        (failure) => this.#reportSaving(record.id, failure),
        () =>
          feed.notify(
            'damaged-screen',
            `The saved output of ${record.name} was damaged or deleted, so some of its history may be missing. Its program was not touched.`,
          ),
      ),
      pty: pty ?? null,
      pumps: this.#pumps,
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
    const { table, feed, folders } = this.parts;
    this.#panes.delete(record.id);
    feed.publish('panes', record.id, null);
    folders.remove(record);
    table.putOrRetry(record.id, null);
    this.#reportSaving(record.id, null);
    this.#collectSoon();
  }

  #reportSaving(pane: string, failure: string | null): void {
    if (failure) this.#unsaved.set(pane, failure);
    else this.#unsaved.delete(pane);
    const [cause] = this.#unsaved.values();
    const problem = `History is not being saved (${cause}). Panes keep running, and saving resumes once the disk has room.`;
    this.parts.feed.report('history', cause ? problem : null);
  }

  #collectSoon(): void {
    this.#collect ??= setTimeout(() => {
      this.#collect = undefined;
      globalThis.gc?.();
    }, COLLECT_MS);
  }
}
