import { diff3Merge } from 'node-diff3';

/** What to put where both sides changed the same lines. */
type Settle = (mine: string[], theirs: string[]) => string[];

export const keepMine: Settle = (mine) => mine;
export const keepTheirs: Settle = (_, theirs) => theirs;

/** The changes that two texts made to `base`, in one text. It works by lines, as git does. */
export function merge(texts: { base: string; mine: string; theirs: string }, settle: Settle): string {
  return diff3Merge(texts.mine.split('\n'), texts.base.split('\n'), texts.theirs.split('\n'))
    .flatMap(({ ok = [], conflict }) => (conflict ? settle(conflict.a, conflict.b) : ok))
    .join('\n');
}
