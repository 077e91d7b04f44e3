import { expect } from 'vitest';
import { audit, openWeb, runCommand, test } from '../rig/browser.ts';
import { initRepository } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { standIn } from '../rig/web-agents.ts';
import { openTui } from '../tui/rig.ts';

test('a task is named by its branch, its shell belongs to it, and its request says where it would run', async () => {
  const paddock = createInstance();
  initRepository(paddock.project, { 'login.ts': 'one\n' });
  const client = await paddock.client();
  const agent = await standIn(paddock, client, undefined, { worktree: { branch: 'fix-login' } });
  const other = await standIn(paddock, client, 'other');
  const shell = await client.api.panes.create({ cwd: agent.cwd, env: paddock.env });
  await agent.ask('make');

  const page = await openWeb(paddock);
  await expect
    .poll(() => page.locator('.pane-row .pane-name').allTextContents())
    .toEqual(['fix-login', shell.name, 'other']);
  expect(await page.locator('.pane-row').count()).toBe(3);
  expect(await page.locator('.pane-row', { hasText: shell.name }).locator('.pane-task').textContent()).toBe(
    'fix-login',
  );
  await runCommand(page, agent.name);
  await expect.poll(() => page.title()).toBe('(1) fix-login · project · Paddock');
  await page.keyboard.press('Control+Shift+Y');
  const card = page
    .getByRole('complementary', { name: 'Inbox' })
    .getByRole('article', { name: 'fix-login needs permission' });
  await expect.poll(() => card.locator('.card-where .truncate').allTextContents()).toEqual(['project', 'fix-login']);
  await audit(page, 'names');

  await client.api.groups.promote({ pane: other.id });
  const tui = openTui(paddock);
  await tui.shows(`${shell.name} sh in fix-login`);
  tui.command('i');
  await tui.shows('─ project · fix-login, since');
  tui.command('w');
  tui.type(`/${agent.name}\r`);
  await tui.statusIs('WORKER fix-login');
});
