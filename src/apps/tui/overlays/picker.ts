import type { Size } from '../../../protocol/pane.ts';
import { keyHelp } from '../chrome/labels.ts';
import type { Line } from '../chrome/line.ts';
import { Field } from './field.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

export interface Choice {
  label: string;
  preferred?: boolean;
  start(): Promise<unknown>;
  /** Starts it in the checkout of a branch. */
  isolate?(branch: string): Promise<unknown>;
}

/** A numbered list of things to start. */
export class Picker implements Overlay {
  #choices: Choice[] | undefined;
  #selected = 0;
  #first = 0;
  /** While the branch for the selected choice is being typed. */
  #branch: Field | undefined;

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

  get keepsEscape(): boolean {
    return this.#branch !== undefined;
  }

  page(_: unknown, room: Size): Page {
    const { title } = this;
    if (!this.#choices?.length) {
      const why = this.#choices ? 'No agent is installed.' : 'Looking for installed agents…';
      return { title, lines: [[[` ${why}`, 'dim']]], footer: [] };
    }
    const all = this.#choices.map(({ label }, index): Line => [[` ${index < 9 ? index + 1 : ' '}  `, 'key'], [label]]);
    const { first, lines } = listWindow(all, this.#selected, room, (line) => line);
    this.#first = first;
    const isolating = this.#choices[this.#selected]?.isolate ? keyHelp([' b', 'on its own branch']) : [];
    const keys = [...keyHelp(['Enter', 'or a number chooses']), ...isolating];
    return { title, lines, footer: this.#branch?.line('Branch:', room.cols) ?? keys };
  }

  key(name: string): void {
    if (this.#branch) this.#nameBranch(this.#branch, name);
    else this.#choose(name);
  }

  paste(text: string): boolean {
    this.#branch?.paste(text);
    return this.#branch !== undefined;
  }

  #nameBranch(field: Field, name: string): void {
    const branch = field.text.trim();
    if (name === 'Escape') this.#branch = undefined;
    else if (name !== 'Enter') field.key(name);
    else if (branch) this.#run(async () => this.#choices?.[this.#selected]?.isolate?.(branch));
  }

  #choose(name: string): void {
    if (name === 'b' && this.#choices?.[this.#selected]?.isolate) this.#branch = new Field();
    this.#selected = moved(name, this.#selected, this.#choices?.length ?? 0) ?? this.#selected;
    if (name === 'q') this.host.close(this);
    const choice = this.#choices?.[name === 'Enter' ? this.#selected : /^\d$/.test(name) ? Number(name) - 1 : -1];
    if (choice) this.#run(choice.start);
  }

  #run(start: () => Promise<unknown>): void {
    this.host.close(this);
    void this.host.attempt(start());
  }

  click(row: number): void {
    if (this.#choices?.[this.#first + row]) this.#selected = this.#first + row;
  }
}
