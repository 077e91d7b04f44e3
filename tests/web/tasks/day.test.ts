// Whole jobs, from the New box to the merge.

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, PHONE, paneOn } from '../../rig/browser.ts';
import { COMMIT, createCheckedProject } from '../../rig/checked.ts';
import { commit, git, write } from '../../rig/git.ts';
import { fillNew, setFields } from '../../rig/navigation.ts';
import { reboot } from '../../rig/reboot.ts';
import { standIn } from '../../rig/web-agents.ts';
import { dialogOf, reviewOn } from '../review/helpers.ts';
import { cardIn, column, openBoard, startTasks, summaryOn, test } from './helpers.ts';

const HELD_CHECK = 'check = "while [ -e ROOT/hold ]; do sleep 0.05; done"';
const DEV_SERVER = `run = '''node -e 'http.createServer((_, reply) => reply.end("my shop")).listen(process.env.PORT)' '''`;

test('after an absence the board opens on the report, a run of keys reviews, and the rest is merged at once', async () => {
  const paddock = await createCheckedProject(`${HELD_CHECK}\n${DEV_SERVER}`);
  const tasks = [];
  for (const name of ['one', 'two', 'three', 'four', 'five'])
    tasks.push(await paddock.queue(`Add ${name}`, `[ -z "$PADDOCK_REPLY" ] || exec cat; ${COMMIT(name)}`));
  for (const task of tasks) await paddock.becomes(task, { status: 'review', check: { state: 'passed' } });
  const lastNight = new Date(Date.now() - 9 * 3_600_000).toISOString();
  const page = await openWeb(paddock, { viewport: { width: 1280, height: 800 } }, (page) =>
    // The script also runs in the preview's frame, which may have no storage.
    page.addInitScript(
      (time) => window === window.top && localStorage.setItem('paddock.last-present', time),
      lastNight,
    ),
  );
  await button(page, 'Board').click();
  await page.getByRole('heading', { name: 'While you were away' }).waitFor();
  await page.getByText('5 tasks · 5 ready').waitFor();
  await audit(page, 'board-report');

  const review = reviewOn(page);
  await button(page, 'Add one').click();
  await review.lists('one');
  await review.shows('one');
  await audit(page, 'task-page');
  await page.keyboard.press('m');
  await button(page, 'Merge and open the next').waitFor();
  await page.keyboard.press('Enter');
  await review.lists('two');
  await review.line(1).waitFor();
  for (const key of ['j', 'c']) await page.keyboard.press(key);
  await page.keyboard.type('Use a number\n');
  await button(page, 'Send 1 comment').waitFor();
  await page.keyboard.press('r');
  await page.keyboard.press('Enter');
  await paddock.becomes(tasks[1], { status: 'running' });
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('N');
  await review.lists('three');
  await paddock.becomes(tasks[0], { status: 'done' });

  await button(page, 'Check').press('Enter');
  await page.getByRole('status').getByText('check passed').waitFor();
  await button(page, 'Preview').press('Enter');
  await button(page, 'Start the dev server').click();
  await page.frameLocator('iframe').getByText('my shop').waitFor();
  await page.goBack();
  await review.lists('two');

  await button(page, 'Board').click();
  await button(page, 'Merge all ready').click();
  const form = dialogOf(page, 'Merge all ready');
  await form.getByRole('heading', { name: 'Merge 3 tasks' }).waitFor();
  await audit(page, 'board-merge-ready');
  write(paddock.root, { hold: '' });
  commit(tasks[4].files, { unseen: '' }, 'Unseen');
  await button(form, 'Merge').click();
  await form.getByText(/Add five: .*Unseen/).waitFor();
  await button(form, 'Close').click();
  await cardIn(page, 'Merging', 'Checking the result').nth(1).waitFor();
  await audit(page, 'board-merging');
  rmSync(join(paddock.root, 'hold'));
  await expect.poll(() => column(page, 'Done').getByRole('listitem').count()).toBe(3);
  expect(paddock.filesOnMain()).toEqual(['four', 'one', 'three']);
});

test('a phone starts two tasks with an image, keeps them through Back and a reload, and merges one', async () => {
  const { paddock, client } = await startTasks();
  const page = await openWeb(paddock, PHONE);
  const line = 'cp "$(echo $PADDOCK_PROMPT | cut -d@ -f2)" seen.png && git add . && git commit -qm seen';
  const form = await fillNew(page, { Prompt: 'Match the picture', Agent: 'A command', Command: line });
  const picture = join(paddock.root, 'a shot.png');
  writeFileSync(picture, 'pixels');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(form, 'Attach an image or a file').tap(),
  ]);
  await chooser.setFiles(picture);
  await button(form, 'Leave out a shot.png').waitFor();
  await button(form, 'Add a prompt').tap();
  await setFields(form, { 'Prompt 2': 'Have no picture' });
  await page.goBack();
  await form.waitFor({ state: 'detached' });
  // A box that was closed is no step for Back.
  await button(page, 'Board').tap();
  await button(await fillNew(page), 'Close').tap();
  await page.goBack();
  await page.getByRole('heading', { name: 'Inbox' }).waitFor();
  await button(page, 'New').dblclick();
  await expect.poll(() => form.locator('textarea:focus').count()).toBe(1);
  await page.reload();
  await expect.poll(() => form.getByLabel('Prompt 2', { exact: true }).inputValue()).toBe('Have no picture');
  await form.getByText('It works.').waitFor();
  await audit(page, 'new-phone');
  await button(form, 'Start 2 tasks').tap();

  await button(page, 'Needs you 1').waitFor();
  await button(page, 'Ready 1').tap();
  await audit(page, 'board-phone');
  await button(page, 'Review Match the picture').tap();
  await page.reload();
  await reviewOn(page).shows('pixels');
  await audit(page, 'task-page-phone');
  await button(page, 'Merge').tap();
  await page.goBack();
  await dialogOf(page, 'Merge a task').waitFor({ state: 'detached' });
  await page.goForward();
  await button(page, 'Merge').tap();
  await button(dialogOf(page, 'Merge a task'), 'Merge').tap();
  await page.getByText('was merged into main').waitFor();
  expect(git(paddock.project, 'show', 'main:seen.png')).toBe('pixels');
  await expect(
    client.api.tasks.create({ path: paddock.project, title: 'Peek', args: ['true'], attachments: [picture] }),
  ).rejects.toThrow('a shot.png is not among the attached files');
});

test('the uncommitted files that a review shows are merged with it, unless they have changed since', async () => {
  const paddock = await createCheckedProject('');
  const queued = [
    await paddock.queue('Half done', `${COMMIT('one')}; echo seen > two`, { attempts: 0 }),
    await paddock.queue('Not committed', 'touch three', { attempts: 0 }),
    await paddock.queue('With notes', `${COMMIT('four')}; touch notes`, { attempts: 0 }),
  ];
  for (const task of queued) await paddock.becomes(task, { status: 'review' });
  const page = await openBoard(paddock);
  await button(page, 'Merge all ready').click();
  await page.getByText('Half done: it has uncommitted files').waitFor();
  await page.getByRole('heading', { name: 'Merge 0 tasks' }).waitFor();
  await page.keyboard.press('Escape');

  const [review, form] = [reviewOn(page), dialogOf(page, 'Merge a task')];
  await button(page, 'Review Half done').click();
  await review.lists('one', 'two');
  await page.keyboard.press('m');
  await form.getByRole('heading', { name: 'Merge all changes' }).waitFor();
  await form.locator('[aria-busy="false"]', { hasText: 'two' }).waitFor();
  await audit(page, 'merge-uncommitted');
  write(queued[0].files, { two: 'edit\n', unseen: '' });
  await page.keyboard.press('Enter');
  await form.getByText('have changed since you opened this').waitFor();
  await form.getByText('Commit and merge those 2 files').waitFor();
  expect(paddock.filesOnMain()).toEqual([]);
  await page.keyboard.press('Enter');

  await review.lists('three');
  await page.keyboard.press('m');
  await button(form, 'Merge and open the next').click();
  await review.lists('four', 'notes');
  // A task counts as ready for a moment after it has left the queue, and the form would then offer it as the next.
  for (const task of queued.slice(0, 2)) await paddock.becomes(task, { status: 'done' });
  await expect.poll(() => page.getByRole('navigation').getByText('ready', { exact: true }).count()).toBe(1);
  await page.keyboard.press('m');
  await form.getByLabel('Commit and merge that file').uncheck();
  await form.getByText('This leaves out 1 uncommitted file').waitFor();
  await button(form, 'Merge').click();
  await expect.poll(paddock.filesOnMain).toEqual(['four', 'one', 'three', 'two', 'unseen']);
});

test("a task that was rebased and then merged lists its own commits, and not its base's", async () => {
  const paddock = await createCheckedProject('');
  const task = await paddock.queue('Add one', `[ -z "$PADDOCK_REPLY" ] || exec git rebase -q main; ${COMMIT('one')}`);
  const { head } = await paddock.becomes(task, { status: 'review' });
  commit(paddock.project, { other: '' }, 'Other work');
  await paddock.api.tasks.sendBack({ task: task.id, text: 'Rebase' });
  await paddock.becomes(task, { status: 'review', head: expect.not.stringContaining(head) });
  await paddock.api.tasks.merge({ task: task.id });
  const page = await openBoard(paddock);
  await cardIn(page, 'Done', 'Add one').click();
  await expect.poll(() => summaryOn(page).locator('.names').innerText()).toMatch(/^Commits 1\s+\w{7} one$/);
});

test('text that misses its box merges nothing, and a reply and a row stay true as the task moves on', async () => {
  const paddock = await createCheckedProject('check = "test ! -e two"');
  const task = await paddock.queue('Add one', `[ -z "$PADDOCK_REPLY" ] || exec cat; ${COMMIT('one')}`);
  await paddock.becomes(task, { status: 'review', check: { state: 'passed' } });
  // Keys that the test types follow each other without a pause, however slow the machine is.
  const page = await openWeb(paddock, {}, (page) =>
    page.addInitScript(() => Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 0 })),
  );
  await button(page, 'Board').click();
  await button(page, 'Review Add one').click();
  await reviewOn(page).line(1).waitFor();
  await page.keyboard.type('cplease make them shorter\n');
  await page.getByText('What you typed was in no text box').waitFor();
  expect(await page.getByRole('dialog').count()).toBe(0);

  await page.keyboard.press('Escape');
  await page.keyboard.type('jcToo long\n');
  await page.locator('.diff-rows:focus').waitFor();
  for (const text of ['make them shorter\n', 'm is a poor name\n']) {
    await page.keyboard.type(text);
    const form = dialogOf(page, 'Merge a task');
    await form.getByText('1 comment that you have not sent').waitFor();
    expect(await button(form, 'Merge').getAttribute('aria-disabled')).toBe('false');
    await button(form, 'Cancel').click();
    await form.waitFor({ state: 'detached' });
  }

  await button(page, 'Show the summary').click();
  await page.getByLabel('Reply').fill('Half');
  await paddock.api.tasks.sendBack({ task: task.id, text: 'From another window' });
  await page.locator('.pill', { hasText: 'working' }).waitFor();
  await page.keyboard.type(' written');
  expect(await page.getByLabel('Reply').inputValue()).toBe('Half written');

  const agent = await standIn(paddock, await paddock.client(), 'ada', { worktree: { branch: 'two' } });
  await agent.become('working');
  commit(agent.cwd, { two: '' });
  await agent.become('done');
  await paneOn(page, agent).row.getByText('fails').waitFor();
  await audit(page, 'task-page-fails');
  await page.keyboard.press('Control+Shift+G');
  await page.locator('.tile[data-state="failure"]').getByText('fails').waitFor();

  await reboot(paddock);
  const board = await openBoard(paddock);
  await button(board, 'Restore… two').click();
  await expect.poll(() => board.locator('.comebacks strong').allTextContents()).toEqual([agent.now().label]);
  expect(paddock.filesOnMain()).toEqual([]);
});
