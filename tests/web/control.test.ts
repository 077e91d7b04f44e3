import { expect } from 'vitest';
import { button, openWeb, PHONE, paneOn, setHidden, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

test('a click takes control, and leaving the pane or hiding the tab releases it', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  const holder = () => panes(recorder).control?.label ?? null;

  await pane.shows('ready');
  expect(holder()).toBeNull();
  await pane.click();
  await expect.poll(holder).toBe('Chrome on Linux');
  await page.getByRole('heading', { name: 'project' }).click();
  await expect.poll(holder).toBeNull();
  await pane.click();
  await expect.poll(holder).toBe('Chrome on Linux');
  await setHidden(page, true);
  await expect.poll(holder).toBeNull();
  await setHidden(page, false);
  await expect.poll(holder).toBe('Chrome on Linux');
});

test('a second browser is told who holds control, its keys are dropped, and it can take control', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const [first, second] = [await openWeb(paddock), await openWeb(paddock)];
  const [onFirst, onSecond] = [paneOn(first, recorder), paneOn(second, recorder)];
  await onFirst.click();
  await first.keyboard.type('one ');

  await onSecond.region.click();
  await second.keyboard.type('lost ');
  await second.getByText('Held by Chrome on Linux').waitFor();
  await second.getByText('Not sent: you do not have control.').waitFor();
  await button(second, 'Take control').click();
  await onSecond.inControl();
  await second.keyboard.type('two ');
  await expect.poll(recorder.received).toBe('one two ');

  await first.getByText('Held by Chrome on Linux').waitFor();
  await first.keyboard.type('lost ');
  await second.close();
  await onFirst.inControl();
  await onFirst.click();
  await first.keyboard.type('three');
  await expect.poll(recorder.received).toBe('one two three');
});

test('typing goes on after kill -9 of the server, and keys typed meanwhile are never sent', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  await pane.click();
  await page.keyboard.type('before ');
  await expect.poll(recorder.received).toBe('before ');

  // The keeper would bring a server back before a key could be typed.
  const { pid, keeperPid } = await paddock.status();
  process.kill(keeperPid, 'SIGSTOP');
  try {
    process.kill(pid, 'SIGKILL');
    await page.getByRole('alert').getByText('Not connected.').waitFor();
    await page.keyboard.type('offline ');
    await page.getByText('Not sent: there is no connection.').waitFor();
    await pane.shows('ready');
  } finally {
    process.kill(keeperPid, 'SIGCONT');
  }

  await pane.inControl();
  await pane.click();
  await page.keyboard.type('after');
  await expect.poll(recorder.received).toBe('before after');
  expect(await page.getByText('Not connected.').count()).toBe(0);
});

test('a program hears of focus when control comes and goes, and never from a replay', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder('\\033[?1004h');
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  await pane.shows('ready');
  await pane.click();
  const { length } = await pane.lines();
  await page.setViewportSize({ width: 1000, height: 600 });
  await expect.poll(async () => (await pane.lines()).length).toBeLessThan(length);
  await page.keyboard.press('a');
  await page.getByRole('heading', { name: 'project' }).click();
  await expect.poll(recorder.received).toBe('\x1b[Ia\x1b[O');
});

test('a 50 × 30 phone sizes a pane that a desktop shows at 160 × 40 only while it has control', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const recorder = await paddock.recorder();
  const size = () => `${panes(recorder).cols}x${panes(recorder).rows}`;
  const desktop = await openWeb(paddock, { viewport: { width: 1580, height: 832 } });
  await paneOn(desktop, recorder).click();
  await expect.poll(size).toBe('160x40');
  await desktop.getByRole('heading', { name: 'project' }).click();
  await expect.poll(() => panes(recorder).control).toBeNull();
  const seen = new Set();
  panes.client.subscribe(() => seen.add(`${size()} ${panes(recorder).control?.label ?? 'free'}`));

  const phone = await openWeb(paddock, { ...PHONE, viewport: { width: 428, height: 798 } });
  const pane = paneOn(phone, recorder);
  await pane.row.tap();
  await pane.shows('ready');
  await pane.region.tap();
  expect(await pane.lines()).toHaveLength(40);
  await paddock.ok('send', recorder.id, 'free ');
  expect([...seen].filter((state) => state !== '160x40 free')).toEqual([]);

  await button(phone, 'Take control').tap();
  await pane.inControl();
  await expect.poll(size).toBe('50x30');
  await phone.keyboard.type('phone');
  await expect.poll(recorder.received).toBe('free phone');
  await button(phone, 'Release').tap();
  await expect.poll(size).toBe('160x40');
});

test('a phone shows one pane at a time, pans one that is too large, and launches', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  await paddock.recorder();
  const large = await paddock.script('seq 200; sleep 600', '--size', '160x80');
  const page = await openWeb(paddock, PHONE);
  const pane = paneOn(page, large);
  await pane.row.tap();
  await pane.shows('200');
  expect(await page.locator('.pane').count()).toBe(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const screen = pane.region.locator('.screen');
  await expect.poll(() => screen.evaluate((frame) => frame.scrollTop)).toBeGreaterThan(200);
  const touch = await page.context().newCDPSession(page);
  for (const [type, x] of [
    ['touchStart', 300],
    ['touchMove', 250],
    ['touchMove', 100],
  ]) {
    await touch.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x, y: 400 }] });
  }
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await expect.poll(() => screen.evaluate((frame) => frame.scrollLeft)).toBe(200);
  expect(panes(large)).toMatchObject({ cols: 160, control: null });

  await button(page, 'Launch').tap();
  await page.getByRole('menuitem', { name: 'Shell' }).tap();
  await expect.poll(() => panes.all().length).toBe(3);
  await paneOn(page, panes.all().at(-1)).inControl();
  expect(panes.all().at(-1).cols).toBe(45);
});
