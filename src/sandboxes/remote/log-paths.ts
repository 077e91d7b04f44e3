import { dirname, normalize } from 'node:path';

/** Indexes and settings, which readers look for beside a folder of logs. */
const BESIDE = /(^|\/)(?!auth\.|oauth)[^./][^/]*\.jsonl?$/;

/** Whether a path, relative to the home, is among those that are copied out. */
export const isLogPath = (folders: string[], path: string): boolean =>
  normalize(path) === path &&
  !/\0|\/$|-shm$/.test(path) &&
  folders.some((folder) => path.startsWith(`${folder}/`) || (dirname(path) === dirname(folder) && BESIDE.test(path)));
