import type { Restored } from '../protocol/contract/restore.ts';

export const failuresOf = (results: Restored[]): string[] =>
  results.flatMap(({ name, error }) => (error ? `${name} was not restored. ${error}` : []));
