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
    registerCsiHandler(id: Sequence, handler: () => boolean): unknown;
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

/** Gives `terminal` the engine's widths, and makes it swallow queries, which the server alone answers. */
export function configureXterm({ parser, unicode }: ConfigurableXterm): void {
  for (const query of Object.values(CSI_QUERIES)) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler(SETTING_QUERY, () => true);
  for (const command of COLOR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes('?'));
  unicode.register(ENGINE_WIDTHS);
  unicode.activeVersion = ENGINE_WIDTHS.version;
}
