import type { ChangedFile, Scope } from '../../../protocol/checkout.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { parseDiff } from '../../../protocol/diff.ts';
import { type Line, linesOf, type Section } from './lines.ts';

/** What `review.*` takes to know whose changes are meant. */
export type Place = Parameters<Api['review']['comments']>[0];

export interface FileDiff {
  path: string;
  version: string;
  /** For `markViewed`. */
  stamp: string | undefined;
  tooLarge: boolean;
  /** As in `100644 → 100755`. */
  modes: string | null;
  lines: Line[];
}

export interface Asked {
  file: ChangedFile;
  scope: Scope;
  /** With every line of the file, in place of three around each change. */
  whole: boolean;
}

const EVERY_LINE = 1e6;

export const pathsOf = ({ from, path }: ChangedFile): string[] => (from ? [from, path] : [path]);

/** Hunks are chosen from the staged and the unstaged diff, so an uncommitted file is shown as those two together. */
function scopesFor({ file: { staged, from }, scope, whole }: Asked): Scope[] {
  // Git sees no rename among unstaged changes.
  if (scope !== 'uncommitted' || whole || (from && staged === 'none')) return [scope];
  return staged === 'part' ? ['staged', 'unstaged'] : [staged === 'all' ? 'staged' : 'unstaged'];
}

/** Gives `known` itself, or its lines, if they have not changed. */
export async function readDiff(api: Api, place: Place, asked: Asked, known: FileDiff | null): Promise<FileDiff> {
  const { file, whole } = asked;
  const { path } = file;
  const request = { ...place, paths: pathsOf(file), context: whole ? EVERY_LINE : undefined };
  const parts = await Promise.all(
    (file.content === 'text' ? scopesFor(asked) : []).map(async (scope) => ({
      scope,
      ...(await api.review.diff({ ...request, scope })),
    })),
  );
  const version = JSON.stringify([path, whole, parts.map(({ scope, version }) => [scope, version])]);
  const facts = { path, version, stamp: parts[0]?.stamp, tooLarge: parts.some(({ tooLarge }) => tooLarge) };
  if (known?.version === version) return { ...known, ...facts };

  const parsed = parts.map((part) => ({ ...part, files: parseDiff(new TextDecoder().decode(part.bytes)) }));
  const sections = parsed.flatMap(({ scope, version, files }) => {
    const choosable = !whole && file.change !== 'conflicted' && (scope === 'staged' || scope === 'unstaged');
    return files
      .flatMap(({ hunks }) => hunks)
      .map((hunk, index): Section => (choosable ? { ...hunk, choice: { scope, version, index } } : hunk));
  });
  // The index is the new side of the one half and the old side of the other.
  const inIndex = ({ choice, oldStart, newStart }: Section) => (choice?.scope === 'staged' ? newStart : oldStart);
  if (parts.length > 1) sections.sort((a, b) => inIndex(a) - inIndex(b));
  const modes = parsed
    .flatMap(({ files }) => files.flatMap(({ header }) => header))
    .flatMap((line) => /^(?:old|new) mode (\d+)$/.exec(line)?.[1] ?? []);
  return { ...facts, modes: modes.join(' → ') || null, lines: linesOf(sections) };
}
