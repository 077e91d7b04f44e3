import { expect, test } from 'vitest';
import { connectMcp } from '../groups/rig.ts';
import { openWithMain, startWorker } from './rig.ts';

test('the panel shows envelopes, reads a body when asked, replies, and pauses and stops the group', async () => {
  const { instance, tui } = await openWithMain();
  const helper = await connectMcp(instance, await startWorker(instance, 'helper'));
  await helper.json('send_mail', { to: 'main', body: 'for the boss' });
  await helper.json('send_mail', { to: 'user', body: 'which \x1b[2Jcolour?' });
  const shows = (pattern) => expect.poll(tui.text).toMatch(pattern);
  await shows(/1 mail for you.*#2 helper > user +unack.*#1 helper > main/s);

  tui.command('g');
  await shows(/1 of 12 active.*8192 of 53248 MB reserved.*helper .* [1-9]\d* MB of 4096 MB +\d+% CPU/s);
  expect(tui.text()).not.toContain('colour');
  tui.type('\r');
  await tui.shows('which \\u{1b}[2Jcolour?');
  tui.type('rblue\r');
  expect(await helper.json('wait_for_mail')).toMatchObject([{ from: 'user', body: 'blue' }]);
  expect(await instance.json('mail', 'ls', '--unacknowledged')).toHaveLength(3);
  await tui.shows('a acknowledge');
  tui.type('aq');
  await shows(/#3 user > helper +thread 2 +unacknowledged.*#2 helper > user +thread 2 +acknowledged/s);

  tui.type('p');
  await shows(/Group g\w+, paused.*helper +paused/s);
  tui.type('p');
  await shows(/Group g\w+, running/);
  tui.type('S\r');
  await tui.shows('Nothing was stopped.');
  expect(await instance.json('ls')).toHaveLength(2);
  tui.type('Sstop\r');
  await expect.poll(instance.panes).toEqual([]);
});
