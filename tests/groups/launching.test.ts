// Whatever starts an agent goes through one launcher, so the same rules hold for each way in.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, git } from '../rig/git.ts';
import { claudeLog } from '../rig/logs.ts';
import { leaveReport } from '../rig/stand-in.ts';
import { connectMcp } from './rig.ts';

/** It notes its arguments, is in a turn, and runs each line that it is sent. */
const AGENT = `#!/bin/sh
echo "$*" >"$HOME/$PADDOCK_PANE.args"
printf '\\033]7501;state=working:app=claude-code\\007ready\\n'
while read -r line; do eval "$line"; done
`;

async function createMain(grants, ...flags) {
  const instance = createRepository({ 'paddock.toml': `[group]\n${grants}\n` });
  writeFileSync(join(instance.bin, 'claude'), AGENT, { mode: 0o755 });
  const { main } = await instance.json('group', 'start', '--agent', 'claude', '--', ...flags);
  const pane = await instance.json('wait', main.pane, '--state', 'working');
  const log = claudeLog(join(instance.home, '.claude'), instance.project).user('Plan the work');
  leaveReport(instance, pane, 'claude.UserPromptSubmit.1', { session_id: log.id, transcript_path: log.path });
  await expect.poll(async () => (await instance.pane(pane)).conversation).toBe(log.id);
  let asked = 0;
  return Object.assign(instance, {
    main: pane,
    log,
    async argumentsOf({ id }) {
      await instance.waitForText({ id }, 'ready');
      return readFileSync(join(instance.home, `${id}.args`), 'utf8');
    },
    /** Gives the exit code and the output of a line that the main agent runs. */
    async asMain(line) {
      const file = join(instance.root, `said${++asked}`);
      await instance.ok(
        'send',
        pane.id,
        `${line} >${file} 2>&1; echo $? >>${file}; echo "over $((${asked}))"`,
        '--enter',
      );
      await instance.waitForText(pane, `over ${asked}`);
      return readFileSync(file, 'utf8');
    },
  });
}

test('a main agent at its worker limit starts no agent by any way, and leaves nothing behind', async () => {
  const instance = await createMain('workers = 1');
  const other = claudeLog(join(instance.home, '.claude'), instance.project).user('Something else');
  const closed = await instance.json('new', '--agent', 'claude');
  await instance.ok('stop', closed.id, '--yes');
  const failed = await instance.json('task', 'new', 'Failed', '--sandbox', 'host', '--', 'false');
  await instance.ok('task', 'wait', failed.id);

  expect(await instance.asMain('paddock task new Counted --sandbox host --agent claude')).toMatch(/0\n$/);
  const counted = await instance.json('task', 'show', 'Counted');
  expect((await instance.json('group', 'inspect')).workers).toEqual([counted.pane]);
  const state = async () => [
    git(instance.project, 'branch'),
    (await instance.json('task', 'ls')).length,
    (await instance.json('ls')).length,
  ];
  const before = await state();
  for (const way of [
    'new --agent claude',
    'new --agent claude --worktree more',
    `new --cwd ${counted.files} -- claude`,
    'worktree fan-out fan Go --agents claude,claude',
    'task new More --sandbox host --agent claude',
    'task retry Failed',
    `resume ${other.id}`,
    `fork ${other.id}`,
    'reopen',
  ])
    expect(await instance.asMain(`paddock ${way}`), way).toMatch(/allows 1 active worker.*\n1\n$/s);
  expect(await state()).toEqual(before);

  // A dev server in a task's checkout is that task's, and no worker.
  expect(await instance.asMain(`paddock new --name dev --cwd ${counted.files} -- sleep 600`)).toBe('dev\n0\n');
  expect((await instance.json('group', 'inspect')).workers).toEqual([counted.pane]);
});

test('a conversation has one agent and keeps its flags, and a resumed main agent can stop its own workers', async () => {
  const instance = await createMain('', '--permission-mode', 'plan');
  const { main, log } = instance;
  const worker = await (await connectMcp(instance, main)).json('start_worker', { agent: 'claude', branch: 'helper' });
  expect(await instance.json('task', 'show', 'helper')).toMatchObject({ pane: worker.id, agent: 'claude' });
  const users = await instance.json('group', 'start-worker', '--', 'sleep', '600');
  expect(await instance.asMain(`paddock stop ${users.id} --yes`)).toContain('only the user can stop it');

  await instance.ok('stop', main.id, '--yes');
  const resumed = await instance.json('resume', log.id);
  expect(await instance.argumentsOf(resumed)).toMatch(new RegExp(`--permission-mode plan.*--resume.${log.id}`));
  expect((await instance.json('group', 'start', '--resume')).main).toMatchObject({
    pane: resumed.id,
    status: 'running',
  });
  const inConversation = async () => (await instance.json('ls')).filter(({ conversation }) => conversation === log.id);
  expect(await inConversation()).toHaveLength(1);

  await instance.ok('stop', resumed.id, '--yes');
  await instance.kill();
  await Promise.all([instance.run('group', 'start', '--resume'), instance.run('resume', log.id)]);
  const [again, ...others] = await inConversation();
  expect([await instance.argumentsOf(again), others]).toEqual([expect.stringContaining('--permission-mode plan'), []]);
  const tools = await connectMcp(instance, again);
  await tools.text('stop_worker', { worker: 'helper' });
  expect(await tools.refused('stop_worker', { worker: users.id })).toContain('only the user can stop it');
});
