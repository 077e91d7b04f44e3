import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, paneOn, runCommand, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

const shown = (page) => () =>
  page.locator('.pane').evaluateAll((panes) =>
    panes
      .map(({ ariaLabel }) => ariaLabel.slice(5))
      .sort()
      .join(' '),
  );

test('zoom, stack, fit all and undo keep the keyboard in the pane, and a second window follows', async () => {
  const paddock = createInstance();
  const a = await paddock.recorder('', '--name', 'a');
  for (const name of 'bc') await paddock.recorder('', '--name', name);
  const page = await openWeb(paddock);
  const other = await openWeb(paddock, { viewport: { width: 1500, height: 950 } });
  const press = async (key) => {
    await paneOn(page, a).inControl();
    await page.keyboard.press(key);
  };
  await paneOn(page, a).click();

  await page.keyboard.press('Control+Shift+Enter');
  await expect.poll(shown(page)).toBe('a');
  await expect.poll(async () => (await paddock.pane(a)).cols).toBeGreaterThan(130);
  await press('1');
  await page.keyboard.press('Control+Shift+Enter');
  await expect.poll(shown(page)).toBe('a b c');

  const groups = (page) => () => page.locator('.dv-groupview').count();
  for (const [command, count, key] of [
    ['stack this pane', 2, '2'],
    ['fit all', 3, '3'],
    ['undo the layout', 2, '4'],
    ['undo the layout', 3, '5'],
  ]) {
    await runCommand(page, command);
    await expect.poll(groups(page)).toBe(count);
    await expect.poll(groups(other)).toBe(count);
    await press(key);
  }
  await expect.poll(a.received).toBe('12345');
  await expect.poll(shown(other)).toBe('a b c');
});

test('windows of different sizes agree on a split and on a new pane, and opening Files saves nothing', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const first = await paddock.recorder();
  const [page, small] = [await openWeb(paddock), await openWeb(paddock, { viewport: { width: 900, height: 600 } })];
  const tabs = (page) => () =>
    page.locator('.dv-groupview').evaluateAll((groups) => groups.map((group) => group.querySelectorAll('.tab').length));
  const saved = () => Object.values(panes.client.getSnapshot().state.workspaces)[0].layout;
  await paneOn(small, first).shows('ready');
  await paneOn(page, first).click();
  await page.keyboard.press('Control+Shift+D');
  for (const window of [small, page]) await expect.poll(tabs(window)).toEqual([1, 1]);

  await paddock.recorder();
  await expect.poll(() => Object.keys(saved().dock.panels)).toHaveLength(3);
  await expect.poll(async () => `${await tabs(page)()}` === `${await tabs(small)()}`).toBe(true);
  await small.close();

  await runCommand(page, 'fit all');
  await expect.poll(() => saved().changes).toBe(2);
  const before = saved();
  await runCommand(page, 'show or hide files');
  await page.getByText('No file is open').waitFor();
  await paneOn(page, first).click();
  await page.reload();
  await paneOn(page, first).shows('ready');
  expect(saved()).toEqual(before);
});

test('a pane pops out to a window, takes keys and opens links there, and merges back', async () => {
  const paddock = createInstance();
  mkdirSync(join(paddock.project, '[id]'));
  writeFileSync(join(paddock.project, '[id]/a.ts'), 'one\ntwo\n');
  const recorder = await paddock.recorder('[id]/a.ts(2,1) ');
  const page = await openWeb(paddock);
  const popOut = async () => {
    const opened = page.context().waitForEvent('page');
    await paneOn(page, recorder).tab.click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Pop out' }).click();
    await page.getByText('is in its own window').waitFor();
    return opened;
  };

  const popout = await popOut();
  await paneOn(popout, recorder).inControl();
  await popout.keyboard.type('out ');
  await expect.poll(recorder.received).toBe('out ');
  await popout.mouse.move(...(await paneOn(popout, recorder).cell(3, 0)));
  await popout.getByTitle('-click to open').waitFor();
  await popout.keyboard.down('Control');
  await popout.mouse.click(...(await paneOn(popout, recorder).cell(3, 0)));
  await popout.keyboard.up('Control');
  await popout.locator('.cm-activeLine', { hasText: 'two' }).waitFor();
  await audit(popout, 'popout-file');
  await page.reload();
  await button(page, 'Merge back').click();
  await expect.poll(() => popout.isClosed()).toBe(true);
  await paneOn(page, recorder).shows('ready');
  await page.keyboard.type('merged ');

  await (await popOut()).close();
  await paneOn(page, recorder).click();
  await page.keyboard.type('back');
  await expect.poll(recorder.received).toBe('out merged back');
});

test('a pane that a larger window has sized is scaled to fit, until this one takes control', async () => {
  const paddock = createInstance();
  const large = await paddock.script('printf ready; sleep 600', '--size', '170x50');
  const page = await openWeb(paddock);
  const pane = paneOn(page, large);
  await pane.shows('ready');
  const overflow = (frame) => [frame.scrollWidth - frame.offsetWidth, frame.scrollHeight - frame.offsetHeight];
  await expect.poll(() => pane.region.locator('.screen').evaluate(overflow)).toEqual([0, 0]);
  expect(await pane.lines()).toHaveLength(50);
  await pane.click();
  await expect
    .poll(() => pane.region.locator('.xterm-rows').evaluate((rows) => getComputedStyle(rows).fontSize))
    .toBe('13.36px');
});

test('switching among 30 panes in 6 workspaces shows no blank frame, also on a first visit', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  for (let count = 0; count < 30; count++) {
    const cwd = count < 5 ? paddock.project : join(paddock.home, `w${Math.floor(count / 5)}`);
    mkdirSync(cwd, { recursive: true });
    const pane = await panes.client.api.panes.create({
      cwd,
      args: ['sh', '-c', 'seq 300; exec sleep 600'],
      env: paddock.env,
    });
    await panes.client.api.panes.wait({ pane: pane.id, until: { text: '300' } });
  }
  const page = await openWeb(paddock, undefined, async (page) =>
    page.addInitScript(() => {
      window.drawn = 0;
      const count = ({ removedNodes }) => [...removedNodes].filter(({ className }) => className === 'wings').length;
      new MutationObserver((changes) => {
        for (const change of changes) window.drawn += count(change);
      }).observe(document, { childList: true, subtree: true });
    }),
  );
  await expect.poll(() => page.evaluate(() => window.drawn)).toBeGreaterThanOrEqual(26);
  await expect.poll(() => page.locator('.pane .xterm-rows', { hasText: '300' }).count()).toBe(4);

  const { frames, blank } = await page.evaluate(async () => {
    const seen = { frames: 0, blank: 0 };
    // A ResizeObserver runs after every animation callback of its frame, just before the paint.
    const painted = () =>
      new Promise((resolve) => {
        const observer = new ResizeObserver(() => {
          const screens = [...document.querySelectorAll('.pane')].map((pane) =>
            pane.querySelector('.xterm-rows')?.textContent.trim(),
          );
          seen.frames++;
          if (screens.length < 4 || screens.some((text) => !text)) seen.blank++;
          observer.disconnect();
          setTimeout(resolve);
        });
        observer.observe(document.body);
      });
    for (const row of document.querySelectorAll('.pane-row')) {
      row.click();
      for (let frame = 0; frame < 4; frame++) await painted();
    }
    return seen;
  });
  expect({ frames, blank }).toEqual({ frames: 120, blank: 0 });
});

test('a hidden terminal past the memory limit gives up its history, and has it again when shown', async () => {
  const paddock = createInstance();
  const wide = await paddock.script('seq 11000; read line; echo later; sleep 600', '--size', '1000x20');
  const elsewhere = await paddock.script('sleep 600', '--cwd', paddock.home);
  const closed = [];
  const page = await openWeb(paddock, undefined, (page) =>
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => /"views","close"/.test(payload) && closed.push(payload)),
    ),
  );
  const pane = paneOn(page, wide);
  await pane.shows('11000');
  // The picture of the other pane closes one view.
  await expect.poll(() => closed.length).toBe(1);
  await paneOn(page, elsewhere).row.click();
  await expect.poll(() => closed.length).toBe(2);

  await paddock.ok('keys', wide.id, 'Enter');
  await pane.row.click();
  await pane.shows('later');
  await page.keyboard.press('Control+Shift+F');
  await page.keyboard.type('2345');
  await expect.poll(() => page.keyboard.press('Enter').then(pane.text)).toContain('2345\n2346');
});
