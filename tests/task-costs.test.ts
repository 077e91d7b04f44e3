import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from './rig/git.ts';
import { claudeLog } from './rig/logs.ts';
import { startStandIn } from './rig/stand-in.ts';

test("a new server counts each worktree's own conversations, and a model with no price is not free", async () => {
  const instance = createRepository({ a: '' }, { config: '[prices]\nclaude-test = { input = 0, output = 100000 }\n' });
  const client = await instance.client();
  const priced = await startStandIn(instance, { options: ['--worktree', 'topic'] });
  const unpriced = await startStandIn(instance, { options: ['--worktree', 'topic-2'] });
  const log = (cwd) => claudeLog(join(instance.home, '.claude'), cwd, { at: Date.now() }).turns(1);
  log(priced.cwd).turns(1).raw('{"type":"cost-state","totalCostUSD":3}\n');
  log(unpriced.cwd).reply('Hm', { model: 'home-made' }).raw('{"type":"cost-state","totalCostUSD":2}\n');
  log(instance.project);
  await instance.kill();
  const tasks = () => Object.values(client.getSnapshot().state.tasks);
  await expect
    .poll(() => Object.fromEntries(tasks().map((task) => [task.branch, [task.costUsd, task.estimatedCostUsd]])))
    .toEqual({ topic: [3, 1], 'topic-2': [2, null] });
  expect(await instance.ok('usage', '--no-quota', '--by', 'model')).toMatch(
    /ESTIMATED COST\nclaude-test .* ~\$2.00\nhome-made .* -\n.*\nTotal .* \$5.00 +~\$2.00\+\n\nNo price is known for home-made/,
  );
  const { id } = tasks().find(({ branch }) => branch === 'topic');
  expect(await instance.ok('usage', '--no-quota', '--today')).toBe(
    await instance.ok('usage', '--no-quota', '--days', '1'),
  );
  const byTask = await instance.ok('usage', '--no-quota', '--by', 'task');
  expect(byTask).toMatch(new RegExp(`\n${id} .* \\$3.00 +~\\$1.00\n`));
  expect(byTask).toMatch(/\nno task .* - +~\$0.50\n/);
});
