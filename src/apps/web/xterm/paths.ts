export interface FileLink {
  path: string;
  line: number;
}

type FoundLink = FileLink & { start: number; end: number };

const LETTER = String.raw`[\p{L}\p{M}\p{N}_.~@+$%-]`;
/** Brackets belong to a path only in pairs within one name, as in `app/(shop)/[[...slug]]/page.tsx`. */
const BRACKETED = String.raw`\(${LETTER}+\)|\[${LETTER}+\]|\[\[${LETTER}+\]\]`;
/** It starts only at the start of a word, which also leaves out the host and port of a URL. */
const PATH = String.raw`(?<!${LETTER}|[/:)\]])(?<path>(?:${LETTER}|/|${BRACKETED})+)`;
const LINE = String.raw`(?<line>\d{1,7})(?!\d)`;

/** Where two match the same text, the earlier counts. */
const FORMS = [
  // Python's traces
  `(?<=File )"(?<path>[^"]+)", line ${LINE}`,
  // Node's traces: a URL for a module, and otherwise a path, which may have spaces
  String.raw`file://(?<path>/[^\s:]+):${LINE}(?::\d+)?`,
  String.raw`(?<=\bat (?:async )?|\bat [^()]{1,200} \()(?<path>/[^:]+):${LINE}:\d+`,
  // Most compilers, and grep
  String.raw`${PATH}:${LINE}(?::\d+)?`,
  // tsc and MSBuild
  String.raw`${PATH}\(${LINE},\d+\)`,
  // Shells, and links to a forge
  `${PATH}(?:: line |#L)${LINE}`,
].map((form) => new RegExp(form, 'gu'));

/** A file has a folder, an extension or a well-known name. A time, a ratio and a numeric address have none. */
const LOOKS_LIKE_A_FILE = /\/[^/]*\p{L}[^/]*$|\.\p{L}[\p{L}\p{N}]*$|^(?:\p{L}+file|BUILD|CODEOWNERS|LICENSE|README)$/u;

function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

/** Each file and line that a line of text names, with where that starts and ends. */
export function pathsIn(text: string): FoundLink[] {
  const links: FoundLink[] = [];
  for (const { 0: whole, groups, index: start } of FORMS.flatMap((form) => [...text.matchAll(form)])) {
    const { path = '', line } = groups ?? {};
    const end = start + whole.length;
    if (Number(line) === 0 || !LOOKS_LIKE_A_FILE.test(path)) continue;
    if (links.some((link) => link.start < end && start < link.end)) continue;
    links.push({ path: whole.startsWith('file://') ? decoded(path) : path, line: Number(line), start, end });
  }
  return links.sort((a, b) => a.start - b.start);
}
