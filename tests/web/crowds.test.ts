import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, paneOn, runCommand, test } from '../rig/browser.ts';
import { createRepository, git } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';

const NAMES = Array.from({ length: 45 }, (_, index) => `agent-${index + 10}`);

test('long lists of panes, cards and tiles come whole, for the eye and for a screen reader', async () => {
  const paddock = createInstance();
  const { api } = await paddock.client();
  const script = String.raw`printf '\033]7501;state=blocked:kind=permission:app=script\007I am %s' "$0"; exec cat`;
  for (const name of NAMES) {
    const cwd = join(paddock.home, `space-of-${name}`);
    mkdirSync(cwd);
    await api.panes.create({ name, cwd, env: paddock.env, args: ['sh', '-c', script, name] });
  }
  const page = await openWeb(paddock);
  const namesOf = (selector) => () =>
    page.locator(selector).evaluateAll((all) => all.map(({ dataset }) => dataset.name).sort());
  const devtools = await page.context().newCDPSession(page);
  const spoken = async () => (await devtools.send('Accessibility.getFullAXTree')).nodes.map(({ name }) => name?.value);
  const last = NAMES.at(-1);

  await expect.poll(namesOf('.pane-row .pane-name')).toEqual(NAMES);
  await button(page, 'Inbox').click();
  await expect.poll(namesOf('.inbox .card')).toEqual(NAMES);
  await button(page, 'Close the inbox').click();
  await runCommand(page, 'fleet view');
  await expect.poll(namesOf('.tile .pane-name')).toEqual(NAMES);
  await expect.poll(spoken).toContain(`Prompt ${last}`);

  const tile = page.getByRole('listitem', { name: last, exact: true });
  await tile.scrollIntoViewIfNeeded();
  await expect.poll(() => tile.locator('.xterm-rows').textContent()).toMatch(new RegExp(`I.am.${last}`));
});

test("the board's last checkout is reached by scrolling, and says how many there are", async () => {
  const paddock = createRepository({ a: 'a\n' });
  for (const name of NAMES.slice(0, 20)) git(paddock.project, 'worktree', 'add', '-qb', name, join(paddock.home, name));
  const page = await openWeb(paddock);
  await button(page, 'Board').click();
  const rows = page.getByRole('list', { name: 'Checkouts of project' }).getByRole('listitem');
  await rows.first().hover();
  expect(await rows.first().getAttribute('aria-setsize')).toBe('21');
  await page.mouse.wheel(0, 2000);
  await expect.poll(() => rows.last().getAttribute('aria-posinset')).toBe('21');
  await audit(page, 'many-checkouts');
  const name = await rows.last().getAttribute('aria-label');
  await button(page, `Review ${name}`).click();
  await page.getByRole('heading', { name }).waitFor();
});

test("terminals share their styles, and a program's own colours stay in its pane", async () => {
  const paddock = createInstance();
  const red = String.raw`printf '\033[31mred\033[0m\n'`;
  const plain = await paddock.script(`${red}; exec cat`);
  const own = await paddock.script(String.raw`${red}; read line; printf '\033]4;1;rgb:01/02/03\007'; exec cat`);
  const page = await openWeb(paddock);
  const colourIn = (pane) => () =>
    paneOn(page, pane)
      .region.getByText('red', { exact: true })
      .evaluate((span) => getComputedStyle(span).color);
  await expect.poll(colourIn(plain)).toBe('rgb(240, 113, 122)');
  await expect.poll(colourIn(own)).toBe('rgb(240, 113, 122)');
  expect(await page.locator('.xterm style').count()).toBe(0);

  await paddock.ok('keys', own.id, 'Enter');
  await expect.poll(colourIn(own)).toBe('rgb(1, 2, 3)');
  expect(await colourIn(plain)()).toBe('rgb(240, 113, 122)');
});
