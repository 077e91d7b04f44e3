// `npm run screenshot`: takes the README's picture, of the real agents. The tests' mock model plays a script.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { createAgentInstance } from '../tests/agents/scenarios.ts';
import { agentTest } from '../tests/rig/agents/index.ts';
import { button, newPage } from '../tests/rig/browser.ts';
import { git, initRepository } from '../tests/rig/git.ts';
import { CHECKOUT } from '../tests/rig/package.ts';

const HIDDEN = ['omp', 'gemini', 'grok'].map((id) => `[agents.${id}]\nvisible = false\n`).join('');

/** It fails for work with a file named `broken`. */
const SETTINGS = `[worktrees]\ncheck = "[ ! -e broken ]"\n`;

const FILES = { 'paddock.toml': SETTINGS, 'README.md': '# Shop\n' };

const TOOLS = { claude: 'Bash', pi: 'bash' };

const runs = (agent, command) => [{ call: { name: TOOLS[agent], input: { command } } }, { text: 'Done.' }];
const commits = (agent, file, lines) => runs(agent, `seq ${lines} > ${file} && git add . && git commit -qm ${file}`);
const WORKS = [{ text: 'Starting with the test.\n\n', hold: '.' }];

agentTest('claude', 'codex', 'pi')(
  'the picture in the README',
  async () => {
    // Under the scratch HOME, where agents and Paddock write it as `~/shop`.
    const { instance, model } = await createAgentInstance((instance) => {
      instance.project = join(instance.home, 'shop');
      mkdirSync(instance.project);
    });
    const [shop, api] = ['shop', 'payments'].map((name) => join(instance.home, name));
    writeFileSync(join(instance.data, 'config.toml'), HIDDEN);
    for (const folder of [shop, api]) {
      mkdirSync(folder, { recursive: true });
      initRepository(folder, FILES);
      git(folder, 'config', 'user.name', 'a');
      git(folder, 'config', 'user.email', 'a@example.com');
      await instance.ok('trust', '--yes', { cwd: folder });
    }
    // The tests' extension has Pi ask before each command.
    rmSync(join(instance.home, '.pi/agent/extensions/dialogs.ts'));
    const client = await instance.client();
    const becomes = (id, fields) =>
      expect.poll(() => client.getSnapshot().state.tasks[id], { timeout: 60_000 }).toMatchObject(fields);
    const start = async (agent, cwd, prompt, steps, args = []) => {
      model.script({ prompt, title: prompt, steps });
      const pane = await client.api.panes.create({ agent, cwd, prompt, args, worktree: {}, env: instance.env });
      return client.getSnapshot().state.panes[pane.id].task.id;
    };
    const finish = async (agent, cwd, prompt, file, lines) => {
      const id = await start(
        agent,
        cwd,
        prompt,
        commits(agent, file, lines),
        agent === 'claude' ? ['--allowedTools=Bash'] : [],
      );
      await becomes(id, { status: 'review', check: { state: file === 'broken' ? 'failed' : 'passed' } });
      return id;
    };

    const merged = await finish('pi', api, 'Retry failed webhooks', 'webhooks.ts', 64);
    await client.api.tasks.merge({ task: merged });
    const merging = await finish('claude', shop, 'Round tax on the whole cart', 'tax.ts', 18);
    const csv = await finish('claude', shop, 'Add a CSV export of orders', 'csv.ts', 84);
    await finish('pi', api, 'Page the list of payouts', 'payouts.ts', 41);
    await finish('pi', shop, 'Speed up the search', 'broken', 27);
    await start('claude', shop, 'Refund part of an order', runs('claude', 'npm run migrate'));
    await start('codex', shop, 'Stop sign-outs at checkout', WORKS);
    await start('pi', api, 'Test the currency rounding', WORKS);
    await client.api.tasks.create({ path: shop, title: 'Document the export', agent: 'codex', after: [csv] });
    await client.api.merges.add({
      work: [{ checkout: shop, task: merging }],
      waits: false,
      check: 'sleep 600',
      env: instance.env,
    });

    const page = await newPage({ viewport: { width: 1440, height: 620 }, deviceScaleFactor: 2 });
    await page.goto((await instance.json('web', '--no-open', { cwd: shop })).url);
    await button(page, 'Board').click();
    await button(page, 'Answer Refund part of an order').waitFor({ timeout: 60_000 });
    await page.locator('.task-note', { hasText: 'npm run migrate' }).waitFor();
    await page.getByText('Checking the result').waitFor();
    await button(page, 'Review main').waitFor();
    await page.mouse.move(0, 0);
    expect(await page.locator('body').innerText()).not.toContain(basename(instance.root));
    await page.screenshot({ path: join(CHECKOUT, 'docs', 'screenshot.png') });
  },
  300_000,
);
