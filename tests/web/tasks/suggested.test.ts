import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, PHONE } from '../../rig/browser.ts';
import { commit, contentOf } from '../../rig/git.ts';
import { fillNew, setFields } from '../../rig/navigation.ts';
import { openBoard, startTasks, test } from './helpers.ts';

test('the form for a task offers suggested settings, remembers a no, and adds them on a yes', async () => {
  const { paddock, client } = await startTasks();
  const { project } = paddock;
  const scripts = { test: 'node --test', dev: 'vite' };
  commit(project, { 'package.json': `\ufeff${JSON.stringify({ scripts })}`, 'package-lock.json': '{}' });
  const setup = () => client.api.checkouts.setup({ checkout: project });
  const page = await openBoard(paddock);
  const form = await fillNew(page, { Prompt: 'One', Agent: 'A command', Command: 'true', Branch: 'main' });
  const lines = 'setup = "npm ci"\ncheck = "npm test"\nrun = "npm run dev"';
  expect(await form.locator('.trust pre').textContent()).toBe(lines);
  await audit(page, 'tasks-suggested');
  await button(form, 'Start').click();
  await form.getByText('The branch main exists').waitFor();
  expect([(await setup()).suggested.offered, existsSync(join(project, 'paddock.toml'))]).toEqual(['declined', false]);

  await page.setViewportSize(PHONE.viewport);
  await form.getByLabel('Add these settings').check();
  await audit(page, 'tasks-suggested-phone');
  await button(form, 'Start').click();
  await expect.poll(setup).toMatchObject({ settings: { check: 'npm test' }, untrusted: null, suggested: null });
  expect(contentOf(project, 'paddock.toml')).toBe(`[worktrees]\n${lines}\n`);
});

test('a spare checkout is offered only for a task that would take one', async () => {
  const { paddock } = await startTasks(undefined, (paddock) => {
    commit(paddock.project, { 'paddock.toml': '[worktrees]\nsetup = "sleep 1"\n' });
    paddock.env.PADDOCK_TEST_HURRY = 'slow-set-up:8';
  });
  await paddock.ok('trust', '--yes');
  await paddock.ok('wait', (await paddock.json('new', '--worktree', 'slow', '--', 'true')).id, '--exit');
  const form = await fillNew(await openBoard(paddock), { 'Runs in': 'host' });
  await form.getByText('spares = 1').waitFor();
  await setFields(form, { 'Runs in': 'bwrap' });
  await form.getByText('spares = 1').waitFor({ state: 'detached' });
});
