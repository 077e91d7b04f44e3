import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parseDiff } from './diff.ts';

const lines = fc.array(fc.constantFrom('', 'a', 'b\r', '++ b/x', '-- a/x', '@@ -1 +1 @@', 'diff --git a b', '\\ x'), {
  maxLength: 40,
  size: 'max',
});

test("the hunks of git's diff of any two texts lead from the one to the other", () => {
  const cwd = mkdtempSync(join(tmpdir(), 'paddock-diff-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const property = fc.property(lines, lines, (before, after) => {
    for (const [name, text] of Object.entries({ before, after }))
      writeFileSync(join(cwd, name), text.map((line) => `${line}\n`).join(''));
    const { stdout } = spawnSync('git', ['diff', '--no-index', '-U1', 'before', 'after'], {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    });
    const result = [...before];
    for (const hunk of parseDiff(stdout).flatMap(({ hunks }) => hunks)) {
      const without = (mark) => hunk.lines.filter((line) => line[0] !== mark).map((line) => line.slice(1));
      expect(result.splice(Math.max(0, hunk.newStart - 1), without('+').length, ...without('-'))).toEqual(without('+'));
    }
    expect(result).toEqual(after);
  });
  fc.assert(property, { numRuns: 60 });
});
