import { type Block, blocksOf } from '../../../client/blocks.ts';
import type { Entry } from '../../../protocol/conversation.ts';
import { blockRows, folds, holds } from './blocks.ts';
import { Highlighter } from './highlight.ts';
import { BLANK, type Row } from './rows.ts';

interface LaidOutBlock extends Block {
  open: boolean;
  rows: Row[];
  /** Its first line. */
  start: number;
}

/** Where each line of the layout before now is. Undefined for one that is gone. */
export type Relocate = (line: number) => number | undefined;

/** The rows of the loaded entries, and which folds are open. A block is laid out again only when it changes. */
export class Layout {
  rows: Row[] = [];
  #placed: LaidOutBlock[] = [];
  #from: { entries: Entry[]; cols: number } | undefined;
  #stale = false;
  #allOpen = false;
  #revealed: RegExp | undefined;
  /** The folds that the user has set one by one. */
  readonly #chosen = new Map<string, boolean>();
  readonly #highlighter: Highlighter;

  constructor(changed: () => void) {
    this.#highlighter = new Highlighter(() => {
      this.#from = undefined;
      changed();
    });
  }

  /** The fold that a line is part of. */
  foldAt(line: number): LaidOutBlock | undefined {
    const block = this.#placed.findLast(({ start }) => start <= line);
    return block && folds(block) && line < block.start + block.rows.length ? block : undefined;
  }

  /** The first line of an entry, or of the block that shows it. */
  lineOf(entry: Entry): number | undefined {
    return this.#placed.find(
      ({ position, result }) => position === entry.position || (result && entry.messages.includes(result)),
    )?.start;
  }

  toggle({ key, open }: LaidOutBlock): void {
    this.#chosen.set(key, !open);
    this.#stale = true;
  }

  toggleAll(): void {
    this.#allOpen = !this.#allOpen;
    this.reveal(undefined);
    this.#chosen.clear();
  }

  /** Opens the folds that hold a match. */
  reveal(pattern: RegExp | undefined): void {
    this.#revealed = pattern;
    for (const [key, open] of this.#chosen) if (!open) this.#chosen.delete(key);
    this.#stale = true;
  }

  /** Undefined if nothing has changed. */
  update(entries: Entry[], cols: number): Relocate | undefined {
    if (!this.#stale && this.#from?.entries === entries && this.#from.cols === cols) return undefined;
    const before = this.#placed;
    const reusable = new Map(this.#from?.cols === cols ? before.map((block) => [block.key, block]) : []);
    const [placed, rows]: [LaidOutBlock[], Row[]] = [[], []];
    for (const block of blocksOf(entries)) {
      const [open, known, previous] = [this.#isOpen(block), reusable.get(block.key), placed.at(-1)];
      const same = known?.message === block.message && known.result === block.result && known.open === open;
      const own = same ? known.rows : blockRows(block, open, cols, this.#highlighter);
      if (own.length === 0) continue;
      if (previous && !(folds(previous) && !previous.open && folds(block))) rows.push(BLANK);
      placed.push({ ...block, open, rows: own, start: rows.length });
      for (const row of own) rows.push(row);
    }
    [this.#placed, this.rows, this.#from, this.#stale] = [placed, rows, { entries, cols }, false];
    const now = new Map(placed.map((block) => [block.key, block]));
    return (line) => {
      const index = before.findLastIndex(({ start }) => start <= line);
      // A result stands alone until the page with its call arrives.
      const old = before.slice(index).find(({ key }) => now.has(key));
      const block = old && now.get(old.key);
      return block && block.start + Math.min(line - old.start, block.rows.length);
    };
  }

  #isOpen({ key, message, result }: Block): boolean {
    const pattern = this.#revealed;
    const revealed = pattern !== undefined && (holds(message, pattern) || holds(result, pattern));
    return this.#chosen.get(key) ?? (this.#allOpen || revealed);
  }
}
