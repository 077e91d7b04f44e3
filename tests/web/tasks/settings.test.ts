import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button } from '../../rig/browser.ts';
import { startSite } from '../../rig/tasks.ts';
import { installStandIns } from '../../rig/web-agents.ts';
import { dialogOf } from '../review/helpers.ts';
import { cardIn, openBoard, sheetOn, startTasks, summaryOn, test } from './helpers.ts';

/** Asks the sandbox's proxy for a page, as any HTTP client there would. */
const fetching = (address) =>
  `node -e 'const { hostname, port } = new URL(process.env.HTTP_PROXY); http.get({ hostname, port, path: "http://${address}/" }, (reply) => { reply.pipe(process.stdout); process.exitCode = +(reply.statusCode !== 200) })'`;

test('a refused host is allowed with one click, and settings apply to all projects or to one', async () => {
  const [{ paddock, client, queue }, site] = await Promise.all([startTasks(''), startSite('hello')]);
  const host = `localhost:${site.port}`;
  await queue('Fetch', fetching(host));
  const page = await openBoard(paddock);
  await cardIn(page, 'Needs you', 'Fetch').click();
  await button(page, `Allow ${host}`).waitFor();
  await page.locator('.pane').getByText('does not allow').waitFor();
  await audit(page, 'tasks-refused');
  await button(page, `Allow ${host}`).click();
  await page.getByText(`may now reach ${host}`).waitFor();
  await button(page, 'Retry').click();
  await summaryOn(page).getByText('hello 1').waitFor();

  const saved = (wanted) => expect.poll(() => client.getSnapshot().state.settings.user.tasks).toMatchObject(wanted);
  const savedForProject = (wanted) => saved({ projects: { [paddock.project]: wanted } });
  await button(page, 'Settings').click();
  const settings = dialogOf(page, 'Settings');
  await button(settings, 'Tasks').click();
  await settings.getByLabel('Sandbox', { exact: true }).selectOption('Not set');
  await settings.getByText('New starts on a worktree').waitFor();
  await settings.getByLabel('Running at once').fill('5');
  await settings.getByLabel('npm').click();
  await saved({ limit: 5, allow: ['npm'] });

  await settings.getByLabel('Settings for').selectOption({ label: 'project' });
  await settings.getByLabel('npm').and(page.locator(':checked:disabled')).waitFor();
  await settings.getByLabel('Approvals').selectOption('Do not ask');
  await settings.getByLabel('Host to allow').fill('https://example.com/');
  await button(settings, 'Add').click();
  await settings.getByText('is no host').waitFor();
  await settings.getByLabel('Host to allow').fill('*.example.com');
  await button(settings, 'Add').click();
  await button(settings, 'Stop allowing *.example.com').waitFor();
  await audit(page, 'tasks-settings');
  await button(settings, `Stop allowing ${host}`).click();
  await savedForProject({ approvals: false, allow: ['*.example.com'] });
  await settings.getByLabel('Approvals').selectOption('As for all: Ask');
  await expect
    .poll(() => client.getSnapshot().state.settings.user.tasks.projects[paddock.project])
    .toEqual({ allow: ['*.example.com'] });
});

test('an agent signs in for tasks in a sheet, and is signed out', async () => {
  const { paddock } = await startTasks('', (paddock) => {
    installStandIns(paddock, []);
    writeFileSync(join(paddock.bin, 'claude'), '#!/bin/sh\necho Paste the code; read code\n', { mode: 0o755 });
  });
  const page = await openBoard(paddock);
  const press = async (name) => {
    await button(page, 'Settings').click();
    await button(dialogOf(page, 'Settings'), 'Tasks').click();
    await button(page, name).click();
  };
  await press('Sign in to Claude Code');
  await sheetOn(page).getByText('Paste the code').waitFor();
  await sheetOn(page).locator('[data-control="true"]').waitFor();
  await page.keyboard.press('Enter');
  await sheetOn(page).getByText('Signing in ended.').waitFor();
  await button(page, 'Close').click();

  const folder = join(paddock.state, 'logins', 'claude');
  expect(existsSync(folder)).toBe(true);
  await press('Sign out of Claude Code');
  await page.getByText('Signed out').waitFor();
  expect(existsSync(folder)).toBe(false);
});
