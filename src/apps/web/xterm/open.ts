import type { Terminal } from '@xterm/xterm';

interface Cell {
  isInverse(): number;
  isBgDefault(): boolean;
}

interface RowFactory {
  _themeService: { colors: { background: unknown } };
  _applyMinimumContrast(element: unknown, bg: unknown, fg: unknown, cell: Cell, ...overrides: unknown[]): boolean;
}

interface Internals {
  _core: { _renderService: { _renderer: { value: { _rowFactory: RowFactory } } } };
}

let mended = false;

/**
 * Reverse video has the default background as its text colour. The DOM renderer judges the contrast of the default
 * foreground instead, finds it too low, and paints the text grey.
 */
function mendReverseVideo(terminal: Terminal): void {
  if (mended) return;
  mended = true;
  const { _rowFactory } = (terminal as unknown as Internals)._core._renderService._renderer.value;
  const factory: RowFactory = Object.getPrototypeOf(_rowFactory);
  const applyContrast = factory._applyMinimumContrast;
  factory._applyMinimumContrast = function (element, bg, fg, cell, ...overrides) {
    const text = cell.isInverse() && cell.isBgDefault() ? this._themeService.colors.background : fg;
    return applyContrast.call(this, element, bg, text, cell, ...overrides);
  };
}

/** A font of symbols is fetched when one is first drawn, by which time xterm.js has measured and cached a box. */
function followFonts(terminal: Terminal): void {
  const measureAgain = () => {
    const { fontFamily } = terminal.options;
    terminal.options.fontFamily = `${fontFamily}, monospace`;
    terminal.options.fontFamily = fontFamily;
    terminal.clearTextureAtlas();
  };
  terminal.loadAddon({
    activate: () => document.fonts.addEventListener('loadingdone', measureAgain),
    dispose: () => document.fonts.removeEventListener('loadingdone', measureAgain),
  });
}

/** `terminal.open`, with what xterm.js needs to draw correctly. */
export function openTerminal(terminal: Terminal, parent: HTMLElement): void {
  const first = !terminal.element;
  terminal.open(parent);
  if (!first) return;
  mendReverseVideo(terminal);
  followFonts(terminal);
}
