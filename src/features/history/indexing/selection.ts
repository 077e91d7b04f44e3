import { isDeepStrictEqual } from 'node:util';
import { isWithin } from '../../../platform/paths.ts';
import type { Home } from './log.ts';

/** The conversations in some homes from a time on: all of them, or those that ran inside a folder. */
export interface Selection {
  id: string;
  homes: Home[];
  folder: string | null;
  since: number;
}

export const includes = ({ homes, folder }: Selection, home: Home, cwd: string | undefined): boolean =>
  (folder === null || (cwd !== undefined && isWithin(folder, cwd))) &&
  homes.some((one) => isDeepStrictEqual(one, home));
