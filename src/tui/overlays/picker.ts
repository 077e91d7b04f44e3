import type { Size } from '../../protocol/pane.ts';
import { keyHelp } from '../chrome/labels.ts';
import type { Line } from '../chrome/line.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

export interface Choice {
  label: string;
  preferred?: boolean;
  start(): Promise<unknown>;
}

/** A numbered list of things to start. */
export class Picker implements Overlay {
  #choices: Choice[] | undefined;
  #selected = 0;
  #first = 0;

  constructor(
    private readonly host: OverlayHost,
    private readonly title: string,
    choices: Promise<Choice[]>,
  ) {
    const loaded = choices.then((all) => {
      this.#choices = all;
      this.#selected = Math.max(
        0,
        all.findIndex(({ preferred }) => preferred),
      );
    });
    void host.attempt(loaded).then(() => this.#choices ?? host.close(this));
  }

  page(_: unknown, room: Size): Page {
    const { title } = this;
    if (!this.#choices?.length) {
      const why = this.#choices ? 'No agent is installed.' : 'Looking for installed agents…';
      return { title, lines: [[[` ${why}`, 'dim']]], footer: [] };
    }
    const all = this.#choices.map(({ label }, index): Line => [[` ${index < 9 ? index + 1 : ' '}  `, 'key'], [label]]);
    const { first, lines } = listWindow(all, this.#selected, room);
    this.#first = first;
    return { title, lines, footer: keyHelp(['Enter', 'or a number starts it']) };
  }

  key(name: string): void {
    this.#selected = moved(name, this.#selected, this.#choices?.length ?? 0) ?? this.#selected;
    if (name === 'q') this.host.close(this);
    const choice = this.#choices?.[name === 'Enter' ? this.#selected : /^\d$/.test(name) ? Number(name) - 1 : -1];
    if (!choice) return;
    this.host.close(this);
    void this.host.attempt(choice.start());
  }

  click(row: number): void {
    if (this.#choices?.[this.#first + row]) this.#selected = this.#first + row;
  }
}
