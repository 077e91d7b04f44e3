// `npm run screenshot`: runs the examples of the tutorial and the guides, and writes what they print into those pages.

import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createReader, createTutorialReader, runs } from '../tests/agents/manual.ts';
import { startMachine } from '../tests/hosts/rig.ts';
import { agentTest } from '../tests/rig/agents/index.ts';
import { initRepository, write } from '../tests/rig/git.ts';
import { record } from '../tests/rig/manual.ts';

const test = agentTest('claude');

const adds = (file, lines) => [runs(`seq ${lines} > ${file} && git add . && git commit -qm "Add ${file}"`)];

async function createShop() {
  const reader = await createReader('shop');
  const { instance } = reader;
  initRepository(instance.project, {
    'paddock.toml': '[worktrees]\ncheck = "true"\n',
    'package.json': '{"scripts":{"test":"true"}}',
  });
  await instance.ok('trust', '--yes', { cwd: instance.project });
  return { ...reader, recordGuide: (name) => record(`docs/guides/${name}.md`, instance, instance.project) };
}

test('the tutorial', async () => {
  const instance = await createTutorialReader();
  await record('docs/tutorial.md', instance, instance.home);
});

test('run several agents', async () => {
  const { plays, recordGuide } = await createShop();
  plays('Fix the login', [runs('npm test')], 'The redirect is fixed.');
  plays('Add a CSV export', [runs('npm install papaparse')], 'I will use csv.');
  plays('Which files', [], 'src/login.js and its test.');
  plays('Is anything left', [], 'No, it is all committed.');
  await recordGuide('run-several-agents');
});

test('review and merge', async () => {
  const { instance, plays, recordGuide } = await createShop();
  const commits = (body) => [
    runs(
      `echo 'export const discount = (cents) => ${body};' > discount.js && git add . && git commit -qm "Add a discount"`,
    ),
  ];
  plays('Round to whole cents', commits('Math.round(cents * 0.9)'), 'It rounds now.');
  plays('Add a discount', commits('cents * 0.9'), 'Added.');
  plays('Add an export', adds('export.js', 84), 'Added.');
  const client = await instance.client();
  for (const [branch, prompt] of Object.entries({ discount: 'Add a discount', export: 'Add an export' }))
    await instance.ok(
      'new',
      '--agent',
      'claude',
      '--worktree',
      branch,
      '--prompt',
      prompt,
      '--',
      '--allowedTools=Bash',
      { cwd: instance.project },
    );
  const checks = () => Object.values(client.getSnapshot().state.tasks).map(({ check }) => check.state);
  await expect.poll(checks, { timeout: 60_000 }).toEqual(['passed', 'passed']);
  await recordGuide('review-and-merge');
});

test('queue work for the night', async () => {
  const { plays, recordGuide } = await createShop();
  plays('Add a CSV export', adds('export.js', 84), 'Added.');
  plays('Page the list', adds('orders.js', 41), 'Added.');
  await recordGuide('queue-work-for-the-night');
});

test('work on a server', async () => {
  const [{ instance, recordGuide }, machine] = [await createShop(), await startMachine()];
  write(instance.home, { '.ssh/config': readFileSync(machine.config, 'utf8').replace('Host box', 'Host build') });
  // ssh takes the home folder from the system, and not from HOME.
  write(instance.bin, { ssh: '#!/bin/sh\nexec /usr/bin/ssh -F "$HOME/.ssh/config" "$@"\n' });
  chmodSync(join(instance.bin, 'ssh'), 0o755);
  write(machine.home, { 'shop/README.md': '' });
  machine.own();
  await recordGuide('work-on-a-server');
});

test.each(['use-a-phone', 'come-from-tmux'])('%s', async (name) => (await createShop()).recordGuide(name));
