// Splits what the outer terminal sends into keys, pastes and reports, whatever way it was cut on the way here.

import { isUtf8 } from 'node:buffer';
import { LIMITS } from './limits.ts';

const ESC = 0x1b;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';

/** A complete control sequence, X10 mouse report, background colour report, SS3 key or Alt key at the start of a string of bytes. */
const SEQUENCE =
  /\x1b(?:\[M[\s\S]{3}|\[(?!M)[0-?]*[ -/]*[@-~]|\]11;[\w:/]{0,32}(?:\x07|\x1b\\)|O[\s\S]|(?!\]11;)[^[O\x1b])/y;
const UNFINISHED = /\x1b(?:\[M[\s\S]{0,2}|\[[0-?]{0,64}[ -/]*|\]11;[\w:/]{0,32}\x1b?|O)?$/y;

export type Input =
  /** `name` is as in `C-g`, `d`, `Enter` or `Up`, and null for what is no key press, such as a release or a report. */
  | {
      type: 'key';
      name: string | null;
      /** For a key of another alphabet: its name on a Latin layout, where the terminal says. */
      latinName?: string | null;
      bytes: Buffer;
    }
  /** Null if it was over the limit. */
  | { type: 'paste'; bytes: Buffer | null };

const NAMED_CODES: Record<number, string> = { 9: 'Tab', 13: 'Enter', 27: 'Escape', 127: 'Backspace' };
const NAMED_FINALS: Record<string, string> = { A: 'Up', B: 'Down', C: 'Right', D: 'Left', H: 'Home', F: 'End' };
const NAMED_TILDES: Record<string, string> = { 1: 'Home', 3: 'Delete', 4: 'End', 5: 'PageUp', 6: 'PageDown' };
const [SHIFT, ALT, CONTROL] = [1, 2, 4];
const RELEASE = '3';

/** The kitty protocol numbers modifier keys and other keys without text from here. */
const FIRST_FUNCTIONAL_CODE = 57344;

/** A Latin layout such as Dvorak moves its letters, and there the letter is meant, not the place. */
const LAST_LATIN_CODE = 0x24f;

function nameOfCode(code: number, modifiers: number, shifted = 0): string | null {
  if (!(code > 0 && code < FIRST_FUNCTIONAL_CODE)) return null;
  const character = String.fromCodePoint((modifiers & SHIFT && shifted <= 0x10ffff && shifted) || code);
  const base = NAMED_CODES[code] ?? (modifiers & SHIFT ? character.toUpperCase() : character);
  const shift = modifiers & SHIFT && NAMED_CODES[code] ? 'S-' : '';
  return `${modifiers & CONTROL ? 'C-' : ''}${modifiers & ALT ? 'M-' : ''}${shift}${base}`;
}

/** The kitty protocol gives the key that is in the same place on a US layout. */
function latinNameOf(sequence: string): string | null {
  const [, code, base, modifiers = '1', event] =
    /^\x1b\[(\d+):\d*:(\d+)(?:;(\d*)(?::(\d))?[\d;:]*)?u$/.exec(sequence) ?? [];
  if (!(Number(code) > LAST_LATIN_CODE) || event === RELEASE) return null;
  return nameOfCode(Number(base), Math.max(0, Number(modifiers) - 1));
}

function keyOfSequence(sequence: string): Input {
  const [name, latinName] = [nameOfSequence(sequence), latinNameOf(sequence)];
  const bytes = Buffer.from(sequence, 'latin1');
  if (!latinName) return { type: 'key', name, bytes };
  // With Control or Alt it types no text, so only its place matters.
  return { type: 'key', name: /^[CM]-/.test(latinName) ? latinName : name, latinName, bytes };
}

function nameOfSequence(sequence: string): string | null {
  const [, parameters = '', final = ''] = /^\x1b[[O]([\d;:]*)([A-Za-z~])$/.exec(sequence) ?? [];
  if (!final) return sequence.length === 2 ? `M-${nameOfCharacter(Buffer.from(sequence.slice(1), 'latin1'))}` : null;
  const [[first = '', shifted] = [], [modifiers = '', event] = [], [third] = []] = parameters
    .split(';')
    .map((p) => p.split(':'));
  const held = Math.max(0, Number(modifiers) - 1);
  if (event === RELEASE) return null;
  if (final === 'Z') return 'S-Tab';
  if (final === 'u') return nameOfCode(Number(first), held, Number(shifted));
  if (final === '~') return first === '27' ? nameOfCode(Number(third), held) : (NAMED_TILDES[first] ?? null);
  return NAMED_FINALS[final] ?? null;
}

const lengthOf = (firstByte: number) => (firstByte < 0xc0 ? 1 : firstByte < 0xe0 ? 2 : firstByte < 0xf0 ? 3 : 4);

function nameOfCharacter(bytes: Buffer): string {
  const code = bytes[0] ?? 0;
  return NAMED_CODES[code] ?? (code < 0x20 ? `C-${String.fromCharCode(code + 0x40).toLowerCase()}` : bytes.toString());
}

export class InputDecoder {
  /** Bytes are held as latin1 text, one character each. */
  #held = '';
  #paste: { pieces: string[]; length: number } | undefined;

  /** Whether the input so far ends in what may be the start of a sequence, or the Escape key. */
  get undecided(): boolean {
    return this.#held !== '' && !this.#paste;
  }

  /** What it gives may share `chunk`'s memory. With `flush`, nothing more came in time, so what is held is taken as it is. */
  decode(chunk: Buffer, { flush = false } = {}): Input[] {
    // Nearly all input is one character at a time, and its echo should not wait for the general case.
    const first = chunk[0] ?? ESC;
    if (first !== ESC && chunk.length === lengthOf(first) && this.#held === '' && !this.#paste && isUtf8(chunk)) {
      return [{ type: 'key', name: nameOfCharacter(chunk), bytes: chunk }];
    }
    const text = this.#held + chunk.toString('latin1');
    const inputs: Input[] = [];
    let at = 0;
    while (at < text.length) {
      const next = this.#paste ? this.#readPaste(text, at, inputs) : this.#readKey(text, at, inputs, flush);
      if (next === at) break;
      at = next;
    }
    this.#held = text.slice(at);
    return inputs;
  }

  #readKey(text: string, at: number, inputs: Input[], flush: boolean): number {
    const first = text.charCodeAt(at);
    SEQUENCE.lastIndex = UNFINISHED.lastIndex = at;
    const sequence = first === ESC ? SEQUENCE.exec(text)?.[0] : undefined;
    if (sequence === PASTE_START) this.#paste = { pieces: [], length: 0 };
    else if (sequence) inputs.push(keyOfSequence(sequence));
    if (sequence) return at + sequence.length;

    const length = lengthOf(first);
    if (!flush && (at + length > text.length || (first === ESC && UNFINISHED.test(text)))) return at;
    // A byte that only looks like the start of a character must not take the keys after it along.
    const whole = /^[\s\S][\x80-\xbf]*$/.test(text.slice(at, at + length));
    const bytes = Buffer.from(text.slice(at, at + (whole ? length : 1)), 'latin1');
    inputs.push({ type: 'key', name: nameOfCharacter(bytes), bytes });
    return at + bytes.length;
  }

  #readPaste(text: string, at: number, inputs: Input[]): number {
    const paste = this.#paste;
    if (!paste) return at;
    const end = text.indexOf(PASTE_END, at);
    const stop = end === -1 ? Math.max(at, text.length - PASTE_END.length + 1) : end;
    paste.length += stop - at;
    if (paste.length <= LIMITS.pasteBytes) paste.pieces.push(text.slice(at, stop));
    if (end === -1) return stop;
    inputs.push({
      type: 'paste',
      bytes: paste.length > LIMITS.pasteBytes ? null : Buffer.from(paste.pieces.join(''), 'latin1'),
    });
    this.#paste = undefined;
    return end + PASTE_END.length;
  }
}
