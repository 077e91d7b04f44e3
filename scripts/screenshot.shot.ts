// `npm run screenshot`: takes the README's pictures, of the real agents. The tests' mock model plays a script.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { TERMINAL_COLORS } from '../src/protocol/colors.ts';
import { createAgentInstance } from '../tests/agents/scenarios.ts';
import { agentTest } from '../tests/rig/agents/index.ts';
import { button, newPage } from '../tests/rig/browser.ts';
import { git, initRepository } from '../tests/rig/git.ts';
import { CHECKOUT } from '../tests/rig/package.ts';
import { openTerminal } from '../tests/rig/terminal.ts';

const PLAN = `A refund needs its own row, so that an order can have several.

1. Add a refunds table, with the order, the amount and the reason
2. Check that the refunds of an order never exceed its total
3. Show them on the order's page

The migration is written. I will run it now.`;

const ANSI_NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

const HIDDEN = ['omp', 'gemini', 'grok'].map((id) => `[agents.${id}]\nvisible = false\n`).join('');

/** It fails for work with a file named `broken`. */
const SETTINGS = `[worktrees]\ncheck = "[ ! -e broken ]"\n`;

const FILES = { 'paddock.toml': SETTINGS, 'README.md': '# Shop\n' };

const TOOLS = { claude: 'Bash', pi: 'bash' };

const runs = (agent, command) => [{ call: { name: TOOLS[agent], input: { command } } }, { text: 'Done.' }];
const commits = (agent, file, lines) => runs(agent, `seq ${lines} > ${file} && git add . && git commit -qm ${file}`);
const WORKS = [{ text: 'Starting with the test.\n\n', hold: '.' }];

const REFUNDS = [{ ...runs('claude', 'npm run migrate')[0], text: PLAN }];

const SYMBOL_FONT = 'node_modules/@fontsource/noto-sans-symbols/files/noto-sans-symbols-symbols-400-normal.woff2';

const TERMINAL = { cols: 132, rows: 28 };

/** Plays all that a terminal has been sent into xterm.js. */
async function photograph(terminal, path) {
  const page = await newPage({ viewport: { width: 1200, height: 640 }, deviceScaleFactor: 2 });
  const xterm = join(CHECKOUT, 'node_modules/@xterm/xterm');
  const { background, foreground, ansi } = TERMINAL_COLORS.dark;
  await page.setContent(`<main style="display: inline-block; padding: 12px; background: ${background}"></main>`);
  await page.addStyleTag({ path: join(xterm, 'css/xterm.css') });
  const symbols = readFileSync(join(CHECKOUT, SYMBOL_FONT), 'base64');
  await page.addStyleTag({
    content: `@font-face { font-family: Symbols; src: url(data:font/woff2;base64,${symbols}) }`,
  });
  await page.evaluate(() => document.fonts.load('14px Symbols'));
  await page.addScriptTag({ path: join(xterm, 'lib/xterm.js') });
  const colors = Object.fromEntries(ANSI_NAMES.map((name, index) => [name, ansi[index]]));
  const options = {
    ...TERMINAL,
    fontFamily: 'DejaVu Sans Mono, Symbols',
    fontSize: 14,
    theme: { background, foreground, ...colors },
  };
  await page.evaluate(
    ([options, output]) => {
      const screen = new globalThis.Terminal(options);
      screen.open(document.querySelector('main'));
      return new Promise((resolve) => screen.write(output, resolve));
    },
    [options, terminal.output()],
  );
  await page.getByText('Do you want to proceed?').waitFor();
  await page.locator('main').screenshot({ path });
}

agentTest('claude', 'codex', 'pi')(
  'the pictures in the README',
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
    await start('claude', shop, 'Refund part of an order', REFUNDS);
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

    const terminal = openTerminal(instance, [], { ...TERMINAL, env: { COLORTERM: 'truecolor' } });
    await expect.poll(terminal.text).toContain('Refund part of an order');
    terminal.type('\x07a');
    await expect.poll(terminal.text).toContain('Do you want to proceed?');
    expect(terminal.text()).not.toContain(basename(instance.root));
    await photograph(terminal, join(CHECKOUT, 'docs', 'terminal.png'));
  },
  300_000,
);
