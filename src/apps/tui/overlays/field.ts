import { type Line, widthOf } from '../chrome/line.ts';
import { clamp } from '../layout/rect.ts';

const GRAPHEMES = new Intl.Segmenter();

/** No character is longer, and a long text need not be read for one. */
const NEAR = 64;

const charactersOf = (text: string) => [...GRAPHEMES.segment(text)].map(({ segment }) => segment);

/** These start a new line, where Enter sends the text. */
export const isNewLineKey = (name: string): boolean => name === 'C-j' || name === 'M-Enter' || name === 'S-Enter';

/** Text that is being typed, with the usual keys of a shell's prompt. */
export class Field {
  #before = '';
  #after = '';

  constructor(text = '') {
    this.text = text;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  /** The caret goes to its end. */
  set text(text: string) {
    this.#before = text;
    this.#after = '';
  }

  key(name: string): void {
    const [before, after] = [this.#before, this.#after];
    const last = () => charactersOf(before.slice(-NEAR)).at(-1)?.length ?? 0;
    const next = () => charactersOf(after.slice(0, NEAR))[0]?.length ?? 0;
    const lineStart = before.lastIndexOf('\n') + 1;
    if ([...name].length === 1) this.#before += name;
    else if (name === 'Backspace' || name === 'C-h') this.#before = before.slice(0, before.length - last());
    else if (name === 'Delete') this.#after = after.slice(next());
    else if (name === 'C-u') this.#before = before.slice(0, lineStart);
    else if (name === 'C-w') this.#before = before.slice(0, before.trimEnd().search(/(?<!\S)\S*$/));
    else if (name === 'Left') this.#moveTo(before.length - last());
    else if (name === 'Right') this.#moveTo(before.length + next());
    else if (name === 'Home' || name === 'C-a') this.#moveTo(lineStart);
    else if (name === 'End' || name === 'C-e') this.#moveTo(before.length + `${after}\n`.indexOf('\n'));
  }

  /** Goes to the line below, or with -1 above. False if there is none. */
  moveLine(step: -1 | 1): boolean {
    const lines = this.text.split('\n');
    const above = this.#before.split('\n');
    const at = above.length - 1 + step;
    const line = lines[at];
    if (line === undefined) return false;
    const column = [...(above.at(-1) ?? '')].length;
    this.#moveTo([...lines.slice(0, at), [...line].slice(0, column).join('')].join('\n').length);
    return true;
  }

  paste(text: string): void {
    this.#before += text.replace(/\r\n?/g, '\n');
  }

  /** The label, as much of the text before the caret as fits, and what follows that. */
  line(label: string, cols: number): Line {
    const shown = [...this.#before.slice(-2 * cols)];
    let over = widthOf(` ${label} ${shown.join('')} `) - cols;
    while (over > 0 && shown.length > 0) over -= widthOf(shown.splice(0, 1).join(''));
    const [caret = ' ', ...rest] = charactersOf(this.#after.slice(0, 2 * cols));
    return [[` ${label} `, 'key'], [shown.join('')], [caret, 'selected'], [rest.join('')]];
  }

  /** At most `rows` rows of it, around the caret. */
  lines(cols: number, rows: number, { hasCaret = true } = {}): Line[] {
    const reach = cols * rows;
    const before = charactersOf(this.#before.slice(-reach));
    const all = [...before, ...charactersOf(this.#after.slice(0, reach)), '\n'];
    const lines: [string, 'selected' | 'plain'][][] = [[]];
    let [width, caretRow] = [0, 0];
    const startRow = () => {
      lines.push([]);
      width = 0;
    };
    for (const [index, character] of all.entries()) {
      const isCaret = index === before.length;
      if (width + widthOf(character) > cols) startRow();
      if (isCaret) caretRow = lines.length - 1;
      lines.at(-1)?.push([character, isCaret && hasCaret ? 'selected' : 'plain']);
      width += widthOf(character);
      if (character === '\n') startRow();
    }
    lines.pop();
    const top = clamp(caretRow - rows + 1, 0, lines.length);
    return lines.slice(top, top + rows);
  }

  #moveTo(offset: number): void {
    const { text } = this;
    this.#before = text.slice(0, offset);
    this.#after = text.slice(offset);
  }
}
