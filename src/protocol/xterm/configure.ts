// What makes xterm.js agree with the server's engine. It needs no DOM, so headless tests run what the browser runs.

import { ENGINE_WIDTHS } from './widths.ts';

export const XTERM_OPTIONS = {
  allowProposedApi: true,
  scrollback: 12_000,
  vtExtensions: { kittyKeyboard: true, colorSchemeQuery: false },
} as const;

interface Sequence {
  prefix?: string;
  intermediates?: string;
  final: string;
}

/** The part of a terminal that `@xterm/xterm` and `@xterm/headless` share. */
export interface ConfigurableXterm {
  parser: {
    registerCsiHandler(id: Sequence, handler: (params: (number | number[])[]) => boolean): unknown;
    registerDcsHandler(id: Sequence, handler: () => boolean): unknown;
    registerOscHandler(id: number, handler: (data: string) => boolean): unknown;
  };
  unicode: { register(provider: typeof ENGINE_WIDTHS): void; activeVersion: string };
}

const CSI_QUERIES: Record<string, Sequence> = {
  primaryAttributes: { final: 'c' },
  secondaryAttributes: { prefix: '>', final: 'c' },
  status: { final: 'n' },
  privateStatus: { prefix: '?', final: 'n' },
  mode: { intermediates: '$', final: 'p' },
  privateMode: { prefix: '?', intermediates: '$', final: 'p' },
  kittyKeyboard: { prefix: '?', final: 'u' },
  version: { prefix: '>', final: 'q' },
};
const SETTING_QUERY: Sequence = { intermediates: '$', final: 'q' };
/** Palette, foreground, background and cursor. Each sets a colour, or with `?` asks for it. */
const COLOR_COMMANDS = [4, 10, 11, 12];

/** The API of xterm.js has no way to scroll a line into the history. */
interface Internals {
  _core: {
    buffer: { scrollTop: number; scrollBottom: number };
    scroll(blank: unknown): void;
    _inputHandler: { _eraseAttrData(): unknown };
  };
}

/** xterm.js drops the lines that SU moves off the top. The engine keeps them, as both do for a line feed. */
function keepScrolledLines(terminal: ConfigurableXterm): void {
  const { _core: core } = terminal as unknown as Internals;
  terminal.parser.registerCsiHandler({ final: 'S' }, ([asked]) => {
    const { scrollTop, scrollBottom } = core.buffer;
    if (scrollTop > 0) return false;
    for (let left = Math.min(Number(asked) || 1, scrollBottom + 1); left > 0; left--)
      core.scroll(core._inputHandler._eraseAttrData());
    return true;
  });
}

/** Gives `terminal` the engine's widths and history, and makes it swallow queries, which the server alone answers. */
export function configureXterm(terminal: ConfigurableXterm): void {
  const { parser, unicode } = terminal;
  keepScrolledLines(terminal);
  for (const query of Object.values(CSI_QUERIES)) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler(SETTING_QUERY, () => true);
  for (const command of COLOR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes('?'));
  unicode.register(ENGINE_WIDTHS);
  unicode.activeVersion = ENGINE_WIDTHS.version;
}
