const ESC = 0x1b;
const BEL = 0x07;
const BACKSLASH = 0x5c;

const INTRODUCERS = [
  { kind: 'status', bytes: Buffer.from('\x1b]7501;') },
  { kind: 'variable', bytes: Buffer.from('\x1b]1337;SetUserVar=') },
  { kind: 'notification', bytes: Buffer.from('\x1b]9;') },
  { kind: 'titled-notification', bytes: Buffer.from('\x1b]777;notify;') },
] as const;

/** The protocol's limit for a whole sequence. */
const MAX_SEQUENCE_BYTES = 4096;

export interface StatusSequence {
  kind: (typeof INTRODUCERS)[number]['kind'];
  body: string;
  terminator: '\x07' | '\x1b\\';
  /** The offset just past it in the chunk that completed it. */
  end: number;
}

const NONE: readonly StatusSequence[] = [];

/** The bytes may end within it. */
function introducerAt(bytes: Buffer, start: number) {
  for (const introducer of INTRODUCERS) {
    const known = Math.min(introducer.bytes.length, bytes.length - start);
    let same = 2;
    while (same < known && bytes[start + same] === introducer.bytes[same]) same++;
    if (same === known) return introducer;
  }
  return undefined;
}

/** Finds program statuses, user variables and notifications, which the engine does not report, in output that comes in any pieces. */
export class StatusScanner {
  /** The unfinished sequence, or the start of an introducer, that the last chunk ended with. */
  #held: Buffer | undefined;

  scan(chunk: Buffer): readonly StatusSequence[] {
    const bytes = this.#held ? Buffer.concat([this.#held, chunk]) : chunk;
    const heldLength = bytes.length - chunk.length;
    this.#held = undefined;
    let found: StatusSequence[] | undefined;
    // Escapes are everywhere in coloured output and `]` is rare, so the search is for that.
    for (let at = bytes.indexOf(0x5d); at !== -1; at = bytes.indexOf(0x5d, at + 1)) {
      const start = at - 1;
      const introducer = bytes[start] === ESC && introducerAt(bytes, start);
      if (!introducer) continue;

      const bodyStart = start + introducer.bytes.length;
      let stop = bodyStart;
      while (stop < bytes.length && stop - start < MAX_SEQUENCE_BYTES && (bytes[stop] ?? 0) >= 0x20) stop++;
      const end = stop + (bytes[stop] === ESC ? 2 : 1);
      if (end - start > MAX_SEQUENCE_BYTES) continue;
      if (end > bytes.length) {
        this.#held = Buffer.from(bytes.subarray(start));
        return found ?? NONE;
      }
      if (bytes[stop] === BEL || (bytes[stop] === ESC && bytes[stop + 1] === BACKSLASH)) {
        const terminator = bytes[stop] === BEL ? '\x07' : '\x1b\\';
        found ??= [];
        found.push({
          kind: introducer.kind,
          body: bytes.toString('utf8', bodyStart, stop),
          terminator,
          end: end - heldLength,
        });
      }
    }
    if (bytes[bytes.length - 1] === ESC) this.#held = Buffer.of(ESC);
    return found ?? NONE;
  }
}

/** What a notification says. Null for ConEmu's commands, such as a progress bar, which share OSC 9. */
export function notificationText({ kind, body }: StatusSequence): string | null {
  if (kind === 'notification') return /^(\d|1[0-2])(;|$)/.test(body) ? null : body.trim() || null;
  const [title = '', ...rest] = body.split(';');
  return [title.trim(), rest.join(';').trim()].filter(Boolean).join(': ') || null;
}
