import type { Size } from '../../../protocol/pane.ts';
import type { CommandName } from '../../../protocol/tui-keys.ts';
import { keyHelp } from '../chrome/labels.ts';
import { type Line, wrap } from '../chrome/line.ts';
import { SECTIONS } from '../commands/labels.ts';
import { moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

const KEY_COLS = 8;

const NOTES = [
  'In the list, ! needs you, ● works, ◆ is ready and ✗ has failed. Before the size of a diff, ✓ is a check that passed, ✗ one that failed, … one that runs, and ~ one that is out of date.',
  "Click to select, right-click for a menu, and drag a border to resize. Scroll to read a pane's history, and drag to copy.",
  'No key alone stops an agent.',
].join('\n\n');

const keyLine = (keys: string, does: string): Line => [[` ${keys.padEnd(KEY_COLS)}`, 'key'], [does]];

export class Help implements Overlay {
  #top = 0;
  #lastTop = 0;

  constructor(private readonly host: OverlayHost) {}

  page(_: unknown, { cols, rows }: Size): Page {
    const { keys } = this.host;
    const sections = Object.entries(SECTIONS).flatMap(([title, commands]): Line[] => [
      [[` ${title}`, 'strong']],
      ...Object.entries(commands).flatMap(([name, does]) => {
        const bound = keys.keysFor(name as CommandName);
        return bound.length > 0 ? [keyLine(bound.join(' '), does)] : [];
      }),
      [],
    ]);
    const lines: Line[] = [
      ...sections,
      keyLine('1-9', 'select by number'),
      keyLine(keys.prefix, 'send it to the program'),
      [],
      ...wrap(`${keys.label('palette')} has these commands, and those with no key.\n\n${NOTES}`, cols - 2).map(
        (row): Line => [[` ${row}`, 'dim']],
      ),
    ];
    this.#lastTop = Math.max(0, lines.length - rows);
    return {
      title: `${keys.prefix}, then`,
      lines: lines.slice(Math.min(this.#top, this.#lastTop)),
      footer: this.#lastTop > 0 ? keyHelp(['↑↓ Space', 'more']) : [],
    };
  }

  key(name: string): void {
    this.#top = moved({ ' ': 'PageDown', j: 'Down', k: 'Up' }[name] ?? name, this.#top, this.#lastTop + 1) ?? this.#top;
    if (name === 'q' || name === 'Enter') this.host.close(this);
  }
}
