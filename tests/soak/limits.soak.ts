// Each limit of docs/reference/cli.md, reached and then passed, by a server whose memory is capped.

import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { mapFewAtOnce } from '../../src/platform/concurrency.ts';
import { LIMITS } from '../../src/protocol/limits.ts';
import { initRepository, write } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { testWith } from '../rig/programs.ts';
import { startStandIn } from '../rig/stand-in.ts';

const CAP_BYTES = 2 ** 30;

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const refused = (work, cause) => expect(work).rejects.toThrow(cause);

/** The server that starts the test must also end it. */
const limitTest = (name, body) =>
  testWith('prlimit')(name, { timeout: 600_000 }, async () => {
    const instance = createInstance({ config: '[tasks]\nlimit = 0\n' });
    initRepository(instance.project, { 'a.txt': 'a\n' });
    const { api } = await instance.client();
    const { pid } = await instance.status();
    execFileSync('prlimit', [`--pid=${pid}`, `--data=${CAP_BYTES}`]);
    await body({ instance, api, launch: { cwd: instance.project, env: instance.env } });
    expect(await instance.status()).toMatchObject({ pid });
    console.log(`${name}: at most ${/VmHWM:\s*(.*)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]}`);
  });

limitTest('1,000 panes', async ({ instance, api, launch }) => {
  const args = ['sh', '-c', 'seq 100; exec cat'];
  await mapFewAtOnce(upTo(LIMITS.panes), (index) => api.panes.create({ ...launch, args, name: `pane-${index}` }));
  await refused(api.panes.create({ ...launch, args }), 'limit');
  await api.panes.send({ pane: 'pane-999', bytes: Buffer.from('still here') });
  await instance.waitForText({ id: 'pane-999' }, 'still here');
});

limitTest('a pane of 1,000 × 500 cells with full scrollback', async ({ instance, api, launch }) => {
  const args = ['sh', '-c', 'seq -f %01000g 12000; echo end; exec cat'];
  const pane = await api.panes.create({ ...launch, args, size: { cols: LIMITS.cols, rows: LIMITS.rows } });
  await instance.waitForText(pane, 'end');
  const lines = (await instance.read(pane, '--history')).trim().split('\n').slice(-10_001, -1);
  expect(lines.map(Number)).toEqual(upTo(10_000).map((index) => index + 2001));
  await refused(api.panes.create({ ...launch, size: { cols: LIMITS.cols, rows: LIMITS.rows + 1 } }), 'limit');
});

limitTest('a paste, an upload and a file of 16 MB', async ({ instance, api }) => {
  const [bytes, more] = [0, 1].map((extra) => Buffer.alloc(LIMITS.pasteBytes + extra, 'x'));
  const { id: pane, workspace, received } = await instance.recorder();
  await api.panes.send({ pane, bytes });
  await expect.poll(() => received().length, { timeout: 120_000, interval: 500 }).toBe(bytes.length);
  await refused(api.panes.send({ pane, bytes: more }), '16 MB');

  await api.panes.takeControl({ pane });
  expect(statSync((await api.panes.upload({ pane, name: 'x', bytes })).path).size).toBe(bytes.length);
  await refused(api.panes.upload({ pane, name: 'x', bytes: more }), '16 MB');

  write(instance.project, { fits: bytes, over: more });
  expect((await api.files.read({ workspace, path: 'fits' })).text).toHaveLength(bytes.length);
  expect(await api.files.read({ workspace, path: 'over' })).toMatchObject({ kind: 'too-large' });
});

limitTest('a diff of 16 MB', async ({ instance, api }) => {
  const lines = (count) => `${'x'.repeat(98)}\n`.repeat(count);
  write(instance.project, { fits: lines(167_000), over: lines(168_000) });
  const diffOf = (path) => api.review.diff({ checkout: instance.project, scope: 'uncommitted', paths: [path] });
  expect((await diffOf('fits')).bytes.length).toBeGreaterThan(16_700_000);
  expect(await diffOf('over')).toMatchObject({ tooLarge: true });
});

limitTest('100 queued prompts of 16 MB in all', async ({ instance, api }) => {
  const agent = await startStandIn(instance);
  await agent.report('working');
  const submit = (length) => api.prompts.submit({ pane: agent.id, bytes: Buffer.alloc(length, 'x') });
  for (const _ of upTo(99)) expect(await submit(160_000)).toMatchObject({ queued: true });
  await refused(submit(2 ** 20), '16 MB');
  await submit(1);
  await refused(submit(1), 'limit of 100');
});

limitTest('10,000 tasks, one in ten with a prompt of 100 KB', async ({ instance, api }) => {
  const create = (title, length) =>
    api.tasks.create({ path: instance.project, title, prompt: 'x'.repeat(length), args: ['true'] });
  await refused(create('Long', 100_001), '100 KB');
  await mapFewAtOnce(upTo(10_000), (index) => create(`Chore ${index}`, index % 10 ? 100 : 100_000));
  await refused(create('One more', 1), '10,000 tasks');
  expect(await instance.json('task', 'ls')).toHaveLength(10_000);
});
