import { SearchAddon } from '@xterm/addon-search';
import { Terminal } from '@xterm/xterm';
import { type ColorScheme, TERMINAL_COLORS } from '../../protocol/colors.ts';
import type { Size } from '../../protocol/pane.ts';
import { configureXterm, XTERM_OPTIONS } from '../../protocol/xterm/configure.ts';
import { colorOptions, FONT } from './appearance.ts';
import { drawWithGpu } from './gpu.ts';
import { type InputHandlers, listenForInput } from './input.ts';
import { enableLinks } from './links.ts';
import { Output } from './output.ts';
import { Panning } from './panning.ts';
import { INSET, roomIn } from './room.ts';

interface ScreenHandlers extends InputHandlers {
  roomChanged(): void;
}

/** One xterm.js terminal, which can leave the page and come back. Its size is the pane's, never its element's. */
export class Screen {
  readonly terminal = new Terminal({
    ...XTERM_OPTIONS,
    ...FONT,
    showCursorImmediately: true,
    macOptionClickForcesSelection: true,
    // That would type arrow keys.
    altClickMovesCursor: false,
  });
  readonly output = new Output(this.terminal);
  readonly search = new SearchAddon();
  /** The cells that there is room for, or null while it is off the page. */
  room: Size | null = null;

  readonly #frame = document.createElement('div');
  readonly #panning = new Panning(this.terminal, this.#frame);
  readonly #observer = new ResizeObserver(() => this.#measure());
  #scheme: ColorScheme | undefined;
  #stopGpu: (() => void) | undefined;

  constructor(private readonly handlers: ScreenHandlers) {
    const { terminal } = this;
    this.#frame.className = 'screen';
    for (const [side, pixels] of Object.entries(INSET)) this.#frame.style.setProperty(`--inset-${side}`, `${pixels}px`);
    configureXterm(terminal);
    enableLinks(terminal);
    terminal.loadAddon(this.search);
    listenForInput(terminal, this.#frame, handlers);
    terminal.onRender(() => this.#pan());
  }

  get focused(): boolean {
    return document.hasFocus() && this.#frame.contains(document.activeElement);
  }

  attach(container: HTMLElement): void {
    container.append(this.#frame);
    this.terminal.open(this.#frame);
    this.#stopGpu ??= drawWithGpu(this.terminal);
    // The first measure comes from this too, once the layout has settled.
    this.#observer.observe(container);
  }

  detach(): void {
    this.#observer.disconnect();
    this.#stopGpu?.();
    this.#stopGpu = undefined;
    this.#frame.remove();
    this.room = null;
  }

  focus(): void {
    this.terminal.focus();
  }

  setLabel(label: string): void {
    this.terminal.textarea?.setAttribute('aria-label', label);
  }

  setScheme(scheme: ColorScheme): void {
    if (scheme === this.#scheme) return;
    this.#scheme = scheme;
    this.terminal.options = colorOptions(scheme);
    this.#frame.style.background = TERMINAL_COLORS[scheme].background;
  }

  dispose(): void {
    this.detach();
    this.terminal.dispose();
  }

  #measure(): void {
    const { offsetWidth: width, offsetHeight: height } = this.#frame;
    this.room = width > 0 && height > 0 ? roomIn({ width, height }) : null;
    this.#pan();
    this.handlers.roomChanged();
  }

  #pan(): void {
    if (this.room && this.terminal.rows > this.room.rows) this.#panning.follow();
  }
}
