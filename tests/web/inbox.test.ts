import { expect } from 'vitest';
import { audit, button, cardOf, openWeb, PHONE, paneOn, runCommand, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { fromHeader } from '../rig/navigation.ts';
import { reportPlan } from '../rig/plan.ts';
import { reboot } from '../rig/reboot.ts';
import { standIn } from '../rig/web-agents.ts';

async function withAgents(names, options) {
  const paddock = createInstance(options);
  const client = await paddock.client();
  const agents = [];
  for (const name of names) agents.push(await standIn(paddock, client, name));
  return { paddock, client, agents };
}

/** A card can move up, and so stop taking keys, between being found and being asked. */
const takesKeys = (element) => element === document.activeElement && element.dataset.ready !== 'false';
const hasFocus = (locator) => expect.poll(() => locator.evaluate(takesKeys)).toBe(true);

test('a card takes no key from the terminal, shows the whole request, and answers once with one key', async () => {
  const {
    paddock,
    agents: [ada],
  } = await withAgents(['ada']);
  const page = await openWeb(paddock);
  const pane = paneOn(page, ada);
  const card = cardOf(page, ada);
  await pane.click();
  await ada.ask('echo <b>safe</b> \u200b; rm x');
  expect(await card.locator('pre').textContent()).toBe('approve Bash: echo <b>safe</b> \\u{200b}; rm x');

  await page.keyboard.press('Control+Shift+A');
  await hasFocus(card);
  const colourOf = (key) => key.evaluate((element) => getComputedStyle(element).color);
  expect(await colourOf(button(card, 'Allow').locator('kbd'))).toBe(
    await colourOf(button(card, 'Deny').locator('kbd')),
  );
  await page.keyboard.type('yy');
  await expect.poll(ada.received).toBe('1');
  await ada.become('working');
  await page.getByText('Esc returns to the terminal.').waitFor();
  await page.keyboard.type('y');
  await page.keyboard.press('Escape');
  await pane.inControl();
  // With the request gone, an answer by habit goes nowhere.
  for (const key of ['Control+Shift+A', 'y', 'Escape']) await page.keyboard.press(key);
  await pane.inControl();

  await ada.ask('ls');
  await card.waitFor();
  await page.keyboard.type('n');
  await expect.poll(ada.received).toBe('1n');
  // The agent may have taken that key, so no answer is safe any more.
  await expect.poll(() => button(page, 'Allow').count()).toBe(0);

  await ada.become('working');
  const decision = reportPlan(paddock, ada, '# Cart\n\n1. Remove the **cart** <b>now</b>');
  await ada.become('blocked', { kind: 'permission', message: 'approve plan' });
  await card.getByRole('heading', { name: 'Cart' }).waitFor();
  expect(await card.getByRole('listitem').textContent()).toBe('Remove the cart <b>now</b>');
  await audit(page, 'plan');
  await button(card, 'Approve').click();
  expect(await decision).toMatchObject({ behavior: 'allow' });
  await ada.become('working');
});

test('a key does not allow a request whose end is out of sight', async () => {
  const {
    paddock,
    agents: [ada],
  } = await withAgents(['ada']);
  const page = await openWeb(paddock, { viewport: { width: 900, height: 400 } });
  await ada.ask(`${'true && '.repeat(220)}the-end`);
  await cardOf(page, ada).focus();
  await page.keyboard.press('y');
  await expect.poll(() => cardOf(page, ada).evaluate((card) => card.scrollTop)).toBeGreaterThan(0);
  await page.keyboard.press('n');
  await expect.poll(ada.received).toBe('\x1b');
  await ada.become('idle');
});

test('a menu and a key go to the longest waiting, and the inbox answers one request after another', async () => {
  const {
    paddock,
    agents: [ada, brook, cleo],
  } = await withAgents(['ada', 'brook', 'cleo']);
  await ada.finish('error', 'overloaded');
  await cleo.ask('first');
  await brook.ask('second');
  const page = await openWeb(paddock);
  await expect.poll(() => page.title()).toBe('(3) project · Paddock');
  expect(await page.locator('link[rel="icon"]').getAttribute('href')).toContain(encodeURIComponent('>3<'));
  expect(await page.locator('.workspace-row').textContent()).toBe('project2 waiting1 failed');
  await fromHeader(page, 'Go to whoever has waited longest');
  await paneOn(page, cleo).inControl();
  await page.keyboard.press('Control+Shift+J');
  await paneOn(page, brook).inControl();

  await page.keyboard.press('Control+Shift+Y');
  const inbox = page.getByRole('complementary', { name: 'Inbox' });
  for (const [agent, key, sent] of [
    [cleo, 'y', '1'],
    [brook, 'n', '\x1b'],
  ]) {
    await hasFocus(cardOf(inbox, agent));
    await page.keyboard.press(key);
    await expect.poll(agent.received).toBe(sent);
    await agent.become('working');
  }
  await hasFocus(cardOf(inbox, ada));
  await page.keyboard.press('e');
  await inbox.getByText('Nobody needs you.').waitFor();
  expect(await page.title()).toBe('project · Paddock');
  await page.keyboard.press('Escape');
  await paneOn(page, brook).inControl();
});

test('a reason being typed, or any other text, cannot answer a request, and items are snoozed and muted', async () => {
  const {
    paddock,
    agents: [ada, brook],
  } = await withAgents(['ada', 'brook']);
  await ada.ask('first');
  await brook.ask('second');
  // Keys that the test types follow each other without a pause, however slow the machine is.
  const page = await openWeb(paddock, {}, (page) =>
    page.addInitScript(() => Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 0 })),
  );
  await cardOf(page, ada).locator('pre').click();
  await page.keyboard.type('why');
  await page.getByText('What you typed was in no text box').waitFor();
  await button(page, 'Inbox').click();
  const inbox = page.getByRole('complementary');
  await hasFocus(cardOf(inbox, ada));
  await page.keyboard.type('try again');
  await button(cardOf(inbox, ada), 'Deny with a reason').click();
  await page.keyboard.type('not toda');
  await ada.become('working');
  await expect.poll(() => inbox.locator('.card').count()).toBe(1);
  await cardOf(inbox, brook).waitFor();
  await page.keyboard.type('y');

  await cardOf(inbox, brook).locator('pre').click();
  await page.keyboard.press('s');
  await button(inbox, 'Show 1 muted or snoozed').click();
  expect(await page.title()).toBe('project · Paddock');
  await button(inbox, 'Snooze or mute brook').click();
  await page.getByRole('menuitem', { name: 'End the snooze' }).click();
  await expect.poll(() => page.title()).toBe('(1) project · Paddock');
  await paneOn(page, brook).row.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Mute' }).click();
  await paneOn(page, brook).row.getByLabel('muted').waitFor();
  await expect.poll(() => page.title()).toBe('project · Paddock');
  expect([ada.received(), brook.received()]).toEqual(['', '']);
});

test('a prompt for a busy agent is queued in plain sight, and one that is cancelled is never typed', async () => {
  const {
    paddock,
    agents: [ada],
  } = await withAgents(['ada']);
  await ada.become('working');
  const page = await openWeb(paddock);
  const queue = page.getByRole('list', { name: 'Queued prompts' });
  await paneOn(page, ada).click();
  for (const text of ['never mind', 'go on']) {
    await runCommand(page, 'queue a prompt');
    await page.keyboard.type(text);
    await page.keyboard.press('Enter');
    await queue.getByText(text).waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  await button(queue, 'Cancel the prompt for ada').first().click();
  await queue.getByText('never mind').waitFor({ state: 'detached' });
  await ada.become('done');
  await expect.poll(ada.received).toBe('\x1b[200~go on\x1b[201~\r');
  await ada.become('working');
  await queue.waitFor({ state: 'detached' });
});

test('a prompt that the screen holds back has a card, and after a reboot so has an interrupted turn', async () => {
  const { paddock, agents } = await withAgents(['ada', 'bo']);
  const [ada, bo] = agents;
  await bo.become('working');
  await paddock.ok('prompt', bo.id, 'Then add tests for the cart');
  await paddock.ok('send', ada.id, 'half');
  await paddock.run('prompt', ada.id, 'Keep the cart', '--force');
  const page = await openWeb(paddock);
  await page.getByRole('button', { name: /^Inbox/ }).click();
  const inbox = page.getByRole('complementary', { name: 'Inbox' });
  await cardOf(inbox, ada).getByText('halfKeep the cart').waitFor();
  await audit(page, 'inbox-unsent');
  await ada.print('\x1b[2J\x1b[H');
  await button(cardOf(inbox, ada), 'Send anyway').click();
  await expect.poll(ada.received).toMatch(/Keep the cart\x1b\[201~\r$/);
  await ada.become('working');

  await reboot(paddock);
  const phone = await openWeb(paddock, { ...PHONE, colorScheme: 'light' });
  await button(cardOf(phone, bo), 'Send its prompt').waitFor();
  await audit(phone, 'inbox-interrupted');
  await button(cardOf(phone, ada), 'Continue').tap();
  await expect.poll(paddock.queuedPrompts).toContainEqual(expect.objectContaining({ pane: ada.id, text: 'continue' }));
  expect(await paddock.pane(ada)).toMatchObject({ agent: 'claude', restorable: false });
});

test('an event alerts once across tabs and reloads, again after a snooze, and never for a pane that is in view or muted', async () => {
  const {
    paddock,
    client,
    agents: [seen],
  } = await withAgents(['seen'], { config: '[notifications]\nsound = true' });
  const [ada, muted] = [
    await standIn(paddock, client, 'ada', { cwd: paddock.home }),
    await standIn(paddock, client, 'muted', { cwd: paddock.home }),
  ];
  await client.api.inbox.mute({ pane: muted.id, muted: true });
  const first = await openWeb(paddock);
  const alerts = [];
  let notes = 0;
  await first.context().exposeFunction('alerted', (text) => alerts.push(text));
  await first.context().exposeFunction('sounded', () => notes++);
  // Headless Chromium has no desktop to notify, and no speaker.
  await first.context().addInitScript(() => {
    window.Notification = class {
      static permission = 'granted';
      constructor(title, { body }) {
        window.alerted(`${title}: ${body}`);
      }
      close() {}
    };
    OscillatorNode.prototype.start = () => window.sounded();
    OscillatorNode.prototype.stop = () => {};
  });
  await first.reload();
  const second = await first.context().newPage();
  await second.goto(first.url());
  const enter = (page) => page.getByRole('heading', { name: 'project' }).click();
  for (const page of [first, second]) await enter(page);

  await seen.ask('in view');
  await muted.ask('quiet');
  await ada.ask('make');
  await expect.poll(() => alerts).toEqual(['ada needs permission · home: approve Bash: make']);
  await first.reload();
  await enter(first);
  await paddock.kill();
  await ada.finish('done', 'Built.');
  await expect.poll(() => alerts.slice(1)).toEqual(['ada is done · home: Built.']);
  await expect.poll(() => notes).toBe(4);
  const { id } = (await paddock.json('inbox')).find(({ pane }) => pane === ada.id);
  await paddock.ok('snooze', id, '--for', '1s');
  await expect.poll(() => alerts.slice(2)).toEqual(['ada is done · home: Built.']);

  await paddock.ok(
    'new',
    '--name',
    'build',
    '--',
    'sh',
    '-c',
    "printf '\\033]777;notify;Tests;<b>3</b> pass\\007'; cat",
    { cwd: paddock.home },
  );
  await expect.poll(() => alerts.slice(3)).toEqual(['build has news · home: Tests: <b>3</b> pass']);
  await button(second, 'Inbox').click();
  const notice = cardOf(second, { name: 'build' });
  await notice.getByText('Tests: <b>3</b> pass').waitFor();
  await paneOn(second, { name: 'build' }).row.getByText('Tests: <b>3</b> pass').waitFor();
  await audit(second, 'inbox-notice');
  await button(notice, 'Seen').click();
  await expect.poll(() => second.title()).toBe('(2) project · Paddock');
});
