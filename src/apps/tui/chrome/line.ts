// Styled text, measured in cells as the engine measures it. All chrome goes through here, so no text becomes an escape.

import { printable } from '../../../protocol/text.ts';
import { ENGINE_WIDTHS } from '../../../protocol/xterm/widths.ts';

/** Only the terminal's own palette is used, so the chrome suits any theme. No colour is bold, which may brighten it. */
const STYLES = {
  plain: '',
  dim: '2',
  strong: '1',
  emphasis: '3',
  struck: '9',
  link: '4',
  heading: '1;4',
  code: '36',
  keyword: '35',
  key: '36',
  attention: '33',
  failure: '31',
  success: '32',
  busy: '36',
  selected: '7',
  chip: '1;7',
  attentionChip: '7;33',
  failureChip: '7;31',
  successChip: '7;32',
};
export type Style = keyof typeof STYLES;
export type Span = readonly [text: string, style?: Style];
export type Line = readonly Span[];

const cellsOf = (character: string) => ENGINE_WIDTHS.wcwidth(character.codePointAt(0) ?? 0);

const ONE_CELL_EACH = /^[ -~]*$/;

export function widthOf(text: string): number {
  if (ONE_CELL_EACH.test(text)) return text.length;
  let width = 0;
  for (const character of printable(text)) width += cellsOf(character);
  return width;
}

export const lineWidth = (line: Line): number => line.reduce((sum, [text]) => sum + widthOf(text), 0);

/** The longest start of a text that fits. */
export function head(text: string, cols: number): string {
  if (ONE_CELL_EACH.test(text)) return text.slice(0, Math.max(0, cols));
  let [width, length] = [0, 0];
  for (const character of text) {
    width += cellsOf(character);
    if (width > cols) break;
    length += character.length;
  }
  return text.slice(0, length);
}

/** Exactly `cols` wide: cut with an ellipsis, or filled. */
export function fitted(line: Line, cols: number, [filler, fillStyle]: Span = [' ']): Line {
  if (cols <= 0) return [];
  const cut = lineWidth(line) > cols;
  let room = cut ? cols - 1 : cols;
  const spans: Span[] = [];
  for (const [unsafe, style] of line) {
    const text = printable(unsafe);
    const kept = head(text, room);
    room -= widthOf(kept);
    spans.push([kept === text ? text : `${kept}…`, style]);
    if (kept !== text) break;
  }
  return [...spans, [filler.repeat(room), fillStyle]];
}

/** At most `cols` wide. */
export const clipped = (line: Line, cols: number): Line => fitted(line, Math.min(lineWidth(line), Math.floor(cols)));

/** One line with a part at each end. The left one is cut first. */
export function spread(left: Line, right: Line, cols: number, filler?: Span): Line {
  const room = Math.min(lineWidth(right), cols);
  return [...fitted(left, cols - room, filler), ...fitted(right, room)];
}

export const restyle = (line: Line, style: Style): Line => line.map(([text]) => [text, style]);

/** Breaks text into rows, at spaces where it can. No character is dropped but the space at a break. */
export function wrap(text: string, cols: number): string[] {
  return text.split('\n').flatMap((paragraph) => {
    const rows: string[] = [];
    for (let rest = printable(paragraph); ; ) {
      const most = head(rest, Math.max(cols, 2));
      if (most === rest) return [...rows, rest];
      const space = rest.lastIndexOf(' ', most.length);
      rows.push(space > 0 ? rest.slice(0, space) : most);
      rest = rest.slice(space > 0 ? space + 1 : most.length);
    }
  });
}

/** Characters that every terminal takes for one cell. */
const NARROW = /^[ -~─-╿·…]*$/;

/** Draws a line that fits. The cursor is put right after text that another terminal may measure otherwise. */
export function draw(line: Line, left: number, top: number): string {
  const doubtful = line.some(([text]) => !NARROW.test(text));
  let output = `\x1b[${top + 1};${left + 1}H${doubtful ? `\x1b[0m\x1b[${lineWidth(line)}X` : ''}`;
  let column = left;
  for (const [text, style = 'plain'] of line) {
    if (text === '') continue;
    column += widthOf(text);
    output += `\x1b[0;${STYLES[style] || 0}m${printable(text)}${NARROW.test(text) ? '' : `\x1b[${column + 1}G`}`;
  }
  return output;
}
