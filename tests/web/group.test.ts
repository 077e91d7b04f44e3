import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectMcp, createGroup } from '../groups/rig.ts';
import { audit, button, cardOf, openWeb, PHONE, paneOn, runCommand, setHidden, test } from '../rig/browser.ts';
import { createProject } from '../tui/rig.ts';

/** Records the procedures that a page calls, as in `mail.read`. */
const recording = (calls) => (page) =>
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) =>
      calls.push(/"path":\["(\w+)","(\w+)"/.exec(`${payload}`)?.slice(1).join('.')),
    ),
  );
const reads = (locator, pattern) => expect.poll(() => locator.textContent()).toMatch(pattern);

test('a group is started, given a worker, refused another, paused and stopped', async () => {
  const paddock = createProject();
  writeFileSync(join(paddock.project, 'paddock.toml'), '[group]\nworkers = 1\npids = 99999\n');
  const page = await openWeb(paddock);
  const dialog = page.getByRole('dialog');
  const start = async (what, name) => {
    await button(page, what).click();
    await dialog.getByLabel('Name').fill(name);
    await button(dialog, 'Start').click();
  };
  await runCommand(page, 'Group and mail');
  await button(page, 'Start a group').waitFor();
  await audit(page, 'group-empty');
  await start('Start a group', 'boss');
  await start('Start a worker', 'helper');
  const group = page.getByRole('region', { name: 'Group', exact: true });
  await reads(group, /1 of 1 active.*8192 of 8192 MB reserved.*did not get the pids.*helper.*4096 MB.*\d MB\d+%/);
  await start('Start a worker', 'extra');
  await reads(dialog.getByRole('alert'), /allows 1 active worker/);
  await audit(page, 'group-refused');
  await button(dialog, 'Cancel').click();

  await button(group, 'Pause').click();
  const helper = paneOn(page, { name: 'helper' });
  await reads(helper.row, /paused/);
  await helper.row.click();
  await reads(helper.region, /Paused with its group.*\d+ MB · \d+%/);
  await audit(page, 'group-paused');
  await button(helper.region, 'Resume the group').click();
  await expect.poll(() => helper.row.textContent()).not.toContain('paused');

  await button(page, 'Group and mail').click();
  await button(group, 'Stop').click();
  await button(dialog, 'Stop the group').click();
  await button(page, 'Start a group').click();
  expect(await paddock.json('ls')).toEqual([]);
  await dialog.getByLabel('Trust these grants').check();
  await audit(page, 'group-trust');
  await button(dialog, 'Start').click();
  await reads(group, /up to 99999/);
  await dialog.waitFor({ state: 'hidden' });

  await runCommand(page, 'Settings');
  await dialog.getByText('Claude Code').first().click();
  await dialog.getByRole('region', { name: 'Claude Code' }).getByLabel("Paddock's tools").click();
  await expect.poll(() => readFileSync(join(paddock.data, 'config.toml'), 'utf8')).toContain('mcp = true');
});

test('mail shows as envelopes until one is opened, and nothing is sampled out of sight', async () => {
  const paddock = await createGroup();
  const helper = await connectMcp(paddock, await paddock.worker('sleep 600', '--name', 'helper'));
  await helper.json('send_mail', { to: 'main', body: 'for the boss' });
  await helper.json('send_mail', { to: 'user', body: '<b>Which</b> colour?' });
  const calls = [];
  const page = await openWeb(paddock, { colorScheme: 'light' }, async (blank) => {
    recording(calls)(blank);
    await blank.clock.install();
  });
  await reads(paneOn(page, { name: 'helper' }).region, /\d+ MB · \d+%/);
  await button(page, 'Group and mail: 1 for you').click();
  await button(page, 'Inbox').click();
  await reads(cardOf(page, { name: 'helper' }), /has written to you.*Message 2/);
  await audit(page, 'inbox-mail-light');
  await button(cardOf(page, { name: 'helper' }), 'Open').click();
  const message = (id) => page.getByRole('listitem', { name: `Message ${id}` });
  await reads(message(1), /#1helpermainthread 1unacknowledged/);
  await page.getByRole('table', { name: 'Members' }).waitFor();
  expect(calls.filter((call) => call?.startsWith('mail.'))).toEqual([]);

  await message(2).getByRole('button').click();
  await reads(message(2), /<b>Which<\/b> colour\?/);
  await message(2).getByRole('textbox').fill('Blue');
  await page.keyboard.press('Enter');
  expect(await helper.json('wait_for_mail')).toMatchObject([{ from: 'user', body: 'Blue' }]);
  await reads(message(3), /userhelperthread 2/);
  await audit(page, 'group-mail-light');
  expect(await paddock.json('mail', 'ls', '--unacknowledged')).toHaveLength(3);
  await button(message(2), 'Acknowledge').click();
  await reads(message(2), /thread 2acknowledged/);
  await page.getByRole('textbox', { name: 'New message' }).fill('Carry on');
  await page.keyboard.press('Enter');
  await reads(message(4), /usermainthread 4/);

  await page.setViewportSize(PHONE.viewport);
  await button(page, 'Inbox and panes').click();
  await audit(page, 'group-phone-home');
  await button(page, 'Group and mail').click();
  await message(2).waitFor();
  await audit(page, 'group-phone');

  // A message that the page shows proves that all it sent before has been recorded.
  const samplesAfter = async (ms) => {
    await page.clock.runFor(ms);
    await message((await helper.json('send_mail', { to: 'main', body: 'tick' })).id).waitFor();
    return calls.filter((call) => call === 'groups.inspect' || call === 'panes.loads').length;
  };
  await setHidden(page, true);
  const before = await samplesAfter(0);
  expect(await samplesAfter(10_000)).toBe(before);
  await setHidden(page, false);
  expect(await samplesAfter(0)).toBeGreaterThan(before);
});
