import { LONGEST_COMMENT } from '../../protocol/contract/review.ts';
import { PaddockError } from '../../protocol/errors.ts';

/** Enough to know a line by, so that a minified one can be commented on. */
const LONGEST_LINE = 1000;

/** Lines `first` to `last` of a file, counted from 1. A comment's quote also says how many lines it is about. */
export function quoteOf(path: string, text: string | null, first: number, last: number): string {
  if (text === null) throw new PaddockError('invalid', `There is no file ${path} to comment on.`);
  if (last < first) throw new PaddockError('invalid', `The range ${first}-${last} ends before it starts.`);
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  if (last > lines.length) {
    const end = lines.length > 0 ? `It ends at line ${lines.length}.` : 'It is empty.';
    throw new PaddockError('invalid', `${path} has no line ${last}. ${end}`);
  }
  const quote = lines
    .slice(first - 1, last)
    .map((line) => line.slice(0, LONGEST_LINE))
    .join('\n');
  if (quote.length > LONGEST_COMMENT)
    throw new PaddockError('limit', `Lines ${first}-${last} are too much for one comment to quote. Name fewer.`);
  return quote;
}
