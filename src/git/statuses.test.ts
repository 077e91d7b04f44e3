import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { git, initRepository, write } from '../../tests/rig/git.ts';
import { checkoutAt, statusOf } from './checkout.ts';
import { statusesOf } from './statuses.ts';

test('each of many checkouts gets the status that it would get alone, also beside one that cannot be read', async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'paddock-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const main = join(root, 'main');
  write(main, { a: 'a\n' });
  initRepository(main, { a: 'a\n' });
  const changes = [{}, { a: 'changed\n' }, { '## x': '', 'new/é\nb': '' }];
  const checkouts = Array.from({ length: 20 }, (_, index) => {
    const path = join(root, `it's=${index} here`);
    git(main, 'worktree', 'add', '-q', '--detach', path);
    write(path, changes[index % changes.length]);
    return checkoutAt(path);
  });
  git(checkouts[3].path, 'mv', 'a', 'b');
  const alone = await Promise.all(checkouts.map((checkout) => statusOf(checkout)));
  expect(alone.slice(0, 4).map(({ length }) => length)).toEqual([0, 1, 2, 2]);
  expect(await statusesOf(checkouts)).toEqual(alone);

  writeFileSync(join(checkouts[5].own, 'index'), 'damaged');
  expect(await statusesOf(checkouts)).toEqual(alone.with(5, expect.any(Error)));
});
