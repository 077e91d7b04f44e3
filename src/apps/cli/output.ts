import { printable, withTilde } from '../../protocol/text.ts';
import { head, widthOf } from '../tui/chrome/line.ts';
import { homeThere } from './target.ts';

/** A path or a message, with `~` for the home folder of the host that the command is for. */
export const fromHome = (text: string): string => withTilde(text, homeThere());

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

/** Messages quote paths, names and programs' words, which must not reach the terminal as escape sequences. */
export function warn(message: string): void {
  process.stderr.write(`paddock: ${fromHome(message).split('\n').map(printable).join('\n')}\n`);
}

/** Prints a result as JSON or, by `describe`, for a person. */
export function show<T>(value: T, { json }: { json?: boolean }, describe: (value: T) => string): void {
  const text = json ? JSON.stringify(value, null, 2) : describe(value);
  if (text) print(text);
}

export function table(rows: string[][]): string {
  const cellWidths = rows.map((row) => row.map(widthOf));
  const widths = rows[0]?.map((_, column) => cellWidths.reduce((most, row) => Math.max(most, row[column] ?? 0), 0));
  const padded = (cell: string, row: number, column: number) =>
    printable(cell) + ' '.repeat((widths?.[column] ?? 0) - (cellWidths[row]?.[column] ?? 0));
  return rows
    .map((cells, row) =>
      cells
        .map((cell, column) => padded(cell, row, column))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A table under a header, without the columns that no row has anything in. */
export function sparseTable(header: string[], rows: string[][]): string {
  const isUsed = header.map((_, column) => rows.some((row) => row[column]));
  return table([header, ...rows].map((row) => row.filter((_, column) => isUsed[column])));
}

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** The start of an untrusted text, on one line of at most `length` cells. */
export function excerpt(text: string, length: number): string {
  const start = text.length > 4 * length ? [...text.slice(0, 8 * length)].slice(0, 4 * length).join('') : text;
  const line = printable(start)
    .replace(/\s\s+|[^\S ]/g, ' ')
    .trim();
  return widthOf(line) > length ? `${head(line, length - 1)}…` : line;
}

export const localTime = (iso: string): string =>
  new Date(iso).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' });
