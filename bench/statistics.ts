export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Interpolates between the two nearest ranks. */
export function percentile(values: number[], percent: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = ((sorted.length - 1) * percent) / 100;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(rank));
  return below + (above - below) * (rank % 1);
}

export const median = (values: number[]) => percentile(values, 50);
