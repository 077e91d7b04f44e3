/** About as much text as can be parsed and laid out without a pause that is felt. */
export const PIECE_LENGTH = 8000;

const FENCE = /^ {0,3}(`{3,12}|~{3,12})[\w+#-]{0,20}/gm;

/** Cuts text after a paragraph where it can, else after a line, and never inside a character. */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > PIECE_LENGTH) {
    const most = text.slice(start, start + PIECE_LENGTH).replace(/[\ud800-\udbff]$/, '');
    const ends = [most.lastIndexOf('\n\n') + 2, most.lastIndexOf('\n') + 1];
    const length = ends.find((end) => end > PIECE_LENGTH / 2) ?? most.length;
    pieces.push(most.slice(0, length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}

/** As `piecesOf`, and a piece that starts inside a fenced block opens that again. */
export function markdownPiecesOf(text: string): string[] {
  let open: { line: string; fence: string } | undefined;
  return piecesOf(text).map((piece) => {
    const reopened = open ? `${open.line}\n${piece}` : piece;
    for (const [line, fence = ''] of piece.matchAll(FENCE)) {
      if (!open) open = { line, fence };
      else if (line.endsWith(fence) && fence.startsWith(open.fence)) open = undefined;
    }
    return reopened;
  });
}
