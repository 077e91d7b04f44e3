// `npm run screenshot`: takes the README's picture, of the real agents against the tests' mock model.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { startAgent } from '../tests/agents/scenarios.ts';
import { agentTest } from '../tests/rig/agents/index.ts';
import { openWeb, paneOn } from '../tests/rig/browser.ts';
import { CHECKOUT } from '../tests/rig/package.ts';

agentTest(
  'claude',
  'codex',
  'pi',
)('the picture in the README', async () => {
  const { instance, turn, pane } = await startAgent('claude', {
    options: ['--name', 'heron'],
    async prepare({ project }) {
      writeFileSync(join(project, 'cart.ts'), 'export const total = 0;\n');
      execFileSync(
        'sh',
        [
          '-c',
          'git init -qb checkout-tax && git add . && git -c user.name=a -c user.email=a@example.com commit -qm Start',
        ],
        { cwd: project },
      );
      writeFileSync(join(project, 'cart.ts'), 'export const subtotal = 0;\nexport const tax = 0;\n');
    },
  });
  const start = (agent, name, prompt) => instance.json('new', '--agent', agent, '--name', name, '--prompt', prompt);
  await start('codex', 'maple', 'Review the tax rounding in cart.ts @@hold');
  const page = await openWeb(instance, { viewport: { width: 1440, height: 800 }, deviceScaleFactor: 1.5 });
  await paneOn(page, { name: 'maple' }).shows('Review the tax');

  await instance.ok(
    'wait',
    (
      await instance.json(
        'new',
        '--agent',
        'pi',
        '--name',
        'sorrel',
        '--cwd',
        instance.home,
        '--prompt',
        'Tidy my notes',
      )
    ).id,
    '--state',
    'done',
  );
  await turn('Add tax to the cart total');
  expect(await turn('@@run npm install decimal.js')).toMatchObject({ id: pane.id, state: 'blocked' });
  await paneOn(page, pane).shows('Do you want to proceed');
  await sleep(3000);
  await page.screenshot({ path: join(CHECKOUT, 'docs', 'screenshot.png') });
});
