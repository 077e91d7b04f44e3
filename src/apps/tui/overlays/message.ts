import { randomUUID } from 'node:crypto';
import { isUsers } from '../../../client/groups.ts';
import { awaitsUser, type Mail } from '../../../protocol/mail.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { type KeyHint, keysThatFit, RULE } from '../chrome/labels.ts';
import { fitted, type Line, wrap } from '../chrome/line.ts';
import { envelopeLine } from '../chrome/mail.ts';
import { Field } from './field.ts';
import { moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

/** One message, which the user asked to read. */
export class MessageOverlay implements Overlay {
  readonly keepsEscape = true;
  readonly #reply = new Field();
  /** The same text keeps its key, so trying again after a lost connection delivers it once. */
  #attempt: { body: string; key: string } | undefined;
  #replying = false;
  #top = 0;
  #lastTop = 0;

  constructor(
    private readonly host: OverlayHost,
    private mail: Mail,
    private readonly back: () => void,
  ) {}

  page(state: State, { cols, rows }: Size): Page {
    const { id, body } = this.mail;
    const envelope = state.mail[id] ?? this.mail;
    const text = spelledOut(body.replaceAll('\r\n', '\n').replaceAll('\t', '    ').trimEnd());
    const lines = wrap(text, cols - 2).map((row): Line => [[` ${row}`]]);
    this.#lastTop = Math.max(0, lines.length - (rows - 2));
    const keys: KeyHint[] = [
      ...(isUsers(envelope) ? [['r', 'reply'] as const] : []),
      ...(awaitsUser(envelope) ? [['a', 'acknowledge'] as const] : []),
      ...(this.#lastTop > 0 ? [['↑↓', 'more'] as const] : []),
      ['q', 'back'],
    ];
    return {
      title: `Message ${id}`,
      lines: [envelopeLine(envelope, cols), fitted([], cols, RULE), ...lines.slice(Math.min(this.#top, this.#lastTop))],
      footer: this.#replying ? this.#reply.line('Reply:', cols) : keysThatFit(keys, cols),
    };
  }

  key(name: string): void {
    if (this.#replying) {
      if (name === 'Escape') this.#replying = false;
      else if (name === 'Enter') void this.host.attempt(this.#send());
      else this.#reply.key(name);
    } else if (name === 'q' || name === 'Escape') this.back();
    else if (name === 'r') this.#replying = isUsers(this.mail);
    else if (name === 'a') void this.host.attempt(this.#acknowledge());
    else
      this.#top =
        moved({ j: 'Down', k: 'Up', ' ': 'PageDown' }[name] ?? name, this.#top, this.#lastTop + 1) ?? this.#top;
  }

  paste(text: string): boolean {
    if (this.#replying) this.#reply.paste(text);
    return this.#replying;
  }

  async #acknowledge(): Promise<void> {
    const [envelope] = await this.host.api.mail.acknowledge({ ids: [this.mail.id] });
    this.mail = { ...this.mail, ...envelope };
  }

  /** A reply that fails stays in its field. */
  async #send(): Promise<void> {
    const body = this.#reply.text;
    if (this.#attempt?.body !== body) this.#attempt = { body, key: randomUUID() };
    const { id } = await this.host.api.mail.send({ replyTo: this.mail.id, ...this.#attempt });
    this.#attempt = undefined;
    this.host.tell(`Sent as message ${id}.`);
    if (this.#reply.text !== body) return;
    this.#reply.text = '';
    this.#replying = false;
  }
}
