// From a task's start to its review: set-up, checks, and what is handed back.

import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMIT, createCheckedProject } from './rig/checked.ts';
import { commit, contentOf, createRepository, git, write } from './rig/git.ts';
import { testWith } from './rig/programs.ts';
import { startStandIn } from './rig/stand-in.ts';
import { startSite } from './rig/tasks.ts';
import { installStandIns } from './rig/web-agents.ts';

const NOT_BROKEN = 'check = "echo ran >> ROOT/checks; touch report; ! cat broken 2>/dev/null"';

test('a failure goes back to a queued task until it is mended, changes nothing, or is out of attempts', async () => {
  const instance = await createCheckedProject(NOT_BROKEN);
  const { queue, becomes, news, root } = instance;
  const alerts = new Set();
  const client = await instance.client();
  client.subscribe(() => Object.keys(client.getSnapshot().state.inbox).map((id) => alerts.add(id)));
  const broken = 'echo Line 7 is wrong > broken; git add broken; git commit -qm broken';
  const told = `echo "$PADDOCK_REPLY" >> ${root}/told`;
  const [mends, idles, tries, forgets] = await Promise.all([
    queue(
      'mends',
      `if [ -z "$PADDOCK_REPLY" ]; then ${broken}; else ${told}; git mv broken fine; git commit -qm fine; fi`,
    ),
    queue('idles', `[ -n "$PADDOCK_REPLY" ] || { ${broken}; }`),
    queue('tries', 'echo again >> broken; git add broken; git commit -qm again', { attempts: 3 }),
    queue('forgets', `[ -z "$PADDOCK_REPLY" ] || ${told}; echo loose >> loose`),
  ]);
  await becomes(mends, { status: 'review', commits: 2, check: { state: 'passed', attempts: 1, pane: null } });
  await becomes(idles, {
    status: 'failed',
    error: expect.stringContaining('changed nothing'),
    check: { state: 'failed', attempts: 1 },
  });
  await becomes(tries, { status: 'failed', commits: 4, check: { state: 'failed', attempts: 3 } });
  await becomes(forgets, { status: 'review', check: { state: 'passed' } });
  expect([contentOf(forgets.files, 'loose'), instance.linesOf('checks').length]).toEqual([
    'loose\nloose\n',
    2 + 1 + 4 + 1,
  ]);
  expect(instance.linesOf('told')).toEqual(expect.arrayContaining(['> Line 7 is wrong', '- "loose"']));
  await expect.poll(() => news().sort()).toEqual(['forgets ready', 'idles check', 'mends ready', 'tries check']);
  await expect.poll(() => alerts.size).toBe(4);
  expect(await instance.ok('inbox')).toMatch(/Line 7 is wrong[^→]*→ paddock task fix/);

  for (const id of alerts) await instance.api.inbox.seen({ id });
  await instance.kill();
  await expect
    .poll(() => news().sort())
    .toEqual(['forgets ready seen', 'idles check seen', 'mends ready seen', 'tries check seen']);
  const labels = async () =>
    (await instance.panes())
      .map(({ label }) => label)
      .filter((label) => label.includes(':'))
      .sort();
  expect(await labels()).toEqual(['idles: check', 'tries: check']);

  git(idles.files, 'rm', '-q', 'broken');
  expect((await instance.now(idles)).check.state).toBe('stale');
  expect([(await instance.run('task', 'check', 'idles', 'tries')).code, await instance.now(idles)]).toMatchObject([
    1,
    { status: 'review', error: null, check: { state: 'passed' } },
  ]);
  // The same files, but in a commit.
  git(idles.files, 'commit', '-qm', 'Mended');
  expect((await instance.now(idles)).check.state).toBe('passed');
  await expect.poll(labels).toEqual(['tries: check']);
});

test('a checkout that is back from the trash, or older than its set-up, is set up for a check, but not unasked if attended', async () => {
  const instance = createRepository({ '.gitignore': 'node_modules\n' }, { config: '[tasks]\nsandbox = "host"' });
  const { ok, run, project, home } = instance;
  const tasks = ['attended', 'queued'];
  await instance.isolate('attended');
  await ok('task', 'new', 'queued', '--', 'true');
  await ok('task', 'wait', ...tasks);
  const setup = 'echo >> ~/setups; [ ! -e ~/offline ] && mkdir node_modules';
  write(project, { 'paddock.toml': `[worktrees]\nsetup = "${setup}"\ncheck = "ls node_modules"\n` });
  await ok('trust', '--yes');
  const advice = { code: 1, stdout: expect.stringContaining('this checkout up. `paddock task setup') };
  expect(await run('task', 'check', 'attended')).toMatchObject(advice);
  await ok('task', 'setup', 'attended');
  await ok('task', 'check', ...tasks);
  await ok('task', 'check', ...tasks);
  expect(contentOf(home, 'setups')).toHaveLength(2);

  await ok('task', 'rm', ...tasks, '--yes');
  await ok('task', 'restore', ...tasks);
  expect(await run('task', 'check', 'attended')).toMatchObject(advice);
  write(home, { offline: '' });
  expect((await run('task', 'check', 'queued')).stdout).toContain('Its set-up failed.');
});

for (const sandbox of ['host', 'bwrap'])
  testWith('bwrap')(
    `${sandbox}: a retry gets the commit that mends its set-up, and a failure says when it came`,
    async () => {
      const instance = await createCheckedProject('setup = "touch log; test -e mended"', { sandbox });
      const { queue, becomes, news, ok, project } = instance;
      const task = await queue('Early', `${COMMIT('work')}; cat`);
      await becomes(task, { status: 'failed', setup: { state: 'failed' } });
      commit(project, { mended: '' });
      await ok('task', 'retry', 'Early');
      await expect.poll(() => git(task.files, 'log', '-1', '--format=%s')).toBe('work\n');
      await ok('server', 'stop', '--yes');
      await ok('ls');
      await becomes(task, { status: 'failed', commits: 1, diff: { files: 2 } });
      await expect.poll(news).toEqual(['Early failed']);
    },
  );

test('a retry stays where it is if its base has since changed a file that its set-up wrote', async () => {
  const instance = await createCheckedProject('setup = "echo mine > lock; test -e ROOT/online"');
  const task = await instance.queue('Early', 'true');
  await instance.becomes(task, { status: 'failed', byproducts: ['lock'] });
  commit(instance.project, { lock: 'theirs\n' });
  write(instance.root, { online: '' });
  await instance.ok('task', 'retry', 'Early');
  await instance.becomes(task, { status: 'review', head: task.head, setup: { state: 'passed' } });
});

for (const sandbox of ['host', 'bwrap'])
  testWith('bwrap')(`${sandbox}: a merge commits all uncommitted work, and nothing that the set-up made`, async () => {
    const instance = await createCheckedProject('setup = "touch cache log"', { sandbox });
    // More files than a task's record names.
    const task = await instance.queue('Many', 'git add log; touch $(seq -f work%g 120)', { attempts: 0 });
    await instance.becomes(task, { status: 'review', byproducts: ['cache', 'log'] });
    await instance.ok('task', 'merge', 'Many', '--yes');
    const merged = instance.filesOnMain();
    expect([merged.length, merged.filter((name) => !name.startsWith('work'))]).toEqual([120, []]);
  });

test('checks run a few at a time, outlast the server, and end at their time limit', async () => {
  const gate = 'echo started >> ROOT/checks; until [ -e ROOT/go ] && [ ! -e hangs ]; do sleep 0.05; done';
  const instance = await createCheckedProject(`check = "${gate}"`, { settings: 'checks = 1' });
  const { queue, becomes, linesOf } = instance;
  const tasks = [await queue('one', COMMIT('one')), await queue('two', COMMIT('two'))];
  for (const task of tasks) await becomes(task, { status: 'running', check: { state: 'running' } });
  await expect.poll(() => linesOf('checks')).toHaveLength(1);
  await instance.kill();
  expect((await instance.json('task', 'ls')).filter(({ check }) => check.pane)).toHaveLength(1);
  write(instance.root, { go: '' });
  for (const task of tasks) await becomes(task, { status: 'review', check: { state: 'passed' } });
  expect(linesOf('checks')).toHaveLength(2);

  await instance.api.settings.set({ key: ['tasks', 'check_minutes'], value: 0.005 });
  const hangs = await queue('hangs', COMMIT('hangs'), { attempts: 0 });
  await becomes(hangs, { status: 'failed', check: { summary: expect.stringContaining('check_minutes') } });
});

test("an attended task is checked after its turn, and its failure is sent only at the user's word", async () => {
  const instance = await createCheckedProject('check = "! cat broken 2>/dev/null"');
  const { becomes, news } = instance;
  const agent = await startStandIn(instance, { options: ['--worktree', '--prompt', 'Mend the cart. It drops items.'] });
  const { task } = agent;
  expect(task).toMatchObject({ title: 'Mend the cart', branch: expect.stringMatching(/^task\/mend-the-cart-/) });
  const turn = async (work) => {
    await agent.report('working');
    await becomes(task, { status: 'running' });
    work();
    await agent.report('done');
  };
  await turn(() => commit(agent.cwd, { broken: 'The total is wrong\n' }));
  await becomes(task, {
    status: 'review',
    check: { state: 'failed', attempts: 0 },
    diff: { files: 1, added: 1, removed: 0 },
  });
  expect([news(), agent.heard()]).toEqual([['Mend the cart check'], '']);
  const sending = instance.ok('task', 'fix', task.id);
  await expect.poll(agent.heard).toContain('> The total is wrong');
  await turn(() => git(agent.cwd, 'mv', 'broken', 'fine'));
  await sending;
  await becomes(task, { check: { state: 'passed' } });
  expect(news()).toEqual(['done']);
  await instance.api.panes.seen({ pane: agent.id });
  await expect.poll(news).toEqual(['Mend the cart ready seen']);

  await instance.ok('task', 'merge', '--ready', '--rm', '--yes');
  expect([instance.filesOnMain(), await instance.panes(), git(instance.project, 'branch')]).toEqual([
    ['fine'],
    [],
    '* main\n',
  ]);
  await expect.poll(news).toEqual([]);
});

testWith(
  'bwrap',
  'curl',
  'busybox',
)('a sandbox is set up inside, gets no secret unasked, and serves on its own port', async () => {
  const site = await startSite('registry');
  const setup = `curl -fsS --noproxy '' http://localhost:${site.port}/ > built && hostname >> built`;
  const run = 'exec busybox httpd -f -p 127.0.0.1:$PORT';
  const instance = await createCheckedProject(`copy = [".env"]\nsetup = "${setup}"\nrun = "${run}"`, {
    sandbox: 'bwrap',
  });
  const { queue, becomes, news, ok } = instance;
  write(instance.project, { '.env': 'SECRET\n' });
  const task = await queue('Boxed', 'cat built; cat .env || :');
  await becomes(task, {
    status: 'failed',
    setup: { state: 'failed', notCopied: ['.env'], refused: [`localhost:${site.port}`] },
  });
  expect([news(), await ok('inbox')]).toEqual([
    ['Boxed setup'],
    expect.stringMatching(/403[\s\S]*was refused localhost/),
  ]);

  await ok('task', 'allow', 'Boxed', `localhost:${site.port}`);
  await ok('task', 'setup', 'Boxed');
  await becomes(task, { status: 'review', message: expect.stringMatching(/^registry 1\npaddock-.*\n.*No such file/) });
  expect(await ok('task', 'show', 'Boxed')).toContain('It did not get .env');
  await instance.api.settings.set({ key: ['tasks', 'copy'], value: true });
  expect([(await instance.json('task', 'setup', 'Boxed')).setup.notCopied, contentOf(task.files, '.env')]).toEqual([
    [],
    'SECRET\n',
  ]);

  const url = `${(await ok('task', 'run', 'Boxed')).trim().replace('localhost', '127.0.0.1')}/a.txt`;
  const page = () =>
    fetch(url).then(
      (response) => response.text(),
      () => null,
    );
  await expect.poll(page).toBe('a\n');
  await instance.kill();
  expect(await Promise.all([page(), page(), page()])).toEqual(['a\n', 'a\n', 'a\n']);
  await ok('task', 'rm', 'Boxed', '--yes');
  await expect.poll(page).toBeNull();
  expect(await instance.panes()).toEqual([]);
});

test('a task waits for those that it comes after, and one that merges by itself lets it start', async () => {
  const instance = await createCheckedProject('check = "true"');
  const { queue, becomes, json, news, root } = instance;
  const first = await queue('First', `until [ -e ${root}/go ]; do sleep 0.05; done; ${COMMIT('first')}`, {
    merge: true,
  });
  const second = await json(
    'task',
    'new',
    '--after',
    'First',
    '--prompt',
    'Build on it.\nAt length.',
    '--',
    'cat',
    'first',
  );
  const doomed = await queue('Doomed', 'true');
  const orphan = await queue('Orphan', 'true', { after: [doomed.id] });
  await becomes(second, {
    title: 'Build on it',
    status: 'queued',
    after: [first.id],
    waiting: 'It starts once "First" is merged.',
  });
  await becomes(doomed, { status: 'review' });
  await instance.ok('task', 'rm', 'Doomed', '--yes');
  await becomes(orphan, { status: 'failed', error: expect.stringContaining('removed without being merged') });
  write(root, { go: '' });
  await becomes(second, { status: 'review', message: 'first', commits: 0, waiting: null });
  await expect.poll(() => news().sort()).toEqual(['Build on it unchanged', 'First merged', 'Orphan start']);
  expect((await json('report')).map(({ title, outcome, removed }) => [title, outcome, removed])).toEqual([
    ['First', 'merged into main', false],
    ['Build on it', 'changed nothing', false],
    ['Doomed', 'removed without being merged', true],
    ['Orphan', expect.stringMatching(/^failed: /), false],
  ]);
  expect(await json('report', '--since', '2999-01-01')).toEqual([]);
  for (const [flags, words] of [
    [['--no-approvals'], 'isolated sandbox'],
    [['--after', 'Nothing'], 'There is no task'],
    [['--attempts', 'many'], 'whole number'],
  ])
    expect((await instance.run('task', 'new', 'No', ...flags, '--', 'true')).stderr).toContain(words);
});

test('alternatives are compared, reviewed by another agent and picked, with no warning of their conflict', async () => {
  const instance = await createCheckedProject('check = "true"');
  const { json, ok, becomes, bin } = instance;
  const script = `#!/bin/sh
case " $* " in *" -p "* | *" --print "*) grep -q '^1.+' && printf 'a.txt:1: Why this word?\\nOtherwise fine.\\n'; exit; esac
echo $PADDOCK_TASK > a.txt; git commit -qam Mine
printf '\\033]7501;state=working:app=claude-code\\007\\033]7501;state=done:app=claude-code\\007'; exec sleep 600`;
  write(bin, { claude: script });
  chmodSync(join(bin, 'claude'), 0o755);
  const { stdout, stderr } = await instance.run('task', 'new', 'Name it', '--agents', 'claude,claude:opus', '--json');
  const [one, two] = JSON.parse(stdout);
  expect([one.alternatives, stderr]).toEqual([[two.id], expect.stringContaining('ask for your approval')]);
  for (const task of [one, two]) await becomes(task, { status: 'review', check: { state: 'passed' } });
  expect(await json('worktree', 'ls')).toMatchObject([{ conflicts: [] }, { conflicts: [] }]);
  expect(await ok('task', 'compare', 'Name it')).toMatch(/claude +claude:opus\n[\s\S]*a\.txt +\+1 −1 +\+1 −1/);
  expect((await instance.run('task', 'merge', '--ready')).stderr).toContain('none has been picked');

  const finding = { path: 'a.txt', line: 1, quote: two.id, text: 'Why this word?', by: 'claude' };
  expect(await json('task', 'review', two.id, '--by', 'claude')).toMatchObject({
    comments: [finding],
    remarks: 'Otherwise fine.',
  });
  expect([await json('review', 'comments', '--task', two.id), (await instance.now(two)).status]).toMatchObject([
    [finding],
    'review',
  ]);
  await ok('task', 'pick', two.id);
  await ok('task', 'merge', '--ready');
  expect([contentOf(instance.project, 'a.txt'), await json('trash', 'ls')]).toMatchObject([
    `${two.id}\n`,
    [{ task: { id: one.id } }],
  ]);
});

test("what a set-up or a check writes is no work of the task's, until its agent changes it", async () => {
  const instance = await createCheckedProject(
    'setup = "echo set up >> a.txt"\ncheck = "date +%N | tee paddock.toml > report"',
  );
  const { queue, becomes, project } = instance;
  const [edits, leaves] = [
    await queue('edits', 'echo mine >> a.txt', { attempts: 0 }),
    await queue('leaves', 'echo mine > mine', { attempts: 0 }),
  ];
  await becomes(edits, { status: 'review', byproducts: ['paddock.toml', 'report'], check: { state: 'passed' } });
  await becomes(leaves, {
    status: 'review',
    byproducts: ['a.txt', 'paddock.toml', 'report'],
    check: { state: 'passed' },
  });
  expect((await instance.run('task', 'merge', 'edits', '--rm')).stderr).toContain('only uncommitted changes');
  await instance.ok('task', 'merge', 'leaves', '--rm', '--yes');
  expect(git(project, 'show', '--name-only', '--format=', 'main')).toBe('mine\n');
});

testWith('bwrap')('a task that was looked in on while it waited still starts from what it waited for', async () => {
  const instance = await createCheckedProject('check = "true"', { settings: 'network = "none"' });
  const { queue, becomes } = instance;
  const first = await queue('First', COMMIT('first'));
  const waiting = [];
  for (const sandbox of ['host', 'bwrap'])
    waiting.push(await queue(sandbox, 'cat first', { sandbox, after: ['First'] }));
  for (const { id } of waiting) await instance.api.tasks.open({ task: id, mode: 'inspect', env: instance.env });
  await becomes(first, { status: 'review' });
  await instance.ok('task', 'merge', 'First', '--rm');
  for (const task of waiting) await becomes(task, { status: 'review', message: 'first', commits: 0 });
});

test('alternatives that are asked for twice under one key start once, and of two picks at once the first holds', async () => {
  const paddock = createRepository();
  installStandIns(paddock);
  const { api } = await paddock.client();
  const agents = [{ agent: 'claude' }, { agent: 'claude' }];
  const request = { checkout: paddock.project, prompt: 'Tidy up', agents, key: 'the same key' };
  await Promise.all([api.checkouts.fanOut(request), api.checkouts.fanOut(request)]);
  const tasks = await api.tasks.list({});
  const picks = await Promise.allSettled(tasks.map(({ id }) => api.tasks.pick({ task: id })));
  expect(picks.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  expect(await api.tasks.list({})).toMatchObject([{ id: tasks[0].id }]);
});
