import { CellTag, CellWidth, GRID_REF_BYTES, PointTag, ROW_WRAPS, STYLE_BYTES } from './abi.ts';
import type { ByteWriter } from './bytes.ts';
import type { Engine } from './engine.ts';
import { PLAIN, paletteColor, rgbColor, styleSequence } from './style.ts';
import { BUFFER_BYTES, check } from './wasm.ts';

/** Points `ref` at a cell. Row 0 is the top of the screen, and history lies above it at negative rows. */
export function locate(engine: Engine, ref: number, x: number, y: number): void {
  const { wasm } = engine;
  const [tag, row] = y < 0 ? [PointTag.screen, engine.historyRows + y] : [PointTag.active, y];
  wasm.setU32(ref, GRID_REF_BYTES);
  check(wasm.api.ghostty_terminal_grid_ref(engine.handle, wasm.words([tag, 0, x, row]), ref));
}

const isControl = (code: number) => code < 0x20 || (code >= 0x7f && code < 0xa0);

interface WriteOptions {
  /** The cursor's column. With it, a write realigns after wide characters, which another terminal may measure otherwise. */
  left?: number;
  /** Whether the first character wraps from the row above. */
  continues?: boolean;
}

/** Turns an engine's cells back into output. The engine must not be written to while an encoder is in use. */
export class CellEncoder {
  /** Where the last write left the cursor, counted from its first column. */
  column = 0;
  /** Whether the row's last column was left free for a wide character that went to the next row. */
  endsInSpacer = false;

  // These lie past the part of the scratch space that `locate` and the engine's getters use.
  readonly #ref: number;
  readonly #cell: number;
  readonly #style: number;
  #pen = PLAIN;
  #link = '';
  /** Style ids have meaning only within one page of the engine's memory. */
  #page = 0;
  #styles: string[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly out: ByteWriter,
  ) {
    this.#ref = engine.wasm.scratch + 128;
    this.#cell = this.#ref + 16;
    this.#style = this.#cell + 16;
  }

  /** Paints columns `from` to `to` of a row onto blank cells, starting at the cursor. */
  write(y: number, from: number, to: number, { left, continues }: WriteOptions = {}): void {
    const { out } = this;
    const { api } = this.engine.wasm;
    this.#seek(y);
    const memory = new DataView(api.memory.buffer);
    let column = from;
    let astray = false;
    this.endsInSpacer = false;
    for (let x = from; x < to; x++) {
      const low = this.#read(memory, x);
      const high = memory.getUint32(this.#cell + 4, true);
      if (low === 0 && high === 0) continue;
      const tag = low & 3;
      const content = (low >>> 2) & 0xffffff;
      const width = (high >>> 10) & 3;
      if (width === CellWidth.head) this.endsInSpacer = true;
      if (width >= CellWidth.tail || (width === CellWidth.wide && x + 1 === to)) continue;

      if (astray && (width === CellWidth.narrow || x > column)) {
        out.ascii(`\x1b[${(left ?? 0) + x - from + 1}G`);
        astray = false;
      } else if (x > column) out.ascii(`\x1b[${x - column}C`);
      column = x;

      if (tag >= CellTag.paletteBackground) {
        const color = tag === CellTag.rgbBackground ? rgbColor(40, content) : paletteColor(40, content & 0xff);
        this.#setPen(`\x1b[0${color}m`);
        while (x + 1 < to && this.#read(memory, x + 1) === low) x++;
        out.ascii(`\x1b[${x + 1 - column}X`);
        continue;
      }
      column += width === CellWidth.wide ? 2 : 1;
      this.#setPen(this.#styleOf((low >>> 26) | ((high & 0x3ff) << 6)));
      if (high & 0x2000) this.#setLink(this.#linkOfCell());
      else if (this.#link) this.#setLink('');

      if (tag === CellTag.grapheme) this.#paintGrapheme();
      else out.codepoint(isControl(content) ? 0x20 : content);
      if (continues && x === 0 && this.#pen !== PLAIN && column < to) {
        // A wrap that scrolls fills the new row with the pen's background.
        this.#setPen(PLAIN);
        out.ascii('\x1b[K');
      }
      astray ||= left !== undefined && (width === CellWidth.wide || tag === CellTag.grapheme);
    }
    this.column = column - from;
  }

  /** The width of the character in a row's first column, or 0 if painting prints none there. */
  firstWidth(y: number): number {
    const memory = new DataView(this.engine.wasm.api.memory.buffer);
    this.#seek(y);
    const low = this.#read(memory, 0);
    if (low === 0 || (low & 3) >= CellTag.paletteBackground) return 0;
    return ((memory.getUint32(this.#cell + 4, true) >>> 10) & 3) === CellWidth.wide ? 2 : 1;
  }

  /** Whether a row runs on into the next. */
  wraps(y: number): boolean {
    const { wasm } = this.engine;
    this.#seek(y);
    wasm.api.ghostty_grid_ref_row(this.#ref, this.#cell);
    wasm.api.ghostty_row_get(wasm.bytes.readBigUInt64LE(this.#cell), ROW_WRAPS, this.#cell);
    return wasm.bytes[this.#cell] === 1;
  }

  /** Returns to the plain style, outside any link. */
  resetStyle(): void {
    this.#setPen(PLAIN);
    this.#setLink('');
  }

  #seek(y: number): void {
    locate(this.engine, this.#ref, 0, y);
    const page = this.engine.wasm.u32(this.#ref + 4);
    if (page !== this.#page) this.#styles = [];
    this.#page = page;
  }

  /** Loads a cell of the current row, and returns its first word. */
  #read(memory: DataView, x: number): number {
    memory.setUint16(this.#ref + 8, x, true);
    this.engine.wasm.api.ghostty_grid_ref_cell(this.#ref, this.#cell);
    return memory.getUint32(this.#cell, true);
  }

  #styleOf(id: number): string {
    if (id === 0) return PLAIN;
    const known = this.#styles[id];
    if (known) return known;
    const { wasm } = this.engine;
    wasm.setU32(this.#style, STYLE_BYTES);
    wasm.api.ghostty_grid_ref_style(this.#ref, this.#style);
    const sequence = styleSequence(wasm.bytes, this.#style);
    this.#styles[id] = sequence;
    return sequence;
  }

  #setPen(pen: string): void {
    if (pen !== this.#pen) this.out.ascii(pen);
    this.#pen = pen;
  }

  #linkOfCell(): string {
    const { wasm } = this.engine;
    if (wasm.api.ghostty_grid_ref_hyperlink_uri(this.#ref, wasm.buffer, BUFFER_BYTES, this.#style) !== 0) return '';
    return wasm.bytes.toString('utf8', wasm.buffer, wasm.buffer + wasm.u32(this.#style)).replace(/\p{Cc}/gu, '');
  }

  #setLink(link: string): void {
    if (link !== this.#link) this.out.append(Buffer.from(`\x1b]8;;${link}\x1b\\`));
    this.#link = link;
  }

  #paintGrapheme(): void {
    const { wasm } = this.engine;
    const failed = wasm.api.ghostty_grid_ref_graphemes(this.#ref, wasm.buffer, BUFFER_BYTES / 4, this.#style);
    const length = failed ? 0 : wasm.u32(this.#style);
    if (length === 0) this.out.codepoint(0xfffd);
    for (let index = 0; index < length; index++) {
      const code = wasm.u32(wasm.buffer + 4 * index);
      if (!isControl(code)) this.out.codepoint(code);
    }
  }
}
