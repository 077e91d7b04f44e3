function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const above = row;
    row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min((row[j] ?? 0) + 1, (above[j + 1] ?? 0) + 1, (above[j] ?? 0) + Number(a[i] !== b[j])));
    }
  }
  return row[b.length] ?? 0;
}

/** A sentence, with a space before it, that offers the known word that `typed` may be a slip for. Otherwise empty. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const slip = typed.toLowerCase().slice(0, 64);
  const [nearest] = known
    .map((word) => ({ word, distance: editDistance(slip, word.toLowerCase()) }))
    .filter(({ word, distance }) => distance <= Math.min(2, word.length / 2))
    .sort((a, b) => a.distance - b.distance);
  return nearest ? ` Did you mean "${nearest.word}"?` : '';
}
