import type { Size } from '../../../protocol/pane.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { keyHelp, keysThatFit } from '../chrome/labels.ts';
import { type Line, wrap } from '../chrome/line.ts';
import { clamp } from '../layout/rect.ts';
import { Field } from './field.ts';
import { moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

export interface Reply {
  key: string;
  does: string;
  /** Without this, the key only closes the question. */
  act?(): unknown;
}

interface Asked {
  title: string;
  /** Untrusted text. */
  text: string;
  replies: Reply[];
  /** No reply is taken until the end of the text has shown. */
  mustBeRead?: boolean;
  /** As for a command's output. */
  startsAtEnd?: boolean;
}

/** Text to read, and the keys that answer it. Enter is none of them, since it may have been meant for a pane. */
export class Question implements Overlay {
  #top: number;
  #size = { rows: 1, lastTop: Number.POSITIVE_INFINITY };

  constructor(
    private readonly host: OverlayHost,
    private readonly asked: Asked,
  ) {
    this.#top = asked.startsAtEnd ? Number.POSITIVE_INFINITY : 0;
  }

  page(_: unknown, { cols, rows }: Size): Page {
    const { title, text, replies } = this.asked;
    const all = ['', ...wrap(spelledOut(text).replaceAll('\t', '    '), cols - 2), ''].map(
      (row): Line => [[` ${row}`]],
    );
    const keys = replies.map(({ key, does }) => [key, does] as const);
    const isShort = all.length + keys.length <= rows;
    this.#size = { rows, lastTop: Math.max(0, all.length - 1 - rows) };
    this.#top = clamp(this.#top, 0, this.#size.lastTop);
    const more = this.#top < this.#size.lastTop ? [['Space', 'more'] as const] : [];
    if (isShort)
      return { title, lines: [...all, ...keys.map(([key, does]): Line => [[` ${key}  `, 'key'], [does]])], footer: [] };
    return { title, lines: all.slice(this.#top), footer: keysThatFit([...more, ...keys], cols) };
  }

  key(name: string): void {
    const { host, asked } = this;
    const { rows, lastTop } = this.#size;
    const reply = asked.replies.find(({ key }) => key === name);
    if (reply && asked.mustBeRead && this.#top < lastTop) host.tell('Read all of it first: Space');
    else if (reply || name === 'q') {
      host.close(this);
      void host.attempt((async () => reply?.act?.())());
    } else if (name === ' ') this.#top += rows;
    else this.#top = moved({ j: 'Down', k: 'Up' }[name] ?? name, this.#top, lastTop + 1) ?? this.#top;
  }
}

export const confirm = (host: OverlayHost, title: string, text: string, does: string, act: () => unknown): void =>
  host.push(
    new Question(host, {
      title,
      text,
      replies: [
        { key: 'y', does, act },
        { key: 'n', does: 'leave it' },
      ],
    }),
  );

/** Asks for one line of text. It stays open until that has been taken. */
export class TextQuestion implements Overlay {
  readonly #field: Field;

  constructor(
    private readonly host: OverlayHost,
    private readonly asked: { title: string; label: string; text: string; take(text: string): Promise<unknown> },
  ) {
    this.#field = new Field(asked.text);
  }

  page(_: unknown, { cols }: Size): Page {
    const { title, label } = this.asked;
    return {
      title,
      lines: [[], this.#field.line(label, cols)],
      footer: keyHelp(['Enter', 'save'], ['Ctrl-u', 'clear']),
    };
  }

  key(name: string): void {
    const { host, asked } = this;
    if (name !== 'Enter') this.#field.key(name);
    else void host.attempt(asked.take(this.#field.text.trim()).then(() => host.close(this)));
  }

  paste(text: string): boolean {
    this.#field.paste(text);
    return true;
  }
}
