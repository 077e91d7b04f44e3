import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, PHONE, setHidden, test } from '../../rig/browser.ts';
import { fromHeader } from '../../rig/navigation.ts';
import { installStandIns } from '../../rig/web-agents.ts';
import { piLog, withLogs } from './helpers.ts';

const DAY = 86_400_000;

/** Stands in for `codex app-server`: it prints the file beside it. */
const CODEX = '#!/bin/sh\ncat "$0.replies" && exec cat > /dev/null\n';

const limit = (usedPercent, minutes) => ({
  usedPercent,
  windowDurationMins: minutes,
  resetsAt: Math.round(Date.now() / 1000) + minutes * 45,
});

test('each quota loads by itself, is marked stale after an error, and can be switched off', async () => {
  const accounts = ['out', 'key'].map(
    (id) => `[agents.${id}]\nname = "Codex ${id}"\nextends = "codex"\ncommand = "codex-${id}"\nhome = "~/${id}"\n`,
  );
  const { paddock } = withLogs({ config: accounts.join('') });
  installStandIns(paddock, []);
  const answers = (command, account, limits) => {
    writeFileSync(join(paddock.bin, command), CODEX, { mode: 0o755 });
    const replies = [
      { id: 'account', result: account },
      { id: 'limits', ...limits },
    ];
    writeFileSync(
      join(paddock.bin, `${command}.replies`),
      replies.map((reply) => `${JSON.stringify(reply)}\n`).join(''),
    );
  };
  const rateLimits = { planType: 'pro', primary: limit(38, 300), secondary: limit(91, 10_080) };
  answers('codex', { account: {} }, { result: { rateLimits } });
  answers('codex-out', { requiresOpenaiAuth: true }, {});
  answers('codex-key', { account: {} }, { error: { message: 'authentication required' } });
  writeFileSync(join(paddock.bin, 'claude'), '#!/bin/sh\nexec cat > /dev/null\n', { mode: 0o755 });

  const page = await openWeb(paddock);
  const card = (name) => page.locator('.quotas').getByRole('region', { name, exact: true });
  await fromHeader(page, 'Usage');
  await card('Codex').getByText('62% left').waitFor();
  await card('Codex out').getByText('Not signed in').waitFor();
  await card('Codex key').getByText('Unavailable').waitFor();
  await card('Claude Code').getByText('Checking…').waitFor();
  expect(await card('Codex').textContent()).toMatch(/5 hours62% leftResets .*, in 3hWeek9% left.*Checked \d+s ago/);

  answers('codex', { account: {} }, { error: { message: 'the network is down' } });
  await expect
    .poll(
      async () => {
        await button(page, 'Check Codex now').click();
        return card('Codex').textContent();
      },
      { interval: 500 },
    )
    .toMatch(/62% left.*Stale: .*the network is down/);
  await audit(page, 'usage-quota');

  await page.keyboard.press('Control+Shift+Comma');
  await button(page.getByRole('dialog'), 'Codex').click();
  await page.getByLabel('Ask for quota').click();
  await card('Codex').waitFor({ state: 'detached' });
  expect(readFileSync(join(paddock.data, 'config.toml'), 'utf8')).toContain('[agents.codex]\nquota = false');
});

test('tokens are charted by day and workspace, and asked for only while they are in view', async () => {
  const { paddock, log } = withLogs({ config: '[prices]\nclaude-test = { input = 1, output = 16 }\n' });
  installStandIns(paddock, []);
  for (let day = 0; day < 20; day++) {
    for (const place of [day % 7, (day + 3) % 7])
      log(`/work/app-${place}`, { at: Date.now() - day * DAY - 60_000 }).turns(10 * (1 + (day % 4)));
  }
  const sent = [];
  const asked = (word = '"indexed"') => sent.filter((frame) => frame.includes(word)).length;
  const page = await openWeb(paddock, {}, async (page) => {
    await page.clock.install();
    page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(String(payload))));
  });
  await fromHeader(page, 'Usage');
  const totals = page.getByRole('table', { name: 'Totals' });
  await expect
    .poll(() => totals.getByRole('cell').allTextContents())
    .toEqual(['10K', '5K', '100K', '20K', '135K', '–', '~$0.21']);
  await page.getByLabel('Split').selectOption('workspace');
  await expect.poll(() => totals.getByRole('rowheader', { name: /app-\d/ }).count()).toBe(7);
  await page.locator('summary').click();
  expect(
    await page
      .getByRole('table', { name: /each day/ })
      .getByRole('rowheader')
      .count(),
  ).toBe(20);
  await audit(page, 'usage-dark');
  await page.emulateMedia({ colorScheme: 'light' });
  await audit(page, 'usage-light');

  expect(asked('warmUp')).toBe(0);
  await page.clock.fastForward(61_000);
  await expect.poll(asked).toBe(2);
  await setHidden(page, true);
  await page.clock.fastForward(600_000);
  await page.getByLabel('Measure').selectOption('cost');
  await page.getByText('None of these agents reports its cost.').waitFor();
  expect([asked(), asked('warmUp')]).toEqual([2, 1]);
  piLog(paddock, '/work/app-0', 'Costly');
  await setHidden(page, false);
  await expect
    .poll(() => page.locator('.chart rect title').allTextContents())
    .toEqual([expect.stringMatching(/app-0: \$1.25$/)]);
  await page.getByLabel('Measure').selectOption('estimate');
  await totals.getByRole('cell', { name: '~$0.21+' }).waitFor();
  await page.getByText('No price is known for an unnamed model').waitFor();
  await audit(page, 'usage-estimate');

  await page.setViewportSize(PHONE.viewport);
  await button(page, 'Inbox and panes').click();
  await fromHeader(page, 'Usage');
  await totals.waitFor();
  await audit(page, 'usage-phone');
});

test('the usage screen says what its totals leave out', async () => {
  const { paddock, log } = withLogs();
  installStandIns(paddock, []);
  const conversation = log();
  conversation.turns(2);
  appendFileSync(conversation.path, '{"type":"hologram"}\n');
  const page = await openWeb(paddock);
  await fromHeader(page, 'Usage');
  await page.getByText('Claude Code: 1 record (hologram) was not understood').waitFor();
  await page.getByRole('table', { name: 'Totals' }).waitFor();
});
