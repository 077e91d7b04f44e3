const BOUNDARIES = '/._- ';

/** How well the letters of `word` occur, in order, in `path` from `start`. Negative if they do not. */
function scoreFrom(path: string, word: string, start: number): number {
  const whole = path.indexOf(word, start);
  const atBoundary = (index: number) => index === 0 || BOUNDARIES.includes(path.charAt(index - 1));
  if (whole !== -1) return 6 * word.length + (whole === start ? 8 : atBoundary(whole) ? 4 : 0);
  let score = 0;
  for (let index = 0, previous = start - 1; index < word.length; index++) {
    const at = path.indexOf(word.charAt(index), previous + 1);
    if (at === -1) return -1;
    score += at === previous + 1 ? 4 : atBoundary(at) ? 3 : 1;
    previous = at;
  }
  return score;
}

function scorePath(path: string, words: string[]): number {
  const name = path.lastIndexOf('/') + 1;
  let total = 1000 - Math.min(path.length, 999) / 100;
  for (const word of words) {
    const anywhere = scoreFrom(path, word, 0);
    if (anywhere < 0) return -1;
    total += Math.max(anywhere, 2 * scoreFrom(path, word, name));
  }
  return total;
}

/** The indexes of the paths that match every word, best first. A match in the name beats one in a folder. */
export function bestMatches(lowerCasePaths: string[], query: string, count: number): number[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const best: { index: number; score: number }[] = [];
  for (const [index, path] of lowerCasePaths.entries()) {
    const score = scorePath(path, words);
    if (score <= (best[count - 1]?.score ?? 0)) continue;
    best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
    best.length = Math.min(best.length, count);
  }
  return best.map(({ index }) => index);
}
