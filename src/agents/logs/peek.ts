// Small reads of an agent's files, for the main thread. A file may be missing or half written, and is then empty.

import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';

const HEAD_BYTES = 8192;

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);

export function jsonIn(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

export function headOf(path: string): string {
  if (!existsSync(path)) return '';
  const [fd, bytes] = [openSync(path, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    return bytes.toString('utf8', 0, readSync(fd, bytes));
  } finally {
    closeSync(fd);
  }
}
