import { expect } from 'vitest';
import { descendants, signal } from '../../src/platform/processes.ts';
import { button, cardOf, openWeb, PHONE, paneOn, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { standIn } from '../rig/web-agents.ts';

test('a phone answers from the inbox, then prompts and presses keys, and never sizes the pane', async () => {
  const paddock = createInstance();
  const client = await paddock.client();
  const ada = await standIn(paddock, client, 'ada');
  const sizes = new Set();
  client.subscribe(() => sizes.add(`${ada.now().cols}x${ada.now().rows}`));
  await ada.ask('make');
  const page = await openWeb(paddock, PHONE);
  await button(cardOf(page, ada), 'Allow').tap();
  await expect.poll(ada.received).toBe('1');
  await ada.print('\n');
  await ada.become('idle');

  await paneOn(page, ada).row.tap();
  await page.getByLabel('Prompt ada').fill('carry on');
  await page.goBack();
  await paneOn(page, ada).row.tap();
  await page.reload();
  await page.locator('.prompt-box [aria-disabled="false"]').waitFor();
  await button(page, 'Send to ada').tap();
  await expect.poll(ada.received).toBe('1\x1b[200~carry on\x1b[201~\r');
  await ada.become('working');
  await expect.poll(() => page.getByLabel('Prompt ada').inputValue()).toBe('');

  for (const key of ['Tab', 'Up', 'Ctrl', 'Ctrl+C', 'Esc']) await button(page, key).tap();
  await expect.poll(ada.received).toMatch(/carry on\x1b\[201~\r\t\x1b\[A\x03\x1b$/);
  expect([...sizes]).toEqual([`${ada.cols}x${ada.rows}`]);
});

test('a follow-up stays a prompt when its agent dies, and never reaches the shell', async () => {
  const paddock = createInstance();
  const ada = await standIn(paddock, await paddock.client(), 'ada');
  const page = await openWeb(paddock, PHONE);
  await paneOn(page, ada).row.tap();
  await page.getByLabel('Prompt ada').fill('touch ran');
  for (const { pid } of descendants(ada.pid)) signal(pid, 'SIGKILL');
  await expect.poll(ada.now).toMatchObject({ agent: null });
  await button(page, 'Send to ada').tap();
  await page.getByRole('alert').getByText('no agent runs there').waitFor();
  expect(await page.getByLabel('Prompt ada').inputValue()).toBe('touch ran');
  expect(await paddock.read(ada)).not.toContain('touch');
});

test('a tapped link shows its real address before it opens, and a line that is refused stays in the box', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder(
    '\\033]8;;http://127.0.0.1/real\\007a page\\033]8;;\\007 ',
    '--size',
    '40x20',
  );
  const page = await openWeb(paddock, PHONE);
  await page.evaluate(() => {
    window.open = (address) => Object.assign(window, { opened: address });
  });
  const pane = paneOn(page, recorder);
  await pane.row.tap();
  await pane.shows('a page');
  await page.touchscreen.tap(...(await pane.cell(2, 0)));
  await page.getByText('http://127.0.0.1/real').waitFor();
  await button(page, 'Open').tap();
  expect(await page.evaluate(() => window.opened)).toBe('http://127.0.0.1/real');

  await page.getByLabel('Send a line').fill('ls');
  await page.keyboard.press('Enter');
  await expect.poll(recorder.received).toBe('ls\r');

  await (await paddock.client()).api.panes.takeControl({ pane: recorder.id });
  await page.getByLabel('Send a line').fill('refused');
  await page.locator('.prompt-box [aria-disabled="false"]').waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('a test').waitFor();
  expect([await page.getByLabel('Send a line').inputValue(), recorder.received()]).toEqual(['refused', 'ls\r']);
});
