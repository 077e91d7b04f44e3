import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serviceFor } from '../../src/platform/service.ts';
import { createInstance } from '../rig/instance.ts';
import { startUserManager, systemdTest } from '../rig/systemd.ts';

systemdTest('under the service, panes outlast a crash, a reload and a restart of it', async () => {
  const manager = await startUserManager();
  const instance = createInstance({ ...manager, env: { XDG_CONFIG_HOME: `/run/user/${manager.uid}/.config` } });
  const [enter, ...words] = manager.through;
  const systemctl = (...args) =>
    execFileSync(enter, [...words, 'systemctl', '--user', ...args], { cwd: '/', encoding: 'utf8' });
  const [unit] = /\/\S+paddock\.service/.exec(await instance.ok('service', 'install'));
  const pane = await instance.script('exec cat');
  expect(readFileSync(`/proc/${pane.pid}/cgroup`, 'utf8')).toContain('paddock.service');
  await instance.kill();
  for (const how of ['reload', 'restart']) systemctl(how, 'paddock.service');
  expect(systemctl('is-active', 'paddock.service')).toBe('active\n');
  await instance.ok('service', 'uninstall');
  await instance.ok('send', pane.id, 'alive', '--enter');
  await instance.waitForText(pane, 'alive');
  expect([existsSync(unit), (await instance.pane(pane)).exitCode]).toEqual([false, null]);
});

test('odd paths stay words in a unit and in a launchd agent', () => {
  const wanted = {
    command: ['/n o/de', '/a&<b>/100%$x"/paddock.js'],
    env: { HOME: '/h', PADDOCK_HOME: '/p 5%' },
    uid: 501,
  };
  const [unit, agent] = ['linux', 'darwin'].map((platform) => serviceFor({ ...wanted, platform }).text);
  expect(unit).toContain('ExecStart="/n o/de" "/a&<b>/100%%$$x\\"/paddock.js" server start\n');
  expect(unit).toContain('Environment="PADDOCK_HOME=/p 5%%"');
  expect(agent).toContain('<string>/a&#38;&#60;b&#62;/100%$x"/paddock.js</string><string>server</string>');
});
