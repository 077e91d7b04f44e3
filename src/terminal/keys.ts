import { PaddockError } from '../protocol/errors.ts';
import type { Engine } from './engine.ts';
import { BUFFER_BYTES, check } from './wasm.ts';

const Modifier = { s: 1, c: 2, m: 4, a: 4 };
const PRESS = 1;

/** The engine's code for each key that types no letter. */
const NAMED_KEYS = new Map(
  Object.entries({
    backspace: 53,
    bspace: 53,
    enter: 58,
    return: 58,
    tab: 64,
    delete: 68,
    end: 69,
    home: 71,
    insert: 72,
    pagedown: 73,
    pageup: 74,
    down: 75,
    left: 76,
    right: 77,
    up: 78,
    escape: 120,
    esc: 120,
    ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`f${index + 1}`, 121 + index])),
  }),
);

/** A US keyboard's characters, each at the position of the engine's code for its key. */
const CHARACTER_KEYS = "\0`\\[],0123456789=\0\0\0abcdefghijklmnopqrstuvwxyz-.';/".padEnd(63, '\0').concat(' ');

export interface Key {
  code: number;
  modifiers: number;
  /** What the key types, if anything. */
  text: string;
}

/** Reads a name such as `Enter`, `C-c`, `S-Tab` or `y`. */
export function parseKey(name: string): Key {
  const [, prefix = '', base = ''] = /^((?:[csma]-)*)(.+)$/is.exec(name) ?? [];
  let modifiers = 0;
  for (const letter of prefix.toLowerCase().replaceAll('-', '')) modifiers |= Modifier[letter as keyof typeof Modifier];
  const code = NAMED_KEYS.get(base.toLowerCase());
  if (code) return { code, modifiers, text: '' };

  let text = base.toLowerCase() === 'space' ? ' ' : base;
  if ([...text].length !== 1) {
    throw new PaddockError(
      'invalid',
      `"${name}" is not a key. Use one character or a name such as Enter, Escape, Tab, Space, Backspace, Up, PageDown or F1, after any of C-, S- and M-. To type text, use \`paddock send\`.`,
    );
  }
  if (modifiers & Modifier.c) text = text.toLowerCase();
  if (modifiers & Modifier.s) text = text.toUpperCase();
  if (text !== text.toLowerCase()) modifiers |= Modifier.s;
  return { code: Math.max(0, CHARACTER_KEYS.indexOf(text.toLowerCase())), modifiers, text };
}

/** The bytes that a terminal in the engine's modes sends for a key. */
export function encodeKey(engine: Engine, { code, modifiers, text }: Key): Buffer {
  const { wasm } = engine;
  const { api, buffer, scratch } = wasm;
  const encoder = wasm.create((out) => api.ghostty_key_encoder_new(0, out));
  const event = wasm.create((out) => api.ghostty_key_event_new(0, out));
  api.ghostty_key_encoder_setopt_from_terminal(encoder, engine.handle);
  api.ghostty_key_event_set_action(event, PRESS);
  api.ghostty_key_event_set_key(event, code);
  api.ghostty_key_event_set_mods(event, modifiers);
  if (text) {
    api.ghostty_key_event_set_utf8(event, scratch + 8, wasm.bytes.write(text, scratch + 8));
    api.ghostty_key_event_set_unshifted_codepoint(event, text.toLowerCase().codePointAt(0) ?? 0);
    api.ghostty_key_event_set_consumed_mods(event, modifiers & Modifier.s);
  }
  const result = api.ghostty_key_encoder_encode(encoder, event, buffer, BUFFER_BYTES, scratch);
  api.ghostty_key_event_free(event);
  api.ghostty_key_encoder_free(encoder);
  check(result);
  return Buffer.from(wasm.bytes.subarray(buffer, buffer + wasm.u32(scratch)));
}
