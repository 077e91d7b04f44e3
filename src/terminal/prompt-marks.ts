const MARK = Buffer.from('\x1b]133;');
const AFTER_ESCAPE = MARK.subarray(1);
const ESC = 0x1b;
const ZERO = 0x30;

/**
 * Hides OSC 133 prompt marks from the engine. When it takes the last row for a prompt, it moves the whole screen into
 * the history at each erase, so a program that redraws would leave a copy every time.
 */
export class PromptMarks {
  /** How much of a mark the bytes so far end with. */
  #matched = 0;

  /** Turns each mark into a command that nothing knows, in place. The output may come in any pieces. */
  spoil(bytes: Buffer): void {
    let matched = this.#matched;
    for (let at = 0; at < bytes.length; at++) {
      if (matched === 0) {
        const next = bytes.indexOf(ESC, at);
        if (next === -1) break;
        // Escapes are everywhere in coloured output, so the search is for what follows. The end may hold half a mark.
        const found = bytes.indexOf(AFTER_ESCAPE, next + 1);
        at = found === -1 ? Math.max(next, bytes.length - MARK.length) : found - 1;
      }
      matched = bytes[at] === MARK[matched] ? matched + 1 : Number(bytes[at] === ESC);
      if (matched < MARK.length) continue;
      bytes[at] = ZERO;
      matched = 0;
    }
    this.#matched = matched;
  }
}
