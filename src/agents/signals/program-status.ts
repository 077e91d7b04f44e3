// The OSC 7501 protocol, by which a program tells its terminal what it is doing.

import { isUtf8 } from 'node:buffer';

const STATES = ['idle', 'working', 'blocked', 'done', 'error', 'clear'] as const;
const KINDS = ['permission', 'question', 'auth'] as const;
const NAME = /^[\w.+-]{1,32}$/;
const LONGEST = { id: 128, idNames: 8, title: 192, message: 2048 };

export interface StatusReport {
  state: (typeof STATES)[number];
  /** Empty for the program itself, and otherwise a path of names. */
  id: string;
  kind: (typeof KINDS)[number] | null;
  app: string | null;
  message: string | null;
  title: string | null;
  /** Set by an adapter, on work that may go on between turns. */
  background?: boolean;
}

/** Undefined if the text is not base64 of printable UTF-8 within the limit. */
function decodeText(value: string | undefined, limit: number): string | null | undefined {
  if (!value) return null;
  const bytes = Buffer.from(value, 'base64');
  const text = bytes.toString();
  const faithful = bytes.toString('base64').replace(/=+$/, '') === value.replace(/=+$/, '');
  return faithful && bytes.length <= limit && isUtf8(bytes) && !/\p{Cc}/u.test(text) ? text : undefined;
}

/** Null for a report that the protocol says to drop. */
export function parseStatus(body: string): StatusReport | null {
  const fields = new Map<string, string>();
  for (const pair of body.split(':')) {
    const [, key, value] = /^ *([a-z]+) *= *([\w.,+/=-]*) *$/.exec(pair) ?? [];
    if (key && value !== undefined) fields.set(key, value);
  }
  const state = STATES.find((known) => known === fields.get('state'));
  const id = fields.get('id');
  const names = id?.split('/') ?? [];
  const validId =
    (id?.length ?? 0) <= LONGEST.id && names.length <= LONGEST.idNames && names.every((n) => NAME.test(n));
  const message = decodeText(fields.get('msg'), LONGEST.message);
  const title = decodeText(fields.get('title'), LONGEST.title);
  if (!state || !validId || message === undefined || title === undefined) return null;
  const app = fields.get('app');
  if (app && app.length > 32) return null;
  const kind = (state === 'blocked' && KINDS.find((known) => known === fields.get('kind'))) || null;
  return { state, id: id ?? '', kind, app: app && NAME.test(app) ? app : null, message, title };
}
