import { type Figure, mapValues } from '../figure.ts';
import type { Multiplexer } from '../multiplexers/multiplexer.ts';
import type { Paddock } from '../multiplexers/paddock.ts';
import { Scratch } from '../rig/scratch.ts';

export interface Bench {
  paddock: Paddock;
  /** Paddock and its peers. */
  multiplexers: Multiplexer[];
  rounds: number;
  seed: number;
  /** Less work, to check that a row runs. Its figures are not judged. */
  quick: boolean;
  /** For the row's own files. */
  scratch: Scratch;
}

export interface Row {
  name: string;
  /** It needs more than the others do. */
  onlyWhenNamed?: boolean;
  run(bench: Bench): Promise<Figure[]>;
}

/** Measures each multiplexer once a round, one at a time, with a different one first in each round. */
export async function interleave<T>(
  { multiplexers, rounds }: Bench,
  measure: (multiplexer: Multiplexer) => Promise<T>,
): Promise<Record<string, T[]>> {
  const results: Record<string, T[]> = Object.fromEntries(multiplexers.map(({ name }) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    const first = round % multiplexers.length;
    for (const multiplexer of [...multiplexers.slice(first), ...multiplexers.slice(0, first)])
      results[multiplexer.name]?.push(await measure(multiplexer));
  }
  return results;
}

/**
 * For rows that mostly wait. Each multiplexer is prepared in turn, and then left to itself while the next is, so
 * their waits overlap. `prepare` gives the function that waits and measures.
 */
export async function overlap<T>(
  { multiplexers }: Bench,
  prepare: (multiplexer: Multiplexer, scratch: Scratch) => Promise<() => Promise<T>>,
): Promise<Record<string, T[]>> {
  const scratches: Scratch[] = [];
  const results: Promise<[string, T[]]>[] = [];
  try {
    for (const multiplexer of multiplexers) {
      const scratch = new Scratch();
      scratches.push(scratch);
      const measure = await prepare(multiplexer, scratch);
      const result = measure().then((value): [string, T[]] => [multiplexer.name, [value]]);
      // A failure is reported below, once the others are prepared.
      result.catch(() => {});
      results.push(result);
    }
    return Object.fromEntries(await Promise.all(results));
  } finally {
    for (const scratch of scratches) scratch.close();
  }
}

export const pluck = <Key extends string>(results: Record<string, Record<Key, number | number[]>[]>, key: Key) =>
  mapValues(results, (rounds) => rounds.flatMap((round): number | number[] => round[key]));
