import { bestMatches } from '../../../client/fuzzy.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { keyHelp } from '../chrome/labels.ts';
import type { Line } from '../chrome/line.ts';
import { Field } from './field.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

const MOST_MATCHES = 100;

export interface Findable {
  id: string;
  kind: 'pane' | 'task' | 'heading' | 'command';
  /** What it is found by. A match after the last slash counts most. */
  words: string;
  line(cols: number): Line;
  open(options?: { zoom: boolean }): void;
}

interface Finding {
  title: string;
  /** It is asked at every drawing. */
  items(): Findable[];
  selected?: string | undefined;
  /** Typing searches at once. Otherwise letters are keys until `/`. */
  searches: boolean;
}

/** Finds a command, a task or a pane by a few of its letters. In a group's small terminal it is the management screen. */
export class Finder implements Overlay {
  readonly manages = true;
  #query: Field | undefined;
  #selected: string | undefined;
  #first = 0;

  constructor(
    private readonly host: OverlayHost,
    private readonly finding: Finding,
  ) {
    this.#query = finding.searches ? new Field() : undefined;
    this.#selected = finding.selected;
  }

  page(_: State, { cols, rows }: Size): Page {
    const items = this.#items();
    const query = this.#query ? [this.#query.line('›', cols)] : [];
    const list = listWindow(items, this.#indexIn(items), { cols, rows: rows - query.length }, ({ line }) => line(cols));
    this.#first = list.first - query.length;
    const short = cols < 60;
    return {
      title: this.finding.title,
      lines: [...query, ...(items.length > 0 ? list.lines : [[[' Nothing matches.', 'dim']] as const])],
      footer: this.#query
        ? keyHelp(['Enter', 'choose'])
        : keyHelp(
            ['Enter', short ? 'open' : 'select'],
            ['z', 'zoom'],
            ['M', short ? 'main' : 'make main'],
            ['/', 'find'],
          ),
    };
  }

  key(name: string): void {
    const items = this.#items();
    const at = this.#indexIn(items);
    const item = items[at];
    const to = moved(this.#query ? name : ({ j: 'Down', k: 'Up' }[name] ?? name), at, items.length);
    if (to !== undefined) this.#selected = items[to]?.id;
    else if (name === 'Enter') this.#open(item);
    else if (this.#query) {
      this.#query.key(name);
      this.#selected = undefined;
    } else if (name === '/') this.#query = new Field();
    else if (name === 'q') this.host.close(this);
    else if (name === 'z') this.#open(item, { zoom: true });
    else if (name === 'M' && item?.kind === 'pane') {
      this.host.close(this);
      this.host.promote(item.id);
    }
  }

  paste(text: string): boolean {
    this.#query?.paste(text);
    return this.#query !== undefined;
  }

  click(row: number): void {
    if (row > 0 || !this.#query) this.#open(this.#items()[this.#first + row]);
  }

  #open(item: Findable | undefined, options?: { zoom: boolean }): void {
    if (!item) return;
    this.host.close(this);
    item.open(options);
  }

  #indexIn(items: Findable[]): number {
    const at = items.findIndex(({ id }) => id === this.#selected);
    if (at !== -1) return at;
    return this.#query?.text.trim()
      ? 0
      : Math.max(
          0,
          items.findIndex(({ kind }) => kind !== 'heading'),
        );
  }

  #items(): Findable[] {
    const [all, query] = [this.finding.items(), this.#query?.text.trim()];
    if (!query) return all;
    return bestMatches(
      all.map(({ words }) => words.toLowerCase()),
      query,
      MOST_MATCHES,
    ).flatMap((index) => all[index] ?? []);
  }
}
