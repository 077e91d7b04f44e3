import { type Line, widthOf } from '../chrome/line.ts';

/** One line of text that is being typed. */
export class Field {
  text = '';

  key(name: string): void {
    const characters = [...this.text];
    if (name === 'Backspace' || name === 'C-h') this.text = characters.slice(0, -1).join('');
    else if (name === 'C-u') this.text = '';
    else if (name === 'C-w') this.text = this.text.replace(/\S*\s*$/, '');
    else if ([...name].length === 1) this.text += name;
  }

  paste(text: string): void {
    this.text += text.replace(/\r\n?/g, '\n');
  }

  /** The label, as much of the text's end as fits, and a caret. */
  line(label: string, cols: number): Line {
    const shown = [...this.text.slice(-2 * cols)];
    let over = widthOf(` ${label} ${shown.join('')} `) - cols;
    while (over > 0 && shown.length > 0) over -= widthOf(shown.splice(0, 1).join(''));
    return [[` ${label} `, 'key'], [shown.join('')], [' ', 'selected']];
  }
}
