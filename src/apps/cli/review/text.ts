import type { ChangedFile, Comment } from '../../../protocol/checkout.ts';
import { printableLines } from '../../../protocol/text.ts';
import { count, excerpt, table } from '../output.ts';

const COLORS: Record<string, string> = { '+': '32', '-': '31', '@': '36' };

const LONGEST_BAR = 40;

const pathOf = ({ path, from }: ChangedFile) => (from === null ? path : `${from} → ${path}`);

export const changeTable = (files: ChangedFile[]): string =>
  table(
    files.map((file) => [
      file.change,
      file.content === 'text' ? `+${file.added} -${file.removed}` : file.content,
      pathOf(file),
      [{ none: '', part: 'partly staged', all: 'staged' }[file.staged], file.viewed && 'viewed']
        .filter(Boolean)
        .join(', '),
    ]),
  ) || 'No changes.';

/** As `git diff --stat` prints it. */
export function describeStat({
  files,
  added,
  removed,
}: {
  files: ChangedFile[];
  added: number;
  removed: number;
}): string {
  if (files.length === 0) return 'No changes.';
  const most = files.reduce((largest, file) => Math.max(largest, file.added + file.removed), 0);
  const bar = (sign: string, lines: number) => sign.repeat(Math.ceil(lines * Math.min(1, LONGEST_BAR / (most || 1))));
  const sizeOf = (file: ChangedFile) =>
    file.content === 'text'
      ? `${String(file.added + file.removed).padStart(String(most).length)} ${bar('+', file.added)}${bar('-', file.removed)}`
      : file.content;
  const totals = [
    `${count(files.length, 'file')} changed`,
    added > 0 && `${count(added, 'insertion')}(+)`,
    removed > 0 && `${count(removed, 'deletion')}(-)`,
  ];
  const rows = files.map((file) => [` ${pathOf(file)}`, `| ${sizeOf(file)}`]);
  return `${table(rows)}\n ${totals.filter(Boolean).join(', ')}`;
}

/** For a terminal: safe and coloured. */
export function readablePatch(patch: string, numbered: boolean): string {
  let hunk = 0;
  const styled = (line: string) => {
    const text = numbered && line.startsWith('@@') ? `${line}  [hunk ${++hunk}]` : line;
    const color = /^(diff |\+\+\+ |--- )/.test(line) ? '1' : COLORS[line.charAt(0)];
    return color ? `\x1b[${color}m${text}\x1b[m` : text;
  };
  return patch
    .split('\n')
    .map((line) => styled(printableLines(line.replaceAll('\x1b', '␛'))))
    .join('\n');
}

export const commentTable = (comments: (Comment & { lastLine: number })[]): string =>
  table(
    comments.map(({ id, path, line, lastLine, text, by }) => [
      id,
      `${path}:${line}${lastLine > line ? `-${lastLine}` : ''}`,
      excerpt(by ? `${by}: ${text}` : text, by ? 300 : 70),
    ]),
  ) || 'No comments are waiting.';
