import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, PHONE, paneOn, runCommand, test, watchPanes } from '../../rig/browser.ts';
import { createInstance } from '../../rig/instance.ts';
import { reboot } from '../../rig/reboot.ts';
import { standIn } from '../../rig/web-agents.ts';

test('after a reboot, panes come alive in their places, and a closed one is reopened', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const shells = [await paddock.json('new', '--name', 'one'), await paddock.json('new', '--name', 'two')];
  const agent = await standIn(paddock, panes.client, 'worker');
  await paddock.ok('send', 'one', 'echo "before $((6 * 7))"', '--enter');
  await paddock.waitForText(shells[0], 'before 42');
  await reboot(paddock);
  rmSync(join(paddock.bin, 'claude'));

  const page = await openWeb(paddock);
  const [one, two] = shells.map((shell) => paneOn(page, shell));
  await page.getByText('3 panes ended when the machine went down').waitFor();
  await one.shows('before 42');
  // The offer takes a row of the window while it shows, so heights are compared with each other.
  const places = async () => {
    const boxes = await Promise.all([one, two].map(({ region }) => region.boundingBox()));
    return boxes.map(({ height, ...box }) => ({ ...box, share: (height / boxes[1].height).toFixed(1) }));
  };
  const before = await places();
  await audit(page, 'restore-offer');
  await button(page, 'Restore one').click();
  await one.inControl();
  await one.run('echo "after $((6 * 8))"');
  await one.shows('after 48');

  await button(page, 'Restore…').click();
  await page.getByRole('dialog').getByText('A shell in').waitFor();
  await audit(page, 'restore-plan');
  const phone = await openWeb(paddock, { ...PHONE, colorScheme: 'light' });
  await button(phone, 'Restore…').click();
  await phone.getByText('A shell in').waitFor();
  await audit(phone, 'restore-phone');
  await phone.close();
  await button(page, 'Restore all').click();
  await page.getByText('1 pane did not come back').waitFor();
  expect(await page.getByRole('dialog').getByRole('listitem').textContent()).toMatch(/^worker.*claude/);
  await audit(page, 'restore-failed');
  await button(page, "Don't restore").click();
  await expect.poll(() => panes(agent).restorable).toBe(false);
  await page.locator('.restore-offer').waitFor({ state: 'detached' });
  await two.click();
  await two.run('echo "again $((6 * 9))"');
  await two.shows('again 54');
  expect(await places()).toEqual(before);

  await paddock.ok('stop', 'two', '--yes');
  await two.region.waitFor({ state: 'detached' });
  await runCommand(page, 'reopen');
  await two.inControl();
});
