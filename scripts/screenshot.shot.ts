// `npm run screenshot`: takes the README's picture, of the real agents. The tests' mock model plays a script.

import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { createAgentInstance } from '../tests/agents/scenarios.ts';
import { agentTest } from '../tests/rig/agents/index.ts';
import { newPage, paneOn } from '../tests/rig/browser.ts';
import { CHECKOUT } from '../tests/rig/package.ts';

const CART = `import type { Item } from './items';

export function total(items: Item[]) {
  return sum(items.map((item) => item.price));
}
`;
const FILES = { 'src/cart.ts': CART, 'src/session.ts': 'export const MAX_AGE = 3600;\n' };

function makeRepository(folder, env) {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  execSync('git init -qb main && git add . && git -c user.name=a -c user.email=a@example.com commit -qm Start', {
    cwd: folder,
    env,
  });
}

const addTax = (file_path) => [
  { call: { name: 'Read', input: { file_path } } },
  {
    call: {
      name: 'Edit',
      input: {
        file_path,
        old_string: 'items: Item[]) {\n  return sum(items.map((item) => item.price));',
        new_string:
          'items: Item[], rate: number) {\n  const net = sum(items.map((item) => item.price));\n  return net + Math.round(net * rate);',
      },
    },
  },
  {
    text: 'Tax is rounded once, on the whole cart.',
    hold: ' Now the tests.',
    call: { name: 'Bash', input: { command: 'npm test -- cart', description: 'Run the cart tests' } },
  },
];

const SIGN_OUT_FINDINGS = `The session is never renewed, so it ends an hour after sign-in however active the user is.

- \`src/session.ts:1\` sets \`MAX_AGE\` to 3600 seconds.
- The cookie is written at sign-in, and nowhere else.
- A long checkout crosses that hour, and the cart goes with it.

**Plan**

1. Renew the cookie on each request past half its age.
2. Keep a hard limit of 30 days.
3. Add a test that moves the clock past the hour.`;

const HIDDEN = ['omp', 'gemini', 'grok'].map((id) => `[agents.${id}]\nvisible = false\n`).join('');

agentTest(
  'claude',
  'codex',
  'pi',
)('the picture in the README', async () => {
  const symbolFonts = execFileSync('fc-list', [':charset=23bf'], { encoding: 'utf8' });
  expect(symbolFonts, "No font has Claude Code's ⎿. Install one, such as fonts-symbola").not.toBe('');
  // Under the scratch HOME, where agents and Paddock write it as `~/shop`.
  const { instance, model } = await createAgentInstance((instance) => {
    instance.project = join(instance.home, 'shop');
    mkdirSync(instance.project);
  });
  const [shop, api, site] = ['shop', 'payments-api', 'website'].map((name) => join(instance.home, name));
  for (const folder of [shop, api, site]) makeRepository(folder, instance.env);
  writeFileSync(join(instance.data, 'config.toml'), HIDDEN);
  const start = (agent, name, cwd, script, ...flags) => {
    model.script(script);
    return instance.json('new', '--agent', agent, '--name', name, '--cwd', cwd, '--prompt', script.prompt, ...flags);
  };

  const page = await newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 2 });
  await page.goto((await instance.json('web', '--no-open', { cwd: shop })).url);
  const taxScript = { prompt: 'Add sales tax', title: 'Add sales tax', steps: addTax(join(shop, 'src/cart.ts')) };
  const tax = await start('claude', 'heron', shop, taxScript, '--', '--permission-mode', 'acceptEdits');
  // Claude Code tells its context and cost only while no dialog is open.
  await expect.poll(async () => (await instance.pane(tax)).facts.contextUsed).toBeGreaterThan(0);
  model.release();
  const signOut = await start('codex', 'maple', shop, {
    prompt: 'Why are users signed out during checkout?',
    title: 'Sign-outs',
    steps: [{ text: SIGN_OUT_FINDINGS }],
  });
  await instance.ok('wait', signOut.id, '--state', 'done');
  const [goOn, working] = ['Go ahead, and write the test first', [{ text: 'Starting with the test.\n\n', hold: '.' }]];
  model.script({ prompt: goOn, title: 'Sign-outs', steps: working });
  await instance.ok('prompt', signOut.id, goOn);
  for (const [name, cwd, steps] of [
    ['refunds', api, working],
    ['webhooks', api, [{ text: 'Failed webhooks are now retried.' }]],
    ['pricing-page', site, working],
    ['changelog', site, [{ text: 'The changelog is written.' }]],
  ])
    await start('pi', name, cwd, { prompt: `Work on ${name}`, title: name, steps });

  await paneOn(page, tax).shows('Do you want to proceed');
  await paneOn(page, signOut).shows('Starting with the test');
  await instance.ok('wait', 'changelog', '--state', 'done');
  // The footers ask git every few seconds.
  await sleep(4000);
  expect(await page.locator('body').innerText()).not.toContain(basename(instance.root));
  await page.screenshot({ path: join(CHECKOUT, 'docs', 'screenshot.png') });
});
