import { EventEmitter } from 'node:events';
import { constants } from 'node:os';
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { processes } from '../platform/processes.ts';
import type { Environment } from '../platform/programs.ts';
import type { Viewport } from '../protocol/contract/views.ts';
import { PaddockError } from '../protocol/errors.ts';
import { mentionOf } from '../protocol/names.ts';
import { type Activity, EXIT_UNKNOWN, NO_ACTIVITY, type Pane as PaneInfo } from '../protocol/pane.ts';
import { printable } from '../protocol/text.ts';
import type { Engine } from '../terminal/engine.ts';
import { rowTexts } from '../terminal/format.ts';
import { ModeOwner } from './abandoned-modes.ts';
import { Audience } from './audience.ts';
import { Control } from './control.ts';
import { markHeard, RESET_INPUT_MODES, RESET_TERMINAL, readEnding, WRAPPER_NOTICE } from './ending.ts';
import { HeldInput } from './held-input.ts';
import { infoOf, type Marks, NO_MARKS } from './info.ts';
import type { Journal } from './journal.ts';
import { Pump, type Pumps } from './pump.ts';
import { Quiet } from './quiet.ts';
import type { PaneRecord } from './record.ts';
import { Screen } from './screen.ts';
import type { Terminal, Wrapper } from './terminals.ts';

/** Titles hold spinners, so they are passed on no more often than this. */
const TITLE_MS = 1000;
const TITLE_LENGTH = 200;

/** A program that asks and never reads the answers gets no more of them once this much waits. */
const MOST_UNREAD_REPLIES = 64 * 1024;

export interface PaneEvents {
  /** Something in `info` has changed. */
  changed: [];
  marked: [];
  /** Its record should be stored. */
  recorded: [];
  /** The body of a program status sequence. */
  status: [body: string];
  /** What those have said must be stored now. */
  reported: [];
  title: [title: string];
  /** The program has asked for a desktop notification. Untrusted text. */
  notified: [text: string];
  /** The program has set a user variable to this absolute path. */
  announced: [path: string];
  /** This server has started its program, or taken it over from an earlier one. */
  started: [];
  resumed: [];
  /** Another program is about to start in it. */
  reused: [];
  /** The agent failed with what was added to its launch, and has been started without. */
  'plain-retry': [];
  /** Bytes of output, valid only during the event. */
  output: [bytes: Buffer];
  /** A run of output has ended. */
  flowed: [];
  /** Input has been sent to the program. */
  typed: [bytes: Uint8Array];
  /** The agent or command that it was started with has ended. */
  'job-ended': [];
  /** It is asleep, and its processes have gone. */
  slept: [];
  /** It is asleep, and there is input or a prompt for it. */
  wanted: [];
  'pty-closed': [];
  parked: [];
  /** It has gone quiet, and keeps its engine. */
  rested: [];
  /** It has let go of an engine, without parking. */
  shed: [];
  closed: [];
}

interface PaneOptions {
  record: PaneRecord;
  journal: Journal;
  /** Null if its processes are gone. */
  pty: Terminal | null;
  pumps: Pumps;
  endingFile: string;
  folder: string | null;
  exchangeFolder: string;
}

/** One pseudoterminal and the program in it. */
export class Pane extends EventEmitter<PaneEvents> {
  readonly record: PaneRecord;
  readonly screen: Screen;
  readonly control: Control;
  readonly audience: Audience;
  /** For its files, which go when it is closed. A private pane's is in memory, or null. */
  readonly folder: string | null;
  /** For its launch's files and its hooks' reports. */
  readonly exchangeFolder: string;
  /** What is typed while it sleeps or wakes. */
  readonly held = new HeldInput();
  pty: Terminal | null = null;
  pump: Pump | undefined;
  /** How many callers wait for its output, besides its views. */
  watchers = 0;
  /** Counts writes of input. */
  inputs = 0;
  closed = false;
  /** How the agent that it was launched with ended, until the next one is started. */
  lastJobCode: number | null = null;
  /** Known only to the server that started its program. */
  startedWith: Environment | undefined;

  readonly #pumps: Pumps;
  readonly #endingFile: string;
  readonly #modeOwner: ModeOwner;
  readonly #quiet = new Quiet(() => this.#rest());
  #titleTimer: NodeJS.Timeout | undefined;
  #activity = NO_ACTIVITY;
  #marks = NO_MARKS;
  #wrapper: Wrapper | undefined;
  #unreadReplies = 0;
  #heard = false;

  constructor({ record, journal, pty, pumps, endingFile, folder, exchangeFolder }: PaneOptions) {
    super();
    this.setMaxListeners(0);
    this.record = record;
    this.folder = folder;
    this.exchangeFolder = exchangeFolder;
    this.held.holding = this.asleep;
    this.#pumps = pumps;
    this.#endingFile = endingFile;
    this.screen = new Screen(journal, record.scheme, {
      output: (bytes) => {
        for (const viewer of this.audience.viewers.keys()) viewer.output(bytes);
        this.emit('output', bytes);
      },
      status: (body) => (body === WRAPPER_NOTICE ? this.#readEnding(true) : this.emit('status', body)),
      reported: () => this.emit('reported'),
      notified: (text) => this.emit('notified', text),
      variable: (value) => isAbsolute(value) && this.emit('announced', value),
      reply: (bytes) => this.#reply(bytes),
      someoneTypes: () => pumps.someoneTypes,
      bell: () => this.audience.ring(),
      clipboard: (text) => this.audience.tell({ type: 'clipboard', text }, this.control.holder),
      title: (title) => this.#titleChanged(title),
    });
    this.control = new Control(
      () => this.mention,
      () => this.#controlChanged(),
    );
    this.audience = new Audience({
      screen: this.screen,
      holder: () => this.control.holder,
      sizePinned: () => record.sizePinned,
      fit: (viewport) => this.#fit(viewport),
    });
    this.#modeOwner = new ModeOwner(() => this.pty?.foreground ?? 0);
    if (pty) this.#attach(pty);
  }

  get id(): string {
    return this.record.id;
  }

  /** Whether it has not exited, which is true of one that sleeps too. */
  get running(): boolean {
    return this.record.exitCode === null;
  }

  get asleep(): boolean {
    return this.record.asleep ?? false;
  }

  /** Otherwise its `pid` may have gone to another process. */
  get hasProcesses(): boolean {
    return this.running && !this.asleep;
  }

  /** The environment that its program started with, if that can be told. */
  get environment(): Environment | undefined {
    return (this.asleep ? null : processes.environment(this.record.pid)) ?? this.startedWith;
  }

  get info(): PaneInfo {
    return infoOf(this);
  }

  /** What a message calls it. Messages may be stored, so none has a private pane's title. */
  get mention(): string {
    return this.record.private ? this.record.name : mentionOf(this.info);
  }

  /** Like `info`, but first reads any report that is waiting for the next batch. */
  currentInfo(): PaneInfo {
    this.pump?.readAll();
    return this.info;
  }

  get activity(): Activity {
    return this.#activity;
  }

  set activity(activity: Activity) {
    this.#activity = activity;
    this.emit('changed');
  }

  get marks(): Marks {
    return this.#marks;
  }

  mark(marks: Partial<Marks>): void {
    const before = this.#marks;
    this.#marks = { ...before, ...marks };
    if (isDeepStrictEqual(before, this.#marks)) return;
    this.emit('marked');
    this.emit('changed');
  }

  /** For a pane that this server starts: only the parent hears how a wrapper that was killed ended. */
  started(wrapper: Wrapper): void {
    this.#wrapper = wrapper;
    wrapper.on('exit', (code, signal) => {
      // While it still has a wrapper, a pty that turns out to have closed does not end it with an unknown code.
      if (this.#wrapper === wrapper) this.pump?.readAll();
      // This can come after the pane's next program has started.
      if (this.#wrapper !== wrapper) return;
      this.#wrapper = undefined;
      this.#end(code ?? (signal ? 128 + constants.signals[signal] : EXIT_UNKNOWN));
    });
    this.emit('started');
    this.change({ pid: wrapper.pid ?? 0 });
  }

  /** For a pane that an earlier server started: catches up with what happened in between. */
  resume(): void {
    this.screen.recover();
    this.pump?.readAll();
    if (this.pty) this.#readEnding();
    else this.#end(EXIT_UNKNOWN);
    this.emit('resumed');
  }

  /** Makes ready for another program, under what the last one left. With `clear`, that is scrolled into the history. */
  reuse(pty: Terminal, { clear }: { clear: boolean }): void {
    this.closePty();
    this.screen.inject(RESET_TERMINAL);
    const { engine, size } = this.screen;
    const used = Math.max(0, rowTexts(engine).length - engine.historyRows);
    this.screen.inject(clear ? `\x1b[${size.rows}H${'\n'.repeat(used)}\x1b[H` : `\x1b[${used}H\n`);
    for (const viewer of this.audience.viewers.keys()) viewer.reset();
    this.#heard = false;
    this.lastJobCode = null;
    this.#attach(pty);
  }

  /** Looks at the screen, and leaves it parked if it was. */
  peek<T>(look: (engine: Engine) => T): T {
    this.pump?.readAll();
    if (this.screen.parked) this.emit('shed');
    return look(this.screen.copyIfParked());
  }

  /** The agent is up, so a failure from now on is its own, and no reason to start it again. */
  heard(): void {
    if (!this.#heard && this.record.job === 'agent') markHeard(this.#endingFile);
    this.#heard = true;
  }

  change(fields: Partial<PaneRecord>): void {
    Object.assign(this.record, fields);
    this.emit('recorded');
    this.emit('changed');
  }

  /** Brings the screen up to date with all that the program has written, and keeps it in memory for a while. */
  updateScreen(): void {
    this.pump?.readAll();
    this.#quiet.used();
  }

  /** Turns off input modes that a dead job left on. Call before passing on a mouse or focus report. */
  dropAbandonedModes(): void {
    const { engine } = this.screen;
    if (this.#modeOwner.abandoned(engine) || this.#modeOwner.mouseAtPrompt(engine)) this.#resetInputModes();
  }

  assertNotPaused(): void {
    if (this.record.paused)
      throw new PaddockError('refused', `Not sent: ${this.mention} is paused. \`paddock group resume\` lets it go on.`);
  }

  /** Sends input. Checking the right to is the caller's job. */
  write(bytes: Uint8Array): void {
    this.inputs++;
    // Listeners come second, for speed, unless this input may be what marks an agent as heard.
    const listenersFirst = !this.#heard && this.record.job === 'agent';
    if (listenersFirst) this.emit('typed', bytes);
    this.pty?.write(bytes);
    this.pump?.typed();
    if (!listenersFirst) this.emit('typed', bytes);
  }

  /** Parks it now, if nobody watches it and it has been quiet this long. */
  parkIfQuietFor(ms: number): void {
    if (!this.#watched && this.#quiet.lastedMs > ms) this.#rest();
  }

  closePty(): void {
    const { pty } = this;
    if (!pty) return;
    this.pump?.stop();
    this.pty = null;
    pty.close();
    this.emit('pty-closed');
  }

  close(): void {
    this.closed = true;
    this.closePty();
    this.audience.close();
    this.screen.close();
    this.#quiet.stop();
    clearTimeout(this.#titleTimer);
    this.emit('closed');
    this.removeAllListeners();
  }

  get #watched(): boolean {
    return this.watchers > 0 || this.audience.viewers.size > 0;
  }

  #attach(pty: Terminal): void {
    this.pty = pty;
    pty.resize(this.screen.size);
    this.pump = new Pump(this.#pumps, pty, {
      pull: (most) => this.screen.pull(pty, most),
      watched: () => this.#watched,
      flowed: () => this.#flowed(),
      closed: () => this.#ptyClosed(),
    });
  }

  #flowed(): void {
    for (const viewer of this.audience.viewers.keys()) viewer.flowed();
    if (this.#modeOwner.abandoned(this.screen.engine)) this.#resetInputModes();
    this.#quiet.used();
    this.emit('flowed');
  }

  #resetInputModes(): void {
    const unfinished = this.screen.engine.continuation();
    if (unfinished?.length === 0) this.screen.inject(RESET_INPUT_MODES);
    for (const viewer of this.audience.viewers.keys()) viewer.flowed();
  }

  #reply(bytes: Buffer): void {
    if (!this.pty || !this.running) return;
    this.#unreadReplies = this.pty.backlog === 0 ? 0 : this.#unreadReplies + bytes.length;
    if (this.#unreadReplies < MOST_UNREAD_REPLIES) this.pty.write(bytes);
    this.pump?.wake();
  }

  #rest(): void {
    if (this.screen.parked) return;
    this.emit('recorded');
    const saved = this.screen.rest({ park: !this.#watched });
    this.emit(this.screen.parked ? 'parked' : 'rested');
    if (!saved && !this.record.private) this.#quiet.tellAgainLater();
  }

  #titleChanged(title: string): void {
    this.record.title = printable(title.slice(0, TITLE_LENGTH)).trim();
    this.#titleTimer ??= setTimeout(() => {
      this.#titleTimer = undefined;
      this.emit('changed');
    }, TITLE_MS);
    this.emit('title', title);
  }

  #controlChanged(): void {
    if (this.control.holder && this.record.sizePinned) this.change({ sizePinned: false });
    this.audience.controlChanged();
    this.emit('changed');
  }

  #fit({ size, scheme }: Viewport): void {
    if (scheme && scheme !== this.record.scheme) {
      this.screen.setScheme(scheme);
      this.change({ scheme });
    }
    if (!size || (size.cols === this.screen.size.cols && size.rows === this.screen.size.rows)) return;
    // What was written for the old size is laid out at the old size.
    this.updateScreen();
    this.screen.resize(size);
    this.pty?.resize(size);
    this.screen.sendReplies();
    for (const viewer of this.audience.viewers.keys()) viewer.reset();
    this.emit('changed');
  }

  /** `noticed` says that the wrapper has only just written it. */
  #readEnding(noticed = false): void {
    if (this.asleep) return;
    const ending = readEnding(this.#endingFile);
    this.record.killedForMemory ||= ending?.killedForMemory;
    if (ending?.ended === 'again' && noticed) this.emit('started');
    if (ending?.ended === 'plain') this.emit('plain-retry');
    if (ending?.ended === 'exit') this.#end(ending.code);
    if (ending?.ended !== 'agent' || this.record.job !== 'agent') return;
    this.pty?.discardInput();
    this.lastJobCode = ending.code;
    this.emit('job-ended');
    // A listener may have put it to sleep.
    if (!this.asleep) this.change({ job: 'shell' });
  }

  #ptyClosed(): void {
    this.closePty();
    if (!this.#wrapper) this.#end(EXIT_UNKNOWN);
  }

  /** `otherwise` is the exit code if the wrapper wrote none. */
  #end(otherwise: number): void {
    if (!this.hasProcesses || this.closed) return;
    const ending = readEnding(this.#endingFile);
    this.record.killedForMemory ||= ending?.killedForMemory;
    this.pty?.discardInput();
    this.emit('job-ended');
    if (!this.asleep) this.change({ exitCode: ending?.ended === 'exit' ? ending.code : otherwise });
  }
}
