import type { ColorScheme } from '../../../protocol/colors.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { fitted, type Line, restyle } from '../chrome/line.ts';
import type { ListedHost } from '../host-sessions.ts';
import type { Keymap } from '../keymap.ts';
import type { Rect } from '../layout/rect.ts';
import type { Memory } from '../memory.ts';
import type { OuterTerminal } from '../outer-terminal.ts';
import type { Mouse } from '../reports.ts';

export interface Page {
  title: string;
  /** Follows the title. */
  about?: Line;
  lines: Line[];
  footer: Line;
}

/** Something that takes the place of the large pane, and all keys but the prefix, until it is closed. */
export interface Overlay {
  /** Whether a small terminal shows the inbox and recent events under it. */
  readonly manages?: boolean;
  /** Whether it wants all the room that there is, as a diff does. */
  readonly wide?: boolean;
  /** While set, Escape is a key like any other, and does not close it. */
  readonly keepsEscape?: boolean;
  page(state: State, room: Rect): Page;
  key(name: string, state: State): void;
  /** False if nothing is being typed. */
  paste?(text: string): boolean;
  /** A click on a row of its page. */
  click?(row: number, state: State, column: number): void;
  /** False leaves the event to the usual handling. */
  mouse?(mouse: Mouse): boolean;
  closed?(): void;
}

/** What an overlay may do to the terminal workspace. */
export interface OverlayHost {
  readonly api: Api;
  readonly keys: Keymap;
  readonly memory: Memory;
  readonly terminal: Pick<OuterTerminal, 'lend'>;
  /** The one that shows, which `api` is for. */
  readonly host: ListedHost;
  readonly hosts: ListedHost[];
  /** All hosts together. `on`, `select`, `enter` and `promote` take its ids, and keys. */
  readonly overview: State;
  readonly offlineHosts: string[];
  /** Calls the host of an id, with the id that it has there. */
  on<T>(id: string, call: (api: Api, id: string) => Promise<T>): Promise<T>;
  open(overlay: Overlay): void;
  /** Opens it over the one that shows, which closing it goes back to. */
  push(overlay: Overlay): void;
  isShowing(overlay: object): boolean;
  /** Closes the overlay, if it is still the one showing. */
  close(overlay: object): void;
  select(taskOrPane: string, options?: { zoom?: boolean }): void;
  /** For work that decides where the next keys go. */
  withKeysHeld<T>(work: Promise<T>): Promise<T>;
  /** Says why no text can be typed now, and drops keys until the user pauses, so that the text is not taken for commands. */
  refuseText(why: string): void;
  scheme(): Promise<ColorScheme | undefined>;
  enter(workspace: string): void;
  promote(pane: string): void;
  /** Shows the result of slow work, unless the user has since turned to something else, whose keys it would take. */
  unlessMovedOn<T>(work: Promise<T>, show: (result: T) => void): Promise<void>;
  copy(text: string): void;
  tell(hint: string): void;
  changed(): void;
  /** Redraws once the work has ended. Its failure stays as an error. */
  attempt(work: Promise<unknown>): Promise<void>;
}

const STEPS: Record<string, number> = { Up: -1, 'C-p': -1, Down: 1, 'C-n': 1, Tab: 1, PageUp: -10, PageDown: 10 };

/** Where a key moves the selection of a list. Undefined for a key that does not. */
export function moved(key: string, from: number, length: number): number | undefined {
  const step = STEPS[key];
  return step && Math.max(0, Math.min(from + step, length - 1));
}

/** The rows of a list that fit, around the selected one, which is highlighted. `first` is the index of the top one. */
export function listWindow<Item>(
  items: Item[],
  selected: number,
  { cols, rows }: Size,
  lineOf: (item: Item) => Line,
): { first: number; lines: Line[] } {
  const first = Math.max(0, Math.min(selected - Math.floor(rows / 2), items.length - rows));
  const shown = items.slice(first, first + rows).map(lineOf);
  return {
    first,
    lines: shown.map((line, row) => (first + row === selected ? restyle(fitted(line, cols), 'selected') : line)),
  };
}
