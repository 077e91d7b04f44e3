import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { audit, button, cardOf, PHONE, paneOn, runCommand } from '../../rig/browser.ts';
import { contentOf, git } from '../../rig/git.ts';
import { fillNew, fromHeader, setFields } from '../../rig/navigation.ts';
import { report } from '../../rig/web-agents.ts';
import { choose, dialogOf, reviewOn } from '../review/helpers.ts';
import { COMMIT, cardIn, column, openBoard, startTasks, summaryOn, test } from './helpers.ts';

test('a task is queued in the form, reviewed, sent back with a comment, merged and removed', async () => {
  const { paddock, client } = await startTasks();
  const page = await openBoard(paddock);
  await page.getByText('No tasks yet').waitFor();
  await audit(page, 'tasks-empty');
  const form = await fillNew(page, {
    Prompt: 'Do $(it)',
    Agent: 'A command',
    Command: `if [ -z "$PADDOCK_REPLY" ]; then ${COMMIT('one')}; echo loose > loose; echo "$PADDOCK_PROMPT"; elif echo "$PADDOCK_REPLY" | grep -q reviewed; then git add .; git commit -qm "$PADDOCK_REPLY"; fi`,
    Title: 'Add <b>one</b>',
    'Runs in': 'docker',
  });
  await form.getByText(/No container engine .* Start Docker/).waitFor();
  await setFields(form, { 'Runs in': 'host' });
  await form.getByText('No isolation: it runs as you').waitFor();
  await audit(page, 'tasks-new');
  await setFields(form, { 'Runs in': 'bwrap', Branch: 'main' });
  await button(form, 'Start').click();
  await form.getByText('The branch main exists').waitFor();
  await setFields(form, { Branch: 'one' });
  await button(form, 'Start').click();

  await cardIn(page, 'Ready', 'Add <b>one</b>').click();
  const [summary, review] = [summaryOn(page), reviewOn(page)];
  await expect
    .poll(() => summary.innerText())
    .toMatch(/Last message\s+Do \$\(it\)[\s\S]*Commits 1\s+\w{7} one\s+Uncommitted changes 1\s+loose/);
  await review.lists('one');
  await review.line(1).click();
  await page.keyboard.type('Commit the rest');
  await page.keyboard.press('Enter');
  await button(page, 'Send 1 comment').waitFor();
  await audit(page, 'tasks-review');
  await button(page, 'Send 1 comment').click();
  await button(dialogOf(page, 'Send comments'), 'Send').click();
  await review.lists('loose', 'one');
  expect(git(paddock.project, 'log', '-1', '--format=%B', 'one')).toContain('one:1\n> one\nCommit the rest');

  await button(page, 'Merge').click();
  const merge = dialogOf(page, 'Merge a task');
  await merge.getByLabel('Check').fill('echo it is wrong; false');
  await button(merge, 'Merge').click();
  await button(merge, 'Show its output').click();
  await page.locator('.sheet').getByText('it is wrong').waitFor();
  await button(page, 'Close').click();
  await button(page, 'Merge').click();
  await button(merge, 'Merge').click();
  await merge.getByText('one was merged into main').waitFor();
  expect(contentOf(paddock.project, 'loose')).toBe('loose\n');

  const [{ files }] = await client.api.tasks.list({});
  await button(merge, 'Remove the task…').click();
  await button(dialogOf(page, 'Remove a task'), 'Remove').click();
  await page.getByText('No tasks yet').waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(existsSync(files)).toBe(false);
});

test('on a phone, no change takes a reply, and a failure says why and is retried', async () => {
  const { paddock, queue, reaches } = await startTasks();
  const idle = await queue('Do nothing', `[ -z "$PADDOCK_REPLY" ] || { ${COMMIT('$PADDOCK_REPLY')}; }`);
  const broken = await queue('Break once', '[ -e tried ] || { touch tried; echo it broke; exit 3; }');
  await Promise.all([reaches(idle, 'review'), reaches(broken, 'failed')]);
  const page = await openBoard(paddock, { ...PHONE, colorScheme: 'light' });
  await cardIn(page, 'Needs you', 'no change').waitFor();
  await audit(page, 'tasks-phone-board');

  await cardIn(page, 'Needs you', 'Do nothing').tap();
  await summaryOn(page).getByText('No change at all').waitFor();
  await page.getByLabel('Reply').fill('two');
  await page.reload();
  await expect.poll(() => page.getByLabel('Reply').inputValue()).toBe('two');
  await audit(page, 'tasks-phone-summary');
  await button(page, 'Send back').tap();
  await summaryOn(page).getByText('Commits 1').waitFor();
  expect(git(paddock.project, 'show', `${idle.branch}:two`)).toBe('two\n');

  await page.goBack();
  await cardIn(page, 'Needs you', 'Break once').tap();
  expect(await summaryOn(page).getByRole('alert').innerText()).toBe('The command exited with code 3.\nit broke');
  await button(page, 'Retry').tap();
  await reaches(broken, 'review');

  await button(page, 'Terminal in the sandbox').tap();
  await button(page, 'Inspect').tap();
  await page.getByText('You have control').waitFor();
  await audit(page, 'tasks-phone-sheet');
});

test('a task that fails to start has a card in the inbox, which retries it and leads to it', async () => {
  const { paddock, reaches } = await startTasks();
  const task = await paddock.json('task', 'new', 'Fix the login', '--sandbox', 'cloudflare', '--', 'true');
  await reaches(task, 'failed');
  const [first] = await paddock.json('inbox');
  const page = await openBoard(paddock);
  await runCommand(page, 'Inbox');
  const card = page.getByRole('article', { name: 'Fix the login failed to start' });
  await card.getByText('Deploy the Worker').waitFor();
  await page.getByRole('navigation', { name: 'Workspaces' }).getByTitle('1 failed').waitFor();
  await audit(page, 'tasks-false-start');
  await button(card, 'Retry').click();
  await expect.poll(paddock.inbox).toMatchObject([{ id: expect.not.stringContaining(first.id) }]);
  await button(card, 'Open').click();
  expect(await summaryOn(page).getByRole('alert').innerText()).toContain('Deploy the Worker');
});

test('a host task says so wherever it shows, runs in the layout, and asks through the inbox', async () => {
  const { paddock, client, queue, now, reaches } = await startTasks();
  const asks = report(`state=blocked:kind=question:msg=${btoa('Which one?')}`);
  const task = await queue('Unboxed', `printf '%s' '${asks}'; echo waiting; cat`, { sandbox: 'host' });
  await expect.poll(() => client.getSnapshot().state.panes[now(task)?.pane]?.state).toBe('blocked');
  const pane = client.getSnapshot().state.panes[now(task).pane];
  const page = await openBoard(paddock, { colorScheme: 'light' });
  const saysSo = (locator) =>
    locator
      .getByText(/no isolation/i)
      .first()
      .waitFor();

  await saysSo(cardIn(page, 'Needs you', 'question'));
  await saysSo(page.getByRole('navigation', { name: 'Workspaces' }));
  await fromHeader(page, 'Fleet view');
  await saysSo(page.locator('.tile'));
  await fromHeader(page, 'Fleet view');

  await button(page, 'Inbox').click();
  await saysSo(cardOf(page, pane));
  await audit(page, 'tasks-inbox');
  await cardOf(page, pane).getByRole('button', { name: 'Open' }).click();
  await saysSo(paneOn(page, pane).tab);
  await paneOn(page, pane).inControl();
  await paneOn(page, pane).shows('waiting');
  await audit(page, 'tasks-host');

  await button(page, 'Board').click();
  await cardIn(page, 'Needs you', 'Unboxed').click();
  await saysSo(summaryOn(page));
  await runCommand(page, 'Cancel the task');
  await reaches(task, 'failed');
  await summaryOn(page).getByText('It was cancelled.').waitFor();
});

test('a crowded board draws only the cards in view, filters, and works by keyboard', async () => {
  const { paddock, queue } = await startTasks('limit = 0');
  for (let number = 1; number <= 40; number++) await queue(`Chore number ${number}.`, 'true');
  const page = await openBoard(paddock);
  const focused = () => page.evaluate(() => document.activeElement.title);
  await page.getByRole('heading', { name: 'Queued 40' }).waitFor();
  await choose(page, 'Actions for Chore number 2.', 'Cancel the task');
  await cardIn(page, 'Needs you', 'Chore number 2.').waitFor();
  expect(await column(page, 'Queued').getByRole('listitem').count()).toBeLessThan(20);
  await audit(page, 'tasks-crowded');

  await cardIn(page, 'Queued', 'Chore number 1.').focus();
  await page.keyboard.press('ArrowDown');
  expect(await focused()).toBe('Chore number 3.');
  await page.keyboard.press('ArrowRight');
  expect(await focused()).toBe('Chore number 2.');
  await page.keyboard.press('Enter');
  await summaryOn(page).getByText('It was cancelled.').waitFor();

  await button(page, 'Back to the board').click();
  await page.getByLabel('Filter tasks').fill('40. CHORE');
  await expect.poll(() => page.locator('.task-open strong').allTextContents()).toEqual(['Chore number 40.']);
});
