// Multiplexers repaint rows with escape sequences of their own, so a word may arrive in pieces, or not whole at all.
// One character cannot be divided. A marker is therefore a single character that no workload or sequence contains.

const [FIRST, COUNT] = [0x100, 0x80];
let issued = 0;

/** A letter of Latin Extended-A that has not been used lately. */
export const nextMarker = (): string => String.fromCodePoint(FIRST + (issued++ % COUNT));

/** Gives a function that takes each read in turn, and says whether the character ends in that one. */
export function scanFor(character: string): (chunk: Buffer) => boolean {
  const wanted = Buffer.from(character);
  const overlap = wanted.length - 1;
  let tail = Buffer.alloc(0);
  return (chunk) => {
    const found = chunk.includes(wanted) || Buffer.concat([tail, chunk.subarray(0, overlap)]).includes(wanted);
    const recent = Buffer.concat([tail, chunk.subarray(Math.max(0, chunk.length - overlap))]);
    tail = recent.subarray(Math.max(0, recent.length - overlap));
    return found;
  };
}
