import type { HistoryMatch, HistoryWindow } from '../../protocol/contract/views.ts';
import type { Point } from '../chrome/frame.ts';
import { keyHelp } from '../chrome/labels.ts';
import { type Line, widthOf } from '../chrome/line.ts';
import type { Rect } from '../layout.ts';
import type { Mouse } from '../reports.ts';
import { Field } from './field.ts';
import type { OverlayHost } from './overlay.ts';

const WHEEL_LINES = 3;
const LONGEST_SEARCH = 1000;

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** Reads a copy of a pane's history that the server holds and paints. The program is sent nothing. */
export class HistoryReader {
  #size: { lines: number; columns: number } | undefined;
  #rect: Rect = { left: 0, top: 0, cols: 1, rows: 1 };
  #top = Number.POSITIVE_INFINITY;
  #column = 0;
  #line = 0;
  /** The other end of the selected lines. */
  #anchor: number | undefined;
  #search: Field | undefined;
  #found: { text: string; match: HistoryMatch } | undefined;
  /** Keys act in order, though some wait for the server. */
  readonly #waiting: (() => unknown)[] = [];
  #closed = false;

  /** With `passing`, it closes when the wheel brings it back to the end. */
  constructor(
    private readonly host: OverlayHost,
    private readonly view: number,
    private readonly passing: boolean,
  ) {
    this.#then(async () => {
      this.#size = await host.api.views.freeze({ view });
      this.#goTo(this.#size.lines);
    });
  }

  get typing(): boolean {
    return this.#search !== undefined;
  }

  get cursor(): Point | 'hidden' {
    return this.typing ? 'hidden' : { x: this.#rect.left, y: this.#rect.top + this.#line - this.#top };
  }

  /** What to show in this rectangle. Undefined until the server has taken its copy. */
  window(rect: Rect): HistoryWindow | undefined {
    this.#rect = rect;
    if (!this.#size) return undefined;
    this.#goTo(this.#line);
    const [first, last] = this.#selection;
    const marks = Array.from({ length: this.#anchor === undefined ? 0 : rect.rows }, (_, row) => this.#top + row)
      .filter((line) => line >= first && line <= last)
      .map((line) => ({ line, from: 0, to: this.#column + rect.cols }));
    if (this.#found && this.#anchor === undefined) {
      const { line, before, text } = this.#found.match;
      marks.push({ line, from: widthOf(before), to: widthOf(before + text) });
    }
    return { line: this.#top, column: this.#column, marks };
  }

  footer(cols: number): Line {
    if (this.#search) return this.#search.line('/', cols);
    const { match } = this.#found ?? {};
    const place = match ? `match ${match.index + 1}/${match.count}` : `${this.#line + 1}/${this.#size?.lines ?? '…'}`;
    if (cols < 70)
      return [
        [` ${place} `, 'attentionChip'],
        ...keyHelp(['q', 'quit'], match ? ['n', 'next'] : ['/', 'find'], ['v y', 'copy']),
      ];
    const search = match ? (['n N', 'older, newer'] as const) : (['/', 'search'] as const);
    return [[` History ${place} `, 'attentionChip'], ...keyHelp(['q', 'quit'], search, ['v', 'select'], ['y', 'copy'])];
  }

  key(name: string): void {
    this.#then(() => (this.#search ? this.#searchKey(name, this.#search) : this.#key(name)));
  }

  paste(text: string): boolean {
    this.#then(() => this.#search?.paste(text));
    return this.typing || this.#waiting.length > 0;
  }

  mouse({ action, y }: Mouse): void {
    this.#then(() => {
      const line = this.#top + y - this.#rect.top;
      if (action === 'wheel-down' && this.passing && this.#top >= this.#lastTop) this.host.close(this);
      else if (action === 'wheel-up' || action === 'wheel-down')
        this.#scroll(action === 'wheel-up' ? -WHEEL_LINES : WHEEL_LINES);
      else if (action === 'press' || action === 'drag') {
        this.#anchor = action === 'press' ? undefined : (this.#anchor ?? this.#line);
        this.#goTo(line);
      } else if (action === 'release' && this.#anchor !== undefined) return this.#copy();
    });
  }

  close(): void {
    this.#closed = true;
    this.host.api.views.thaw({ view: this.view }).catch(() => {});
  }

  get #lastTop(): number {
    return Math.max(0, (this.#size?.lines ?? 0) - this.#rect.rows);
  }

  get #selection(): [number, number] {
    const anchor = this.#anchor ?? this.#line;
    return [Math.min(anchor, this.#line), Math.max(anchor, this.#line)];
  }

  #then(step: () => unknown): void {
    if (this.#waiting.push(step) === 1) void this.#work();
  }

  /** A step that needs no answer is done at once, so that the keys right after `q` reach the program. */
  async #work(): Promise<void> {
    for (let step = this.#waiting[0]; step && !this.#closed; step = this.#waiting[0]) {
      const result = step();
      if (result instanceof Promise) await this.host.attempt(result);
      this.#waiting.shift();
    }
    this.host.changed();
  }

  #key(name: string): unknown {
    const { rows, cols } = this.#rect;
    const is = (...names: string[]) => names.includes(name);
    if (is('Up', 'k')) return this.#goTo(this.#line - 1);
    if (is('Down', 'j')) return this.#goTo(this.#line + 1);
    if (is('PageUp', 'b', 'C-b')) return this.#scroll(-rows);
    if (is('PageDown', ' ', 'C-f')) return this.#scroll(rows);
    if (is('C-u', 'C-d')) return this.#scroll(Math.ceil(rows / 2) * (is('C-u') ? -1 : 1));
    if (is('Home', 'g')) return this.#goTo(0);
    if (is('End', 'G')) return this.#goTo(Number.POSITIVE_INFINITY);
    if (is('Left', 'Right')) return this.#pan(this.#column + Math.ceil(cols / 2) * (is('Left') ? -1 : 1));
    if (is('y', 'Enter')) return this.#copy();
    if (is('n', 'N') && this.#found)
      return this.#find(this.#found.text, { index: this.#found.match.index + (is('n') ? -1 : 1) });
    if (is('/', '?')) this.#search = new Field();
    else if (is('v', 'V')) this.#anchor = this.#anchor === undefined ? this.#line : undefined;
    else if (is('Escape') && this.#anchor !== undefined) this.#anchor = undefined;
    else if (is('Escape', 'q', 'C-c')) this.host.close(this);
  }

  #searchKey(name: string, field: Field): unknown {
    if (name !== 'Enter' && name !== 'Escape' && name !== 'C-c') return field.key(name);
    this.#search = undefined;
    if (name === 'Enter' && field.text)
      return this.#find(field.text.slice(0, LONGEST_SEARCH), { notAfterLine: this.#line });
  }

  async #find(text: string, at: { index: number } | { notAfterLine: number }): Promise<void> {
    const match = await this.host.api.views.search({ view: this.view, text, at });
    this.#found = match ? { text, match } : undefined;
    if (!match) return this.host.tell(`Not found: ${text}`);
    const { rows, cols } = this.#rect;
    if (match.line < this.#top || match.line >= this.#top + rows) this.#top = match.line - Math.floor(rows / 2);
    this.#goTo(match.line);
    this.#pan(widthOf(match.before + match.text) > cols ? widthOf(match.before) : 0);
  }

  async #copy(): Promise<void> {
    const [from, to] = this.#selection;
    this.host.copy((await this.host.api.views.copy({ view: this.view, from, to })).text);
    this.#anchor = undefined;
    this.host.tell(from === to ? 'Copied 1 line.' : `Copied ${to - from + 1} lines.`);
  }

  #pan(column: number): void {
    this.#column = clamp(column, 0, (this.#size?.columns ?? 0) - this.#rect.cols);
  }

  #scroll(lines: number): void {
    this.#top += lines;
    this.#goTo(this.#line + lines);
  }

  #goTo(line: number): void {
    this.#line = clamp(line, 0, (this.#size?.lines ?? 0) - 1);
    this.#top = clamp(clamp(this.#top, this.#line - this.#rect.rows + 1, this.#line), 0, this.#lastTop);
  }
}
