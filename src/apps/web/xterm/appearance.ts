import type { ITerminalOptions } from '@xterm/xterm';
import { type ColorScheme, TERMINAL_COLORS } from '../../../protocol/colors.ts';
import { device } from '../app/device.ts';
import '../styles/symbols.css';

export const fontOptions = () => ({
  fontFamily: '"JetBrains Mono", ui-monospace, monospace, Symbols',
  // A cell is 0.6 em wide. This makes it 8 pixels at the default size, so WebGL, which rounds down, agrees with the DOM.
  fontSize: (device.getSnapshot().fontSize * 13.36) / 13,
});

/** xterm.js measures and caches glyphs once, so the font must be there first. */
export async function loadTerminalFont(): Promise<void> {
  const latinAndExtended = 'aā';
  await Promise.allSettled(
    [400, 700].map((weight) => document.fonts.load(`${weight} 1em "JetBrains Mono"`, latinAndExtended)),
  );
}

const ANSI_NAMES = [
  'black',
  'red',
  'green',
  'yellow',
  'blue',
  'magenta',
  'cyan',
  'white',
  'brightBlack',
  'brightRed',
  'brightGreen',
  'brightYellow',
  'brightBlue',
  'brightMagenta',
  'brightCyan',
  'brightWhite',
];

export function colorOptions(scheme: ColorScheme): ITerminalOptions {
  const { ansi, foreground, background, cursor } = TERMINAL_COLORS[scheme];
  return {
    theme: {
      ...Object.fromEntries(ANSI_NAMES.map((name, index) => [name, ansi[index]])),
      foreground,
      background,
      cursor,
      cursorAccent: background,
      selectionBackground: `${ansi[4]}55`,
      scrollbarSliderBackground: `${foreground}22`,
    },
    // Many programs pick their own colours for a dark background.
    minimumContrastRatio: scheme === 'light' ? 3 : 1,
  };
}

const matchColors = (match: string, active: string) => ({
  matchBackground: match,
  matchOverviewRuler: match,
  activeMatchBorder: active,
  activeMatchColorOverviewRuler: active,
});

export const MATCH_COLORS = { dark: matchColors('#4a3f1c', '#e5c07b'), light: matchColors('#f7e6a8', '#8a6100') };
