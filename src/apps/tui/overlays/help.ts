import type { Size } from '../../../protocol/pane.ts';
import { keyHelp } from '../chrome/labels.ts';
import { type Line, wrap } from '../chrome/line.ts';
import { moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

const KEYS = [
  ['c', 'take control'],
  ['t', 'take it from another client'],
  ['r', 'release control'],
  ['m', 'select the main pane'],
  ['1-9', 'select a worker'],
  ['a', 'next that needs you'],
  ['i', 'inbox and quick reply'],
  ['g', 'the group and its mail'],
  ['w', 'all workspaces and panes'],
  ['n', 'new worker'],
  ['z', 'zoom, or go back'],
  ['h', 'conversation and scrollback'],
  ['f', 'find or resume a conversation'],
  ['M', 'make this pane the main one'],
  ['s', 'start or resume the main'],
  ['R', 'restore after a reboot'],
  ['e', 'dismiss the error'],
  ['d', 'detach; all keeps running'],
  ['?', 'this help'],
] as const;

const NOTES = [
  'With input off, keys are dropped. Selecting a pane does not take control, unless tui.control is "auto".',
  "Click to select a pane, and scroll to read its history. Hold Shift for your terminal's own selection.",
  "No key alone stops an agent. That takes `paddock stop NAME`, or typing stop on the group's page.",
].join('\n\n');

export class Help implements Overlay {
  #top = 0;
  #lastTop = 0;

  constructor(
    private readonly host: OverlayHost,
    private readonly prefix: string,
  ) {}

  page(_: unknown, { cols, rows }: Size): Page {
    const keys = [...KEYS, [this.prefix, 'send it to the program']];
    const lines: Line[] = [
      ...keys.map(([key, does]): Line => [[` ${key.padEnd(8)}`, 'key'], [does]]),
      [],
      ...wrap(NOTES, cols - 2).map((row): Line => [[` ${row}`, 'dim']]),
    ];
    this.#lastTop = Math.max(0, lines.length - rows);
    return {
      title: `${this.prefix}, then`,
      lines: lines.slice(Math.min(this.#top, this.#lastTop)),
      footer: this.#lastTop > 0 ? keyHelp(['↑↓', 'more']) : [],
    };
  }

  key(name: string): void {
    this.#top = moved(name, this.#top, this.#lastTop + 1) ?? this.#top;
    if (name === 'q' || name === 'Enter') this.host.close(this);
  }
}
