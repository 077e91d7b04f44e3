import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';

export function findProgram(...names) {
  for (const name of names) {
    for (const directory of process.env.PATH.split(delimiter)) {
      try {
        accessSync(join(directory, name), constants.X_OK);
        return join(directory, name);
      } catch {}
    }
  }
}

/** Vitest's `test` when nothing is missing. Otherwise each test skips with the name of what is, or fails under CI. */
export function testUnless(missing) {
  if (missing.length === 0) return test;
  const reason = `needs ${missing.join(', ')}`;
  return (name) =>
    test(name, ({ skip }) => {
      if (process.env.CI) throw new Error(reason);
      skip(reason);
    });
}

export const testWith = (...programs) => testUnless(programs.filter((program) => !findProgram(program)));
