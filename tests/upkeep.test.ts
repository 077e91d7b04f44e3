import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { initRepository } from './rig/git.ts';
import { createInstance, isAlive } from './rig/instance.ts';
import { testWith } from './rig/programs.ts';

testWith('git')(
  'the demo has labelled agents in every state, which take answers and prompts, and it leaves nothing',
  async () => {
    const instance = createInstance({ sharesBuild: false });
    const [node, cli] = instance.cli;
    const demo = spawn(node, [cli, 'demo', '--no-open', '--json'], {
      env: instance.env,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const exited = once(demo, 'exit');
    onTestFinished(() => demo.kill() && exited);
    const { instance: PADDOCK_HOME } = JSON.parse((await once(demo.stdout, 'data'))[0]);
    const there = { env: { PADDOCK_HOME } };
    const states = async () =>
      Object.fromEntries((await instance.json('ls', there)).map(({ name, state }) => [name, state]));
    await expect
      .poll(states)
      .toEqual({ login: 'blocked', discounts: 'done', audit: 'working', guide: 'blocked', links: 'failed' });
    expect(await instance.ok('read', 'audit', '--history', there)).toContain('SCRIPTED DEMO AGENT');
    const inbox = await instance.json('inbox', there);
    const answer = (kind, words) => instance.ok('answer', inbox.find((item) => item.kind === kind).id, words, there);
    await Promise.all([answer('permission', 'allow'), answer('question', 'macOS')]);
    expect(await instance.json('prompt', 'discounts', 'more please', '--wait', there)).toMatchObject({
      state: 'blocked',
    });
    await expect.poll(states).toMatchObject({ login: 'done', guide: 'done' });
    expect(await instance.json('history', '--all', '--search', 'discount rate', there)).toMatchObject([
      { agent: 'scripted' },
    ]);

    const { pid } = await instance.json('server', 'status', there);
    demo.kill('SIGINT');
    await exited;
    expect([isAlive(pid), existsSync(PADDOCK_HOME), readdirSync(instance.data), readdirSync(instance.home)]).toEqual([
      false,
      false,
      [],
      [],
    ]);
  },
);

testWith('git')(
  'uninstall asks, removes the state and the integrations, and keeps checkouts and settings',
  async () => {
    const instance = createInstance({ config: 'stall_seconds = 9' });
    initRepository(instance.project, { 'a.txt': '' });
    const pane = await instance.json('new', '--worktree', 'work', '--', 'sh', '-c', 'echo unsaved >draft; exec cat');
    writeFileSync(join(instance.bin, 'grok'), '#!/bin/sh\n', { mode: 0o755 });
    await instance.ok('integrate', 'grok', '--yes');
    const hooks = () => readdirSync(instance.home, { recursive: true }).filter((file) => file.includes('paddock'));
    expect(await instance.run('uninstall')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/1 pane.*hooks in Grok.*It keeps.*add --yes/s),
    });
    expect([isAlive(pane.pid), hooks().length > 0]).toEqual([true, true]);
    await instance.ok('uninstall', '--yes');
    expect([isAlive(pane.pid), hooks(), existsSync(instance.state)]).toEqual([false, [], false]);
    expect([join(pane.cwd, 'draft'), join(instance.data, 'config.toml')].map(existsSync)).toEqual([true, true]);
  },
);
