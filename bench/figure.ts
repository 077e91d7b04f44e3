import { median } from './statistics.ts';

/** By the name of a multiplexer, or `BARE_NODE`. */
export type Samples = Record<string, number[]>;
export type Values = Record<string, number>;

export const BARE_NODE = 'node -e 0';

export interface Target {
  text: string;
  /** Undefined when what it compares with was not run. */
  met(values: Values): boolean | undefined;
}

/** One line of the table. */
export interface Figure {
  work: string;
  unit: string;
  values: Values;
  samples: Samples;
  verdict?: { target: string; met: boolean | undefined };
}

export const mapValues = <A, B>(record: Record<string, A>, map: (value: A) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));

export function figure(
  { work, unit, target }: { work: string; unit: string; target?: Target },
  samples: Samples,
  summarize: (samples: number[]) => number = median,
): Figure {
  const values = mapValues(samples, summarize);
  return { work, unit, values, samples, verdict: target && { target: target.text, met: target.met(values) } };
}
