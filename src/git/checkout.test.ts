import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commit, git, initRepository } from '../../tests/rig/git.ts';
import { checkoutAt, operationIn } from './checkout.ts';

test.each(['cherry-pick', 'revert'])('a %s is seen in its own checkout alone, however git keeps refs', async (how) => {
  const main = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(main, { recursive: true }));
  initRepository(main);
  for (const text of ['one', 'two', 'three']) commit(main, { a: text });
  const linked = join(main, 'linked');
  git(main, 'worktree', 'add', '-q', linked);
  expect(() => git(linked, how, 'HEAD^')).toThrow();
  expect([await operationIn(checkoutAt(linked)), await operationIn(checkoutAt(main))]).toEqual([how, null]);
});
