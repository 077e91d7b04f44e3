import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { commit, contentOf, createRepository, git, stateOf, write } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';
import { openTerminal } from '../rig/terminal.ts';

const test = testWith('make');

const FILES = { Makefile: 'test:\n\ttest -e .env\n', '.gitignore': '.env*\nnode_modules\n' };

test('suggested settings are hinted at once, asked about once, and added to the file as it was written', async () => {
  const written = '\ufeff# Ours\r\nagent = "claude"  # first\r\n';
  const instance = createRepository({ ...FILES, 'paddock.toml': written, 'web/[id]/page': '' });
  const { project } = instance;
  write(project, { '.env': 'A=1', 'web/[id]/.env.local': 'B=2', 'node_modules/x/.env': '', '.env.d/bin': '' });
  const before = stateOf(project);
  const words = (branch) => ['new', '--worktree', branch, '--json', '--', 'true'];
  expect((await instance.run(...words('a'))).stderr).toContain('`paddock trust` offers settings');
  expect((await instance.run(...words('b'))).stderr).not.toContain('trust');

  const asking = openTerminal(instance, words('c'));
  await expect.poll(asking.text).toMatch(/check = "make test"\s+Add them to paddock.toml/);
  asking.type('n\r');
  await asking.exited;
  const again = openTerminal(instance, words('d'));
  await expect.poll(again.output).toContain('"cwd"');
  expect([again.output().includes('suggest'), stateOf(project)]).toEqual([false, before]);

  const { api } = await instance.client();
  await expect(api.checkouts.trust({ checkout: project, digest: 'other' })).rejects.toThrow('have changed');
  await instance.ok('trust', '--yes');
  const table = '\r\n[worktrees]\r\ncopy = [".env", "web/\\\\[id]/.env.local"]\r\ncheck = "make test"\r\n';
  expect(contentOf(project, 'paddock.toml')).toBe(written + table);
  const topic = await instance.isolate('topic');
  expect(contentOf(topic, 'web/[id]/.env.local')).toBe('B=2');

  const changed = written.replace('claude', 'codex');
  commit(topic, { 'paddock.toml': changed });
  await instance.ok('worktree', 'merge', 'topic', '--yes');
  expect([contentOf(project, 'paddock.toml'), git(project, 'status', '--porcelain')]).toEqual([
    changed + table,
    ' M paddock.toml\n',
  ]);
});

test('a paddock.toml that was made for them stops no merge, unless that brings other settings', async () => {
  const instance = createRepository(FILES);
  const { project } = instance;
  write(project, { '.env': '' });
  const asking = openTerminal(instance, ['new', '--worktree', 'topic', '--', 'true']);
  await expect.poll(asking.text).toContain('[y/N]');
  asking.type('y\r');
  await asking.exited;
  const topic = (await instance.panes())[0].cwd;
  const table = contentOf(project, 'paddock.toml');
  const merge = () => instance.run('worktree', 'merge', 'topic', '--yes');
  commit(topic, { one: '' });
  expect([(await merge()).code, existsSync(join(project, 'one'))]).toEqual([0, true]);

  commit(topic, { 'paddock.toml': '[worktrees]\ncheck = "true"\n' });
  expect((await merge()).stderr).toMatch(/overwrite uncommitted work.*paddock.toml/);
  // Git itself refuses this one, at the last moment.
  write(topic, { 'paddock.toml': 'agent = "codex"\n' });
  git(topic, 'add', '-f', 'paddock.toml', '.env');
  git(topic, 'commit', '-qm', 'Add an ignored file');
  const before = stateOf(project);
  expect([(await merge()).code, stateOf(project), contentOf(project, 'paddock.toml')]).toEqual([1, before, table]);

  git(topic, 'rm', '-q', '.env');
  git(topic, 'commit', '-qm', 'Take it out');
  expect(await merge()).toMatchObject({ code: 0 });
  expect(contentOf(project, 'paddock.toml')).toBe(`agent = "codex"\n\n${table}`);
});
