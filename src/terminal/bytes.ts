/** A growing run of bytes. Painting appends millions of small pieces, which strings would make into garbage. */
export class ByteWriter {
  #buffer = Buffer.allocUnsafe(2048);
  length = 0;

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  append(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** For escape sequences: each character is one byte. */
  ascii(text: string): void {
    this.#reserve(text.length);
    for (let index = 0; index < text.length; index++) this.#buffer[this.length++] = text.charCodeAt(index);
  }

  codepoint(code: number): void {
    this.#reserve(4);
    const buffer = this.#buffer;
    if (code < 0x80) {
      buffer[this.length++] = code;
      return;
    }
    const trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer[this.length++] = (0xff80 >> trailing) | (code >> (6 * trailing));
    for (let shift = 6 * (trailing - 1); shift >= 0; shift -= 6)
      buffer[this.length++] = 0x80 | ((code >> shift) & 0x3f);
  }

  #reserve(extra: number): void {
    if (this.length + extra <= this.#buffer.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + extra));
    this.#buffer.copy(larger, 0, 0, this.length);
    this.#buffer = larger;
  }
}
