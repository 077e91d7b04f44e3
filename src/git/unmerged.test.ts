import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commit, contentOf, git, initRepository, numbered } from '../../tests/rig/git.ts';
import { resolveBase } from './base.ts';
import { checkoutAt } from './checkout.ts';
import { behindBy, commitsIn, prepareUnmerged, unmergedOf } from './unmerged.ts';

/** Each step is `BRANCH: FILE LINE TEXT`, which commits that line with TEXT as its subject, or `BRANCH: git …`. */
function play(steps) {
  const root = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  initRepository(root, { a: numbered(30), b: numbered(30) });
  git(root, 'branch', 'topic');
  for (const [branch, first, ...words] of steps.map((step) => step.split(/:? /))) {
    git(root, 'checkout', '-q', branch);
    if (first === 'git') git(root, ...words);
    else {
      const lines = contentOf(root, first).split('\n');
      commit(root, { [first]: lines.with(words[0] - 1, words[1].replace('_', ' ')).join('\n') }, words[1]);
    }
  }
  return root;
}

const TWO = ['topic: a 1 one', 'topic: b 1 two'];
const SQUASH = ['main: git merge --squash topic', 'main: git commit -m Squashed'];
const REBASE = ['main: a 30 other', 'main: git cherry-pick ..topic'];
const LONG = [...'234567'].map((text) => `topic: a 1 v${text}`).concat('topic: b 1 other', 'topic: a 1 7');
const OURS = ['main: git config merge.ours.driver true', 'main: git config merge.default ours'];

test.for([
  ['nothing of it', [...TWO, 'main: a 30 other'], ['two', 'one']],
  ['only other files', ['topic: a 1 one', 'topic: a 2 two', 'main: b 30 other'], ['two', 'one']],
  [
    'other files, which the branch has merged',
    ['topic: a 1 one', 'main: b 1 b', 'topic: git merge -m m main'],
    ['m', 'one'],
  ],
  ['a merge', [...TWO, 'main: a 30 other', 'main: git merge --no-edit topic'], []],
  ['a squash', [...TWO, ...SQUASH], []],
  ['a rebase', [...TWO, ...REBASE], []],
  ['a squash whose lines were changed again', [...TWO, 'main: a 3 near', ...SQUASH, 'main: a 1 later'], []],
  ['a rebase whose lines were changed again', [...TWO, ...REBASE, 'main: a 1 later', 'main: b 1 later'], []],
  ['a squash, and more work on its lines', [...TWO, ...SQUASH, 'topic: a 1 three'], ['three']],
  ['two squashes', [...TWO, ...SQUASH, 'topic: a 1 three', 'main: a 1 three', 'main: a 1 later'], []],
  ['a squash that the branch then partly took back', [...TWO, ...SQUASH, 'topic: b 1 1'], ['1']],
  ['a squash that was reverted', [...TWO, ...SQUASH, 'main: git revert --no-edit HEAD'], ['two', 'one']],
  ['a rebase whose first commit was reverted', [...TWO, ...REBASE, 'main: git revert --no-edit HEAD^'], ['two', 'one']],
  ['a rebase of a branch that took a commit back', [...TWO, 'topic: a 1 1', ...REBASE], []],
  ['a squash whose last commits cancel out', [...TWO, 'topic: a 9 debug', 'topic: a 9 9', ...SQUASH], []],
  ['a long branch, made by hand with other work', [...LONG, 'main: b 1 other', 'main: a 20 other', 'main: a 1 7'], []],
  ['a driver that keeps its side', [...OURS, 'topic: a 1 one', 'main: a 30 other'], ['one']],
  ['a squash, and a driver that keeps its side', [...OURS, 'topic: a 1 one', ...SQUASH, 'main: a 30 other'], []],
  ['a squash that was reset', [...TWO, ...SQUASH, 'main: git reset --hard HEAD^'], ['two', 'one']],
  ['a squash that the branch merged back', [...TWO, ...SQUASH, 'topic: git merge --no-edit main'], []],
  ['the same files, made by hand with other work', [...TWO, 'main: b 1 two', 'main: a 9 other', 'main: a 1 one'], []],
  ['only its first commit', [...TWO, 'main: a 1 one'], ['two']],
  [
    'the same line in another place',
    ['topic: git commit --allow-empty -m empty', 'topic: a 1 same', 'main: a 20 same'],
    ['same', 'empty'],
  ],
  ['the same line but for its spaces', ['topic: a 1 _x', 'main: a 1 x'], ['_x']],
])('where the base has %s', async ([, steps, expected]) => {
  const root = play(steps);
  const checkout = checkoutAt(root);
  const objects = git(root, 'count-objects');
  const base = await resolveBase(checkout.git, 'main');
  const [head, older] = git(root, 'rev-list', '--max-count=2', 'topic').split('\n');
  await prepareUnmerged(checkout, base, [head, older]);
  const { range, count, fork } = await unmergedOf(checkout, base, head);
  expect(fork).toBe(git(root, 'merge-base', 'main', 'topic').trim());
  expect(await behindBy(checkout, base, head)).toBe(Number(git(root, 'rev-list', '--count', 'topic..main')));
  const subjects = (await commitsIn(checkout.git, range)).map(({ subject }) => subject);
  expect([subjects, count, git(root, 'count-objects')]).toEqual([expected, expected.length, objects]);
});
