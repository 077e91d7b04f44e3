// The rows of one block of a conversation.

import type { Block } from '../../../client/blocks.ts';
import type { Message } from '../../../protocol/conversation.ts';
import { gist } from '../chrome/labels.ts';
import { fitted, type Line, lineWidth, type Style } from '../chrome/line.ts';
import type { Highlighter } from './highlight.ts';
import { markdownRows } from './markdown.ts';
import { cleaned, plainRows, type Row, rowOf, withMark, wrapped } from './rows.ts';

type Result = Extract<Message, { kind: 'result' }>;

export const folds = ({ message: { kind } }: Block): boolean =>
  kind === 'call' || kind === 'result' || kind === 'thinking';

export const holds = (message: Message | undefined, pattern: RegExp): boolean =>
  [message?.text, message?.kind === 'call' && message.diff].some((text) => text && text.search(pattern) !== -1);

const DIFF_STYLES: Record<string, Style> = { '+': 'success', '-': 'failure', '@': 'code' };

const diffRows = (diff: string, cols: number): Row[] =>
  cleaned(diff)
    .trimEnd()
    .split('\n')
    .flatMap((line) => wrapped([[line, DIFF_STYLES[line.charAt(0)]]], cols));

/** What is behind a fold, in a few words. */
function outcome(diff: string | undefined, result: Result | undefined): Line {
  if (result?.failed) return [['  failed', 'failure']];
  if (diff) {
    const count = (pattern: RegExp) => diff.match(pattern)?.length ?? 0;
    return [
      [`  +${count(/^\+(?!\+\+ )/gm)}`, 'success'],
      [` -${count(/^-(?!-- )/gm)}`, 'failure'],
    ];
  }
  const lines = result?.text.trim() ? result.text.trimEnd().split('\n').length : 0;
  return lines > 0 ? [[`  ${lines} ${lines === 1 ? 'line' : 'lines'}`, 'dim']] : [];
}

function foldRows({ message, result: answer }: Block, open: boolean, cols: number): Row[] {
  const result = message.kind === 'result' ? message : answer;
  const diff = message.kind === 'call' ? message.diff : undefined;
  const name: Line =
    message.kind === 'call' ? [[`${message.tool} `, 'strong']] : [[result ? 'Result ' : 'Thinking ', 'dim']];
  const [input, after] = [message.kind === 'result' ? '' : message.text, outcome(diff, result)];
  const brief = gist(cleaned(input.slice(0, 1000)));
  const room = cols - 2 - lineWidth(after);
  const whole = brief === input.trim() && lineWidth([...name, [brief]]) <= room;
  const summary: Line = open && !whole ? name : [...name, [brief, 'dim']];
  const heading = rowOf([...fitted(summary, Math.min(lineWidth(summary), room)), ...after]);
  const details = (left: number) => [
    ...(whole ? [] : plainRows(input, left, message.kind === 'thinking' ? 'dim' : 'plain')),
    ...(diff ? diffRows(diff, left) : []),
    ...(result?.text.trim() ? plainRows(result.text, left, result.failed ? 'failure' : 'dim') : []),
  ];
  return [
    ...withMark([open ? '▾ ' : '▸ ', 'dim'], cols, () => [heading]),
    ...(open ? withMark(['  │ ', 'dim'], cols, details, { repeated: true }) : []),
  ];
}

export function blockRows(block: Block, open: boolean, cols: number, highlighter: Highlighter): Row[] {
  const { kind, text } = block.message;
  const markdown = (room: number) => markdownRows(text, room, highlighter);
  if (kind === 'user') return withMark(['┃ ', 'keyword'], cols, markdown, { repeated: true });
  if (kind === 'assistant') return withMark(['  '], cols, markdown);
  if (kind === 'notice') return withMark(['─ ', 'dim'], cols, (room) => plainRows(text, room, 'dim'));
  if (kind === 'error') return withMark(['! ', 'failure'], cols, (room) => plainRows(text, room, 'failure'));
  return foldRows(block, open, cols);
}
