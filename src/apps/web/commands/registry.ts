import type { LucideIcon } from 'lucide-react';
import { Store } from '../app/store.ts';

/** One line of the palette. */
export interface Choice {
  id: string;
  title: string;
  icon: LucideIcon;
  /** Shown dimly after the title, and searched too. */
  detail?: string;
  /** Searched, and not shown. */
  keywords?: string;
  run(): void;
}

export interface Command extends Choice {
  /** Its heading in the palette and on the sheet of shortcuts. */
  section: string;
  /** A capital letter, one of `[ ] / , . ' \`, or `Enter`. `shortcuts.ts` gives it modifiers. */
  key?: string;
  /** Leaves the key to a text field or an editor that has the focus, where it means something else. */
  yieldsToFields?: boolean;
  /** It changes nothing, so a device that may only observe has it too. */
  readOnly?: boolean;
  /** While this is false the palette leaves it out, and its key does nothing. */
  available?(): boolean;
}

/** Choices that depend on the moment or on the query, such as panes or files. */
export interface PaletteSource {
  id: string;
  /** The heading of its choices. */
  title: string;
  /** It is searched only when the palette is opened for it, with `hostSession.openPalette(id)`. */
  alone?: boolean;
  /** As for a command. */
  readOnly?: boolean;
  /** Gives the matches, best first. `signal` aborts when the query changes. */
  search(query: string, signal: AbortSignal): Choice[] | Promise<Choice[]>;
}

/** Feeds the palette, the shortcuts and their sheet. Each `add` returns how to take its additions out again. */
export class Commands extends Store<{ commands: Command[]; sources: PaletteSource[] }> {
  constructor(private readonly observing: () => boolean) {
    super({ commands: [], sources: [] });
  }

  get available(): Command[] {
    return this.getSnapshot().commands.filter((command) => this.#permits(command) && (command.available?.() ?? true));
  }

  get sources(): PaletteSource[] {
    return this.getSnapshot().sources.filter((source) => this.#permits(source));
  }

  add(...added: Command[]): () => void {
    this.update({ commands: [...this.getSnapshot().commands, ...added] });
    return () => this.update({ commands: this.getSnapshot().commands.filter((known) => !added.includes(known)) });
  }

  addSource(source: PaletteSource): () => void {
    this.update({ sources: [...this.getSnapshot().sources, source] });
    return () => this.update({ sources: this.getSnapshot().sources.filter((known) => known !== source) });
  }

  #permits({ readOnly }: Command | PaletteSource): boolean {
    return readOnly === true || !this.observing();
  }
}
