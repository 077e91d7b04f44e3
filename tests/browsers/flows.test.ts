import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { COMMIT } from '../rig/checked.ts';
import { contentOf, createRepository } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';
import { installStandIns, report, standIn } from '../rig/web-agents.ts';
import { BROWSERS, openBrowser } from './webdriver.ts';

const asks = report(`state=blocked:kind=permission:app=claude-code:msg=${btoa('approve Bash: git commit')}`);
const ASKS_THEN_COMMITS = `#!/bin/sh
[ -t 0 ] || exit
stty raw -echo opost
printf '${report('state=working:app=claude-code')}approve Bash: git commit\\n${asks}'
[ "$(head -c 1)" = 1 ] || exit 1
printf '${report('state=working:app=claude-code')}'
${COMMIT('greeting', 'hello')}
printf '${report('state=done:app=claude-code')}'
exec cat
`;

/** What the page throws from then on is in `window.errors`. */
async function signIn(name, paddock) {
  const browser = await openBrowser(name, paddock.home);
  onTestFinished(() => browser.screenshot('last'));
  await browser.resize(1440, 900);
  await browser.goto((await paddock.json('web', '--no-open')).url);
  await browser.find('.empty-state button', 'Shell');
  await browser.evaluate(() => {
    window.errors = [];
    addEventListener('error', ({ message }) => window.errors.push(message));
    addEventListener('unhandledrejection', ({ reason }) => window.errors.push(`${reason}`));
  });
  return browser;
}

for (const [name, { programs }] of Object.entries(BROWSERS)) {
  const test = testWith('Xvfb', ...programs);

  test(`${name} types, pastes, splits, edits a file, reads a diff and answers`, async () => {
    const paddock = createRepository({ 'notes.txt': 'one\n' });
    const client = await paddock.client();
    const browser = await signIn(name, paddock);
    const shows = (index, text) =>
      expect.poll(() => paddock.read(Object.values(client.getSnapshot().state.panes)[index])).toContain(text);
    await browser.click('.empty-state button', 'Shell');
    await browser.type('clear; echo chestnut$((1 + 1))\n');
    await shows(0, 'chestnut2');
    await browser.screenshot('shell');
    const { x, y } = await browser.evaluate(() =>
      document.querySelector('.pane .xterm-screen').getBoundingClientRect().toJSON(),
    );
    await browser.doubleClickAt(Math.round(x + 20), Math.round(y + 8));
    await browser.press('Control+Shift+C');

    await browser.press('Control+Shift+D');
    await browser.type('echo ');
    await browser.press('Control+Shift+V');
    await browser.type('$((1 + 2))\n');
    await shows(1, 'chestnut23');
    await browser.screenshot('split');

    await browser.press('Control+Shift+O');
    await browser.find('dialog input:focus');
    await browser.type('notes');
    await browser.click('[role="option"]', 'notes.txt');
    await browser.find('.cm-content:focus');
    await browser.type('edited ');
    await browser.press('Control+s');
    await expect.poll(() => contentOf(join(paddock.project, 'notes.txt'))).toBe('edited one\n');
    await browser.screenshot('file');

    const agent = await standIn(paddock, client, 'ada');
    await agent.ask('make ⎿ ⏺');
    await browser.click('.pane-row', 'ada');
    await browser.click('.pane .card[data-ready="true"] button', 'Allow');
    await expect.poll(agent.received).toBe('1');
    await browser.screenshot('request');

    await browser.press('Control+Shift+.');
    await browser.find('.diff-rows', 'edited one');
    await browser.screenshot('diff');
    await browser.press('Control+Shift+.');
    expect(await browser.evaluate(() => window.errors)).toEqual([]);

    await agent.become('idle');
    await browser.reload();
    await browser.find('.pane[data-name="ada"] .xterm-screen');
    await browser.type('after a reload');
    await expect.poll(agent.received).toBe('1after a reload');
  });

  test(`${name} takes a task from the New box through an answer and a review to its merge`, async () => {
    const paddock = createTaskInstance('host');
    installStandIns(paddock);
    writeFileSync(join(paddock.bin, 'claude'), ASKS_THEN_COMMITS);
    const browser = await signIn(name, paddock);
    await browser.click('header button', 'New');
    await browser.find('dialog textarea:focus');
    await browser.type('Add a greeting');
    await browser.find('dialog [type="submit"][aria-disabled="false"]');
    await browser.screenshot('new');
    await browser.type('\n');

    await browser.find('[aria-label="Needs you"] .task-card', 'Add a greeting');
    await browser.screenshot('board');
    await browser.click('.task-card > .button', 'Answer');
    await browser.click('.card[data-ready="true"] button', 'Allow');
    await browser.click('header button', 'Board');
    await browser.click('.task-card > .button', 'Review');
    await browser.find('.diff-rows', 'hello');
    await browser.screenshot('review');

    await browser.type('m');
    await browser.click('dialog [type="submit"]:not([aria-disabled="true"])', 'Merge');
    await expect.poll(() => contentOf(join(paddock.project, 'greeting'))).toBe('hello\n');
    expect(await browser.evaluate(() => window.errors)).toEqual([]);
  });
}
