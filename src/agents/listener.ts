// Gathers the signals of one pane, in an order that keeps them consistent, and gives them to its tracker.

import { basename, join } from 'node:path';
import type { Pane } from '../panes/pane.ts';
import { descendants, type ProcessInfo, processes, signal as signalProcess } from '../platform/processes.ts';
import { messageOf } from '../protocol/errors.ts';
import type { Adapter, Place } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { adapterById } from './profiles.ts';
import { LOOKS_PER_JOB, recognise } from './recognise.ts';
import { readLog } from './signals/log-tail.ts';
import { parseStatus } from './signals/program-status.ts';
import type { Signal, Source } from './signals/signal.ts';
import { type Report, Spool } from './signals/spool.ts';
import type { Tracked } from './state/tracked.ts';
import type { Tracker } from './tracker.ts';

/** The log is read this often while a turn runs, and for a few rounds after. An idle agent costs nothing. */
const LOG_MS = 300;
const LOG_ROUNDS_AFTER = 6;
const LOOK_MS = 300;

/** Of the reports in one read, all count, but only this many are stored and published. So a flood of them stalls nobody. */
const MOST_PUBLISHED = 4;

/** A hidden pane's report may be read this long after it was written. */
const REPORT_LAG_MS = 200;

export const reportsFolder = (paneFolder: string): string => join(paneFolder, 'reports');

export class Listener {
  readonly spool: Spool | undefined;
  readonly #pane: Pane;
  #logTimer: NodeJS.Timeout | undefined;
  #logRounds = 0;
  /** Gives again a title that is not believed yet. */
  #heldTitle: NodeJS.Timeout | undefined;
  #job = { group: 0, looks: 0, timer: undefined as NodeJS.Timeout | undefined };
  #gathering = false;

  /** `reports` says whether the user wants the reports of an agent that they started by hand. */
  constructor(
    private readonly tracker: Tracker,
    private readonly reports: (agent: string) => boolean,
  ) {
    const { pane } = tracker;
    this.#pane = pane;
    try {
      if (pane.folder && pane.running) this.spool = new Spool(reportsFolder(pane.folder), () => this.catchUp());
    } catch (error) {
      tracker.note('hook', `cannot be heard: ${messageOf(error)}`);
    }
    pane.on('status', (body, following) => this.#status(body, following >= MOST_PUBLISHED));
    pane.on('title', (title) => this.#title(title));
    pane.on('flowed', () => this.#checkJob());
    pane.on('started', () => this.#started());
    pane.on('resumed', () => this.#resumed());
    pane.on('plain-retry', () => this.#retried());
    pane.on('job-ended', () => this.#exited());
    pane.on('closed', () => this.#close());
    tracker.on('due', () => this.#due());
    tracker.on('reduced', (before) => this.#releaseHooks(before));
    tracker.commit();
  }

  get adapter(): Adapter | undefined {
    return adapterById(this.tracker.followed.adapter ?? undefined);
  }

  /** Takes in all that the agent has said so far, by any route. What it wrote to its terminal came first. */
  catchUp(): void {
    if (this.#pane.closed || this.#gathering) return;
    this.#pane.pump?.catchUp();
    this.#gather();
    this.#commit();
  }

  get #muted(): boolean {
    const { job, launched } = this.#pane.record;
    const { agent } = this.tracker.tracked;
    return job === 'agent' ? launched?.reporting === false : agent !== null && !this.reports(agent);
  }

  #started(): void {
    const { launched } = this.#pane.record;
    if (!launched) return;
    this.#start(launched.agent, adapterById(launched.adapter), { anchored: true, group: 0 });
    if (launched.conversation)
      this.#signals('process', () => [{ type: 'conversation', id: launched.conversation ?? '' }]);
    this.#commit();
  }

  #resumed(): void {
    const { running, record } = this.#pane;
    if (!running) this.#exited();
    else if (record.job === 'agent' && this.tracker.tracked.agent === null) this.#started();
    if (this.tracker.tracked.agent === null) return;
    this.#checkJob();
    this.catchUp();
  }

  #retried(): void {
    this.tracker.note('process', 'the CLI failed with hooks added, and was started again without');
    this.#commit();
  }

  #start(agent: string, adapter: Adapter | undefined, { anchored, group }: { anchored: boolean; group: number }): void {
    Object.assign(this.tracker.followed, { adapter: adapter?.id ?? null, group, log: null });
    this.tracker.apply({ type: 'started', agent, anchored, source: 'process', at: Date.now() });
  }

  #exited(): void {
    if (this.tracker.tracked.agent === null) return;
    this.tracker.apply({ type: 'exited', source: 'process', at: Date.now() });
    Object.assign(this.tracker.followed, { adapter: null, group: 0, log: null });
    this.#commit();
  }

  /** An agent that was typed into a shell is known by its process, and cannot say that it has been killed. */
  #checkJob(): void {
    const { record, pty, running } = this.#pane;
    const { followed, tracked } = this.tracker;
    if (record.job === 'agent' || !running) return;
    if (tracked.agent !== null && followed.group > 0 && !signalProcess(-followed.group, 0)) this.#exited();
    // Only a shell moves from job to job.
    const settled = record.job === 'command' && this.#job.group > 0 && this.#job.group !== record.pid;
    if (this.tracker.tracked.anchored || settled) return;
    const group = pty?.foreground ?? 0;
    if (group === this.#job.group) return;
    clearTimeout(this.#job.timer);
    this.#job = { group, looks: 0, timer: undefined };
    this.#look();
  }

  #look(): void {
    const { group } = this.#job;
    const adapter = recognise(group);
    if (adapter && this.tracker.tracked.agent !== adapter.id) {
      this.#start(adapter.id, adapter, { anchored: true, group });
      this.#commit();
    } else if (!adapter && ++this.#job.looks < LOOKS_PER_JOB) this.#job.timer = setTimeout(() => this.#look(), LOOK_MS);
  }

  #status(body: string, superseded: boolean): void {
    const report = parseStatus(body);
    const { tracker } = this;
    const { record, pty, running } = this.#pane;
    if (!report || !running) return;
    this.#checkJob();
    const sender = ADAPTERS.find(({ app }) => app === report.app);
    if (tracker.tracked.agent === null && report.state !== 'clear') {
      const program = record.job === 'command' ? basename(record.command[0] ?? '') : '';
      this.#start(sender?.id ?? report.app ?? (program || 'program'), sender, {
        anchored: false,
        group: pty?.foreground ?? 0,
      });
    }
    if (this.#muted || (tracker.tracked.anchored && sender && this.adapter && sender !== this.adapter)) {
      tracker.note('in-band', `status ${report.state}`, this.#muted ? 'status reporting is off' : "a nested agent's");
    } else {
      // Hooks and the log hold the details of a request or an ending, so they go first.
      if (report.state !== 'working' && !superseded) this.#gather();
      tracker.apply({ type: 'status', report, source: 'in-band', at: Date.now() });
    }
    if (!superseded) this.#commit();
  }

  #title(title: string, blinkOver = false): void {
    this.#checkJob();
    // A job that was slow to start gets one more look.
    if (!this.adapter && this.#job.looks === LOOKS_PER_JOB) this.#look();
    const signals = this.adapter?.fromTitle?.(title) ?? [];
    const phase = signals.find((signal) => signal.type === 'phase')?.phase;
    const blinkMs = this.adapter?.titleBlinkMs;
    if (blinkMs && !blinkOver && phase === 'working' && this.tracker.tracked.title === 'blocked') {
      this.#heldTitle ??= setTimeout(() => this.#title(title, true), blinkMs);
      return;
    }
    clearTimeout(this.#heldTitle);
    this.#heldTitle = undefined;
    const isFirst = phase === 'ready' && this.tracker.tracked.title === null;
    if (isFirst && !this.#isAtPrompt()) {
      // A conversation may open a moment later. Otherwise only a fresh title counts, since the CLI may be restarting.
      if (this.adapter?.findConversation) this.#heldTitle = setTimeout(() => this.#title(title), LOOK_MS);
      return;
    }
    // A spinner changes the title many times a second, and means the same each time.
    if (signals.length === 0 || phase === this.tracker.tracked.title) return;
    if (phase !== 'working') this.#gather();
    this.#signals('title', () => signals);
    this.#logRounds = LOG_ROUNDS_AFTER;
    this.#commit();
  }

  #gather(): void {
    this.#gathering = true;
    try {
      this.spool?.drain((report) => this.#report(report));
      this.#findConversation();
      this.#readLog();
    } catch (error) {
      this.tracker.note('hook', `could not be read: ${messageOf(error)}`);
    } finally {
      this.#gathering = false;
    }
  }

  #report({ id, adapter: sender, event, at, payload }: Report): void {
    const { tracker } = this;
    if (id === tracker.followed.lastReport) return;
    tracker.followed.lastReport = id;
    this.#checkJob();
    const { adapter } = this;
    if (adapter?.id !== sender)
      tracker.note('hook', `${sender} ${event}`, adapter ? "a nested agent's" : 'no such agent runs');
    else {
      if (payload === undefined) tracker.note('hook', event, 'its payload is not JSON, or is over the limit of 1 MB');
      this.#signals('hook', () => adapter.fromHook?.(event, payload) ?? [], { at, from: id });
    }
    if (!tracker.tracked.asks.some(({ report }) => report === id)) this.spool?.reply(id, '');
    tracker.save();
  }

  get #place(): Place {
    const { cwd, launched } = this.#pane.record;
    return { cwd, env: launched?.variables ?? (process.env as Record<string, string>) };
  }

  readonly #isOwn = (pid: number) => processes.one(pid)?.group === (this.#pane.pty?.foreground ?? -1);

  #isAtPrompt(): boolean {
    if (!this.adapter?.isAtPrompt) return true;
    // A shell may have changed directory before starting it.
    const { group } = this.tracker.followed;
    return this.adapter.isAtPrompt({ ...this.#place, ...(group > 0 && { cwd: processes.cwd(group) }) }, this.#isOwn);
  }

  #findConversation(): void {
    const id = this.adapter?.findConversation?.(this.#place, this.#isOwn);
    if (id && id !== this.tracker.tracked.conversation?.id)
      this.#signals('log', () => [{ type: 'conversation', id, certain: true }]);
  }

  #readLog(): void {
    const { adapter } = this;
    const { followed, tracked } = this.tracker;
    if (!adapter?.fromLog || !tracked.conversation || this.#muted) return;
    // With its title turned off, such a log would tell of turns and never of requests.
    if (adapter.fromTitle && !tracked.title) return;
    const { id, log } = tracked.conversation;
    const path = log ?? adapter.findLog?.(id, this.#place);
    if (!path) return;
    if (!log) this.#signals('log', () => [{ type: 'conversation', id, log: path }]);
    const { records, place } = readLog(followed.log?.path === path ? followed.log : { path, offset: 0 });
    followed.log = place;
    for (const record of records) {
      // A log that was resumed holds turns from before this launch, of which only the facts still hold.
      const current = ({ type, at = tracked.turn.startedAt }: Signal) => type === 'facts' || at >= tracked.since;
      this.#signals('log', () => adapter.fromLog?.(record).filter(current) ?? []);
    }
  }

  #signals(source: Source, read: () => Signal[], origin: { at?: number; from?: string } = {}): void {
    if (this.#muted) return;
    try {
      for (const signal of read())
        this.tracker.apply({ ...origin, ...signal, source, at: signal.at ?? origin.at ?? Date.now() });
    } catch (error) {
      this.tracker.note(source, `could not be understood: ${messageOf(error)}`);
    }
  }

  /** A hook whose request was answered in the pane would otherwise wait for good. */
  #releaseHooks(before: Tracked): void {
    const { asks } = this.tracker.tracked;
    for (const { report, awaitsReply } of before.asks) {
      if (awaitsReply && !asks.some((ask) => ask.report === report)) this.spool?.reply(report, '');
    }
  }

  /** Where no signal tells of tools, a process that this turn started stands for one, so that a long build is no stall. */
  #due(): void {
    const { tools, turn } = this.tracker.tracked;
    const { pid } = this.#pane.record;
    const isTool = (info: ProcessInfo) =>
      info.parent !== pid &&
      info.pid !== this.tracker.followed.group &&
      info.startedAt > turn.startedAt - REPORT_LAG_MS;
    if (tools === null && turn.running && descendants(pid).some(isTool)) {
      this.tracker.apply({ type: 'progress', source: 'process', at: Date.now() });
    }
    this.catchUp();
  }

  #commit(): void {
    const { tracked } = this.tracker;
    this.tracker.commit();
    if (tracked.told || tracked.records.length > 0 || tracked.title) this.#pane.heard();
    if (tracked.turn.running || tracked.title === 'working') this.#logRounds = LOG_ROUNDS_AFTER;
    const hasLog = this.adapter?.fromLog && (tracked.conversation || this.adapter.findConversation);
    if (this.#logRounds === 0 || !hasLog || this.#pane.closed) return;
    this.#logTimer ??= setTimeout(() => {
      this.#logTimer = undefined;
      this.#logRounds--;
      this.catchUp();
    }, LOG_MS);
  }

  #close(): void {
    this.spool?.close();
    clearTimeout(this.#logTimer);
    clearTimeout(this.#heldTitle);
    clearTimeout(this.#job.timer);
  }
}
