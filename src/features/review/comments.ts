import { randomUUID } from 'node:crypto';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Comment } from '../../protocol/checkout.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { CheckoutRecords, StoredComment } from '../checkouts/records.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { anchorAt, lineNow, linesOf, quoteAsAnchor } from './anchor.ts';
import type { Receipt } from './authors.ts';
import { quoteOf } from './quote.ts';

const MOST_COMMENTS = 500;

/** What is being reviewed. `read` gives a file as it is now, or null. */
export interface Reviewed {
  key: string;
  read(path: string): Promise<string | null>;
}

type Placed = Comment & { gone: boolean };

function promptOf(comments: Placed[]): string {
  const described = comments.map(({ path, line, side, quote, text, gone }, index) => {
    const remark = side === 'old' ? ' (before your change)' : gone ? ' (as it was when I read it)' : '';
    const where = `${/[\s"]/.test(path) ? JSON.stringify(path) : path}:${line}${remark}`;
    return [`${index + 1}. ${where}`, ...(quote ? [quote.replace(/^/gm, '> ')] : []), text].join('\n');
  });
  return ['I reviewed your changes. Please address these comments.', ...described].join('\n\n');
}

/** Line comments. Each follows its lines, and is kept until an agent has it. */
export class Comments {
  readonly #sending = new KeyedLock();
  /** The key of the review that each queued prompt came from, by its ticket. */
  readonly #queued = new Map<string, string>();

  constructor(
    private readonly records: CheckoutRecords,
    private readonly prompts: Prompts,
    private readonly feed: Feed,
  ) {
    // A prompt that is handed on leaves its queue and joins it again, in one go.
    feed.subscribe(({ collection, id }) => {
      if (collection === 'prompts' && this.#queued.has(id)) queueMicrotask(() => this.#settle(id));
    });
  }

  /** Settles those that an earlier server had queued. */
  start(): void {
    for (const { path, comments } of this.records.all())
      for (const { ticket } of comments) if (ticket) this.#queued.set(ticket, path);
    for (const ticket of this.#queued.keys()) this.#settle(ticket);
  }

  /** Those that have not been sent. */
  async list(reviewed: Reviewed): Promise<Comment[]> {
    return (await this.#placed(reviewed)).map(({ gone: _, ...comment }) => comment);
  }

  async save(
    { key, read }: Reviewed,
    { lastLine, ...comment }: Comment & { lastLine?: number | undefined },
  ): Promise<void> {
    const text = comment.side === 'new' ? await read(comment.path) : null;
    if (lastLine !== undefined) comment.quote = quoteOf(comment.path, text, comment.line, lastLine);
    const saved: StoredComment = { ...comment };
    if (text !== null) {
      const [file, quoted] = [linesOf(text), quoteAsAnchor(comment.quote)];
      // The file may have changed while the comment was being written.
      const line = comment.quote ? lineNow(file, quoted, comment.line) : comment.line;
      if (line !== null && line <= file.length)
        Object.assign(saved, { line, anchor: anchorAt(file, line, quoted.lines.length) });
    }
    const all = [...new Map([...this.records.get(key).comments, saved].map((one) => [one.id, one])).values()];
    if (all.length > MOST_COMMENTS)
      throw new PaddockError('limit', `A checkout has at most ${MOST_COMMENTS} unsent comments. Send them first.`);
    this.#change(key, () => all);
  }

  delete(key: string, id: string): void {
    this.#change(key, (all) => all.filter((comment) => comment.id !== id));
  }

  /** Hands them over as one prompt. `deliver` gives its ticket, if that has only been queued. */
  send(reviewed: Reviewed, deliver: (prompt: string) => Promise<Receipt>): Promise<Receipt> {
    const { key } = reviewed;
    return this.#sending.hold(key, async () => {
      const sent = await this.#placed(reviewed);
      if (sent.length === 0) throw new PaddockError('stale', 'There are no comments to send.');
      const receipt = await deliver(promptOf(sent));
      const { ticket } = receipt;
      const wasSent = ({ id, text }: Comment) => sent.some((one) => one.id === id && one.text === text);
      this.#change(key, (all) => all.flatMap((one) => (!wasSent(one) ? one : ticket ? { ...one, ticket } : [])));
      if (ticket) {
        this.#queued.set(ticket, key);
        this.#settle(ticket);
      }
      return receipt;
    });
  }

  async #placed({ key, read }: Reviewed): Promise<Placed[]> {
    const files = new Map<string, string[]>();
    const placed: Placed[] = [];
    for (const { anchor: stored, ticket, ...comment } of this.records.get(key).comments) {
      if (ticket) continue;
      const { path, side, quote } = comment;
      const anchor = stored ?? (side === 'new' && quote ? quoteAsAnchor(quote) : undefined);
      if (anchor && !files.has(path))
        files.set(path, await read(path).then((text) => (text === null ? [] : linesOf(text))));
      const line = anchor ? lineNow(files.get(path) ?? [], anchor, comment.line) : comment.line;
      placed.push({ ...comment, line: line ?? comment.line, gone: line === null });
    }
    return placed;
  }

  /** Drops a prompt's comments once the agent has it. If it never will, they return to their review. */
  #settle(ticket: string): void {
    const [key, fate] = [this.#queued.get(ticket), this.prompts.fateOf(ticket)];
    if (key === undefined || fate === 'waiting') return;
    this.#queued.delete(ticket);
    this.#change(key, (all) =>
      all.flatMap((one) => (one.ticket !== ticket ? one : fate === 'submitted' ? [] : { ...one, ticket: undefined })),
    );
    this.prompts.withdraw(ticket);
  }

  #change(key: string, change: (comments: StoredComment[]) => StoredComment[]): void {
    this.records.update(key, { comments: change(this.records.get(key).comments) });
    this.feed.publish('comments', key, { id: key, revision: randomUUID() });
  }
}
