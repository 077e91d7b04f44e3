import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { temporaryPath } from '../../../platform/temporary.ts';

/** Keys that are typed meanwhile wait behind at most this much. */
const PIECE_BYTES = 512 * 1024;

interface Piece {
  part: number;
  offset: number;
}

/** The files of an agent on its way to or from this host, by number. They go when `over` aborts. */
export class Parcel {
  readonly folder = temporaryPath();

  constructor(over: AbortSignal) {
    over.addEventListener('abort', () => void this.discard());
  }

  path(part: number): string {
    return join(this.folder, `${part}`);
  }

  discard(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async empty(): Promise<void> {
    await this.discard();
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
  }

  async read({ part, offset }: Piece): Promise<Uint8Array> {
    const file = await open(this.path(part));
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, offset)
      .finally(() => file.close());
    return buffer.subarray(0, bytesRead);
  }

  async write({ part, offset, bytes }: Piece & { bytes: Uint8Array }): Promise<void> {
    const file = await open(this.path(part), offset === 0 ? 'w' : 'a', 0o600);
    await file.writeFile(bytes).finally(() => file.close());
  }
}
