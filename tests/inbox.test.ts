import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { descendants, signal } from '../src/platform/processes.ts';
import { createInstance } from './rig/instance.ts';
import { startStandIn } from './rig/stand-in.ts';

const approve = (command) => ({ kind: 'permission', message: `approve Bash: ${command}` });
const pasted = (text) => `\x1b[200~${text}\x1b[201~\r`;
const refusedWith = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

test('requests come first, longest waiting on top, then failures, stalls and results, also after a kill', async () => {
  const instance = createInstance({ config: 'stall_seconds = 1\n' });
  const [done, stalled, failed, older, newer] = await Promise.all(
    Array.from({ length: 5 }, () => startStandIn(instance)),
  );
  await done.report('done', { message: 'All green.' });
  // A process that began just before a turn would pass for its tool.
  await sleep(300);
  await stalled.report('working', { becomes: 'stalled' });
  await failed.report('error', { message: 'API Error', becomes: 'failed' });
  await older.report('blocked', { kind: 'question', message: 'Which one?' });
  await newer.report('blocked', approve('make'));
  const items = await instance.json('inbox');
  expect(items.map(({ pane, kind, text }) => [pane, kind, text])).toEqual([
    [older.id, 'question', 'Which one?'],
    [newer.id, 'permission', 'approve Bash: make'],
    [failed.id, 'failed', 'API Error'],
    [stalled.id, 'stalled', ''],
    [done.id, 'done', 'All green.'],
  ]);
  await instance.kill();
  expect(await instance.json('inbox')).toEqual(items);

  await instance.ok('mute', done.id);
  await instance.ok('snooze', items[0].id, '--for', '1h');
  await instance.ok('snooze', items[1].id, '--for', '1s');
  await (await instance.client()).api.panes.seen({ pane: failed.id });
  await expect.poll(async () => (await instance.inbox()).map(({ pane }) => pane)).toEqual([newer.id, stalled.id]);
  expect(await instance.json('inbox', '--all')).toHaveLength(4);
  expect(await instance.pane(failed)).toMatchObject({ state: 'failed' });
});

test('an agent that dies leaves a failed pane until that is typed into, and no snooze hides the next death', async () => {
  const instance = createInstance();
  const client = await instance.client();
  const agent = await startStandIn(instance);
  const now = () => client.getSnapshot().state.panes[agent.id];
  await agent.report('idle');
  for (const { pid } of descendants(agent.pid)) signal(pid, 'SIGKILL');
  await expect.poll(now).toMatchObject({ agent: null, crashed: 'claude', state: 'failed', reason: 'crashed' });
  const [item] = await instance.json('inbox');
  expect(item).toMatchObject({ pane: agent.id, kind: 'failed', text: expect.stringContaining('code 137') });
  await instance.kill();
  expect(await instance.ok('ls')).toMatch(/failed \(crashed\) +claude/);
  expect(await instance.run('prompt', agent.id, 'touch never')).toMatchObject(refusedWith('no agent'));
  await instance.ok('snooze', item.id, '--for', '1h');

  // The same agent again, now typed into the shell.
  writeFileSync(join(instance.project, `${agent.id}.say`), '');
  await instance.ok('send', agent.id, join(instance.bin, 'claude'), '--enter');
  await agent.report('working');
  expect(now()).toMatchObject({ agent: 'claude', crashed: null });
  const [shell] = descendants(agent.pid).filter(({ parent }) => parent === agent.pid);
  for (const { pid } of descendants(shell.pid)) signal(pid, 'SIGKILL');
  await expect.poll(instance.inbox).toMatchObject([{ kind: 'failed', snoozedUntil: null }]);
  await client.api.panes.seen({ pane: agent.id });
  expect([now().state, await instance.json('inbox')]).toEqual(['failed', []]);
  await instance.ok('send', agent.id, 'x');
  await expect.poll(now).toMatchObject({ state: null, crashed: null });
});

test('a title that is set just once is not lost while its job is still being recognised', async () => {
  const instance = createInstance();
  // The first look finds only the launcher, as it does on a busy machine.
  writeFileSync(join(instance.bin, 'launcher'), `#!/bin/sh\necho starting; sleep 0.1\nexec ${instance.bin}/grok\n`, {
    mode: 0o755,
  });
  const grok = `#!/bin/sh
mkdir -p ~/.grok; echo "[{\\"pid\\": $$, \\"session_id\\": \\"one\\"}]" > ~/.grok/active_sessions.json
printf '\\033]0;grok\\007'; read never`;
  writeFileSync(join(instance.bin, 'grok'), grok, { mode: 0o755 });
  const pane = await instance.json('new');
  await instance.ok('send', pane.id, join(instance.bin, 'launcher'), '--enter');
  expect(await instance.json('wait', pane.id, '--state', 'idle', '--timeout', '20')).toMatchObject({ agent: 'grok' });
});

test('Gemini CLI is resumed, without its first prompt, when it restarts itself and refuses its own id', async () => {
  const instance = createInstance({ env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' } });
  const gemini = '#!/bin/sh\necho "given $*."; read line; case $1 in --session-id=*) exit 42; esac';
  writeFileSync(join(instance.bin, 'gemini'), gemini, { mode: 0o755 });
  const pane = await instance.json('new', '--agent', 'gemini', '--prompt', 'hello', '--', '--yolo');
  await instance.waitForText(pane, 'hello.');
  await instance.ok('keys', pane.id, 'Enter');
  await instance.waitForText(pane, `given --yolo --resume=${pane.conversation}.`);
  expect(await instance.pane(pane)).toMatchObject({ agent: 'gemini', conversation: pane.conversation });
});

test('a long build is not a stall, though no signal tells of tools', async () => {
  const instance = createInstance({ config: 'stall_seconds = 1\n' });
  const pane = await instance.script(
    "printf '\\033]7501;state=working\\007'; sleep 0.3; sleep 4; echo built; read never",
  );
  expect((await instance.json('wait', pane.id, '--state', 'stalled')).state).toBe('stalled');
  expect(await instance.read(pane)).toBe('built\n');
});

test('of two answers to one request only one lands, and the next request is untouched', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('blocked', approve('first'));
  const [{ id }] = await instance.json('inbox');
  const [one, other] = [await instance.client('the laptop'), await instance.client('the phone')];
  await one.api.panes.takeControl({ pane: agent.id });
  const answering = other.api.inbox.answer({ id, answer: { type: 'allow' } });
  await expect.poll(agent.heard).toBe('1');
  await expect(one.api.inbox.answer({ id, answer: { type: 'deny' } })).rejects.toMatchObject({
    code: 'stale',
    message: expect.stringContaining('Already answered from the phone, though'),
  });
  await agent.report('blocked', approve('second'));
  await answering;

  expect(await instance.run('answer', id, 'allow')).toMatchObject(
    refusedWith('Already answered from the phone. Nothing was sent.'),
  );
  expect(agent.heard()).toBe('1');
  expect(await instance.json('inbox')).toMatchObject([{ text: 'approve Bash: second', answers: ['allow', 'deny'] }]);
  expect(await instance.json('answers')).toMatchObject([
    { request: id, by: 'the phone', answer: { type: 'allow' }, result: 'confirmed' },
  ]);

  const refusal = async (id) => (await instance.run('answer', id, 'allow')).stderr;
  const [second] = await instance.json('inbox');
  await agent.report('blocked', approve('third'));
  expect(await refusal(second.id)).toMatch(/answered in the pane, or .* withdrew it. It is now asking something else/);
  expect(await refusal(`${agent.id}-99`)).toContain('There is no request');
  await agent.report('error', { becomes: 'failed' });
  const [failure] = await instance.json('inbox');
  expect(await refusal(failure.id)).toContain('is not a request');
});

test('an answer that the agent ignores is not confirmed, and never sent again, even by another server', async () => {
  const instance = createInstance({ env: { PADDOCK_TEST_HURRY: 'confirm:8' } });
  const agent = await startStandIn(instance);
  await agent.report('blocked', approve('make'));
  const [{ id }] = await instance.json('inbox');
  expect(await instance.run('answer', id, 'allow')).toMatchObject(refusedWith('not confirmed'));
  await instance.kill();
  expect(await instance.run('answer', id, 'allow')).toMatchObject(refusedWith('has not confirmed it'));
  expect(agent.heard()).toBe('1');
});

test('one agent cannot answer for another, unless the user has allowed that', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('blocked', approve('make'));
  const [{ id }] = await instance.json('inbox');
  const meddle = () => instance.script(`printf '\\033]7501;state=working\\007'; paddock answer ${id} allow; cat`);
  await instance.waitForText(await meddle(), 'may not answer a request');
  expect(agent.heard()).toBe('');
  writeFileSync(join(instance.data, 'config.toml'), '[safety]\nagents_act_as_user = true\n');
  await meddle();
  await expect.poll(agent.heard).toBe('1');
});

test('--wait follows the turn of its own prompt, through a kill, and exits 1 if that fails', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('working');
  const waiting = instance.run('prompt', agent.id, 'second\r\n\x1b[201~turn', '--wait', '--json');
  await expect.poll(instance.queuedPrompts).toMatchObject([{ pane: agent.id, waiting: 'a turn is running' }]);
  await instance.kill();
  expect(agent.heard()).toBe('');
  await agent.report('done');
  await expect.poll(agent.heard).toContain(pasted('second\n[201~turn '));
  await agent.report('working');
  await agent.report('error', { message: 'boom', becomes: 'failed' });

  const { code, stdout, stderr } = await waiting;
  expect([code, JSON.parse(stdout).state, stderr]).toEqual([1, 'failed', expect.stringContaining('boom')]);
  expect(agent.heard().match(/second/g)).toHaveLength(1);
});

test('a queued prompt waits out a request, can be cancelled, and goes to several panes', async () => {
  const instance = createInstance();
  const [one, two] = [await startStandIn(instance), await startStandIn(instance)];
  for (const agent of [one, two]) await agent.report('blocked', approve('make'));
  expect(await instance.run('prompt', `${one.name},nobody`, 'typo')).toMatchObject(refusedWith('no pane "nobody"'));
  expect(await instance.run('prompt', one.id, 'now')).toMatchObject(refusedWith('blocked'));
  expect(await instance.json('prompt', `${one.name},${two.name}`, 'later', '--queue')).toHaveLength(2);
  const queued = await instance.json('queue');
  await instance.ok('queue', '--cancel', queued.find(({ pane }) => pane === two.id).id);
  const refused = await instance.run('prompt', `${one.name},${two.name}`, 'now', '--json');
  expect([refused.code, JSON.parse(refused.stdout)]).toEqual([
    1,
    [one, two].map(({ name }) => ({ failed: name, error: expect.stringContaining('blocked') })),
  ]);

  for (const agent of [two, one]) await agent.report('idle');
  await expect.poll(one.heard).toContain(pasted('later'));
  await one.report('working');
  await expect.poll(instance.queuedPrompts).toEqual([]);
  expect(two.heard()).toBe('');
});

test('after running out of quota, carrying on is offered and waits for the reset', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('working');
  const resetsAt = Math.floor(Date.now() / 1000) + 3600;
  const reports = join(instance.state, 'panes', agent.id, 'reports');
  agent.hook('StatusLine', { rate_limits: { five_hour: { used_percentage: 100, resets_at: resetsAt } } });
  agent.hook('StopFailure', { error: 'rate_limit' });
  agent.hook('Stop', { padding: 'x'.repeat(2 ** 20) });
  const failed = await agent.report('error', { becomes: 'failed' });
  expect(failed).toMatchObject({ reason: 'quota', resetsAt: new Date(resetsAt * 1000).toISOString() });
  expect(await instance.ok('inbox')).toContain('--after-reset');
  expect(await instance.ok('explain', agent.id)).toMatch(
    /failed \(quota.*the turn failed[\s\S]*hook +turn-end quota[\s\S]*limit of 1 MB/,
  );
  expect(readdirSync(reports)).toEqual([]);

  await instance.ok('prompt', agent.id, 'continue', '--after-reset');
  await expect.poll(instance.queuedPrompts).toMatchObject([{ waiting: 'its quota has not reset yet' }]);
  await agent.report('working');
  await expect.poll(instance.queuedPrompts).toMatchObject([{ waiting: expect.stringContaining('carried on') }]);
  expect(agent.heard()).toBe('');
});

test('a CLI that rejects what is added to its launch starts without, and one that fails later does not start twice', async () => {
  const instance = createInstance();
  const script = 'case "$*" in *--settings*fussy*) echo "unknown option"; exit 2;; esac; echo "run $*" >> runs';
  const later = "printf '\\033]7501;state=working\\007'; sleep 1; exit 1";
  writeFileSync(
    join(instance.bin, 'claude'),
    `#!/bin/sh\n${script}\ncase "$*" in *fussy*) echo up; cat;; *) ${later};; esac\n`,
    { mode: 0o755 },
  );
  const fussy = await instance.json('new', '--agent', 'claude', '--prompt', 'fussy');
  await instance.waitForText(fussy, 'without status hooks.\nup');
  expect(await instance.pane(fussy)).toMatchObject({ agent: 'claude', state: 'unknown' });
  expect(await instance.ok('explain', fussy.id)).toContain('started again without');

  const failing = await instance.json('new', '--agent', 'claude', '--prompt', 'once');
  await expect.poll(() => instance.pane(failing)).toMatchObject({ agent: null });
  expect(readFileSync(join(instance.project, 'runs'), 'utf8').match(/once/g)).toHaveLength(1);
});

test('config adds a CLI and a second account, and a slip in it is named', async () => {
  const config =
    '[agents.mine]\nname = "My CLI"\ncommand = "mine --fast"\n[agents.work]\nextends = "claude"\nhome = "~/work"\nvisible = false\n[agents.codex]\nstatus_reporting = false\n';
  const instance = createInstance({ config });
  const script = '#!/bin/sh\nprintf \'\\033]7501;state=working\\007\'; echo "<$1><$CLAUDE_CONFIG_DIR>"; cat\n';
  for (const name of ['mine', 'claude', 'codex']) writeFileSync(join(instance.bin, name), script, { mode: 0o755 });
  const [mine, work, quiet] = await Promise.all(
    ['mine', 'work', 'codex'].map((id) => instance.json('new', '--agent', id)),
  );
  await instance.waitForText(mine, '<--fast><>');
  await instance.waitForText(work, `<--settings><${instance.home}/work>`);
  await instance.waitForText(quiet, '<><>');
  expect(await Promise.all([mine, work, quiet].map(instance.pane))).toMatchObject([
    { agent: 'mine', state: 'working' },
    { agent: 'work', state: 'working' },
    { agent: 'codex', state: 'unknown' },
  ]);
  expect(await instance.json('agents')).toContainEqual(
    expect.objectContaining({ id: 'work', name: 'Claude Code (work)', visible: false }),
  );
  expect(await instance.run('new', '--agent', 'mine', '--model', 'x')).toMatchObject(
    refusedWith('cannot give My CLI a model'),
  );

  writeFileSync(join(instance.data, 'config.toml'), '\n[agents.cluade]\nmodel = "x"\n');
  expect((await instance.run('ls')).stderr).toMatch(/config\.toml:2: .*Did you mean "claude"\?/);
});

test('an agent that is typed into a shell is known by its process, until that ends', async () => {
  const instance = createInstance();
  writeFileSync(join(instance.bin, 'codex'), '#!/bin/sh\necho silent; cat\n', { mode: 0o755 });
  const pane = await instance.json('new');
  await instance.ok('send', pane.id, 'codex', '--enter');
  await expect.poll(() => instance.pane(pane)).toMatchObject({ agent: 'codex', state: 'unknown' });
  await instance.ok('keys', pane.id, 'C-c');
  await expect.poll(() => instance.pane(pane)).toMatchObject({ agent: null, state: null });
});

test('when asking for models fails, the old catalog stays', async () => {
  const instance = createInstance();
  writeFileSync(join(instance.home, '.profile'), `PATH='${instance.env.PATH}'\n`);
  const cli = (body) => writeFileSync(join(instance.bin, 'codex'), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  cli(`echo '{"models":[{"slug":"big-1"},{"slug":"small-1"}]}'`);
  expect(await instance.json('models', 'codex', 'SMALL')).toEqual([{ id: 'small-1', name: 'small-1' }]);
  cli('echo offline >&2; exit 1');
  expect(await instance.run('models', 'codex', '--refresh')).toEqual({
    code: 0,
    stdout: expect.stringContaining('big-1'),
    stderr: expect.stringContaining('offline'),
  });
});

test('events streams every change, across a kill', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  const stream = spawn(instance.cli[0], [instance.cli[1], 'events'], { env: instance.env });
  onTestFinished(() => stream.kill());
  const events = [];
  createInterface(stream.stdout).on('line', (line) => events.push(JSON.parse(line)));
  await expect
    .poll(() => events)
    .toContainEqual(expect.objectContaining({ type: 'added', collection: 'panes', id: agent.id }));
  await instance.kill();
  await agent.report('done');
  await expect.poll(() => events.some(({ collection }) => collection === 'inbox')).toBe(true);
  await instance.ok('stop', agent.id, '--yes');
  await expect
    .poll(() =>
      events
        .filter(({ type }) => type === 'removed')
        .map(({ collection }) => collection)
        .sort(),
    )
    .toEqual(['inbox', 'panes']);
});

test('a pane whose agent has exited is listed as the shell that it now runs', async () => {
  const instance = createInstance();
  writeFileSync(join(instance.bin, 'claude'), '#!/bin/sh\n', { mode: 0o755 });
  await instance.ok('new', '--agent', 'claude', '--name', 'over');
  await expect.poll(() => instance.ok('ls')).toMatch(/over +\w+ +running +sh\b/);
});

test('a prompt never reaches a shell, or an agent other than the one that it was for', async () => {
  const instance = createInstance();
  const agent = "#!/bin/sh\nprintf '\\033]7501;state=%s:app=claude-code\\007' $1; cat >> heard\n";
  writeFileSync(join(instance.bin, 'claude'), agent, { mode: 0o755 });
  const pane = await instance.json('new', '--', 'bash', '--norc');
  const run = async (line, state) => {
    await instance.ok('send', pane.id, line, '--enter');
    await instance.ok('wait', pane.id, '--state', state, '--timeout', '20');
  };
  await run('claude working', 'working');
  await instance.ok('keys', pane.id, 'C-z');
  await instance.ok('wait', pane.id, '--state', 'unknown', '--timeout', '20');
  expect(await instance.run('prompt', pane.id, 'touch ran', '--force')).toMatchObject(
    refusedWith('not in the foreground'),
  );

  await run('fg', 'working');
  await instance.ok('prompt', pane.id, 'for the first');
  await instance.ok('keys', pane.id, 'C-c');
  await expect.poll(() => instance.pane(pane)).toMatchObject({ agent: null });
  await run('claude idle', 'idle');
  await expect.poll(instance.queuedPrompts).toMatchObject([{ waiting: expect.stringContaining('has exited') }]);
  await instance.ok('keys', pane.id, 'C-c');
  await expect.poll(() => instance.pane(pane)).toMatchObject({ agent: null });

  await run("printf '\\033]7501;state=idle\\007'", 'idle');
  expect(await instance.run('prompt', pane.id, 'touch ran')).toMatchObject(refusedWith('not in the foreground'));
  await instance.ok('keys', pane.id, 'Enter');
  expect(await instance.pane(pane)).toMatchObject({ state: null });
  expect([readdirSync(instance.project), readFileSync(join(instance.project, 'heard'), 'utf8')]).toEqual([
    ['heard'],
    '',
  ]);
});

test('a turn that is over at once counts, and a command that may have opened a menu holds back the next prompt', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('idle');
  const quick = instance.run('prompt', agent.id, '/src/a.ts is in C:\\', '--wait');
  await expect.poll(agent.heard).toBe(pasted('/src/a.ts is in C:\\ '));
  await agent.report('done');
  expect((await quick).code).toBe(0);

  expect(await instance.run('prompt', agent.id, '/model', '--wait')).toMatchObject(refusedWith('started no turn'));
  expect(await instance.run('prompt', agent.id, 'next')).toMatchObject(refusedWith('a menu may be open'));
});

test("a denial's reason is never taken for a command", async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('blocked', approve('make'));
  const denying = instance.run('answer', (await instance.json('inbox'))[0].id, 'deny', '--reason', '!touch ran');
  await expect.poll(agent.heard).toBe('\x1b');
  await agent.report('idle');
  await expect.poll(agent.heard).toBe(`\x1b${pasted('I denied that: !touch ran')}`);
  await agent.report('working');
  expect((await denying).code).toBe(0);
});
