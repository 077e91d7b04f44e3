export interface FileLink {
  path: string;
  line: number;
}

// The look-behind starts a match only at the start of a word, which also leaves out the host and port of a URL.
const PATH_AND_LINE = /(?<![\p{L}\p{N}_.~@+/:-])([\p{L}\p{N}_.~@+/-]+):(\d{1,7})(?::\d+)?(?!\d)/gu;

/** A file has a folder or an extension. A time, a ratio and a numeric address have neither. */
const LOOKS_LIKE_A_FILE = /\/[^/]*\p{L}[^/]*$|\.\p{L}[\p{L}\p{N}]*$/u;

/** Each `path:line` or `path:line:column` in a line of text, with where it starts and ends. */
export function pathsIn(text: string): (FileLink & { start: number; end: number })[] {
  return [...text.matchAll(PATH_AND_LINE)]
    .map(({ 0: whole, 1: path = '', 2: line, index }) => ({
      path,
      line: Number(line),
      start: index,
      end: index + whole.length,
    }))
    .filter(({ path, line }) => line > 0 && LOOKS_LIKE_A_FILE.test(path));
}
