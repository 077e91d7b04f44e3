import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createInstance, isAlive } from './rig/instance.ts';
import { startStandIn } from './rig/stand-in.ts';

const linesOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);

test('the notify command gets each item once, whether it came before, during or after a restart', async () => {
  const notify = 'echo "$FROM_LOGIN" > login; cat >> heard; [ ! -e down ] || { echo no route >&2; exit 7; }';
  const instance = createInstance({ config: `\ufeffnotify = '''${notify}'''\r\n` });
  writeFileSync(join(instance.home, '.profile'), 'export FROM_LOGIN=yes\n');
  const heard = () => linesOf(join(instance.home, 'heard')).map((line) => JSON.parse(line));
  const client = await instance.client();
  const [ada, secret, muted, pending, away] = await Promise.all(
    [['ada'], ['secret', '--private'], ['muted'], ['pending'], ['away']].map((words) =>
      startStandIn(instance, { options: ['--name', ...words] }),
    ),
  );
  await client.api.inbox.mute({ pane: muted.id, muted: true });
  await muted.report('done');
  const text = `"; touch injected; $(touch injected) é`;
  await ada.report('blocked', { kind: 'permission', message: text });
  await secret.report('blocked', { kind: 'question', message: 'The password?' });
  const item = (await client.api.inbox.list({})).find(({ pane }) => pane === ada.id);
  await expect.poll(heard).toHaveLength(2);
  expect(heard()).toContainEqual({ ...item, text, title: 'ada needs permission · project', host: null });
  expect(heard()).toContainEqual(expect.objectContaining({ pane: secret.id, text: '' }));
  expect([linesOf(join(instance.home, 'login')), existsSync(join(instance.home, 'injected'))]).toEqual([
    ['yes'],
    false,
  ]);
  expect(client.getSnapshot().state.settings.user).not.toHaveProperty('notify');

  writeFileSync(join(instance.home, 'down'), '');
  await pending.report('done');
  const { pid } = await instance.status();
  process.kill(pid, 'SIGKILL');
  away.say('\x1b]7501;state=done:app=claude-code\x07');
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect.poll(() => heard().length).toBeGreaterThan(3);
  await expect
    .poll(() => client.getSnapshot().state.problems.notify?.message)
    .toBe('The notify command in config.toml failed: it ended with code 7: no route');
  expect(
    heard()
      .map(({ pane }) => pane)
      .sort(),
  ).toEqual([ada, secret, pending, away].map(({ id }) => id).sort());
});
