import { execFileSync } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createInstance } from './rig/instance.ts';
import { testWith } from './rig/programs.ts';

async function openProject(files = {}) {
  const instance = createInstance();
  const at = (path) => join(instance.project, path);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(at(path), '..'), { recursive: true });
    writeFileSync(at(path), content);
  }
  const { api } = await instance.client();
  const { id: workspace } = await api.workspaces.open({ path: instance.project });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: instance.project });
  const save = (path, text, version) => api.files.write({ workspace, path, bytes: Buffer.from(text), version });
  return { instance, api, workspace, at, git, save, read: (path) => api.files.read({ workspace, path }) };
}

test('saving keeps the mode and a link, and never overwrites a newer change', async () => {
  const { at, read, save } = await openProject();
  writeFileSync(at('run.sh'), '\ufeffone\r\n', { mode: 0o750 });
  symlinkSync('run.sh', at('link'));
  const opened = await read('link');
  expect(opened).toMatchObject({ kind: 'text', text: '\ufeffone\r\n' });
  const { version } = await save('link', '\ufefftwo\r\n', opened.version);
  expect([
    readFileSync(at('run.sh'), 'utf8'),
    statSync(at('run.sh')).mode & 0o777,
    lstatSync(at('link')).isSymbolicLink(),
  ]).toEqual(['\ufefftwo\r\n', 0o750, true]);

  writeFileSync(at('run.sh'), "the agent's");
  for (const known of [version, null])
    await expect(save('link', 'mine', known)).rejects.toMatchObject({ code: 'stale' });
  expect([readFileSync(at('run.sh'), 'utf8'), readdirSync(at('')).sort()]).toEqual(["the agent's", ['link', 'run.sh']]);
});

test('paths stay inside the workspace, and other kinds of file are named', async () => {
  const { instance, api, workspace, at, read, save } = await openProject({
    image: Buffer.from([0x89, 0, 1]),
    latin: Buffer.from([0xe9]),
    huge: '',
    '..dots': 'x',
  });
  truncateSync(at('huge'), 16 * 2 ** 20 + 1);
  writeFileSync(join(instance.home, 'secret'), 'x');
  symlinkSync(instance.home, at('out'));
  symlinkSync(join(instance.home, 'planted'), at('dangling'));
  for (const path of ['../home/secret', join(instance.home, 'secret'), 'out/secret', 'out/new']) {
    await expect(read(path)).rejects.toThrow('outside the workspace');
    await expect(save(path, 'y', null)).rejects.toThrow('outside the workspace');
  }
  await expect(api.files.list({ workspace, path: 'out' })).rejects.toThrow('outside the workspace');
  await expect(save('dangling', 'y', null)).rejects.toThrow('was not saved');
  expect(readdirSync(instance.home)).toEqual(['secret']);
  const kinds = await Promise.all(
    ['image', 'latin', 'huge', 'nothing', '..dots'].map(async (path) => (await read(path)).kind),
  );
  expect(kinds).toEqual(['binary', 'binary', 'too-large', 'missing', 'text']);
});

test('a watcher hears of a replaced file, a new one and a removed folder, and the next call ends it', async () => {
  const { api, workspace, at, read } = await openProject({ 'src/a': 'one', 'docs/b': '' });
  const stampsNow = async () => ({
    'src/a': (await read('src/a')).stamp,
    docs: (await api.files.list({ workspace, path: 'docs' })).stamp,
  });
  const changesFrom = async (change) => {
    const waiting = api.files.changes({ workspace, stamps: await stampsNow() });
    change();
    return waiting;
  };
  writeFileSync(at('draft'), 'two');
  expect(await changesFrom(() => renameSync(at('draft'), at('src/a')))).toEqual(['src/a']);
  expect(await changesFrom(() => writeFileSync(at('docs/c'), ''))).toEqual(['docs']);
  expect(await changesFrom(() => rmSync(at('src'), { recursive: true }))).toEqual(['src/a']);
  expect(await changesFrom(() => api.files.changes({ workspace, stamps: {} }).catch(() => {}))).toEqual([]);
});

testWith('git')(
  "a pane's whereabouts and the index follow git, and run nothing from the repository's config",
  async () => {
    const { instance, api, workspace, at, git } = await openProject({
      'src/a.ts': 'one\ntwo\n',
      '.gitignore': 'built\n',
      built: '',
      '.gitattributes': '* filter=x\n',
    });
    expect((await api.files.index({ workspace })).paths.split('\0')).toContain('built');
    git('init', '-qb', 'topic');
    git('add', '.');
    git('commit', '-qm', 'first');
    for (const key of ['filter.x.clean', 'core.fsmonitor']) git('config', key, `touch ${at('ran')}; cat`);
    writeFileSync(at('src/a.ts'), 'one\n2\n3\n');
    expect((await api.files.index({ workspace })).paths.split('\0').sort()).toEqual([
      '.gitattributes',
      '.gitignore',
      'src/a.ts',
    ]);

    const pane = await instance.json('new');
    await instance.ok('send', pane.id, 'cd src', '--enter');
    const where = () => api.panes.whereabouts({ pane: pane.id });
    await expect
      .poll(where)
      .toEqual({ cwd: at('src'), program: 'sh', busy: false, git: { branch: 'topic', added: 2, removed: 1 } });
    for (const path of ['a.ts', 'b/src/a.ts', at('src/a.ts')])
      expect(await api.files.locate({ pane: pane.id, path })).toEqual({ workspace, path: 'src/a.ts' });
    await instance.ok('send', pane.id, 'sleep 100', '--enter');
    await expect.poll(where).toMatchObject({ program: 'sleep', busy: true });
    expect(existsSync(at('ran'))).toBe(false);
  },
);

test("a workspace's dev server is found, and asked whether it may be framed", async () => {
  const { instance, api, workspace } = await openProject();
  const serve = `http.createServer((q, r) => r.writeHead(200, q.url == '/no' ? { 'x-frame-options': 'DENY' } : {}).end())
    .listen(0, '127.0.0.1', function () { console.log('port', this.address().port) })`;
  const pane = await instance.json('new', '--', 'node', '-e', serve);
  await instance.waitForText(pane, 'port');
  const port = Number(/\d+/.exec(await instance.read(pane)));
  expect(await api.devServers.ports({ workspace })).toEqual([{ port, pane: pane.id }]);
  const probe = (path) => api.devServers.probe({ url: `http://127.0.0.1:${port}${path}` });
  expect([await probe('/'), await probe('/no')]).toEqual(['frameable', 'needs-tab']);
});

test("notes outlast closing the workspace, and one window cannot overwrite another's", async () => {
  const { instance, api, workspace } = await openProject();
  await api.notes.save({ workspace, text: 'first', revision: 0 });
  await expect(api.notes.save({ workspace, text: 'other', revision: 0 })).rejects.toMatchObject({ code: 'stale' });
  await api.workspaces.close({ workspace });
  const again = await api.workspaces.open({ path: instance.project });
  expect(await api.notes.get({ workspace: again.id })).toEqual({ text: 'first', revision: 1 });
});

test('a recipe in paddock.toml runs only once that content is trusted, and not on the word of an agent', async () => {
  const recipe = (command) =>
    `[recipes.dev]\npanes = [{ name = "web", command = "${command}", directory = "app" }, {}, { agent = "codex" }]\n`;
  const { instance, at } = await openProject({ 'paddock.toml': recipe('touch ran'), 'app/x': '' });
  expect(await instance.run('recipe', 'run', 'dev')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/touch ran[\s\S]*--yes/),
  });
  const agent = await instance.script("printf '\\033]7501;state=working\\007'; paddock recipe run dev --yes; cat");
  await instance.waitForText(agent, 'may not trust');
  expect(await instance.json('ls')).toHaveLength(1);

  const first = await instance.run('recipe', 'run', 'DEV', '--yes', '--json');
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('Pane 3 of "dev": Codex is not installed') });
  expect(JSON.parse(first.stdout)).toMatchObject([{ name: 'web' }, { command: ['/bin/sh'] }]);
  await expect.poll(() => existsSync(at('app/ran'))).toBe(true);
  expect(await instance.json('recipe', 'ls')).toMatchObject([{ untrusted: null }]);
  writeFileSync(at('paddock.toml'), recipe('touch other'));
  expect((await instance.run('recipe', 'run', 'dev')).stderr).toContain('--yes');
});

test('a setting is saved through a link, beside the comments, and a bad value changes nothing', async () => {
  const { instance, api } = await openProject();
  const file = join(instance.home, 'dotfile.toml');
  writeFileSync(file, '# mine\n[appearance]\ntheme = "dark" # always\n');
  symlinkSync(file, join(instance.data, 'config.toml'));
  await api.settings.set({ key: ['appearance', 'theme'], value: 'light' });
  await expect(api.settings.set({ key: ['appearance', 'font_size'], value: 400 })).rejects.toThrow('font_size');
  expect(readFileSync(file, 'utf8')).toBe('# mine\n[appearance]\ntheme = "light" # always\n');

  const client = await instance.client();
  writeFileSync(file, '[appearance]\nfont_size = 20\n');
  await expect.poll(() => client.getSnapshot().state.settings.user.appearance.font_size).toBe(20);
});
