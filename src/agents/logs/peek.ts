// Small reads of an agent's files, for the main thread. A file may be missing or half written, and is then empty.
// So is a pipe, which would never answer, and whatever a task has made a link of, which could lead to any file.

import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, readSync, realpathSync } from 'node:fs';
import { pathOfOpened } from '../../platform/own-process.ts';
import { isTaskFile } from '../../platform/paths.ts';

const HEAD_BYTES = 8192;

function withOpen<T>(path: string, read: (fd: number, opened: string) => T): T | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const opened = pathOfOpened(fd, path);
    return isTaskFile(path) && realpathSync.native(opened) !== path ? undefined : read(fd, opened);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export const withFile = <T>(path: string, read: (fd: number, size: number) => T): T | undefined =>
  withOpen(path, (fd) => {
    const stats = fstatSync(fd);
    return stats.isFile() ? read(fd, stats.size) : undefined;
  });

export function bytesAt(fd: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, start));
}

export const namesIn = (folder: string): string[] => withOpen(folder, (_, opened) => readdirSync(opened).sort()) ?? [];

export const textIn = (path: string): string => withFile(path, (fd) => readFileSync(fd, 'utf8')) ?? '';

export const jsonIn = (path: string): unknown => withFile(path, (fd) => JSON.parse(readFileSync(fd, 'utf8')));

export const headOf = (path: string, bytes = HEAD_BYTES): string =>
  withFile(path, (fd) => `${bytesAt(fd, 0, bytes)}`) ?? '';
