import type { ColorScheme } from '../protocol/colors.ts';
import { INPUT_MODES, type InputModes } from '../protocol/input-modes.ts';
import type { Size } from '../protocol/pane.ts';
import { Data, Option } from './abi.ts';
import { ByteWriter } from './bytes.ts';
import { CELL_PIXELS, type Effects, installColors, installEffects } from './effects.ts';
import { fillsItsScreen, keepingBottom } from './height.ts';
import { PromptMarks } from './prompt-marks.ts';
import { CONTINUATION_BYTES, SnapshotDecoder } from './snapshot-decoder.ts';
import { encodeSnapshot, withOlderHistory } from './snapshot-records.ts';
import { BUFFER_BYTES, check, Wasm } from './wasm.ts';

export const SCROLLBACK_LINES = 10_000;

/** History is dropped a page at a time, so the limit allows one page more than is promised. */
const PAGE_CELLS = 60_000;

/** A pane narrower than this keeps more lines, so that reflowing for a phone does not push history out. */
const USUAL_COLS = 120;

/** Below this share of its widest, an engine is worth the few milliseconds that a copy takes. */
const SNUG_SHARE = 0.8;

/** About 2,000 plain rows, or 800 of an agent's. Less would have the whole history packed again more often. */
const MUCH_UNPACKED = { bytes: 2 * 1024 * 1024, rows: 500 };

export const SYNCHRONIZED_OUTPUT = 2026;

const mostHistoryRows = (cols: number) =>
  Math.ceil((SCROLLBACK_LINES * Math.max(cols, USUAL_COLS) + PAGE_CELLS) / cols);

/** A terminal without a display: it parses output, keeps the screen and answers queries. */
export class Engine {
  /** While unset, as during a replay, output has no effect but on the screen. */
  effects: Effects | undefined;
  size: Size;
  scheme: ColorScheme = 'dark';
  readonly #promptMarks = new PromptMarks();
  #widest = 0;
  /** The older history, until it is read. */
  #packed: SnapshotDecoder | undefined;
  /** Its memory, and the history in that, when it was new or had just been packed. */
  #snug: { bytes: number; rows: number };

  /** `wasm` and `handle` are for this folder alone. Compacting replaces them. */
  private constructor(
    public wasm: Wasm,
    public handle: number,
  ) {
    this.size = { cols: this.get(Data.cols), rows: this.get(Data.rows) };
    this.#configure();
    this.#snug = { bytes: wasm.bytes.length, rows: 0 };
  }

  static create({ cols, rows }: Size): Engine {
    const wasm = new Wasm();
    return new Engine(
      wasm,
      wasm.create((out) => wasm.api.ghostty_terminal_new(0, out, cols, rows)),
    );
  }

  /** Damage to a `packed` history would show only once that is read, so the snapshot must be known to be whole. */
  static restore(snapshot: Buffer, history: 'none' | 'packed' | 'unpacked'): Engine {
    const wasm = new Wasm();
    const decoder = new SnapshotDecoder(wasm, snapshot);
    const engine = new Engine(wasm, decoder.terminal);
    if (history === 'none') decoder.close();
    else engine.#takeHistory(decoder);
    if (history === 'unpacked') engine.#unpack();
    // The snapshot may have been taken in the middle of a mark.
    engine.#promptMarks.spoil(engine.continuation() ?? Buffer.alloc(0));
    return engine;
  }

  write(bytes: Uint8Array): void {
    const { wasm } = this;
    for (let start = 0; start < bytes.length; start += BUFFER_BYTES) {
      const piece = bytes.length <= BUFFER_BYTES ? bytes : bytes.subarray(start, start + BUFFER_BYTES);
      wasm.bytes.set(piece, wasm.buffer);
      this.#promptMarks.spoil(wasm.bytes.subarray(wasm.buffer, wasm.buffer + piece.length));
      wasm.api.ghostty_terminal_vt_write(this.handle, wasm.buffer, piece.length);
    }
    // A program may ask for 80 or 132 columns (DECCOLM), but its pty and its viewers keep their size.
    if (this.get(Data.cols) !== this.size.cols) this.#silently(() => this.#setSize(this.size));
  }

  resize({ cols, rows }: Size): void {
    this.#unpack();
    this.#widest = Math.max(this.#widest, this.size.cols);
    this.#limitScrollback(Math.min(cols, this.size.cols));
    // A program that asked to be told its size hears only of the last step.
    if (fillsItsScreen(this, rows))
      this.#silently(() => keepingBottom(this, () => this.#setSize({ cols: this.size.cols, rows })));
    this.#setSize({ cols, rows });
    this.#limitScrollback(cols);
  }

  /** Memory grows with the width and never shrinks, so one that has been much wider is worth compacting. */
  get hasBeenWider(): boolean {
    return this.size.cols < SNUG_SHARE * this.#widest;
  }

  /** Whether its history has come to take enough memory to be worth compacting. */
  get hasMuchUnpacked(): boolean {
    if (this.wasm.bytes.length - this.#snug.bytes < MUCH_UNPACKED.bytes || !this.#canKeepPacked) return false;
    return this.get(Data.scrollbackRows) - this.#snug.rows >= MUCH_UNPACKED.rows;
  }

  /** Moves to a new memory, with its history packed. Gives the old one, or null if it cannot move now. */
  compact(): ArrayBuffer | null {
    if (this.continuation() === null) return null;
    const [old, wasm] = [this.wasm, new Wasm()];
    const decoder = new SnapshotDecoder(wasm, this.#encode({ history: true }));
    this.wasm = wasm;
    this.handle = decoder.terminal;
    this.#widest = 0;
    this.#configure();
    this.#takeHistory(decoder);
    return old.api.memory.buffer;
  }

  setScheme(scheme: ColorScheme): void {
    this.scheme = scheme;
    installColors(this.wasm, this.handle, scheme);
  }

  /** Both screens, all modes and any half-received sequence, in pieces that are valid only during the call. */
  snapshot(take: (piece: Buffer) => void): void {
    if (this.#packed) {
      take(this.#encode({ history: true }));
      return;
    }
    const encode = (writer: number) => this.wasm.api.ghostty_snapshot_encode(this.handle, writer);
    check(
      this.wasm.stream(encode, (piece) => {
        take(piece);
        return true;
      }),
    );
  }

  /** A twin to probe destructively, with sequences that start with ESC and so end any open one.
   * Without history it costs about a millisecond, however long the history is. */
  copy({ history }: { history: boolean }): Engine {
    const twin = Engine.restore(this.#encode({ history }), history ? 'unpacked' : 'none');
    twin.setScheme(this.scheme);
    return twin;
  }

  /** The start of a sequence or a character that has not ended yet. Null if it is too long to have been kept. */
  continuation(): Buffer | null {
    const out = new ByteWriter();
    const result = this.wasm.stream(
      (writer) => this.wasm.api.ghostty_terminal_continuation_write(this.handle, writer),
      (piece) => {
        out.append(piece);
        return true;
      },
    );
    return result === 0 ? out.bytes : null;
  }

  mode(mode: number): boolean {
    this.wasm.setU32(this.wasm.scratch, mode);
    this.wasm.api.ghostty_terminal_get(this.handle, Data.mode, this.wasm.scratch);
    return this.wasm.bytes[this.wasm.scratch + 2] === 1;
  }

  /** Changes a mode without touching the parser, which may be inside a sequence. */
  setMode(mode: number, on: boolean): void {
    this.#set(Option.mode, mode | (Number(on) << 16));
  }

  get inputModes(): InputModes {
    return { enabled: INPUT_MODES.filter((mode) => this.mode(mode)), kittyFlags: this.kittyFlags };
  }

  get kittyFlags(): number {
    return this.get(Data.kittyFlags);
  }

  get tracksMouse(): boolean {
    return this.get(Data.mouseTracking) === 1;
  }

  get onAlternateScreen(): boolean {
    return this.get(Data.activeScreen) === 1;
  }

  /** Whoever reads the history asks this first, so this is what unpacks it. */
  get historyRows(): number {
    this.#unpack();
    return this.get(Data.scrollbackRows);
  }

  get cursor(): { x: number; y: number; visible: boolean } {
    return { x: this.get(Data.cursorX), y: this.get(Data.cursorY), visible: this.get(Data.cursorVisible) === 1 };
  }

  get title(): string {
    this.get(Data.title);
    return this.wasm.string(this.wasm.scratch);
  }

  /** For this folder: reads a property into the scratch space, and returns its first word. */
  get(key: number): number {
    const { wasm } = this;
    wasm.setU32(wasm.scratch, 0);
    wasm.api.ghostty_terminal_get(this.handle, key, wasm.scratch);
    return wasm.u32(wasm.scratch);
  }

  #configure(): void {
    const { wasm, handle } = this;
    this.#set(Option.continuationBytes, CONTINUATION_BYTES);
    this.#set(Option.kittyImageStorage, 0, 0);
    this.#set(Option.glyphProtocol, 0);
    wasm.api.ghostty_terminal_set(handle, Option.scrollbackBytes, 0);
    this.#limitScrollback(this.size.cols);
    installEffects(wasm, handle, this);
    installColors(wasm, handle, this.scheme);
  }

  #encode({ history }: { history: boolean }): Buffer {
    if (this.#packed?.isOutdated) this.#unpack();
    const snapshot = encodeSnapshot(this.wasm, this.handle, { history });
    if (!history || !this.#packed) return snapshot;
    return withOlderHistory(snapshot, this.#packed.unread, mostHistoryRows(this.size.cols));
  }

  get #canKeepPacked(): boolean {
    return !this.onAlternateScreen && this.size.cols > 1;
  }

  #takeHistory(decoder: SnapshotDecoder): void {
    const canKeep = this.#canKeepPacked;
    let more = true;
    while (more && !(canKeep && this.get(Data.scrollbackRows) > 0)) more = decoder.decodePage();
    if (more) decoder.suspend();
    else decoder.close();
    this.#packed = more ? decoder : undefined;
    if (canKeep) this.#snug = { bytes: this.wasm.bytes.length, rows: this.get(Data.scrollbackRows) };
  }

  #unpack(): void {
    const decoder = this.#packed;
    if (!decoder) return;
    this.#packed = undefined;
    for (let more = !decoder.isOutdated; more; ) more = decoder.decodePage();
    decoder.close();
  }

  #setSize(size: Size): void {
    this.size = size;
    const { width, height } = CELL_PIXELS;
    check(this.wasm.api.ghostty_terminal_resize(this.handle, size.cols, size.rows, width, height));
  }

  #silently(change: () => void): void {
    const { effects } = this;
    this.effects = undefined;
    change();
    this.effects = effects;
  }

  #set(option: number, ...value: number[]): void {
    this.wasm.api.ghostty_terminal_set(this.handle, option, this.wasm.words(value));
  }

  #limitScrollback(cols: number): void {
    this.#set(Option.scrollbackLines, mostHistoryRows(cols));
  }
}
