const START = Buffer.from('\x1b[200~');
const END = Buffer.from('\x1b[201~');

/** One bracketed paste. End markers inside the text are removed, even one that removing another would form. */
export function bracketedPaste(text: Uint8Array): Buffer {
  const paste = Buffer.allocUnsafe(START.length + text.length + END.length);
  const last = END.at(-1);
  let length = START.copy(paste);
  for (const byte of text) {
    paste[length++] = byte;
    if (byte === last && END.compare(paste, length - END.length, length) === 0) length -= END.length;
  }
  return paste.subarray(0, length + END.copy(paste, length));
}

/** A paste for a program that did not ask for brackets: each line ends as if Enter were pressed. */
export const plainPaste = (text: Uint8Array): Buffer =>
  Buffer.from(Buffer.from(text).toString('latin1').replace(/\r?\n/g, '\r'), 'latin1');
