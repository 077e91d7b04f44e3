// What a program's output causes besides drawing: answers to its queries, bells, titles and clipboard writes.

import { type ColorScheme, TERMINAL_COLORS } from '../protocol/colors.ts';
import type { Size } from '../protocol/pane.ts';
import { Option } from './abi.ts';
import type { Wasm } from './wasm.ts';

export interface Effects {
  /** Bytes for the program's input. */
  reply(bytes: Buffer): void;
  bell(): void;
  titleChanged(): void;
  clipboard(text: string): void;
}

interface QueriedTerminal {
  readonly size: Size;
  readonly scheme: ColorScheme;
  readonly effects: Effects | undefined;
}

/** The server has no font, but programs ask for pixel sizes. */
export const CELL_PIXELS = { width: 8, height: 17 };

const NAME = Buffer.from('Paddock');

/** A VT220 with colour and clipboard writes. */
const DEVICE = { level: 62, features: [22, 52] };

/** The browser's terminal lacks side margins, grapheme clustering and paste events, so none is offered. */
const WITHHELD_MODE = /^(\x1b\[\?(?:69|2027|5522));\d\$y$/;

export function installEffects(wasm: Wasm, terminal: number, owner: QueriedTerminal): void {
  const name = wasm.allocate(NAME.length);
  wasm.bytes.set(NAME, name);
  const handlers: Wasm['handlers'] = {
    writePty(_terminal, _context, start, length) {
      const reply = wasm.bytes.toString('latin1', start, start + length).replace(WITHHELD_MODE, '$1;0$$y');
      owner.effects?.reply(Buffer.from(reply, 'latin1'));
    },
    bell: () => owner.effects?.bell(),
    titleChanged: () => owner.effects?.titleChanged(),
    version: (out) => wasm.words([name, NAME.length], out),
    clipboardWrite(_terminal, _context, request) {
      if (wasm.u32(request + 12) === 0) return;
      const content = wasm.u32(request + 8);
      if (wasm.string(content).startsWith('text/')) owner.effects?.clipboard(wasm.string(content + 8));
    },
    size(_terminal, _context, out) {
      wasm.words([owner.size.rows | (owner.size.cols << 16), CELL_PIXELS.width, CELL_PIXELS.height], out);
      return true;
    },
    colorScheme(_terminal, _context, out) {
      wasm.words([owner.scheme === 'dark' ? 1 : 0], out);
      return true;
    },
    deviceAttributes(_terminal, _context, out) {
      wasm.bytes.fill(0, out, out + 148);
      for (const [index, value] of [DEVICE.level, ...DEVICE.features].entries()) {
        wasm.bytes.writeUInt16LE(value, out + 2 * index);
      }
      wasm.words([DEVICE.features.length, 1 | (10 << 16)], out + 132);
      return true;
    },
  };
  Object.assign(wasm.handlers, handlers);
  for (const key of Object.keys(handlers) as (keyof typeof Option & keyof typeof handlers)[]) {
    wasm.api.ghostty_terminal_set(terminal, Option[key], wasm.callback(key));
  }
}

export function installColors({ api, bytes, scratch }: Wasm, terminal: number, scheme: ColorScheme): void {
  const { foreground, background, cursor, ansi } = TERMINAL_COLORS[scheme];
  const set = (option: number, ...colors: string[]) => {
    bytes.write(colors.join('').replaceAll('#', ''), scratch, 'hex');
    api.ghostty_terminal_set(terminal, option, scratch);
  };
  api.ghostty_color_palette_default(scratch);
  set(Option.palette, ...ansi);
  set(Option.foreground, foreground);
  set(Option.background, background);
  set(Option.cursorColor, cursor);
}
