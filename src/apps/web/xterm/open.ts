import type { Terminal } from '@xterm/xterm';
import { shareStyles } from './shared-styles.ts';

interface Cell {
  isInverse(): number;
  isBgDefault(): boolean;
}

interface RowFactory {
  _themeService: { colors: { background: unknown } };
  _applyMinimumContrast(element: unknown, bg: unknown, fg: unknown, cell: Cell, ...overrides: unknown[]): boolean;
}

interface Viewport {
  _sync(row?: number): void;
  scrollLines(...args: unknown[]): void;
  scrollToLine(...args: unknown[]): void;
}

interface Internals {
  _core: { _renderService: { _renderer: { value: { _rowFactory: RowFactory } } }; _viewport: Viewport };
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

/** xterm.js moves its scroll bar for every line that scrolls, which costs more than parsing it. Once a task is enough. */
function batchScrolling(terminal: Terminal): void {
  const viewport = (terminal as unknown as Internals)._core._viewport;
  const sync = viewport._sync.bind(viewport);
  let due = false;
  const catchUp = () => {
    if (due) sync();
    due = false;
  };
  viewport._sync = (row) => {
    if (row !== undefined) return sync(row);
    if (!due) queueMicrotask(catchUp);
    due = true;
  };
  // These work from the scroll bar's position.
  for (const name of ['scrollLines', 'scrollToLine'] as const) {
    const scroll = viewport[name].bind(viewport);
    viewport[name] = (...args) => {
      catchUp();
      scroll(...args);
    };
  }
}

/** `terminal.open`, with what xterm.js needs to draw correctly and quickly. It does nothing the second time. */
export function openTerminal(terminal: Terminal, parent: HTMLElement): void {
  if (terminal.element) return;
  // Off the page, its own styles are never parsed.
  const offPage = document.createElement('div');
  terminal.open(offPage);
  shareStyles(terminal);
  parent.append(...offPage.children);
  mendReverseVideo(terminal);
  followFonts(terminal);
  batchScrolling(terminal);
}
