import { SearchAddon } from '@xterm/addon-search';
import { Terminal } from '@xterm/xterm';
import { TERMINAL_COLORS } from '../../../protocol/colors.ts';
import type { Size } from '../../../protocol/pane.ts';
import { configureXterm, XTERM_OPTIONS } from '../../../protocol/xterm/configure.ts';
import type { Device } from '../app/device.ts';
import { colorOptions, fontOptions } from './appearance.ts';
import { GpuRenderer } from './gpu.ts';
import { type InputHandlers, listenForInput, passPaste } from './input.ts';
import { enableLinks, type LinkHandlers } from './links.ts';
import { openTerminal } from './open.ts';
import { Output } from './output.ts';
import { Panning } from './panning.ts';
import { INSET, roomIn } from './room.ts';
import { Scaling } from './scaling.ts';

interface ScreenHandlers extends InputHandlers, LinkHandlers {
  roomChanged(): void;
}

/** One xterm.js terminal, which can leave the page and come back. Its size is the pane's, never its element's. */
export class Screen {
  readonly terminal = new Terminal({
    ...XTERM_OPTIONS,
    ...fontOptions(),
    showCursorImmediately: true,
    macOptionClickForcesSelection: true,
    // That would type arrow keys.
    altClickMovesCursor: false,
  });
  readonly output = new Output(this.terminal);
  readonly search = new SearchAddon();
  /** The cells that there is room for, or null while it is off the page. */
  room: Size | null = null;

  readonly frame = document.createElement('div');
  readonly #panning = new Panning(this.terminal, this.frame);
  readonly #observer = new ResizeObserver(() => this.#measure());
  readonly #gpu = new GpuRenderer(this.terminal);
  readonly #scaling = new Scaling(this.terminal);
  #device: Device | undefined;

  constructor(private readonly handlers: ScreenHandlers) {
    const { terminal } = this;
    this.frame.className = 'screen';
    for (const [side, pixels] of Object.entries(INSET)) this.frame.style.setProperty(`--inset-${side}`, `${pixels}px`);
    configureXterm(terminal);
    enableLinks(terminal, this.frame, handlers);
    terminal.loadAddon(this.search);
    listenForInput(terminal, this.frame, handlers);
    terminal.onRender(() => this.#pan());
    terminal.onResize(() => this.#scaling.fit(this.room));
  }

  get focused(): boolean {
    return document.hasFocus() && this.frame.contains(document.activeElement);
  }

  /** How much it holds, history included. */
  get cells(): number {
    return this.terminal.buffer.normal.length * this.terminal.cols;
  }

  /** The rows of room under the last text on the screen. */
  get freeRows(): number {
    const { buffer, rows } = this.terminal;
    let used = rows;
    while (
      used > 0 &&
      !buffer.active
        .getLine(buffer.active.baseY + used - 1)
        ?.translateToString()
        .trim()
    )
      used--;
    return (this.room?.rows ?? 0) - used;
  }

  attach(container: HTMLElement): void {
    this.terminal.options.scrollback = XTERM_OPTIONS.scrollback;
    container.append(this.frame);
    openTerminal(this.terminal, this.frame);
    void this.#gpu.show();
    // The first measure comes from this too, once the layout has settled.
    this.#observer.observe(container);
  }

  detach(): void {
    this.#observer.disconnect();
    this.#gpu.hide();
    this.frame.remove();
    this.room = null;
    this.#scaling.fit(null);
  }

  /** xterm.js draws only while it is on the page, and starts a frame after it gets there. */
  drawOutOfSight(): void {
    if (this.frame.isConnected) return;
    const wings = Object.assign(document.createElement('div'), { className: 'wings', inert: true });
    document.body.appendChild(wings).append(this.frame);
    openTerminal(this.terminal, this.frame);
    this.terminal.write('', () => {
      const drawn = this.terminal.onRender(() => {
        drawn.dispose();
        setTimeout(() => wings.remove());
      });
      this.terminal.refresh(0, this.terminal.rows - 1);
    });
  }

  dropHistory(): void {
    this.terminal.options.scrollback = 0;
  }

  focus(): void {
    this.terminal.focus();
  }

  /** Takes the focus, and a key that the browser was sending elsewhere. */
  takeKey(event: KeyboardEvent): void {
    this.focus();
    event.stopPropagation();
    // If xterm.js waits for the key's text, the browser sends that to where the focus now is.
    if (!this.terminal.textarea?.dispatchEvent(new KeyboardEvent('keydown', event))) event.preventDefault();
  }

  takePaste(event: ClipboardEvent): void {
    this.focus();
    passPaste(event, this.handlers);
  }

  setLabel(label: string): void {
    this.terminal.textarea?.setAttribute('aria-label', label);
  }

  follow(device: Device): void {
    const { scheme, fontSize, screenReader } = device;
    const before = this.#device;
    this.#device = device;
    this.terminal.options.screenReaderMode = screenReader;
    if (this.room && fontSize !== before?.fontSize) this.#measure();
    if (scheme === before?.scheme) return;
    this.terminal.options = colorOptions(scheme);
    this.frame.style.background = TERMINAL_COLORS[scheme].background;
  }

  dispose(): void {
    this.detach();
    this.#gpu.release();
    this.terminal.dispose();
  }

  #measure(): void {
    const { offsetWidth: width, offsetHeight: height } = this.frame;
    this.room = width > 0 && height > 0 ? roomIn({ width, height }) : null;
    this.#scaling.fit(this.room);
    this.#pan();
    this.handlers.roomChanged();
  }

  #pan(): void {
    if (this.room && this.terminal.rows > this.room.rows) this.#panning.follow();
  }
}
