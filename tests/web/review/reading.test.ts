import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, PHONE, paneOn, test } from '../../rig/browser.ts';
import { commit, createRepository, git, initRepository, numbered, write } from '../../rig/git.ts';
import { standIn } from '../../rig/web-agents.ts';
import { choose, dialogOf, openReview, reviewOn, source } from './helpers.ts';

test('each kind of change is named, in each scope, and marks and the last look are kept', async () => {
  const paddock = createRepository({ 'src/app.ts': source(40), 'old.txt': numbered(20), 'run.sh': 'true\n' });
  const topic = await paddock.isolate('topic');
  git(topic, 'mv', 'old.txt', 'new.txt');
  commit(topic, { 'src/app.ts': source(40, { 5: 'const early = "<img src=x>"; // \u202e' }) });
  write(topic, {
    'logo.png': Buffer.from([0, 1, 2]),
    'huge.txt': `${'x'.repeat(9)}\n`.repeat(1.6e6),
    'naïve name': 'hi\n',
  });
  chmodSync(join(topic, 'run.sh'), 0o755);
  mkdirSync(join(topic, 'vendor'));
  initRepository(join(topic, 'vendor'), { a: 'a' });

  const { page, review } = await openReview(paddock, 'topic');
  await review.lists('huge.txt', 'logo.png', 'naïve name', 'new.txt', 'run.sh', 'src/app.ts', 'vendor/');
  await review.shows('Too large to show');
  for (const text of ['Binary file', 'untracked', 'renamed from old.txt', 'mode 100644 → 100755']) {
    await page.keyboard.press('n');
    await review.shows(text);
  }
  await review.file('vendor/').click();
  await review.shows('Submodule');
  await page.keyboard.press('ArrowUp');
  await review.shows('const early = "<img src=x>"; // \\u{202e}');
  await review.diff.locator('.code-keyword').first().waitFor();
  const changed = review.diff.locator('.diff-row', { hasText: 'early' });
  expect(await changed.textContent()).toContain('value5');
  await audit(page, 'review-split');
  await button(page, 'Side by side').click();
  await expect.poll(() => changed.textContent()).not.toContain('value5');
  await button(page, 'Whole file').click();
  await review.shows('value20 ');

  await page.keyboard.press('v');
  await review.file('src/app.ts').getByLabel('viewed').waitFor();
  await expect
    .poll(async () =>
      (await paddock.json('review', 'changes', '-c', 'topic', '--scope', 'base')).filter(({ viewed }) => viewed),
    )
    .toMatchObject([{ path: 'src/app.ts' }]);
  git(topic, 'clean', '-ffdq');
  await review.lists('new.txt', 'run.sh', 'src/app.ts');

  await button(page, 'Back to the board').click();
  await expect.poll(() => paddock.json('review', 'changes', '-c', 'topic', '--scope', 'since')).toEqual([]);
  write(topic, { 'src/app.ts': source(40, { 30: 'const late = 1;' }) });
  await choose(page, 'Actions for topic', 'Review');
  await review.scope('Since I last looked');
  await review.lists('src/app.ts');
  await review.shows('const late');
  expect(await review.file('src/app.ts').getByLabel('viewed').count()).toBe(0);
  await page.emulateMedia({ colorScheme: 'light' });
  await audit(page, 'review-unified-light');
  await choose(page, 'More for these changes', 'Mark all as seen');
  await page.getByText('Nothing has changed since you last looked.').waitFor();
  await audit(page, 'review-empty');
});

test("a change meanwhile keeps the reader's place and a half-written comment, and comments reach the agent", async () => {
  const paddock = createRepository({ 'a.ts': '', 'b.ts': 'one\n' });
  const agent = await standIn(paddock, await paddock.client(), 'author', { worktree: { branch: 'topic' } });
  await agent.print('\x1b[?2004h');
  write(agent.cwd, { 'a.ts': source(400), 'b.ts': 'two\n' });
  const page = await openWeb(paddock);
  await button(paneOn(page, agent).region, 'topic: review the changes').click();
  const review = reviewOn(page);
  await review.shows('value1 ');
  await review.diff.evaluate((element) => element.scrollTo(0, 3800));
  await review.line(210).click();
  await review.line(212).click({ modifiers: ['Shift'] });
  await page.keyboard.type('These three');
  const heightOf = async () => (await review.diff.getByText('value210 ').boundingBox()).y;
  const before = await heightOf();

  write(agent.cwd, { 'a.ts': `${'// more\n'.repeat(100)}${source(400)}` });
  await page.getByLabel('Comment on a.ts:310–312').waitFor();
  await expect.poll(heightOf).toBe(before);
  await page.keyboard.type(' repeat');
  await page.reload();
  expect(await page.getByLabel(/^Comment on a\.ts:/).inputValue()).toBe('These three repeat');
  await page.getByLabel('Comment on a.ts:310–312').press('Enter');
  await button(page, 'Send 1 comment').waitFor();

  await page.keyboard.press('n');
  await review.shows('two');
  for (const key of ['j', 'h', 'c']) await page.keyboard.press(key);
  await page.getByLabel('Comment on b.ts:1 (before)').fill('Keep $(this)');
  await page.keyboard.press('Enter');
  await review.diff.getByText('Keep $(this)').waitFor();
  await button(review.diff, 'Edit the comment').click();
  await page.getByLabel('Comment on b.ts:1 (before)').fill('Keep <b>this</b>');
  await audit(page, 'review-comment');
  await page.keyboard.press('Enter');
  await review.diff.getByText('Keep <b>this</b>').waitFor();

  await button(page, 'Send 2 comments').click();
  await audit(page, 'review-send');
  await button(dialogOf(page, 'Send comments'), 'Send').click();
  await expect.poll(agent.received).toContain('Keep <b>this</b>');
  expect(agent.received()).toMatch(
    /1\. a\.ts:310\s> export const value210.*value212.*These three repeat.*2\. b\.ts:1 \(before/s,
  );
  await expect.poll(agent.received).toMatch(/\r$/);
  await agent.become('working');
  await review.diff.locator('.comment').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+Shift+.');
  await paneOn(page, agent).inControl();
  await page.keyboard.press('Control+Shift+.');
  await review.lists('a.ts', 'b.ts');
  await choose(page, 'More for these changes', 'Keys');
  await audit(page, 'review-keys');
});

test('2,000 files and 50,000 lines put only what is in sight on the page', async () => {
  const paddock = createRepository({ 'a.ts': '' });
  const names = Array.from({ length: 1999 }, (_, index) => `src/module-${1000 + index}.ts`);
  write(paddock.project, {
    'a.ts': source(50_000),
    ...Object.fromEntries(names.map((name) => [name, `// ${name}\n`])),
  });
  const { page, review } = await openReview(paddock, 'main');
  await page.getByText('2,000 files').waitFor();
  await review.shows('value1 ');
  await expect.poll(() => review.diff.evaluate(({ scrollHeight }) => scrollHeight)).toBeGreaterThan(900_000);
  await review.diff.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await review.diff.locator('.diff-row', { hasText: 'value50000 ' }).locator('.code-string').waitFor();
  expect(await page.locator('.diff-row, .changed-files [role="option"]').count()).toBeLessThan(150);
  await audit(page, 'review-crowded');
  await page.getByRole('listbox').press('End');
  await review.shows(`// ${names.at(-1)}`);
});

test('a phone reviews in one column, and comments on a range by tapping its ends', async () => {
  const paddock = createRepository({ 'src/app.ts': source(20) });
  const agent = await standIn(paddock, await paddock.client(), 'author', { worktree: { branch: 'fix-the-login' } });
  commit(agent.cwd, { 'notes.md': '# Notes\n' });
  write(agent.cwd, { 'src/app.ts': source(20, { 8: 'const eight = 8;', 9: 'const nine = 9;' }) });
  const page = await openWeb(paddock, PHONE);
  await paneOn(page, agent).row.tap();
  await page.goBack();
  await button(page, 'Board').tap();
  await choose(page, 'Actions for fix-the-login', 'Review');
  const review = reviewOn(page);
  await review.file('src/app.ts').tap();
  await review.line(8).tap();
  await review.line(9).tap();
  await page.getByLabel('Comment on src/app.ts:8–9').fill('Name these');
  await audit(page, 'review-phone');
  await button(page, 'Save').tap();
  await review.diff.getByText('Name these').waitFor();
  expect(await page.locator('.diff-row[data-cells="2"]').count()).toBe(0);
  const overflow = (all) => all.filter((element) => element.scrollWidth > element.clientWidth).length;
  expect(await page.locator('.view, .review-bar, .changes-bar, .diff-rows').evaluateAll(overflow)).toBe(0);
  await button(page, 'Merge').tap();
  await dialogOf(page, 'Merge a task').waitFor();
  await audit(page, 'land-phone');
});
