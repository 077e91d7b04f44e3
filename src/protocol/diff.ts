/** One run of changes. Each line starts with a space, `+`, `-`, or the `\` of "No newline at end of file". */
export interface Hunk {
  header: string;
  oldStart: number;
  newStart: number;
  lines: string[];
}

export interface FileDiff {
  /** Git's lines before the first hunk: names, modes, and whether it is binary. */
  header: string[];
  hunks: Hunk[];
}

/** A path has two of these when it has changed type, or is too changed to count as renamed. */
export function parseDiff(text: string): FileDiff[] {
  const files: FileDiff[] = [];
  let hunk: Hunk | undefined;
  for (const line of text.split('\n')) {
    const range = line.startsWith('@@ ') && /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (line.startsWith('diff --git ')) {
      files.push({ header: [line], hunks: [] });
      hunk = undefined;
    } else if (range) {
      hunk = { header: line, oldStart: Number(range[1]), newStart: Number(range[2]), lines: [] };
      files.at(-1)?.hunks.push(hunk);
    } else if (line) (hunk?.lines ?? files.at(-1)?.header)?.push(line);
  }
  return files;
}
