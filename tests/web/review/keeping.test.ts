// The review does only what the user saw and meant, whatever happens behind it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, test } from '../../rig/browser.ts';
import { commit, contentOf, createRepository, git, write } from '../../rig/git.ts';
import { fillNew } from '../../rig/navigation.ts';
import { installStandIns } from '../../rig/web-agents.ts';
import { choose, dialogOf, openBoard, openReview, source } from './helpers.ts';

test('a second click discards nothing, a comment from elsewhere shows, and sharing a checkout is said', async () => {
  const paddock = createRepository({ 'a.ts': source(60) });
  installStandIns(paddock);
  const agent = await paddock.json('new', '--worktree', 'topic', '--agent', 'claude');
  write(agent.cwd, { 'a.ts': source(60, { 5: 'first();', 25: 'second();', 45: 'third();' }) });
  const { page, review } = await openReview(paddock, 'topic');
  await review.shows('first');
  const { x, y } = await button(page, 'Discard hunk').first().boundingBox();
  // Each click has its own time, however long the page takes to lose the first hunk.
  const input = await page.context().newCDPSession(page);
  const began = Date.now() / 1000;
  const clickAt = async (seconds) => {
    const click = { x: x + 5, y: y + 5, button: 'left', clickCount: 1, timestamp: began + seconds };
    for (const type of ['mousePressed', 'mouseReleased'])
      await input.send('Input.dispatchMouseEvent', { ...click, type });
  };
  await clickAt(0);
  await review.diff.getByText('first').waitFor({ state: 'detached' });
  await clickAt(0.4);

  await paddock.ok('review', 'comment', '-c', 'topic', 'a.ts:25', 'From the command line');
  await review.shows('From the command line');
  expect(contentOf(agent.cwd, 'a.ts')).toBe(source(60, { 25: 'second();', 45: 'third();' }));
  await clickAt(2);
  await expect.poll(() => contentOf(agent.cwd, 'a.ts')).toBe(source(60, { 45: 'third();' }));

  await fillNew(page, { 'Runs in': 'attended', Branch: 'topic' });
  await page.getByText(`topic is in use by ${agent.name}, so these agents will share its files.`).waitFor();
  await audit(page, 'isolate-sharing');
});

test('a commit behind the open dialog is counted anew, Cancel stops a check, and a reload does not', async () => {
  const paddock = createRepository();
  const { project, root } = paddock;
  const topic = await paddock.isolate('topic');
  commit(topic, { a: '' }, 'Seen');
  const page = await openBoard(paddock);
  const form = dialogOf(page, 'Merge a task');
  const landed = () => git(project, 'log', '-1', '--format=%s').trim();
  await choose(page, 'Actions for topic', 'Merge');
  await form.getByText(/\w+ Seen/).waitFor();
  commit(topic, { b: '' }, 'Unseen');
  // The page behind learns of it, and the dialog must not.
  await page.getByTitle(/^2 files/).waitFor();
  await button(form, 'Merge').click();
  await form.getByText(/It has gained \w+ "Unseen"/).waitFor();
  await form.getByRole('heading', { name: 'Merge 2 commits of “topic” into main' }).waitFor();
  await audit(page, 'land-changed');

  const startCheck = async (mark) => {
    await form.getByLabel('Check').fill(`touch ${root}/${mark}; until [ -e ${root}/go ]; do sleep 0.05; done`);
    await button(form, 'Merge').click();
    await expect.poll(() => existsSync(join(root, mark))).toBe(true);
  };
  await startCheck('first');
  await button(form, 'Cancel').click();
  await page.getByText('The merge was cancelled. Nothing was changed.').waitFor();
  expect(landed()).toBe('Start');

  await choose(page, 'Actions for topic', 'Merge');
  await startCheck('second');
  await page.reload();
  await button(page, 'Stop merging topic').waitFor();
  await audit(page, 'merge-under-way');
  write(root, { go: '' });
  await page.getByText(/topic was merged into main as/).waitFor();
  expect(landed()).toBe('Unseen');
});
