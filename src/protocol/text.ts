/** Untrusted text made safe to print on one line of a terminal: no escape, and no change of direction. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');

/** Untrusted text on one line of at most `length` characters. */
export function shortened(text: string, length: number): string {
  const characters = [...printable(text)];
  return characters.length > length
    ? `${characters
        .slice(0, length - 1)
        .join('')
        .trimEnd()}…`
    : characters.join('');
}

/** How long ago a time was, as in `40s`, `12m` or `3h`. */
export function age(iso: string, now = Date.now()): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(iso)) / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 86_400 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** Text of several lines that someone will approve. What could hide or reorder part of it is spelled out. */
export const spelledOut = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );

/** Untrusted text made safe to print on lines of a terminal, without the colours that a program gave it. */
export const printableLines = (text: string): string =>
  text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|\r(?=\n)/g, '').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, ' ');

/** The first few of some names, for a message. */
export const listed = (names: string[], few = 5): string =>
  names.slice(0, few).join(', ') + (names.length > few ? ` and ${names.length - few} more` : '');

/** As in `12 KB` or `3.4 GB`. */
export function sizeOf(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(bytes < 10 * 1000 ** power ? 2 : 3))} ${['B', 'KB', 'MB', 'GB', 'TB'][power]}`;
}

/** Those that there are, as one text. */
export const sentences = (...texts: (string | false | null | undefined)[]): string | null =>
  texts.filter(Boolean).join(' ') || null;

/** A path or a message, with `~` for the home folder. A quoted path stays, since a shell would not expand it. */
export function withTilde(text: string, home: string): string {
  const folder = home.replace(/[\\/]$/, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return folder
    ? text.replace(new RegExp(`(?<=^|[\\s(])${folder}(?=[\\\\/]|[.,:;)?]?$|[.,:;)?]\\s)`, 'gm'), '~')
    : text;
}
