// Cuts and joins snapshots between their records, which is far cheaper than decoding them.

import { Snapshot } from './abi.ts';
import { ByteWriter } from './bytes.ts';
import { check, type Wasm } from './wasm.ts';

const { envelopeBytes, recordHeaderBytes, tags } = Snapshot;

const tagOf = (record: Buffer) => record.readUInt16LE(0);
const rowsOf = (page: Buffer) => page.readUInt16LE(recordHeaderBytes + 2);

/** The last may be cut short. */
function recordsIn(bytes: Buffer): Buffer[] {
  const records: Buffer[] = [];
  for (let start = 0; start + recordHeaderBytes <= bytes.length; ) {
    const end = start + recordHeaderBytes + bytes.readUInt32LE(start + 2);
    records.push(bytes.subarray(start, end));
    start = end;
  }
  return records;
}

/** Node has only the other CRC-32. */
function crc32c(bytes: number[]): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc >>> 0;
}

/** Without history it stops once it has the screens. */
export function encodeSnapshot(wasm: Wasm, terminal: number, { history }: { history: boolean }): Buffer {
  const out = new ByteWriter();
  const result = wasm.stream(
    (writer) => wasm.api.ghostty_snapshot_encode(terminal, writer),
    (piece) => {
      out.append(piece);
      return history || !recordsIn(out.bytes.subarray(envelopeBytes)).some((record) => tagOf(record) === tags.ready);
    },
  );
  if (history) check(result);
  return out.bytes;
}

/** Puts pages from the end of an earlier snapshot above the history of this one, up to `mostRows` in all. */
export function withOlderHistory(snapshot: Buffer, earlierEnd: Buffer, mostRows: number): Buffer {
  const records = recordsIn(snapshot.subarray(envelopeBytes));
  // The first history is the primary screen's. It has a count of pages, and they follow it from the newest.
  const index = records.findIndex((record) => tagOf(record) === tags.history);
  const manifest = Buffer.from(records[index] ?? []);
  const pages = manifest.readUInt32LE(recordHeaderBytes + 2);
  const end = index + 1 + pages;
  let rows = records.slice(index + 1, end).reduce((total, page) => total + rowsOf(page), 0);
  const older: Buffer[] = [];
  for (const page of recordsIn(earlierEnd).filter((record) => tagOf(record) === tags.page)) {
    rows += rowsOf(page);
    if (rows <= mostRows) older.push(page);
  }
  manifest.writeUInt32LE(pages + older.length, recordHeaderBytes + 2);
  const checksumAt = recordHeaderBytes - 4;
  const checked = [...manifest.subarray(0, checksumAt), ...manifest.subarray(recordHeaderBytes)];
  manifest.writeUInt32LE(crc32c(checked), checksumAt);
  const joined = records.with(index, manifest).toSpliced(end, 0, ...older);
  return Buffer.concat([snapshot.subarray(0, envelopeBytes), ...joined]);
}
