import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { fitted, type Line, lineWidth, type Style } from '../chrome/line.ts';
import type { Highlighter } from './highlight.ts';
import { BLANK, cleaned, plainRows, type Row, rowOf, withMark, wrapped } from './rows.ts';

/** A longer text, such as a pasted file, is shown as it is. The lexer is slow on some. */
const LONGEST_MARKDOWN = 40_000;

const COLUMN_GAP = ' │ ';

function inline(tokens: Token[], style?: Style): Line {
  return (tokens as MarkedToken[]).flatMap((token): Line => {
    switch (token.type) {
      case 'strong':
        return inline(token.tokens, 'strong');
      case 'em':
        return inline(token.tokens, 'emphasis');
      case 'del':
        return inline(token.tokens, 'struck');
      case 'codespan':
        return [[token.text, 'code']];
      case 'br':
        return [['\n']];
      case 'link':
      case 'image':
        return [...inline(token.tokens, 'link'), [token.raw.endsWith(')') ? ` (${token.href})` : '', 'dim']];
      case 'text':
        return token.tokens ? inline(token.tokens, style) : [[token.text, style]];
      case 'escape':
        return [[token.text, style]];
      default:
        return [[token.raw, style]];
    }
  });
}

/** The widest columns give way, and their cells wrap. One with too many columns lists each row's cells instead. */
function table({ header, rows }: Tokens.Table, cols: number): Row[] {
  const titles = header.map(({ tokens }) => inline(tokens, 'strong'));
  const body = rows.map((row) => row.map(({ tokens }) => inline(tokens)));
  const natural = titles.map((_, column) => Math.max(...[titles, ...body].map((row) => lineWidth(row[column] ?? []))));
  const capped = (cap: number) => natural.map((width) => Math.min(width, cap));
  const total = (cap: number) => capped(cap).reduce((sum, width) => sum + width + COLUMN_GAP.length, 0);
  let cap = cols;
  while (cap > 0 && total(cap) - COLUMN_GAP.length > cols) cap--;
  if (cap < 12 && body.length > 0 && natural.some((width) => width > cap))
    return body.flatMap((row, index) => [
      ...(index > 0 ? [BLANK] : []),
      ...row.flatMap((cell, column) => wrapped([...(titles[column] ?? []), [': ', 'dim'], ...cell], cols)),
    ]);
  const widths = capped(cap);
  const layOut = (cells: Line[]) => {
    const columns = widths.map((width, column) => wrapped(cells[column] ?? [], width));
    return Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, row) =>
      rowOf(
        widths.flatMap(
          (width, column): Line => [
            [column > 0 ? COLUMN_GAP : '', 'dim'],
            ...fitted(columns[column]?.[row]?.spans ?? [], width),
          ],
        ),
      ),
    );
  };
  const rule = rowOf([[widths.map((width) => '─'.repeat(width)).join('─┼─'), 'dim']]);
  return [...layOut(titles), rule, ...body.flatMap(layOut)];
}

function list({ items, ordered, start, loose }: Tokens.List, cols: number, highlighter: Highlighter): Row[] {
  const number = (index: number) => `${Number(start) + index}. `;
  return items.flatMap(({ tokens }, index) => {
    const mark = ordered ? number(index).padStart(number(items.length - 1).length) : '• ';
    const rows = withMark([mark, 'dim'], cols, (room) => {
      const [first, ...rest] = tokens;
      return first?.type === 'checkbox'
        ? withMark([first.checked ? '[x] ' : '[ ] ', 'dim'], room, (left) => blocks(rest, left, highlighter, loose))
        : blocks(tokens, room, highlighter, loose);
    });
    return loose && index > 0 ? [BLANK, ...rows] : rows;
  });
}

function block(token: MarkedToken, cols: number, highlighter: Highlighter): Row[] {
  switch (token.type) {
    case 'space':
      return [];
    case 'heading':
      return wrapped(inline(token.tokens, token.depth <= 2 ? 'heading' : 'strong'), cols);
    case 'paragraph':
    case 'text':
      return wrapped(inline(token.tokens ?? [token]), cols);
    case 'code': {
      const spans = highlighter.spans(token.text, token.lang?.split(' ')[0]);
      return withMark(['│ ', 'dim'], cols, (room) => wrapped(spans, room), { repeated: true });
    }
    case 'blockquote':
      return withMark(['> ', 'dim'], cols, (room) => blocks(token.tokens, room, highlighter), { repeated: true });
    case 'list':
      return list(token, cols, highlighter);
    case 'table':
      return table(token, cols);
    case 'hr':
      return [rowOf([['─'.repeat(Math.max(cols, 1)), 'dim']])];
    default:
      return plainRows(token.raw, cols);
  }
}

function blocks(tokens: Token[], cols: number, highlighter: Highlighter, spaced = true): Row[] {
  return (tokens as MarkedToken[])
    .map((token) => block(token, cols, highlighter))
    .filter((rows) => rows.length > 0)
    .flatMap((rows, index) => (spaced && index > 0 ? [BLANK, ...rows] : rows));
}

export function markdownRows(text: string, cols: number, highlighter: Highlighter): Row[] {
  if (text.length > LONGEST_MARKDOWN) return plainRows(text, cols);
  try {
    return blocks(Lexer.lex(cleaned(text)), cols, highlighter);
  } catch {
    // Nesting can be deeper than the stack.
    return plainRows(text, cols);
  }
}
