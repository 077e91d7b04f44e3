import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { button, openWeb, PHONE, paneOn, test } from '../rig/browser.ts';
import { createRepository } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { fillNew, setFields } from '../rig/navigation.ts';
import { installStandIns, standIn } from '../rig/web-agents.ts';

/** A page whose link `cutAt` cuts at the next frame that has a text: once `arrived` resolves, or else with the frame lost. */
async function openCuttable(paddock, options) {
  let cut = null;
  let links = 0;
  const page = await openWeb(paddock, options, async (page) => {
    // Keys that the test types follow each other without a pause, however slow the machine is.
    await page.addInitScript(() => Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 0 }));
    await page.routeWebSocket(/\/ws/, (browser) => {
      const server = browser.connectToServer();
      links++;
      browser.onMessage(async (frame) => {
        if (!cut || !frame.includes(cut.text)) return server.send(frame);
        const { arrived } = cut;
        cut = null;
        server.onMessage(() => {});
        if (arrived) server.send(frame);
        await arrived?.();
        await Promise.all([browser.close(), server.close()]);
      });
    });
  });
  async function cutAt(text, send, arrived = undefined) {
    const before = links;
    cut = { text, arrived };
    await send();
    await expect.poll(() => links).toBeGreaterThan(before);
    await page.getByText('Not connected.').waitFor({ state: 'detached' });
  }
  return { page, cutAt };
}

test('a cut while typing repeats nothing, and the end of a command is not sent without its start', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const { page, cutAt } = await openCuttable(paddock);
  const pane = paneOn(page, recorder);
  const typing = (text) => () => page.keyboard.insertText(text);

  await pane.click();
  await cutAt('arrived ', typing('arrived '), () => expect.poll(recorder.received).toBe('arrived '));
  await pane.click();
  await page.keyboard.type('# ');
  await cutAt('lost ', typing('lost '));
  await pane.inControl();
  await pane.run('rm -rf build');
  await page.getByText('the start of what you typed was lost').waitFor();
  await pane.click();
  await page.keyboard.type('again');
  await expect.poll(recorder.received).toBe('arrived # again');
});

test('a cut during a prompt keeps its text, says that it may have been sent, and does not send it again', async () => {
  const paddock = createInstance();
  const ada = await standIn(paddock, await paddock.client(), 'ada');
  const { page, cutAt } = await openCuttable(paddock, PHONE);
  await paneOn(page, ada).row.tap();
  const box = page.getByLabel('Prompt ada');
  const send = () => page.getByLabel('Send to ada').click();
  await box.fill('tidy up');

  await cutAt('tidy up', send);
  await page.getByText('it may have been sent').waitFor();
  expect([await box.inputValue(), ada.received()]).toEqual(['tidy up', '']);
  await cutAt('tidy up', send, () => expect.poll(ada.received).toContain('tidy up'));
  await ada.become('working');
  expect([await box.inputValue(), ada.received().match(/tidy up/g)]).toEqual(['tidy up', ['tidy up']]);
});

test('an agent whose start was cut off is not started twice, from this window or another', async () => {
  const paddock = createRepository();
  installStandIns(paddock);
  const { page, cutAt } = await openCuttable(paddock);
  const other = await page.context().newPage();
  await other.goto(page.url());
  const otherForm = await fillNew(other, { 'Runs in': 'folder' });
  const form = await fillNew(page, { Prompt: 'tidy up', 'Runs in': 'folder' });
  await expect.poll(() => otherForm.getByLabel('Prompt', { exact: true }).inputValue()).toBe('tidy up');
  const { api } = await paddock.client();
  const started = () => expect.poll(() => api.panes.list({})).toHaveLength(1);

  const field = await form.getByLabel('Prompt', { exact: true }).elementHandle();
  await cutAt('tidy up', () => button(form, 'Start').click(), started);
  await form.getByText('It is safe to press Start again').waitFor();
  expect(await field.evaluate(({ isConnected }) => isConnected)).toBe(true);
  await button(otherForm, 'Start').click();
  await other.locator('.pane').getByText('arguments:').waitFor();
  expect(await api.panes.list({})).toHaveLength(1);

  // A read that was cut off must not pass for a project that can have no tasks.
  await page.bringToFront();
  await button(form, 'Close').click();
  await cutAt('"setup"', () => button(page, 'New').click());
  await setFields(form, { 'Runs in': 'attended' });
  await form.getByText('It starts at once').waitFor();
});

test('a cut during a save loses no edit, and one that arrived is not merged in twice', async () => {
  const paddock = createInstance();
  const file = join(paddock.project, 'a.txt');
  writeFileSync(file, 'one\n');
  const { page, cutAt } = await openCuttable(paddock);
  await page.keyboard.press('Control+Shift+O');
  await page.getByRole('option', { name: /a\.txt/ }).click();
  await page.locator('.cm-content:focus').waitFor();
  await page.keyboard.type('edited\n');
  const save = () => page.keyboard.press('Control+s');

  await cutAt('edited', save);
  await page.getByLabel('Close a.txt, which has unsaved edits').waitFor();
  await cutAt('edited', save, () => expect.poll(() => readFileSync(file, 'utf8')).toBe('edited\none\n'));
  await page.getByLabel('Close a.txt', { exact: true }).waitFor();
  expect(await page.locator('.cm-line').allTextContents()).toEqual(['edited', 'one', '']);
});
