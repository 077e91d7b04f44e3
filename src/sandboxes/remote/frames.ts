// A frame is the lengths of its head and its body, a head of JSON, and a body of bytes.

const LENGTHS = 8;

/** It holds the largest hook report, and the longest command line. */
const LARGEST = 4 * 2 ** 20;

export interface Frame<Head> {
  head: Head;
  body: Buffer;
}

export function encodeFrame(head: object, body: Uint8Array = Buffer.alloc(0)): Buffer {
  const [lengths, json] = [Buffer.alloc(LENGTHS), Buffer.from(JSON.stringify(head))];
  lengths.writeUInt32BE(json.length, 0);
  lengths.writeUInt32BE(body.length, 4);
  return Buffer.concat([lengths, json, body]);
}

export class FrameDecoder<Head> {
  #held: Buffer = Buffer.alloc(0);

  *decode(chunk: Buffer): Generator<Frame<Head>> {
    this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    while (this.#held.length >= LENGTHS) {
      const held = this.#held;
      const middle = LENGTHS + held.readUInt32BE(0);
      const end = middle + held.readUInt32BE(4);
      if (end > LARGEST) throw new Error('a message is over the limit of 4 MB');
      if (held.length < end) return;
      this.#held = held.subarray(end);
      yield { head: JSON.parse(held.toString('utf8', LENGTHS, middle)), body: held.subarray(middle, end) };
    }
  }
}
