import type { ChangedFile, Scope } from '../../../../protocol/checkout.ts';
import type { Api } from '../../../../protocol/contract/index.ts';
import type { Diff } from '../../../../protocol/contract/review.ts';
import { parseDiff } from '../../../../protocol/diff.ts';
import { afterNextFrame } from '../../app/idle.ts';
import { type Line, linesOf, type Section } from './lines.ts';

/** What `review.*` takes to know whose changes are meant. */
export type ReviewSubject = Parameters<Api['review']['comments']>[0];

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

export interface DiffRequest {
  file: ChangedFile;
  scope: Scope;
  /** With every line of the file, in place of three around each change. */
  whole: boolean;
  /** Its hunks are to be staged or discarded. */
  choosing: boolean;
}

const EVERY_LINE = 1e6;
const NEWLINE = 10;

/** Enough to fill a screen. Reading 50,000 lines first would hold that up for two frames or more. */
const START_BYTES = 16_000;

export const pathsOf = ({ from, path }: ChangedFile): string[] => (from ? [from, path] : [path]);

/** Hunks are chosen from the staged and the unstaged diff, so an uncommitted file is shown as those two together. */
function scopesFor({ file: { staged, from }, scope, choosing }: DiffRequest): Scope[] {
  // Git sees no rename among unstaged changes.
  if (scope !== 'uncommitted' || !choosing || (from && staged === 'none')) return [scope];
  return staged === 'part' ? ['staged', 'unstaged'] : [staged === 'all' ? 'staged' : 'unstaged'];
}

type Part = Diff & { scope: Scope };

function parse(parts: Part[], { file, choosing }: DiffRequest): Pick<FileDiff, 'modes' | 'lines'> {
  const parsed = parts.map((part) => ({ ...part, files: parseDiff(new TextDecoder().decode(part.bytes)) }));
  const sections = parsed.flatMap(({ scope, version, files }) => {
    const choosable = choosing && file.change !== 'conflicted' && (scope === 'staged' || scope === 'unstaged');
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
  return { modes: modes.join(' → ') || null, lines: linesOf(sections) };
}

/** Gives a file's diff, with the lines of `known` if they are the same. A long one that is new gives its start first. */
export async function* readDiff(
  api: Api,
  subject: ReviewSubject,
  asked: DiffRequest,
  known: FileDiff | null,
): AsyncGenerator<FileDiff> {
  const { file, whole } = asked;
  const { path } = file;
  const request = { ...subject, paths: pathsOf(file), context: whole ? EVERY_LINE : undefined };
  const parts = await Promise.all(
    (file.content === 'text' ? scopesFor(asked) : []).map(async (scope) => ({
      scope,
      ...(await api.review.diff({ ...request, scope })),
    })),
  );
  const version = JSON.stringify([path, whole, parts.map(({ scope, version }) => [scope, version])]);
  const facts = { path, version, stamp: parts[0]?.stamp, tooLarge: parts.some(({ tooLarge }) => tooLarge) };
  const [only] = parts;
  if (known?.path !== path && only && parts.length === 1 && only.bytes.length > 8 * START_BYTES) {
    const bytes = only.bytes.subarray(0, only.bytes.indexOf(NEWLINE, START_BYTES) + 1);
    yield { ...facts, version: '', ...parse([{ ...only, bytes }], asked) };
    await new Promise<void>(afterNextFrame);
  }
  yield known?.version === version ? { ...known, ...facts } : { ...facts, ...parse(parts, asked) };
}
