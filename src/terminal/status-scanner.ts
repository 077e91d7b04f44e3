const STATUS = Buffer.from('\x1b]7501;');
const VARIABLE = Buffer.from('\x1b]1337;SetUserVar=');
const ESC = 0x1b;
const BEL = 0x07;
const BACKSLASH = 0x5c;

/** The protocol's limit for a whole sequence. */
const MAX_SEQUENCE_BYTES = 4096;

export interface StatusSequence {
  body: string;
  terminator: '\x07' | '\x1b\\';
  /** The offset just past it in the chunk that completed it. */
  end: number;
  /** It sets a user variable, and is no status. */
  variable?: true;
}

const NONE: readonly StatusSequence[] = [];

/** Finds program status sequences and user variables, which the engine does not know, in output that comes in any pieces. */
export class StatusScanner {
  /** The unfinished sequence, or the start of an introducer, that the last chunk ended with. */
  #held: Buffer | undefined;

  scan(chunk: Buffer): readonly StatusSequence[] {
    const bytes = this.#held ? Buffer.concat([this.#held, chunk]) : chunk;
    const heldLength = bytes.length - chunk.length;
    this.#held = undefined;
    let found = NONE;
    // Escapes are everywhere in coloured output and `]` is rare, so the search is for that.
    for (let at = bytes.indexOf(0x5d); at !== -1; at = bytes.indexOf(0x5d, at + 1)) {
      const start = at - 1;
      if (bytes[start] !== ESC) continue;
      const introducer = bytes[at + 1] === VARIABLE[2] ? VARIABLE : STATUS;
      const known = Math.min(introducer.length, bytes.length - start);
      if (introducer.compare(bytes, start, start + known, 0, known) !== 0) continue;

      let stop = start + known;
      while (stop < bytes.length && stop - start < MAX_SEQUENCE_BYTES && (bytes[stop] ?? 0) >= 0x20) stop++;
      const end = stop + (bytes[stop] === ESC ? 2 : 1);
      if (end - start > MAX_SEQUENCE_BYTES) continue;
      if (end > bytes.length) {
        this.#held = Buffer.from(bytes.subarray(start));
        return found;
      }
      if (bytes[stop] === BEL || (bytes[stop] === ESC && bytes[stop + 1] === BACKSLASH)) {
        const body = bytes.toString('latin1', start + known, stop);
        const terminator = bytes[stop] === BEL ? '\x07' : '\x1b\\';
        found = [
          ...found,
          { body, terminator, end: end - heldLength, ...(introducer === VARIABLE && { variable: true }) },
        ];
      }
    }
    if (bytes[bytes.length - 1] === ESC) this.#held = STATUS.subarray(0, 1);
    return found;
  }
}
