import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { contentOf, createRepository } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';
import { standIn } from '../rig/web-agents.ts';
import { BROWSERS, openBrowser } from './webdriver.ts';

for (const [name, { programs }] of Object.entries(BROWSERS)) {
  testWith('Xvfb', ...programs)(`${name} types, pastes, splits, edits a file, reads a diff and answers`, async () => {
    const paddock = createRepository({ 'notes.txt': 'one\n' });
    const client = await paddock.client();
    const browser = await openBrowser(name, paddock.home);
    const shows = (index, text) =>
      expect.poll(() => paddock.read(Object.values(client.getSnapshot().state.panes)[index])).toContain(text);
    onTestFinished(() => browser.screenshot('last'));
    await browser.resize(1440, 900);
    await browser.goto((await paddock.json('web', '--no-open')).url);
    await browser.click('.empty-state button', 'Shell');
    await browser.evaluate(() => {
      window.errors = [];
      addEventListener('error', ({ message }) => window.errors.push(message));
      addEventListener('unhandledrejection', ({ reason }) => window.errors.push(`${reason}`));
    });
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
}
