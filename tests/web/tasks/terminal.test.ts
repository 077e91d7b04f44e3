import { expect } from 'vitest';
import { audit, button, killAndReload, newPage, paneOn } from '../../rig/browser.ts';
import { git } from '../../rig/git.ts';
import { choose, dialogOf } from '../review/helpers.ts';
import { COMMIT, cardIn, openBoard, sheetOn, startTasks, test } from './helpers.ts';

const WAITS = '[ -e mine ] || { echo waiting; cat; }';

/** The shell in the sheet, once it takes keys. */
async function shellOn(page) {
  const label = await sheetOn(page).locator('.pane').getAttribute('aria-label');
  const shell = paneOn(page, { name: label.replace('Pane ', '') });
  await shell.inControl();
  return shell;
}

test('a link only opens the choice, and Inspect cannot write and leaves the task running', async () => {
  const { paddock, client, queue, now, reaches } = await startTasks();
  const task = await queue('Look at me', WAITS);
  await reaches(task, 'running');
  const [page, { url }] = await Promise.all([
    newPage(),
    paddock.json('open', `paddock://terminal/project/${task.id}`, '--no-open'),
  ]);
  const roles = () => Object.values(client.getSnapshot().state.panes).map(({ sandbox }) => sandbox.role);
  await page.goto(url);
  const choice = dialogOf(page, 'Terminal in the sandbox');
  await choice.getByText('A terminal in “Look at me”').waitFor();
  await audit(page, 'tasks-choice');
  await expect.poll(roles).toEqual(['agent']);
  expect(page.url()).not.toContain('terminal=');
  const { pane } = now(task);

  await button(choice, 'Inspect').click();
  const shell = await shellOn(page);
  expect(await dialogOf(page, 'Look at me').locator('.pill').innerText()).toBe('Inspect');
  await shell.run('touch mine');
  await shell.shows('Read-only file system');
  await page.keyboard.press('Escape');
  await button(page, 'Hide').click();

  await choose(page, 'Actions for the pane of Look at me', 'Terminal in the sandbox');
  await button(choice, 'Inspect').click();
  await shell.shows('Read-only file system');
  await button(page, 'Close').click();
  await expect.poll(roles).toEqual(['agent']);
  expect(now(task)).toMatchObject({ status: 'running', pane });
});

test('a take-over outlasts a reload, a lost server, its shell and a failed save, and closing reports what is kept', async () => {
  const { paddock, queue, now, reaches } = await startTasks();
  const task = await queue('Take me', WAITS);
  const page = await openBoard(paddock);
  const sheet = sheetOn(page);
  await cardIn(page, 'Working', 'Take me').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Terminal in the sandbox' }).click();
  await button(page, 'Take over').click();
  const shell = await shellOn(page);
  await shell.run(`${COMMIT('mine')}; touch loose; echo made $((1 + 1))`);
  await shell.shows('made 2');

  await killAndReload(paddock, page);
  await shell.shows('made 2');
  await button(page, 'Hide').click();
  await button(page, 'Back to the shell Take me').click();
  await shell.inControl();
  await shell.run('exit');
  await sheet.getByText(`still held. Closing saves your commits to ${task.branch}`).waitFor();
  await page.keyboard.press('Enter');
  await audit(page, 'tasks-take-over');
  expect(now(task).status).toBe('held');

  git(paddock.project, 'checkout', '-q', task.branch);
  await button(sheet, 'Close').click();
  await sheet.getByText('The task stays held').waitFor();
  await audit(page, 'tasks-unsaved');
  git(paddock.project, 'checkout', '-q', 'main');
  await button(sheet, 'New shell').click();
  await shellOn(page);
  await button(sheet, 'Close').click();
  await page.getByText(/Saved 1 commit .* Uncommitted changes did not go to the branch: loose/).waitFor();
  await reaches(task, 'review');
  expect([await sheet.count(), git(paddock.project, 'show', `${task.branch}:mine`)]).toEqual([0, 'mine\n']);
});
