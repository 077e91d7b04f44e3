import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { button, openWeb, paneOn, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

const boxes = (page) =>
  page.locator('.pane').evaluateAll((panes) =>
    panes.map((pane) => {
      const { x, y, width, height } = pane.getBoundingClientRect();
      return { name: pane.ariaLabel.replace('Pane ', ''), x, y, width, height };
    }),
  );

test('splits and a dragged divider come back after a reload, without a pane that closed meanwhile', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const page = await openWeb(paddock);
  const launched = async (count) => {
    await expect.poll(() => panes.all().length).toBe(count);
    await paneOn(page, panes.all().at(-1)).inControl();
  };
  await button(page.locator('header'), 'Launch Shell').click();
  await launched(1);
  await button(page, 'Split right').click();
  await launched(2);
  await page.keyboard.press('Control+Shift+S');
  await launched(3);

  const [left, top, bottom] = await boxes(page);
  expect([top.x, bottom.x]).toEqual([left.x + left.width, left.x + left.width]);
  expect(bottom.y).toBeGreaterThan(top.y + top.height);

  await page.mouse.move(top.x, 300);
  await page.mouse.down();
  await page.mouse.move(top.x - 200, 300, { steps: 4 });
  await page.mouse.up();
  const arranged = await boxes(page);
  expect(arranged[0].width).toBe(left.width - 200);
  const savedWidth = () =>
    Object.values(panes.client.getSnapshot().state.workspaces)[0].layout?.dock.grid.root.data[0].size;
  await expect.poll(savedWidth).toBe(arranged[0].width);

  await page.reload();
  await expect.poll(() => boxes(page)).toEqual(arranged);

  const address = page.url();
  await page.goto('about:blank');
  await paddock.ok('stop', bottom.name, '--yes');
  await page.goto(address);
  await expect.poll(() => boxes(page)).toEqual([arranged[0], { ...arranged[1], height: left.height }]);
});

test('a dragged tab joins another pane, and the keyboard stays put when a neighbour closes or starts slowly', async () => {
  const paddock = createInstance();
  const gate = join(paddock.root, 'gate');
  writeFileSync(join(paddock.home, '.profile'), `until [ -e ${gate} ]; do sleep 0.05; done`);
  const [first, second, third] = [await paddock.recorder(), await paddock.recorder(), await paddock.recorder()];
  const page = await openWeb(paddock);
  const shown = async () => (await boxes(page)).map(({ name }) => name);
  await expect.poll(shown).toEqual([first.name, third.name, second.name]);

  await paneOn(page, third).click();
  await page.keyboard.press('Control+Shift+F');
  await page.keyboard.type('ready');
  await paddock.ok('stop', third.id, '--yes');
  await expect.poll(shown).toEqual([first.name, second.name]);
  await paneOn(page, second).dragOnto(paneOn(page, first));
  await expect.poll(shown).toEqual([second.name]);
  await paneOn(page, second).shows('ready');

  await paneOn(page, second).click();
  await page.keyboard.press('Control+Shift+S');
  await page.keyboard.type('meant for the new pane');
  await page.getByText('Starting…').waitFor();
  await paneOn(page, first).tab.getByText(first.name).click();
  await paneOn(page, first).inControl();
  writeFileSync(gate, '');
  await expect.poll(shown).toHaveLength(2);
  await page.keyboard.press('a');
  await paddock.ok('stop', (await shown())[1], '--yes');
  await expect.poll(shown).toEqual([first.name]);
  await page.keyboard.press('b');
  await expect.poll(first.received).toBe('ab');
  expect(second.received()).toBe('');
});

test('thirty panes from elsewhere appear as four stacks, and no key of the user goes astray', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock);
  await paneOn(page, recorder).click();

  for (let count = 2; count <= 30; count++) {
    await panes.client.api.panes.create({ cwd: paddock.project, args: ['sleep', '600'], env: paddock.env });
    await expect.poll(() => page.locator('.dv-tab').count()).toBe(count);
    await page.keyboard.press('x');
  }
  await expect.poll(recorder.received).toBe('x'.repeat(29));
  const shown = await boxes(page);
  expect(shown).toHaveLength(4);
  for (const { width, height } of shown) expect([width > 500, height > 300]).toEqual([true, true]);

  const last = paneOn(page, panes.all().at(-1));
  await last.row.click();
  await last.inControl();
});

test('a window dragged through 40 widths resizes the pane only when it pauses, and ends at the right size', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const shell = await paddock.json('new');
  const page = await openWeb(paddock);
  const pane = paneOn(page, shell);
  await pane.click();
  const before = await paddock.pane(shell);
  const widths = new Set();
  panes.client.subscribe(() => widths.add(panes(shell).cols));

  // A busy machine can stall the drag. Each stall is a pause, and earns a resize.
  let pauses = 0;
  for (let step = 1; step <= 40; step++) {
    const start = performance.now();
    await page.setViewportSize({ width: 1440 - 8 * step, height: 900 });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    if (performance.now() - start > 70) pauses++;
  }
  await expect.poll(() => panes(shell).cols).toBe(before.cols - 40);
  widths.delete(before.cols);
  expect(widths.size).toBeLessThanOrEqual(2 + pauses);
  await pane.run('stty size');
  await pane.shows(`${before.rows} ${before.cols - 40}`);
  const scrollBars = (frame) => [frame.offsetWidth - frame.clientWidth, frame.offsetHeight - frame.clientHeight];
  expect(await pane.region.locator('.screen').evaluate(scrollBars)).toEqual([0, 0]);
});

test('the keyboard alone moves between panes and the sidebar, and no shortcut reaches a program', async () => {
  const paddock = createInstance();
  const [first, second] = [await paddock.recorder(), await paddock.recorder()];
  const page = await openWeb(paddock);
  await paneOn(page, second).shows('ready');

  await page.keyboard.press('Control+Shift+]');
  await paneOn(page, second).inControl();
  const needed = ['Control+b', 'Control+c', 'Control+d', 'Control+f', 'Control+s', 'Control+v', 'Tab', 'Escape'];
  for (const key of needed) await page.keyboard.press(key);

  await page.keyboard.press('Control+Shift+A');
  await page.keyboard.press('Control+Shift+B');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await paneOn(page, first).inControl();
  await page.keyboard.press('a');

  await expect.poll(first.received).toBe('a');
  await expect.poll(second.received).toBe('\x02\x03\x04\x06\x13\x16\t\x1b');
});
