import type { Subject } from '../../../client/transcript.ts';
import type { HistoryWindow } from '../../../protocol/contract/views.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { type KeyHint, keysThatFit } from '../chrome/labels.ts';
import { type Line, lineWidth, widthOf } from '../chrome/line.ts';
import type { ConversationSource } from '../conversation/source.ts';
import type { Point, Rect } from '../layout/rect.ts';
import { Field } from '../overlays/field.ts';
import type { Mouse } from '../reports.ts';
import { ReadingPosition } from './position.ts';
import { MOTIONS, selectedText, selectToken } from './selecting.ts';
import { freezeScrollback, type ReaderHost, type SearchFrom, type Source } from './source.ts';

const WHEEL_LINES = 3;
const LONGEST_SEARCH = 1000;
const DOUBLE_CLICK_MS = 400;

/** A shell that an agent left behind has output of its own. */
export const firstSourceFor = ({ agent, restorable }: Pane): ReaderOptions['first'] =>
  agent !== null || restorable ? 'conversation' : 'scrollback';

export interface ReaderOptions {
  /** The conversation, or the pane that may have one. */
  subject: Subject;
  /** The view of that pane, for its scrollback. */
  view?: number;
  first: 'conversation' | 'scrollback';
  /** It is left when the wheel brings it back to the end. */
  passing?: boolean;
  /** It was opened by a drag, and is left once that has been copied. */
  forOneCopy?: boolean;
  leave(): void;
}

/** Reads a conversation or a pane's scrollback, with the same keys. The program is sent nothing. */
export class HistoryReader {
  #position = new ReadingPosition({ left: 0, top: 0, cols: 80, rows: 1 });
  #source: Source | undefined;
  /** The source, if it is a conversation. */
  #conversation: ConversationSource | undefined;
  #hasConversation = false;
  #search: Field | undefined;
  /** Keys act in order, though some wait for the server. */
  readonly #waiting: (() => unknown)[] = [];
  #closed = false;
  #click = { x: -1, y: -1, at: 0, count: 0 };

  constructor(
    private readonly host: ReaderHost,
    private readonly reading: ReaderOptions,
  ) {
    this.#then(async () => {
      if (reading.first === 'scrollback' || !(await this.#readConversation())) await this.#readScrollback();
    });
  }

  get typing(): boolean {
    return this.#search !== undefined;
  }

  get cursor(): Point | 'hidden' {
    const { rect, line, top, cell, column } = this.#position;
    const x = Math.min((this.#source?.marginOf(line) ?? 0) + Math.max(0, cell - column), rect.cols - 1);
    return this.typing ? 'hidden' : { x: rect.left + x, y: rect.top + line - top };
  }

  /** What to show in this rectangle: lines to draw, or a window for the server to paint. Neither while it loads. */
  show(rect: Rect): { lines?: Line[]; window?: HistoryWindow } {
    const [position, conversation] = [this.#position, this.#conversation];
    position.rect = rect;
    conversation?.sync();
    position.goTo(position.line);
    conversation?.pageAhead();
    return conversation ? { lines: conversation.lines() } : this.#source ? { window: position.window } : {};
  }

  footer(cols: number): Line {
    if (this.#search) return this.#search.line('/', cols);
    const [{ found, line, size }, conversation] = [this.#position, this.#conversation];
    if (conversation?.state.error) return [[` ${conversation.state.error}`, 'failure']];
    const roomy = cols >= 70;
    const more = conversation?.state.hasEarlier || conversation?.state.hasLater ? '+' : '';
    const lines = `${Math.min(line + 1, size.lines)}/${this.#source ? size.lines : '…'}`;
    const where = found ? `match ${found.match.index + 1}/${found.match.count}${more}` : `${lines}${more}`;
    const name = conversation ? 'Conversation ' : 'History ';
    const chip: Line = [[` ${roomy ? name : ''}${where} `, 'attentionChip']];
    const swap: KeyHint = ['Tab', conversation ? 'raw' : roomy ? 'conversation' : 'styled'];
    const keys: (KeyHint | false)[] = [
      ['q', 'quit'],
      this.#hasConversation && this.reading.view !== undefined && swap,
      conversation !== undefined && ['o', 'unfold'],
      found ? ['n N', roomy ? 'older, newer' : 'next'] : ['/', roomy ? 'search' : 'find'],
      ['v y', 'copy'],
      ['w b', 'by word'],
      ['W', 'select word'],
    ];
    return [
      ...chip,
      ...keysThatFit(
        keys.filter((key) => key !== false),
        cols - lineWidth(chip),
      ),
    ];
  }

  key(name: string): void {
    if (name === 'Escape' || name === 'C-c') this.#conversation?.interrupt();
    this.#then(() => (this.#search ? this.#searchKey(name, this.#search) : this.#key(name)));
  }

  paste(text: string): boolean {
    this.#then(() => this.#search?.paste(text));
    return this.typing || this.#waiting.length > 0;
  }

  mouse(mouse: Mouse): void {
    const { action } = mouse;
    const clicks = action === 'press' ? this.#countClick(mouse) : 0;
    this.#then(() => {
      const position = this.#position;
      const atEnd = position.top >= position.lastTop && !this.#conversation?.state.hasLater;
      if (action === 'wheel-down' && this.reading.passing && atEnd) this.reading.leave();
      else if (action === 'wheel-up' || action === 'wheel-down')
        position.scroll(action === 'wheel-up' ? -WHEEL_LINES : WHEEL_LINES);
      else if (action === 'press' || action === 'drag') return this.#point(mouse, clicks);
      else if (action === 'release' && position.anchor !== undefined) return this.#copy();
      else if (action === 'release' && this.reading.forOneCopy) this.reading.leave();
      else if (action === 'release') this.#conversation?.toggle({ headingOnly: true });
    });
  }

  /** The pane's agent has gone on to another conversation. */
  conversationChanged(): void {
    this.#conversation?.transcript.recheck();
  }

  close(): void {
    this.#closed = true;
    this.#source?.close();
  }

  #countClick({ x, y }: Mouse): number {
    const [last, at] = [this.#click, performance.now()];
    const isAgain = last.x === x && last.y === y && at - last.at < DOUBLE_CLICK_MS;
    this.#click = { x, y, at, count: isAgain ? last.count + 1 : 1 };
    return this.#click.count;
  }

  /** A drag selects characters, two clicks a word, and three the line. */
  #point({ action, x, y }: Mouse, clicks: number): unknown {
    const [position, source] = [this.#position, this.#source];
    position.anchor = action === 'press' ? undefined : (position.anchor ?? position.spot);
    position.goTo(position.top + y - position.rect.top);
    position.goToCell(position.column + x - position.rect.left - (source?.marginOf(position.line) ?? 0));
    position.selectsCharacters = action === 'drag';
    if (clicks === 2) return source && selectToken(position, source);
    if (clicks > 2) position.anchor = position.spot;
  }

  /** False if the pane has none. */
  async #readConversation(): Promise<boolean> {
    const { subject } = this.reading;
    const { ConversationSource } = await import('../conversation/source.ts');
    const position = new ReadingPosition(this.#position.rect);
    const source = new ConversationSource(this.host, subject, position);
    await source.loaded;
    const { conversation, error } = source.state;
    if (!conversation && 'pane' in subject) {
      if (error) this.host.tell(error);
      source.close();
      return false;
    }
    this.#use(source, position);
    this.#conversation = source;
    this.#hasConversation = true;
    source.sync();
    if ('around' in subject && subject.around !== undefined) source.goToEntry(subject.around);
    return true;
  }

  async #readScrollback(): Promise<void> {
    const { view } = this.reading;
    if (view === undefined) return;
    this.#use(await freezeScrollback(this.host, view), new ReadingPosition(this.#position.rect));
    this.#conversation = undefined;
  }

  #use(source: Source, position: ReadingPosition): void {
    (this.#closed ? source : this.#source)?.close();
    position.rect = this.#position.rect;
    position.relocate(source.size, () => undefined);
    this.#source = source;
    this.#position = position;
  }

  async #swap(): Promise<void> {
    if (this.#conversation) await this.#readScrollback();
    else if (!(await this.#readConversation())) this.host.tell('This pane has no saved conversation.');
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
    const [position, conversation] = [this.#position, this.#conversation];
    const { rows } = position.rect;
    const is = (...names: string[]) => names.includes(name);
    if (is('Up', 'k')) return position.goTo(position.line - 1);
    if (is('Down', 'j')) return position.goTo(position.line + 1);
    if (is('PageUp', 'C-b')) return position.scroll(-rows);
    if (is('PageDown', ' ', 'C-f')) return position.scroll(rows);
    if (is('C-u', 'C-d')) return position.scroll(Math.ceil(rows / 2) * (is('C-u') ? -1 : 1));
    if (is('Home', 'g')) return conversation ? conversation.jumpTo('start') : position.goTo(0);
    if (is('End', 'G')) return conversation ? conversation.jumpTo('end') : position.goTo(Number.POSITIVE_INFINITY);
    if (Object.hasOwn(MOTIONS, name)) return this.#source && MOTIONS[name]?.(position, this.#source);
    if (is('Tab')) return this.#swap();
    if (is('O')) return conversation?.toggleAll();
    if (is('o') && conversation)
      return conversation.toggle() || this.host.tell('Nothing is folded on this line. O unfolds all.');
    if (is('Enter') && position.anchor === undefined && conversation?.toggle()) return;
    if (is('y', 'Enter')) return this.#copy();
    if (is('n', 'N') && position.found)
      return this.#find(position.found.text, { match: position.found.match, step: is('n') ? -1 : 1 });
    if (is('/', '?')) this.#search = new Field();
    else if (is('v', 'V')) {
      position.anchor = position.anchor ? undefined : position.spot;
      position.selectsCharacters &&= is('v');
    } else if (is('Escape') && position.anchor !== undefined) position.anchor = undefined;
    else if (is('Escape', 'q', 'C-c')) this.reading.leave();
  }

  #searchKey(name: string, field: Field): unknown {
    if (name !== 'Enter' && name !== 'Escape' && name !== 'C-c') return field.key(name);
    this.#search = undefined;
    if (name === 'Enter' && field.text)
      return this.#find(field.text.slice(0, LONGEST_SEARCH), { line: this.#position.line });
  }

  async #find(text: string, from: SearchFrom): Promise<void> {
    const position = this.#position;
    const match = await this.#source?.search(text, from);
    position.found = match ? { text, match } : undefined;
    if (!match) return this.host.tell(`Not found: ${text}`);
    position.centre(match.line);
    position.cell = widthOf(match.before);
    position.selectsCharacters &&= position.anchor !== undefined;
    position.pan(widthOf(match.before + match.text) > position.rect.cols ? widthOf(match.before) : 0);
  }

  async #copy(): Promise<void> {
    if (!this.#source) return;
    const position = this.#position;
    const [start, end] = position.selection;
    const text = await selectedText(position, this.#source);
    this.host.copy(text);
    const isPart = position.anchor && position.selectsCharacters && start.line === end.line;
    const [count, unit] = isPart ? [[...text].length, 'character'] : [end.line - start.line + 1, 'line'];
    position.anchor = undefined;
    this.host.tell(`Copied ${count} ${unit}${count === 1 ? '' : 's'}.`);
    if (this.reading.forOneCopy) this.reading.leave();
  }
}
