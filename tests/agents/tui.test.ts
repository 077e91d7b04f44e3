import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { agentTest, startAgentWorld } from '../rig/agents/index.ts';
import { git } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { reboot } from '../rig/reboot.ts';
import { openTui } from '../tui/rig.ts';
import { commits, createAgentTasks, RAN } from './tasks.ts';

const LARGE = { cols: 160, rows: 44 };

async function openWith(agent, options = {}) {
  const instance = createInstance(options);
  const { env, model, close } = await startAgentWorld(instance);
  onTestFinished(close);
  Object.assign(instance.env, env, { PATH: `${instance.bin}:${env.PATH}` });
  writeFileSync(join(instance.home, '.profile'), `PATH='${instance.env.PATH}'\n`);
  const client = await instance.client();
  const tui = openTui(instance, ['--agent', agent, '--yes'], LARGE);
  const state = () => client.getSnapshot().state;
  const main = () => state().panes[Object.values(state().groups)[0]?.main.pane];
  const becomes = (pane, fields) => expect.poll(pane, { timeout: 45_000 }).toMatchObject(fields);
  await becomes(main, { state: 'idle' });
  // An agent may say so before it has drawn anything.
  await expect.poll(async () => (await instance.read(main())).trim()).not.toBe('');
  return { instance, model, tui, state, main, becomes };
}

/** Types a prompt, and presses Enter once the agent shows it, as a person would. */
async function submit(tui, text) {
  tui.type(`\x1b[200~${text}\x1b[201~`);
  await tui.shows(text);
  tui.type('\r');
}

agentTest('claude', 'codex')('Claude Code keeps its draft as main while Codex works beside it', async () => {
  const { instance, model, tui, state, main, becomes } = await openWith('claude');
  tui.type('unheard\r');
  await tui.shows('Input is off');
  await tui.control();
  tui.type('\x1b[200~첫째 줄입니다\r둘째 줄입니다\x1b[201~');
  await tui.shows('둘째 줄입니다');

  tui.command('n');
  await tui.shows('1  Codex');
  tui.type('1');
  await tui.statusIs('WORKER');
  const worker = () => Object.values(state().panes).find(({ agent }) => agent === 'codex');
  await becomes(worker, { state: 'idle' });
  await tui.control();
  await submit(tui, 'hello worker');
  await tui.shows('Mock reply: hello worker');

  tui.command('m');
  tui.resize({ cols: 90, rows: 28 });
  await becomes(main, { cols: 90 });
  await tui.shows('둘째 줄입니다');
  tui.command('d');
  await tui.exited;
  await instance.kill();
  const again = openTui(instance, [], LARGE);
  await again.shows('둘째 줄입니다');
  await again.control();
  again.type('\r');
  await again.shows('Mock reply: 첫째 줄입니다');
  expect(model.prompts.filter((prompt) => prompt.includes('첫째 줄입니다\n둘째 줄입니다'))).toHaveLength(1);
  expect(model.prompts.join()).not.toContain('unheard');

  await instance.ok('prompt', worker().id, '@@run touch allowed');
  await expect.poll(() => Object.values(state().inbox)).toMatchObject([{ answers: expect.arrayContaining(['allow']) }]);
  again.command('i');
  await again.shows('y allow');
  again.type('y');
  await expect.poll(() => existsSync(join(instance.project, 'allowed'))).toBe(true);
  await becomes(worker, { state: 'done' });
  await expect.poll(again.text).toMatch(/done +Mock reply: the tool/);
  await again.pressUntil('jr', () => again.text().includes('Prompt:'));
  again.type('\x15quick reply\r');
  await again.shows('Mock reply: quick reply');
});

agentTest('claude')('the inbox picks an option for Claude Code, and denies with a reason', async () => {
  const { instance, model, tui, main, becomes } = await openWith('claude');
  await instance.ok('prompt', main().id, '@@question');
  await tui.shows('1 needs you');
  tui.command('i');
  await expect.poll(tui.text).toMatch(/2\. Blue[\s\S]*1-2 choose/);
  tui.type('2');
  await becomes(main, { state: 'done', message: expect.stringContaining('you chose Blue') });

  await instance.ok('prompt', main().id, '@@run touch denied');
  await expect.poll(tui.text).toMatch(/permission .*touch denied/);
  tui.type('j');
  await tui.shows('n deny  r reply');
  tui.type('ruse the other folder\r');
  await expect.poll(() => JSON.stringify(model.requests.map(({ body }) => body))).toContain('use the other folder');
  await becomes(main, { state: 'done' });
  expect(existsSync(join(instance.project, 'denied'))).toBe(false);
});

for (const agent of ['claude', 'codex']) {
  agentTest(agent)(`${agent}: the inbox denies a request`, async () => {
    const { instance, tui, main, becomes } = await openWith(agent);
    await instance.ok('prompt', main().id, '@@run touch denied');
    await tui.shows('1 needs you');
    tui.command('i');
    await tui.shows('n deny');
    tui.type('n');
    await becomes(main, { state: 'idle' });
    expect(existsSync(join(instance.project, 'denied'))).toBe(false);
  });

  agentTest(agent)(`${agent}: a main agent that has stopped is resumed in its own conversation`, async () => {
    const { instance, tui, main, becomes } = await openWith(agent);
    const { conversation } = await instance.json('prompt', main().id, 'remember me', '--wait');
    tui.hangUp();
    await instance.ok('stop', main().id, '--yes');
    await instance.kill();
    expect((await instance.json('tui', 'recovery')).choices[0].command).toBe('paddock tui --resume');

    const again = openTui(instance, [], LARGE);
    await again.shows('resume its conversation');
    again.type('r\r');
    await becomes(main, { state: 'idle' });
    await again.shows('Mock reply: remember me');
    expect(await instance.json('prompt', main().id, 'and again', '--wait')).toMatchObject({ conversation });
  });
}

const sizesOf = (...pairs) => pairs.map(([cols, rows]) => ({ cols, rows }));

for (const [agent, config, sizes] of [
  // Claude Code redraws only its screen, so what a narrower pane pushes into the history is there twice.
  ['claude', '', sizesOf([100, 20], [100, 30], [110, 24])],
  ['codex', '[agents.codex]\nflags = "--no-alt-screen"\n', sizesOf([70, 20], [100, 30], [100, 24])],
]) {
  agentTest(agent)(`${agent}: resizes copy no line, and its history follows the conversation`, async () => {
    const { instance, tui, main, becomes } = await openWith(agent, { config });
    const items = Array.from({ length: 60 }, (_, n) => `item-${n}-end`);
    await instance.ok('prompt', main().id, `List:\n${items.map((item) => `- ${item}`).join('\n')}`, '--wait');
    const kept = async () => (await instance.read(main(), '--history')).match(/item-\d+-end/g);
    for (const size of sizes) {
      tui.resize(size);
      // A whole turn at the new size shows that the agent has redrawn.
      await becomes(main, { cols: size.cols, rows: size.rows - 2 });
      await instance.ok('prompt', main().id, `at ${size.rows} rows`, '--wait');
      await tui.shows(`Mock reply: at ${size.rows} rows`);
      expect(await kept()).toEqual(items);
    }

    tui.command('h');
    await tui.shows('┃ • item-59-end');
    await instance.ok('prompt', main().id, 'while reading', '--wait');
    await tui.shows('Mock reply: while reading');
    await instance.ok('prompt', main().id, '/compact');
    await expect.poll(tui.text).toMatch(/─ .*compact/i);
    await expect.poll(() => main().state).toMatch(/idle|done/);
    await instance.ok('prompt', main().id, '/clear');
    await expect.poll(() => instance.read(main())).not.toMatch(/while reading|compacted/i);
    await instance.ok('prompt', main().id, 'a fresh start', '--wait');
    await tui.shows('┃ a fresh start');
    await tui.lacks('while reading');
    tui.type('\t');
    await tui.lacks('┃ a fresh start');
    await tui.shows('Mock reply: a fresh start');
  });
}

agentTest('claude')('after a reboot Claude Code is restored as the main, and the picker forks it', async () => {
  const { instance, tui, state, main, becomes } = await openWith('claude');
  const { id, conversation } = await instance.json('prompt', main().id, 'remember me', '--wait');
  await expect.poll(() => instance.ok('transcript', conversation)).toContain('Mock reply');
  tui.hangUp();
  await reboot(instance);
  const again = openTui(instance, [], LARGE);
  await again.shows('Restore 1 pane?');
  again.type('y\r');
  await again.statusIs('MAIN');
  await becomes(main, { id, conversation, state: 'idle', restorable: false });
  again.command('h');
  await again.shows('┃ remember me');
  again.command('f');
  again.type('remember\x06');
  await again.statusIs('WORKER');
  await becomes(() => Object.values(state().panes).find((pane) => pane.id !== id), { agent: 'claude', state: 'idle' });
});

agentTest('claude')('three tasks go from their prompts to main, by keys alone', async () => {
  const { instance, model } = await createAgentTasks('host', {
    files: { 'paddock.toml': '[worktrees]\ncheck = "true"\n' },
  });
  const tui = openTui(instance, [], LARGE);
  const shows = (pattern) => expect.poll(tui.text, { timeout: 45_000 }).toMatch(pattern);
  await tui.shows('Nothing runs here yet');
  for (const name of ['one', 'two', 'three']) {
    tui.command(`nAdd ${name}. ${commits(name)}\r`);
    if (name === 'one') await tui.shows('Run these commands?').then(() => tui.type('y'));
    await shows(new RegExp(`─ Add ${name}`));
  }

  await shows(/3 need you/);
  tui.command('i');
  await tui.shows('y allow');
  await tui.pressUntil('y', () => !tui.text().includes('permission'));
  expect(tui.output()).not.toContain('no longer open');

  await shows(/3 ready/);
  tui.command('y');
  await shows(/1 \+ three/);
  tui.type('jjcSay why.\rS');
  await expect.poll(() => model.prompts.join(), { timeout: 45_000 }).toMatch(/three:1.*Say why\./s);
  const client = await instance.client();
  const tasks = () => Object.values(client.getSnapshot().state.tasks);
  await expect
    .poll(tasks, { timeout: 45_000 })
    .toContainEqual(expect.objectContaining({ status: 'review', message: expect.not.stringContaining(RAN) }));
  for (const name of ['three', 'one', 'two']) {
    await shows(new RegExp(`1 \\+ ${name}`));
    tui.type('my');
  }
  await shows(/Nothing runs here yet/);
  expect(git(instance.project, 'ls-tree', '--name-only', 'main')).toMatch(/one\n.*three\ntwo/s);
  expect(git(instance.project, 'worktree', 'list').trim().split('\n')).toHaveLength(1);
  expect(git(instance.project, 'branch')).toBe('* main\n');
});
