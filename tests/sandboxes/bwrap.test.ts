import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { descendants, processes, signal } from '../../src/platform/processes.ts';
import { write } from '../rig/git.ts';
import { isAlive } from '../rig/instance.ts';
import { NOBODY, OTHER_USER } from '../rig/other-user.ts';
import { findProgram, testUnless } from '../rig/programs.ts';
import { createTaskInstance, startSite, startUpstreamProxy } from '../rig/tasks.ts';
import { sandboxSuite } from './suite.ts';

const missing = ['bwrap', 'curl'].filter((program) => !findProgram(program));
const root = process.getuid() === 0;

describe('as root', () => sandboxSuite(testUnless([...missing, ...(root ? [] : ['root'])]), 'bwrap'));

describe('as an unprivileged user', () =>
  sandboxSuite(testUnless([...missing, ...(root ? OTHER_USER : [])]), 'bwrap', {
    options: () => (root ? { uid: NOBODY } : {}),
    limited: root ? { memory: false, pids: false } : null,
  }));

testUnless(missing)("the toolchains on the user's PATH run, read-only, without what lies beside them", async () => {
  const instance = createTaskInstance('bwrap');
  const { home } = instance;
  write(home, {
    '.tool/lib/words': 'from its library',
    '.tool/bin/.keep': '',
    '.tool/credentials': 'secret',
    '.local/bin/.keep': '',
    '.local/share/app/token': 'secret',
    '.local/share/app/1.0/.keep': '',
  });
  writeFileSync(join(home, '.tool/bin/tool'), `#!/bin/sh\ncat ${home}/.tool/lib/words; echo\n`, { mode: 0o755 });
  writeFileSync(join(home, '.local/share/app/1.0/app'), '#!/bin/sh\necho linked\n', { mode: 0o755 });
  symlinkSync('../share/app/1.0/app', join(home, '.local/bin/app'));
  const script = `tool; app; node -p 6*7; cat ${home}/.tool/credentials ${home}/.local/share/app/token 2>&1 | grep -c 'No such'; touch ${home}/.tool/bin/x 2>&1 | grep -c Read-only`;
  const env = { PATH: `${home}/.tool/bin:${home}/.local/bin:${instance.env.PATH}` };
  const task = await instance.json('task', 'new', 'Tools', '--', 'sh', '-c', script, { env });
  expect((await instance.reaches(task, 'review')).message).toBe('from its library\nlinked\n42\n2\n1');
});

testUnless(missing)('a PATH of links into a system folder works, and git there trusts any owner', async () => {
  const instance = createTaskInstance('bwrap');
  const { root } = instance;
  const [profile, own] = [join(root, 'profile'), join(root, 'own')];
  mkdirSync(own);
  for (const link of [profile, join(root, 'generation')]) symlinkSync('/usr/bin', link);
  symlinkSync(join(root, 'generation/whoami'), join(own, 'mine'));
  const env = { PATH: `${own}:${profile}` };
  const line = 'mine >/dev/null && git commit -q --allow-empty -m Empty';
  const task = await instance.reaches(
    await instance.json('task', 'new', 'Links', '--', 'sh', '-c', line, { env }),
    'review',
  );
  const shell = await instance.json('task', 'open', task.id, '--inspect');
  expect(await instance.ask(shell, 'GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git log -1 --format=%s | cat')).toBe('Empty');
});

testUnless(missing)("plain requests and tunnels go through the user's own proxy, with its password", async () => {
  const upstream = await startUpstreamProxy(await startSite('site'));
  const env = { HTTPS_PROXY: `http://me:word@${upstream.address}` };
  const instance = createTaskInstance('bwrap', { env, settings: 'allow = ["site.test"]' });
  const task = await instance.task('curl -s http://site.test; curl -s --proxytunnel http://site.test');
  expect((await instance.reaches(task, 'review')).message).toBe('site 1\nsite 2');
  expect(upstream.asked).toEqual(Array(2).fill({ url: 'site.test:80', authorization: `Basic ${btoa('me:word')}` }));
});

testUnless(missing)("the proxy ends by itself when its pane's programs are killed", async () => {
  const instance = createTaskInstance('bwrap');
  const { pane } = await instance.prints(await instance.task('echo waiting; sleep 1000'), 'waiting');
  const proxy = processes.all().find(({ pid }) => processes.cwd(pid) === join(instance.state, 'boxes', pane)).pid;
  onTestFinished(() => isAlive(proxy) && signal(proxy, 'SIGKILL'));
  const { pid } = await instance.pane({ id: pane });
  for (const child of descendants(pid)) signal(child.pid, 'SIGKILL');
  await expect.poll(() => isAlive(proxy)).toBe(false);
});
