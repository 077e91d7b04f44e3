import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { git, initRepository } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { claudeLog } from '../rig/logs.ts';

function start(options) {
  const instance = createInstance(options);
  const log = (cwd = instance.project, more = {}) => claudeLog(join(instance.home, '.claude'), cwd, more);
  const titles = async (...args) => (await instance.json('history', ...args)).map(({ title }) => title);
  return { instance, log, titles };
}

test('lists the newest first, by saved title or first real prompt, and skips what is no conversation', async () => {
  const { instance, log, titles } = start();
  const older = log(instance.project, { at: Date.parse('2026-03-01T10:00:00Z') })
    .user('<command-name>/model</command-name>')
    .user('<local-command-stdout>Set</local-command-stdout>')
    .raw('not json\n\n[1]\n{"type":"from-the-future"}\n{"type":"user","message":7}\n')
    .user('Fix the\n  parser');
  log().user('hello').reply('hi').title('First title').title('Greeting').raw('{"type":"user","mess');
  log().user('<command-name>/clear</command-name>');
  const subagents = join(dirname(older.path), older.id, 'subagents');
  mkdirSync(subagents, { recursive: true });
  writeFileSync(join(subagents, 'agent-1.jsonl'), readFileSync(older.path));

  expect(await titles()).toEqual(['Greeting', 'Fix the parser']);
  expect((await instance.json('history', '--no-wait'))[1]).toMatchObject({
    id: older.id,
    agent: 'claude',
    cwd: instance.project,
    updatedAt: '2026-03-01T10:00:00.002Z',
  });
  expect(await instance.ok('history')).toMatch(new RegExp(`${older.id} +claude +\\d+d +Fix the parser`));
});

test('a log with a byte-order mark, CRLF, blank lines and no last line end reads as a clean one', async () => {
  const { instance, log } = start();
  const { id, path } = log().user('one').reply('two').user('three');
  const clean = await instance.ok('transcript', id);
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').trimEnd().replaceAll('\n', '\r\n\r\n')}`);
  expect(await instance.ok('transcript', id.slice(0, 8).toUpperCase())).toBe(clean);
  expect(clean).toBe('# one\n\n## User\n\none\n\n## Assistant\n\ntwo\n\n## User\n\nthree\n');
});

test('a workspace covers its subdirectories and its worktrees, also removed ones, and nothing that only looks so', async () => {
  const { instance, log, titles } = start();
  const { project, root } = instance;
  initRepository(project);
  const [live, removed] = [join(root, 'elsewhere'), join(root, 'gone')];
  git(project, 'worktree', 'add', '-q', live, '-b', 'feature/one');
  git(project, 'worktree', 'add', '-q', removed, '-b', 'two');
  for (const cwd of [join(project, 'src'), `${project}-old`, `${project}.worktrees/three`, live, join(removed, 'lib')])
    log(cwd).user(cwd.slice(root.length));
  await titles();
  git(project, 'worktree', 'remove', removed);

  const rows = await instance.json('history', { cwd: live });
  expect(Object.fromEntries(rows.map(({ title, worktree }) => [title, worktree]))).toEqual({
    '/project/src': null,
    '/elsewhere': { path: live, branch: 'feature/one', removed: false },
    '/gone/lib': { path: removed, branch: 'two', removed: true },
  });
  expect(await titles('--all')).toHaveLength(5);

  mkdirSync(removed);
  initRepository(removed);
  const later = log(removed, { at: Date.now() + 3600_000 }).user('another project, in the same place');
  expect(await titles()).toHaveLength(3);
  expect(await instance.json('history', { cwd: removed })).toContainEqual(expect.objectContaining({ id: later.id }));
});

test("finds a second account's conversations, and those of a home that the caller's variable names", async () => {
  const { instance } = start({ config: '[agents.work]\nextends = "claude"\nhome = "~/work"\n' });
  claudeLog(join(instance.home, 'work'), instance.project).user('at work');
  claudeLog(join(instance.root, 'odd'), instance.project).user('somewhere odd');
  const found = async (env) =>
    (await instance.json('history', { env })).map(({ agent, title }) => `${agent}: ${title}`).sort();
  expect(await found({})).toEqual(['work: at work']);
  expect(await found({ CLAUDE_CONFIG_DIR: join(instance.root, 'odd') })).toEqual([
    'claude: somewhere odd',
    'work: at work',
  ]);
  expect(await found({})).toHaveLength(2);
});

test('a home that cannot be read gives a warning, and its rows stay', async () => {
  const { instance, log, titles } = start();
  log().user('kept');
  await titles();
  const projects = join(instance.home, '.claude', 'projects');
  rmSync(projects, { recursive: true });
  // Unlike a lack of permission, a link to itself stops root too.
  symlinkSync(projects, projects);
  const { code, stdout, stderr } = await instance.run('history');
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('kept'),
    expect.stringMatching(/claude could not be read: ELOOP/),
  ]);
  rmSync(projects);
  expect(await instance.run('history', '--json')).toMatchObject({ stdout: '[]\n', stderr: '' });
});

test('search finds identifiers, paths and CJK text, follows changes, and takes any query', async () => {
  const { instance, log, titles } = start();
  const code = log()
    .user('code')
    .tool('Bash', { command: 'cat src/api/user_store.ts' }, 'function parseConfigFile() {}');
  log().user('cjk').reply('数据库连接失败了。 한국어를 배웁니다. Ünïcode');
  log('/other').user('titled').title('Quarterly numbers');
  const search = (query) => titles('--all', `--search=${query}`);
  for (const query of ['parseConfigFile', 'PARSECONF', 'api/user_store.ts', 'user_store cat', '"cat src"'])
    expect(await search(query), query).toEqual(['code']);
  for (const query of ['连接', '库', '한국어', 'ünïcode']) expect(await search(query), query).toEqual(['cjk']);
  expect(await search('quarterly')).toEqual(['Quarterly numbers']);
  expect(await titles('--search=quarterly')).toEqual([]);
  for (const query of ['store_user', '接连', '"src cat"', '"', '*', 'a NOT b', "') OR 1; --", 'text:x^', 'NEAR(', '\\'])
    expect(await search(query), query).toEqual([]);
  expect((await instance.run('history', `--search=${'x'.repeat(501)}`)).stderr).toContain('limited to 500');

  const [{ excerpts }] = await instance.json('history', '--search', 'parseconf');
  expect(excerpts).toEqual([{ position: expect.any(Number), text: 'function parseConfigFile() {}', marks: [[9, 18]] }]);
  const { api } = await instance.client();
  const page = await api.history.page({ conversation: code.id, where: { around: excerpts[0].position } });
  expect(page.entries.find(({ position }) => position === excerpts[0].position).messages[0].kind).toBe('result');

  code.reply('a latecomer');
  expect(await search('latecomer')).toEqual(['code']);
  writeFileSync(code.path, readFileSync(code.path, 'utf8').replace('parseConfig', 'renderPages'));
  expect([await search('parseConfigFile'), await search('renderPagesFile')]).toEqual([[], ['code']]);
  rmSync(code.path);
  expect(await search('latecomer')).toEqual([]);
  expect((await instance.run('transcript', code.id)).stderr).toContain('There is no conversation');
});

test('scrollback is searched too', async () => {
  const { instance } = start();
  const pane = await instance.script('echo "error: no_such_table 表"; seq 500; echo end; sleep 100');
  await instance.waitForText(pane, 'end');
  expect(await instance.json('history', '--panes', '--search', 'no_such_table 表')).toMatchObject([
    { pane: pane.id, matches: 1, excerpts: [{ text: 'error: no_such_table 表' }] },
  ]);
});

test('the scrollback of a parked pane is searched from its files, as it is at each search', async () => {
  const { instance } = start();
  const pane = await instance.script(
    'stty -echo; echo first needle; seq 9000 | sed "s/$/ is a line of hay/"; echo end; read line; echo second needle; cat',
  );
  const found = async () => {
    // A new server finds every pane parked.
    await instance.kill();
    const [once, again] = [await search(), await search()];
    expect(again).toEqual(once);
    return once;
  };
  const search = async () =>
    (await instance.json('history', '--panes', '--search', 'needle')).flatMap(({ excerpts }) =>
      excerpts.map(({ text }) => text),
    );
  await instance.waitForText(pane, 'end');
  expect(await found()).toEqual(['first needle']);
  await instance.ok('keys', pane.id, 'Enter');
  await instance.waitForText(pane, 'second');
  expect(await search()).toEqual(['first needle', 'second needle']);
  expect(await found()).toEqual(['first needle', 'second needle']);
  expect(readFileSync(join(instance.state, 'server.log'), 'utf8')).not.toContain('saved screens');
});

test('a pinned conversation outlives its log and its index, in a private copy that was kept up to date', async () => {
  const { instance, log, titles } = start();
  const kept = log().user('precious').reply('first');
  chmodSync(kept.path, 0o644);
  expect(await instance.json('pin', kept.id)).toMatchObject({ pinned: true, copyOnly: false });
  kept.reply('afterwards');
  await titles();
  const whole = await instance.ok('transcript', kept.id);
  writeFileSync(kept.path, '');
  await titles();
  rmSync(kept.path);
  await instance.ok('server', 'stop', '--yes');
  writeFileSync(join(instance.state, 'history.db'), 'no database at all'.repeat(100));

  expect(await instance.json('history', '--search', 'afterwards')).toMatchObject([{ id: kept.id, copyOnly: true }]);
  expect(await instance.ok('transcript', kept.id)).toBe(whole);
  const [folder] = readdirSync(join(instance.state, 'pins'));
  expect(statSync(join(instance.state, 'pins', folder, 'log.jsonl')).mode & 0o777).toBe(0o600);
  expect((await instance.run('resume', kept.id)).stderr).toContain('has deleted that conversation');
  expect((await instance.run('unpin', kept.id)).stderr).toContain('the only copy');
  await instance.ok('unpin', kept.id, '--yes');
  expect([await titles(), readdirSync(join(instance.state, 'pins'))]).toEqual([[], []]);
});
