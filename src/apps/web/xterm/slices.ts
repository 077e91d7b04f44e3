/** xterm.js parses one write at a stretch, and takes a few milliseconds over this much. */
export const SLICE_BYTES = 32 * 1024;

const LINE_FEED = 0x0a;
const encoder = new TextEncoder();
const HOLD = encoder.encode('\x1b[?2026h');
const RELEASE = encoder.encode('\x1b[?2026l');

export function concatenate(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/**
 * Cuts a replay into writes that leave the page responsive, inside one synchronized frame so that none is painted alone.
 * The frame opens and closes at line feeds, since a replay starts with a reset and may end inside a sequence.
 */
export function slicesOf(replay: Uint8Array): Uint8Array[] {
  const [start, end] = [replay.indexOf(LINE_FEED) + 1, replay.lastIndexOf(LINE_FEED) + 1];
  if (end - start <= SLICE_BYTES) return [replay];
  const slices = [concatenate([replay.subarray(0, start), HOLD])];
  for (let at = start; at < end; at += SLICE_BYTES) slices.push(replay.subarray(at, Math.min(at + SLICE_BYTES, end)));
  return [...slices, concatenate([RELEASE, replay.subarray(end)])];
}
