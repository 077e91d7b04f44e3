import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, paneOn, test } from '../../rig/browser.ts';
import { commit, contentOf, createRepository, git, write } from '../../rig/git.ts';
import { GITHUB_ENV, startGitHub } from '../../rig/github.ts';
import { installStandIns, standIn } from '../../rig/web-agents.ts';
import { choose, dialogOf, openBoard, openReview, source } from './helpers.ts';

test('hunks and files are staged, discarded and brought back, then committed, pushed and offered', async () => {
  const paddock = createRepository({ 'a.ts': source(60) }, { env: GITHUB_ENV });
  installStandIns(paddock, []);
  const github = await startGitHub(paddock);
  const topic = await paddock.isolate('topic');
  const edits = { 5: 'first();', 25: 'second();', 45: 'third();' };
  write(topic, { 'a.ts': source(60, edits), 'b.ts': 'new();\n' });
  const { page, review } = await openReview(paddock, 'topic');
  const staged = () => git(topic, 'diff', '--cached').match(/^\+\w+\(\)/gm);

  await button(page, 'Stage hunk').nth(1).click();
  await review.shows('partly staged');
  await button(page, 'Unstage hunk').waitFor();
  expect(staged()).toEqual(['+second()']);
  await audit(page, 'review-staging');
  await button(page, 'Discard hunk').last().click();
  await review.diff.getByText('third').waitFor({ state: 'detached' });
  expect(contentOf(topic, 'a.ts')).toBe(source(60, { 5: edits[5], 25: edits[25] }));
  await audit(page, 'review-undo');
  await button(page, 'Undo').click();
  await review.shows('third');
  expect(contentOf(topic, 'a.ts')).toBe(source(60, edits));

  await page.keyboard.press(']');
  await page.keyboard.press('s');
  await expect.poll(() => button(page, 'Unstage hunk').count()).toBe(2);
  await button(page, 'Unstage hunk').last().click();
  await expect.poll(() => button(page, 'Unstage hunk').count()).toBe(1);
  expect(staged()).toEqual(['+first()']);
  await review.scope('Staged');
  await review.lists('a.ts');
  await review.scope('Unstaged');
  await review.file('b.ts').click();
  await button(page, 'Discard file').click();
  await review.lists('a.ts');
  await review.shows('second');
  expect(existsSync(join(topic, 'b.ts'))).toBe(false);
  await page.keyboard.press('z');
  await review.file('b.ts').click();
  await review.shows('new()');
  await button(page, 'Stage file').click();
  await review.lists('a.ts');

  await button(page, 'Commit').click();
  const form = dialogOf(page, 'Commit');
  await form.getByLabel('Message').fill('Call first\n\n# and why');
  await form.getByRole('checkbox', { checked: false }).waitFor();
  await button(form, 'Commit').click();
  await page.getByText(/^Committed \w+ on topic/).waitFor();
  expect(git(topic, 'log', '-1', '--format=%B', '--name-only')).toMatch(/^Call first\n\n# and why\s+a\.ts\nb\.ts\n$/);
  expect(git(topic, 'status', '--short')).toBe(' M a.ts\n');

  await choose(page, 'Actions for topic', 'Push');
  await page.getByText('Pushed topic to origin.').waitFor();
  expect(git(github.bare(), 'rev-parse', 'topic')).toBe(git(topic, 'rev-parse', 'HEAD'));
  await choose(page, 'Actions for topic', 'Open a pull request…');
  await page.getByLabel('Title').fill('--first');
  await audit(page, 'pull-request');
  commit(topic, { unseen: '' }, 'Unseen');
  await button(page, 'Push and open').click();
  await page.getByText(/"Unseen". Nothing was pushed/).waitFor();
  expect(git(github.bare(), 'log', '--format=%s', 'topic')).not.toContain('Unseen');
  await button(page, 'Push and open').click();
  await page.getByRole('link', { name: 'http://github.localhost/acme/shop/pull/1' }).waitFor();
  expect(github.pulls).toMatchObject([{ label: 'topic', base: 'main', title: '--first' }]);
});

test('a failed check leads to its pane, a squash lands, and a conflict goes to the agent', async () => {
  const paddock = createRepository({ 'a.txt': 'one\n' });
  const agent = await standIn(paddock, await paddock.client(), 'author', { worktree: { branch: 'late' } });
  await agent.print('\x1b[?2004h');
  const early = await paddock.isolate('early');
  commit(early, { 'a.txt': 'early\n' });
  commit(early, { 'b.txt': 'more\n' });
  commit(agent.cwd, { 'a.txt': 'late\n' });
  const page = await openBoard(paddock);
  const form = dialogOf(page, 'Merge a task');
  const land = async (branch, check) => {
    await choose(page, `Actions for ${branch}`, 'Merge');
    await form.getByLabel('Method').selectOption('squash');
    await form.getByLabel('Message').fill('Both at once');
    await form.getByLabel('Check').fill(check);
    if (check) await audit(page, 'merge');
    await button(form, 'Merge').click();
  };

  await land('early', 'cat b.txt; exit 3');
  await form.getByText('failed with exit code 3').waitFor();
  await button(form, 'Show its output').click();
  await paneOn(
    page,
    (await paddock.json('ls')).find(({ exitCode }) => exitCode === 3),
  ).shows('more');
  expect(contentOf(paddock.project, 'a.txt')).toBe('one\n');

  await button(page, 'Board').click();
  await land('early', '');
  await form.getByText('early was merged into main').waitFor();
  expect(git(paddock.project, 'log', '--format=%s')).toBe('Both at once\nStart\n');
  await button(form, 'Close').click();

  await land('late', '');
  await form.getByText('late conflicts with main').waitFor();
  expect(await form.locator('pre').textContent()).toBe('a.txt');
  await audit(page, 'land-conflict');
  await button(form, 'Have it fixed').click();
  await expect.poll(agent.received).toMatch(/conflict with the branch "main".*"a\.txt"/s);
});

test('removing lists all that goes, and the trash restores it or is emptied', async () => {
  const paddock = createRepository({ 'a.txt': 'one\n', '.gitignore': '.env\nnode_modules\n' });
  const { cwd: topic } = await paddock.json('new', '--worktree', 'topic', '--name', 'server', '--', 'cat');
  commit(topic, { 'b.txt': 'b\n' }, 'Add b');
  write(topic, { 'a.txt': 'two\n', 'notes.md': 'n\n', '.env': 'KEY=1\n', 'node_modules/x/index.js': '' });
  const page = await openBoard(paddock);
  const [form, trash] = [dialogOf(page, 'Remove a task'), dialogOf(page, 'Trash')];
  const entry = button(page, 'Actions for topic');
  const ask = () => choose(page, 'Actions for topic', 'Remove').then(() => button(form, 'Remove').waitFor());
  const remove = async () => {
    await button(form, 'Remove').click();
    await entry.waitFor({ state: 'detached' });
    await button(page, 'Trash').click();
  };

  await ask();
  expect((await form.locator('pre').allTextContents()).join('|')).toMatch(
    /^server\|\w{7} Add b\|a\.txt\|notes\.md\|\.env\|node_modules\/?$/,
  );
  await audit(page, 'remove');
  await remove();
  await trash.getByText(/[\d.]+ K?B on disk/).waitFor();
  expect(existsSync(topic)).toBe(false);
  await audit(page, 'trash');
  await button(trash, 'Restore topic').click();
  await trash.getByText('It is empty.').waitFor();
  expect(contentOf(topic, '.env')).toBe('KEY=1\n');
  await button(trash, 'Close').click();

  await ask();
  await remove();
  await button(trash, 'Empty the trash…').click();
  await button(page, 'Delete').click();
  await trash.getByText('It is empty.').waitFor();
  expect(await paddock.json('trash')).toEqual([]);
});
