import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../statistics.ts';

const filesUnder = (folder: string): Stats[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [lstatSync(path)] : [];
  });

export const bytesOnDisk = (folder: string) => sum(filesUnder(folder).map(({ blocks }) => blocks * 512));

export const filesChangedSince = (folder: string, time: number) =>
  filesUnder(folder).filter(({ mtimeMs }) => mtimeMs >= time).length;
