import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { button, openWeb, paneOn, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { report } from '../rig/web-agents.ts';

/** A pane that prints what it is sent, so that a test can make it report any state. */
async function echoPane(paddock, name) {
  const pane = await paddock.script('stty raw -echo; printf ready; exec cat', '--name', name);
  await paddock.waitForText(pane, 'ready');
  return { ...pane, print: (text) => paddock.ok('send', pane.id, text, '--take') };
}

test('a button launches each installed agent, at the size at which it is shown, ready for typing', async () => {
  const paddock = createInstance();
  writeFileSync(join(paddock.home, '.profile'), `PATH=${paddock.bin}:/usr/bin:/bin`);
  writeFileSync(join(paddock.bin, 'claude'), '#!/bin/sh\necho "born $(stty size)"; exec cat', { mode: 0o755 });
  const panes = await watchPanes(paddock);
  const page = await openWeb(paddock);
  await page.getByText('No panes yet').waitFor();

  for (const count of [1, 2, 3]) {
    await button(page.locator('header'), 'Launch Claude Code').click();
    await expect.poll(() => panes.all().length).toBe(count);
    const created = panes.all().at(-1);
    const pane = paneOn(page, created);
    await pane.inControl();
    await pane.shows('born');
    await pane.run('hello');
    await pane.shows('hello\nhello');
    await pane.shows(`born ${panes(created).rows} ${panes(created).cols}`);
    expect(await pane.row.textContent()).toContain('Claude Code');
  }
});

test('workspaces open by path and close when empty, and terminals outlive a switch', async () => {
  const paddock = createInstance();
  mkdirSync(join(paddock.home, 'other'));
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  await pane.shows('ready');
  const terminal = await pane.region.locator('.xterm').elementHandle();

  await button(page, 'Open a workspace').click();
  await page.getByLabel('Project directory').fill('other');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('Give a full path').waitFor();
  await page.getByLabel('Project directory').fill('~/other');
  await page.keyboard.press('Enter');
  await page.getByText('No panes yet').waitFor();
  expect(await pane.region.count()).toBe(0);

  await pane.row.click();
  await pane.inControl();
  expect(await terminal.evaluate((element) => element.contains(document.activeElement))).toBe(true);
  await pane.shows('ready');

  await button(page, 'Close other').click();
  await paddock.ok('stop', recorder.id, '--yes');
  await button(page, 'Close project').click();
  await page.getByText('No workspace is open').waitFor();
});

test('a pane is renamed, and closing asks only while its program runs', async () => {
  const paddock = createInstance();
  const running = await paddock.script('sleep 600', '--name', 'running');
  const ended = await paddock.script('echo farewell; exit 3', '--name', 'ended');
  const page = await openWeb(paddock);
  const names = async () => (await paddock.json('ls')).map(({ name }) => name);

  await button(page, 'Actions for running').click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await page.getByLabel('Name', { exact: true }).fill('ended');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await page.getByLabel('Name', { exact: true }).fill('builder');
  await page.keyboard.press('Enter');
  await expect.poll(names).toEqual(['builder', 'ended']);

  await paneOn(page, ended).shows('farewell');
  await expect.poll(() => paneOn(page, ended).row.textContent()).toContain('exited 3');
  await page.getByTitle('Close ended').click();
  await expect.poll(names).toEqual(['builder']);

  await paneOn(page, { name: 'builder' }).tab.press('Delete');
  await button(page, 'Cancel').click();
  expect((await paddock.pane(running)).exitCode).toBeNull();
  await page.getByTitle('Close builder').click();
  await button(page, 'Close pane').click();
  await page.getByText('No panes yet').waitFor();
  expect(await names()).toEqual([]);
});

test('states are words, the title counts the inbox, and done lasts until the pane is focused', async () => {
  const paddock = createInstance();
  const agent = await echoPane(paddock, 'ada');
  const page = await openWeb(paddock);
  const pane = paneOn(page, agent);
  const status = () => pane.row.locator('.pane-status').allTextContents();

  await agent.print(report('state=working'));
  await expect.poll(status).toEqual(['working']);
  await agent.print(report(`state=blocked:kind=permission:msg=${btoa('Run npm test?')}`));
  await expect.poll(status).toEqual(['permission']);
  expect(await pane.row.textContent()).toContain('Run npm test?');
  await expect.poll(() => page.title()).toBe('(1) project · Paddock');

  await agent.print(report('state=working') + report('state=done'));
  await expect.poll(status).toEqual(['done']);
  expect(await page.title()).toBe('(1) project · Paddock');
  expect((await paddock.pane(agent)).state).toBe('done');
  await pane.click();
  await expect.poll(status).toEqual([]);
  expect((await paddock.pane(agent)).state).toBe('idle');
  await expect.poll(() => page.title()).toBe('project · Paddock');
});

test('a problem with the host shows until it is fixed', async () => {
  const paddock = createInstance();
  const page = await openWeb(paddock);
  const problem = page.getByRole('alert').filter({ hasText: 'config.toml' });
  writeFileSync(join(paddock.data, 'config.toml'), 'shel = "sh"');
  await paddock.run('ls');
  await problem.waitFor();
  writeFileSync(join(paddock.data, 'config.toml'), '');
  await paddock.run('ls');
  await expect.poll(() => problem.count()).toBe(0);
});

test('markup in a title, a message, a path or a name stays text', async () => {
  const markup = '<img src=x><b>bold';
  const paddock = createInstance();
  mkdirSync(join(paddock.home, markup));
  const agent = await echoPane(paddock, 'ada');
  await paddock.script('sleep 600', '--cwd', join(paddock.home, markup));
  await agent.print(`\x1b]2;${markup}\x07${report(`state=blocked:msg=${btoa(markup)}`)}${markup}`);
  const page = await openWeb(paddock);
  const pane = paneOn(page, agent);

  await pane.shows(markup);
  await expect.poll(() => pane.tab.textContent()).toContain(markup);
  expect(await pane.row.textContent()).toContain(markup);
  await pane.tab.getByText('ada').dblclick();
  await page.getByLabel('Name', { exact: true }).fill(markup);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('alert').waitFor();
  expect(await page.locator('img, b').count()).toBe(0);

  await page.keyboard.press('Escape');
  await button(page, markup).click();
  await page.getByRole('heading', { name: markup }).waitFor();
  expect(await page.title()).toContain(markup);
  expect(await page.locator('img, b').count()).toBe(0);
});
