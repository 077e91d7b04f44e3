import type { Client } from '../../../client/client.ts';
import { Store } from '../app/store.ts';
import type { Screen } from '../xterm/screen.ts';

/** A finger that moves this far has swiped, and not tapped. */
export const SWIPE_PIXELS = 40;

/** Which past of an agent's pane is in view: its conversation, over the terminal, or the terminal's own scrollback. */
export class Lookback extends Store<{ showing: 'conversation' | 'scrollback' | null }> {
  /** Set by the conversation. The gesture that opened it still sends its events to the terminal. */
  scrollBy: ((pixels: number) => void) | undefined;
  /** The user asked for the conversation, so it takes the keyboard wherever that was. */
  asked = false;
  /** The look for a saved conversation that is under way, unless the user has typed since. */
  #looking: symbol | undefined;
  #touch: { start: number; last: number; free: boolean; panning: boolean } | undefined;

  constructor(
    private readonly client: Client,
    private readonly pane: string,
    private readonly screen: Screen,
  ) {
    super({ showing: null });
    const { frame, terminal } = screen;
    const passive = { capture: true, passive: true };
    frame.addEventListener('wheel', (event) => this.#onWheel(event), passive);
    frame.addEventListener('touchstart', (event) => this.#onTouchStart(event), passive);
    frame.addEventListener('touchmove', (event) => this.#onTouchMove(event), passive);
    frame.addEventListener('keydown', (event) => this.#onKeyDown(event), true);
    // Keys reach only a terminal that can be seen.
    frame.addEventListener('focusin', () => this.reading && this.close());
    terminal.onScroll(() => {
      if (this.#atEnd && !this.reading) this.update({ showing: null });
    });
  }

  get reading(): boolean {
    return this.getSnapshot().showing === 'conversation';
  }

  /** Goes to the conversation, and from there to the raw scrollback. */
  toggle(): void {
    if (!this.reading) {
      this.#open(true);
      return;
    }
    this.close();
    this.screen.terminal.scrollPages(-1);
    if (!this.#atEnd) this.update({ showing: 'scrollback' });
  }

  close(): void {
    this.#looking = undefined;
    if (!this.reading) return;
    this.update({ showing: null });
    this.screen.terminal.scrollToBottom();
  }

  get #atEnd(): boolean {
    const { viewportY, baseY } = this.screen.terminal.buffer.active;
    return viewportY === baseY;
  }

  get #hasAgent(): boolean {
    return this.client.getSnapshot().state.panes[this.pane]?.agent != null;
  }

  /** A program that takes the mouse or the alternate screen scrolls by itself. */
  get #scrollingIsFree(): boolean {
    const { terminal } = this.screen;
    const taken = terminal.modes.mouseTrackingMode !== 'none' || terminal.buffer.active.type === 'alternate';
    return !taken && this.#atEnd;
  }

  #onWheel({ deltaY, ctrlKey }: WheelEvent): void {
    if (this.reading) this.scrollBy?.(deltaY);
    else if (deltaY > 0) this.#looking = undefined;
    else if (deltaY < 0 && !ctrlKey && this.#scrollingIsFree) void this.#openIfSaved();
  }

  #onTouchStart({ touches: [touch, second] }: TouchEvent): void {
    // A swipe that only panned has scrolled the terminal as well, which does not make the next one a raw scroll.
    const free = !second && (this.#scrollingIsFree || this.#touch?.panning === true);
    this.#touch = touch && { start: touch.clientY, last: touch.clientY, free, panning: false };
  }

  #onTouchMove({ touches: [touch] }: TouchEvent): void {
    if (!touch || !this.#touch) return;
    this.#touch.panning = this.#touch.free && !this.reading && this.screen.frame.scrollTop > 0;
    if (this.reading) this.scrollBy?.(this.#touch.last - touch.clientY);
    else if (this.#touch.panning) this.#touch.start = touch.clientY;
    else if (this.#touch.free && touch.clientY - this.#touch.start > SWIPE_PIXELS) void this.#openIfSaved();
    this.#touch.last = touch.clientY;
  }

  #onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'PageUp' && event.shiftKey && this.#hasAgent) {
      if (this.#atEnd) void this.#openIfSaved();
      event.preventDefault();
      event.stopPropagation();
      this.screen.terminal.scrollPages(-1);
    } else if (event.key !== 'Shift') this.close();
  }

  /** The terminal scrolls meanwhile, and is all that scrolls if the agent has saved nothing. */
  async #openIfSaved(): Promise<void> {
    if (this.#looking || !this.#hasAgent) return;
    const look = Symbol();
    this.#looking = look;
    const saved = await this.client.api.history.ofPane({ pane: this.pane }).catch(() => null);
    if (this.#looking !== look) return;
    this.#looking = undefined;
    if (saved) this.#open(false);
  }

  #open(asked: boolean): void {
    this.asked = asked;
    this.update({ showing: 'conversation' });
  }
}
