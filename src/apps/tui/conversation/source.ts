// Loaded on first use, with the Markdown lexer and the grammars.

import { type Subject, Transcript, type TranscriptState } from '../../../client/transcript.ts';
import type { HistoryMatch } from '../../../protocol/contract/views.ts';
import type { Entry } from '../../../protocol/conversation.ts';
import { type Found, joinedText, literalPattern, matchAt, matchesIn } from '../../../protocol/lines.ts';
import { fitted, type Line, lineWidth, restyle } from '../chrome/line.ts';
import { before, through } from '../reading/cells.ts';
import type { ReadingPosition } from '../reading/position.ts';
import type { ReaderHost, SearchFrom, Source } from '../reading/source.ts';
import { holds } from './blocks.ts';
import { Layout } from './layout.ts';
import { sliced } from './rows.ts';

/** Longer lines of prose are hard to read. */
const WIDEST = 110;

const compare = (a: Found, b: Found) => a.line - b.line || a.before.length - b.before.length;

/** A conversation as lines. They come and go as it is paged and followed, and it moves the reader's position with them. */
export class ConversationSource implements Source {
  readonly transcript: Transcript;
  /** Settles once the first page is there, or there is known to be none. */
  readonly loaded: Promise<void>;
  readonly #layout: Layout;
  #shown: Pick<TranscriptState, 'conversation' | 'hasLater'> = { conversation: null, hasLater: false };
  #paging = false;
  /** A page that did not come is asked for again only once the reader has moved. */
  #failedAt: number | undefined;
  #interruptions = 0;

  constructor(
    private readonly host: ReaderHost,
    subject: Subject,
    private readonly position: ReadingPosition,
  ) {
    this.transcript = new Transcript(host.api, subject);
    this.#layout = new Layout(() => host.changed());
    this.loaded = new Promise((resolve) =>
      this.transcript.subscribe(() => {
        resolve();
        host.changed();
      }),
    );
  }

  get size(): Source['size'] {
    return { lines: this.#layout.rows.length, columns: 0 };
  }

  marginOf(line: number): number {
    return 1 + lineWidth(this.#layout.rows[line]?.margin ?? []);
  }

  get state(): TranscriptState {
    return this.transcript.getSnapshot();
  }

  /** Brings the lines up to date. A reader on the last line stays on the last line, unless `follow` is off. */
  sync({ follow = true } = {}): void {
    const { position, state } = this;
    const atEnd = position.line >= this.size.lines - 1 && !this.#shown.hasLater && position.anchor === undefined;
    const other = state.conversation?.id !== this.#shown.conversation?.id;
    const relocate = this.#layout.update(state.entries, Math.min(position.rect.cols - 2, WIDEST));
    this.#shown = state;
    if (!relocate) return;
    position.relocate(this.size, other ? () => undefined : relocate);
    if (follow && atEnd) position.goTo(Number.POSITIVE_INFINITY);
  }

  /** Loads the next page when the reader is near an edge of what is loaded. */
  pageAhead(): void {
    const { top, rect } = this.position;
    const { entries, hasEarlier, hasLater } = this.state;
    const earlier = hasEarlier && top < rect.rows;
    const later = hasLater && top + 2 * rect.rows > this.size.lines;
    if (this.#paging || this.#failedAt === top || !(earlier || later)) return;
    this.#paging = true;
    void (earlier ? this.transcript.loadEarlier() : this.transcript.loadLater()).then(() => {
      this.#paging = false;
      this.#failedAt = this.state.entries === entries ? top : undefined;
    });
  }

  async jumpTo(where: 'start' | 'end'): Promise<void> {
    if (where === 'start' ? this.state.hasEarlier : this.state.hasLater) await this.transcript.jumpTo(where);
    this.sync();
    this.position.goTo(where === 'start' ? 0 : Number.POSITIVE_INFINITY);
  }

  goToEntry(position: number): void {
    const entry = this.state.entries.find((each) => each.position === position);
    const line = entry && this.#layout.lineOf(entry);
    if (line !== undefined) this.position.centre(line);
  }

  /** Opens or closes the fold under the reader, if there is one. With `headingOnly`, only from its first line. */
  toggle({ headingOnly = false } = {}): boolean {
    const { position } = this;
    const fold = this.#layout.foldAt(position.line);
    if (!fold || (headingOnly && fold.start !== position.line)) return false;
    position.goTo(fold.start);
    this.#layout.toggle(fold);
    this.sync({ follow: false });
    position.bringIn(this.#layout.foldAt(position.line)?.rows.length ?? 1);
    return true;
  }

  toggleAll(): void {
    this.#layout.toggleAll();
    this.sync();
  }

  lines(): Line[] {
    const { top, line: current, rect, found } = this.position;
    if (this.size.lines === 0) return [[[' Nothing is saved in this conversation yet.', 'dim']]];
    return this.#layout.rows.slice(top, top + rect.rows).map(({ margin, spans, text }, row) => {
      const line: Line = [[top + row === current ? '›' : ' ', 'key'], ...margin];
      const marked = (from: number, to: number): Line => [
        ...line,
        ...sliced(spans, 0, from),
        ...restyle(sliced(spans, from, to), 'selected'),
        ...sliced(spans, to),
      ];
      const cells = this.position.selectedIn(top + row);
      if (cells && !this.position.selectsCharacters) return restyle(fitted([...line, ...spans], rect.cols), 'selected');
      if (cells) return marked(before(text, cells.first).length, through(text, cells.last).length);
      // At another width, the match may be on another row.
      if (found?.match.line !== top + row || !text.startsWith(found.match.before + found.match.text))
        return [...line, ...spans];
      return marked(found.match.before.length, found.match.before.length + found.match.text.length);
    });
  }

  /** Looks in what is loaded, then in the rest of the log, and at last goes round within what is loaded. */
  async search(text: string, from: SearchFrom): Promise<HistoryMatch | null> {
    const step = 'step' in from ? from.step : -1;
    const interruptions = this.#interruptions;
    this.#layout.reveal(literalPattern(text));
    this.sync();
    const { line, found } = this.position;
    const here = 'step' in from && found ? found.match : undefined;
    const matches = () => [...matchesIn(this.#layout.rows, text)];
    const near = (ahead: (match: Found) => boolean) => {
      const all = matches();
      const index = step < 0 ? all.findLastIndex(ahead) : all.findIndex(ahead);
      return index === -1 ? null : matchAt(all, index);
    };
    const loaded = near((match) => (here ? compare(match, here) * step > 0 : match.line <= line));
    if (loaded) return loaded;
    for await (const { position } of this.#entriesBeyond(step, literalPattern(text))) {
      const seen = matches().length > 0 ? new Set(this.state.entries.map((entry) => entry.position)) : new Set();
      await this.transcript.jumpTo({ around: position });
      this.sync();
      const { entries } = this.state;
      // The page may reach back into what has been searched.
      const starts = entries.filter((entry) => seen.has(entry.position)).flatMap((e) => this.#layout.lineOf(e) ?? []);
      const [first = Number.POSITIVE_INFINITY, last = -1] = [starts[0], starts.at(-1)];
      const beyond = near((match) => (step < 0 ? match.line < first : match.line > last));
      if (beyond) return beyond;
    }
    return interruptions === this.#interruptions ? matchAt(matches(), step < 0 ? -1 : 0) : null;
  }

  /** Ends a search of the log. */
  interrupt(): void {
    this.#interruptions++;
  }

  async text(from: number, to: number): Promise<string> {
    return joinedText(this.#layout.rows.slice(from, to + 1));
  }

  close(): void {
    this.interrupt();
    this.transcript.close();
  }

  /** The entries with a match that are not loaded, nearest first. Their pages are not kept. */
  async *#entriesBeyond(step: -1 | 1, pattern: RegExp): AsyncGenerator<Entry> {
    const [{ conversation }, interruptions] = [this.state, this.#interruptions];
    let page: Pick<TranscriptState, 'entries' | 'hasEarlier' | 'hasLater'> = this.state;
    while (conversation && interruptions === this.#interruptions && (step < 0 ? page.hasEarlier : page.hasLater)) {
      const edge = page.entries.at(step < 0 ? 0 : -1)?.position ?? -1;
      const where = step < 0 ? { before: edge } : { from: edge };
      const next = await this.host.api.history.page({ conversation: conversation.id, where });
      if (!next.joins) return;
      page = next;
      const fresh = step < 0 ? next.entries.toReversed() : next.entries.slice(1);
      yield* fresh.filter(({ messages }) => messages.some((message) => holds(message, pattern)));
    }
  }
}
