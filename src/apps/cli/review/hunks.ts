// Finds the hunks that `review diff` numbered in a diff as it is now, which may be of other paths or have changed.

import { createHash } from 'node:crypto';
import { parseDiff } from '../../../protocol/diff.ts';

export interface HunkMark {
  /** A digest of its file's name and its lines. */
  content: string;
  /** Its line numbers, which change when a hunk above it is staged or discarded. */
  position: string;
}

export const marksOf = (patch: Uint8Array): HunkMark[] =>
  parseDiff(Buffer.from(patch).toString('latin1')).flatMap(({ header: [file], hunks }) =>
    hunks.map(({ oldStart, newStart, lines }) => ({
      content: createHash('sha1')
        .update([file, ...lines].join('\n'))
        .digest('base64url'),
      position: `${oldStart} ${newStart}`,
    })),
  );

/** The index in `now` of `shown[index]`, or -1. Hunks that read alike are told apart by their positions alone. */
export function indexNow(shown: HunkMark[], index: number, now: HunkMark[]): number {
  const wanted = shown[index];
  const isAlike = ({ content }: HunkMark) => content === wanted?.content;
  const isUnique = shown.filter(isAlike).length === 1 && now.filter(isAlike).length === 1;
  return now.findIndex((mark) => isAlike(mark) && (isUnique || mark.position === wanted?.position));
}
