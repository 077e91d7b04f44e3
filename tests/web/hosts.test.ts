import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { sshTest, startMachine } from '../hosts/rig.ts';
import { audit, button, cardOf, newPage, openWeb, PHONE, paneOn, runCommand, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { fromHeader } from '../rig/navigation.ts';
import { addServed, serve } from '../rig/served.ts';
import { freePort, PASSWORD } from '../rig/sshd.ts';
import { startStandIn } from '../rig/stand-in.ts';

const ASKING = { kind: 'permission', message: 'Run the migration?' };

async function addHost(page, name, kind, target, file) {
  await runCommand(page, 'Add a host');
  const form = page.getByRole('dialog', { name: 'Add a host' });
  await form.getByLabel('Name').fill(name);
  await form.getByLabel('Reached by').selectOption(kind);
  await form.getByLabel(/SSH target|^Link/).fill(target);
  await form.getByLabel(/ file$/).fill(file);
  await button(form, 'Add').click();
}

test('another host shares the sidebar and the inbox, takes keys and files, and is stale while it is offline', async () => {
  const [paddock, far] = [createInstance(), createInstance()];
  writeFileSync(join(far.project, 'only-there.txt'), 'far away');
  const [served, here, ada] = await Promise.all([
    serve(far),
    paddock.recorder('', '--name', 'here'),
    startStandIn(far, { options: ['--name', 'ada'] }),
  ]);
  const page = await openWeb(paddock);
  await addHost(page, 'far', 'url', await served.link(), served.cert);

  const pane = paneOn(page, ada);
  await pane.row.click();
  await pane.inControl();
  expect(page.url()).toContain('host=far');
  await page.keyboard.type('hi');
  await expect.poll(ada.heard).toBe('hi');
  ada.say(`\x1b]52;c;${Buffer.from('héllo').toString('base64')}\x07`);
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('héllo');
  await pane.region.locator('textarea').evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(['image'], 'shot.png', { type: 'image/png' }));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect.poll(ada.heard).toContain(far.state);
  expect(readFileSync(/\/\S+\.png/.exec(ada.heard())[0], 'utf8')).toBe('image');

  await fromHeader(page, 'Files');
  await page.getByText('only-there.txt').waitFor();
  await fromHeader(page, 'Browser');
  await page.getByLabel('Address').fill('3000');
  await page.keyboard.press('Enter');
  await page.getByText('far is a served host').waitFor();
  await button(page, 'Dismiss').click();
  await fromHeader(page, 'Browser');

  await paneOn(page, here).row.click();
  await ada.report('blocked', ASKING);
  await expect.poll(() => page.title()).toBe('(1) project · Paddock');
  await fromHeader(page, 'Fleet view');
  await expect.poll(() => page.locator('.tile').textContent()).toMatch(/far.*ready/s);
  await button(page, 'Inbox').click();
  const card = cardOf(page.locator('.inbox'), ada);
  await card.waitFor();
  await audit(page, 'hosts-fleet');
  await button(card, 'Open').click();
  await pane.inControl();

  await far.ok('serve', '--off');
  await page.getByText('far is offline.').waitFor();
  await page.reload();
  await page.getByText('far is offline.').waitFor();
  await button(page, 'Inbox').click();
  await page.locator('.inbox .card[data-stale="true"][data-ready="false"]').waitFor();
  await paneOn(page, here).row.click();
  await paneOn(page, here).inControl();
  await page.keyboard.type('on');
  await expect.poll(here.received).toBe('on');

  await served.start();
  await paddock.ok('host', 'connect', 'far');
  await pane.row.click();
  await pane.shows('ready');
  await button(page, 'Actions for the host far').click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await pane.row.waitFor({ state: 'detached' });
  await paneOn(page, here).shows('ready');
  expect(await far.pane(ada)).toMatchObject({ exitCode: null });
});

test('a paired observer sees every screen with no error and nothing to change, until it is revoked', async () => {
  const paddock = createInstance();
  const [ada] = await Promise.all([startStandIn(paddock, { options: ['--name', 'ada'] }), serve(paddock)]);
  await ada.report('blocked', ASKING);
  const [page, observer] = await Promise.all([openWeb(paddock), newPage({ ignoreHTTPSErrors: true })]);
  await button(page, 'Settings').click();
  await button(page, 'Devices').click();
  await button(page, 'Pair an observer').click();
  await page.getByRole('img', { name: 'QR code' }).waitFor();
  await audit(page, 'hosts-devices');

  const refusals = [];
  observer.on('websocket', (socket) =>
    socket.on(
      'framereceived',
      ({ payload }) => `${payload}`.includes('may only observe') && refusals.push(`${payload}`),
    ),
  );
  // As in an app on a Home Screen, where no link opens.
  const [link, code] = await Promise.all(
    ['code', 'strong'].map((tag) => page.locator(`.pairing ${tag}`).textContent()),
  );
  const enter = (who, text) =>
    who
      .getByLabel('Code or link')
      .fill(text)
      .then(() => button(who, 'Pair').click());
  await observer.goto(new URL(link).origin);
  await enter(observer, '2222-2222');
  await observer.getByRole('alert').getByText('the code is wrong').waitFor();
  await audit(observer, 'hosts-pair');
  await enter(observer, ` ${code.toLowerCase().replace('-', ' ')}`);
  await observer.getByText('Observing only').waitFor();
  await page.locator('.pairing').waitFor({ state: 'detached' });
  await paneOn(observer, ada).region.click();
  await observer.keyboard.type('x');
  await observer.getByText('Not sent: this device may only observe.').waitFor();
  const changing = /^(Launch|Split|Settings|Tools|Merge|Trash|Open a workspace|Take control|New|Start |Snooze|Send)/;
  for (const screen of ['Inbox', 'Fleet view', 'Board', 'History', 'Usage', 'Review changes', 'Group and mail']) {
    await runCommand(observer, screen);
    await observer
      .locator(screen === 'Inbox' ? '.card' : '.view, .empty-state')
      .first()
      .waitFor({ state: 'attached' });
    expect(await observer.getByRole('button', { name: changing }).allTextContents(), screen).toEqual([]);
  }

  await page.locator('.setting', { hasText: 'Observes' }).getByRole('button').click();
  await button(page, 'Revoke').click();
  await observer.getByRole('heading', { name: 'Pair this device' }).waitFor();
  expect([refusals, ada.heard()]).toEqual([[], '']);

  await enter(observer, link);
  await observer.getByRole('alert').getByText('has been used').waitFor();
  await enter(observer, (await paddock.json('pair', '--name', 'My phone')).url);
  await paneOn(observer, ada).row.click();
  await paneOn(observer, ada).inControl();
  expect((await paddock.json('ls'))[0].control.label).toBe('My phone');
});

test("a push shows a notification, whose click opens another host's request, and a malformed pane there blanks nothing else", async () => {
  const [paddock, far] = [createInstance(), createInstance()];
  const [ada] = await Promise.all([startStandIn(far, { options: ['--name', 'ada'] }), addServed(paddock, far)]);
  await ada.report('blocked', ASKING);
  const [{ id: item }] = await far.json('inbox');
  const endpoint = `https://127.0.0.1:${await freePort()}/`;
  // No push service is in reach, so the subscription alone is made up.
  const page = await openWeb(paddock, { ...PHONE, permissions: ['notifications'] }, (page) =>
    page.addInitScript((endpoint) => {
      const keys = { p256dh: 'key', auth: 'secret' };
      PushManager.prototype.subscribe = async () => ({ endpoint, toJSON: () => ({ keys }) });
    }, endpoint),
  );
  await cardOf(page, ada).waitFor();
  await audit(page, 'hosts-phone');
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => first && resolve(first)),
  );
  await devtools.send('ServiceWorker.enable');

  await runCommand(page, 'Settings');
  await button(page, 'Devices').click();
  const toggle = page.getByLabel('Push to this device');
  expect([await toggle.isChecked(), page.context().serviceWorkers()]).toEqual([false, []]);
  await toggle.click();
  await expect.poll(() => toggle.isChecked()).toBe(true);
  expect(await paddock.json('device', 'ls')).toMatchObject([{ push: true }]);
  await button(page, 'Close settings').click();

  const message = {
    title: 'ada needs permission · project on far',
    body: ASKING.message,
    host: 'far',
    item,
  };
  const { origin } = new URL(page.url());
  const { registrationId } = await registered;
  await expect.poll(() => page.context().serviceWorkers()).toHaveLength(1);
  const [worker] = page.context().serviceWorkers();
  // Asking Chromium for its notifications can discard one that is on its way, so the worker's call is watched.
  await worker.evaluate(() => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = async (title, options) => {
      await show(title, options);
      self.shown = { title, ...options };
    };
  });
  await devtools.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data: JSON.stringify(message) });
  await expect
    .poll(() => worker.evaluate(() => self.shown))
    .toMatchObject({ title: message.title, body: message.body });
  await worker.evaluate(() => {
    const notification = { ...self.shown, close() {} };
    // Only a real click may make a worker wait, or focus a window.
    const waitUntil = (work) => work.catch(() => {});
    dispatchEvent(Object.assign(new Event('notificationclick'), { notification, waitUntil }));
  });
  await paneOn(page, ada).shows('ready');

  // From here on the host sends an object where a pane's footer expects text. The frame keeps its length.
  await page.routeWebSocket('**/ws', (socket) =>
    socket
      .connectToServer()
      .onMessage((frame) =>
        socket.send(
          Buffer.from(frame.toString('latin1').replaceAll('"mode":null,"plan"', '"mode":{  },"plan"'), 'latin1'),
        ),
      ),
  );
  // With no page open, the worker opens this address.
  await page.goto('about:blank');
  await page.goto(`${origin}/#host=far&request=${item}`);
  await page.getByText('could not draw what far sent').waitFor();
  await button(page, 'Inbox and panes').click();
  await cardOf(page, ada).waitFor();
});

sshTest("an SSH host is added through ssh's questions and consent, and its dev server is forwarded", async () => {
  const machine = await startMachine();
  const paddock = createInstance();
  const site = createServer((_, response) => response.end('the dev server')).listen(0, '127.0.0.1');
  onTestFinished(() => site.close());
  const [page] = await Promise.all([openWeb(paddock), once(site, 'listening')]);

  await addHost(page, 'far', 'ssh', 'asking', machine.config);
  const question = page.getByRole('dialog', { name: 'ssh asks, for far' });
  await question.getByText('fingerprint').waitFor();
  await audit(page, 'hosts-question');
  await question.getByLabel('Answer').fill('yes');
  await page.keyboard.press('Enter');
  await question.locator('[type="password"]').fill(PASSWORD);
  await page.keyboard.press('Enter');
  const consent = page.getByRole('dialog', { name: 'Install Paddock on far' });
  await consent.waitFor();
  expect(machine.run('ls -A')).toBe('');
  await button(consent, 'Install').click();
  await consent.getByRole('status').getByText('…').waitFor();
  await consent.waitFor({ state: 'detached', timeout: 60_000 });

  await button(page, 'Actions for the host far').click();
  await page.getByRole('menuitem', { name: 'Open a workspace' }).click();
  await page.getByLabel('Project directory').fill('~');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'home' }).waitFor();
  await fromHeader(page, 'Browser');
  await page.getByLabel('Address').fill(`${site.address().port}`);
  await page.keyboard.press('Enter');
  await page.frameLocator('iframe').getByText('the dev server').waitFor();
  expect(await page.locator('iframe').getAttribute('src')).not.toContain(`:${site.address().port}`);

  await addHost(page, 'bare', 'plain', 'box', machine.config);
  await page.locator('.workspace-row', { hasText: 'plain host' }).click();
  await button(page.locator('.header'), 'Launch Shell').click();
  await page.locator('.pane[data-control="true"]').waitFor();
  await page.keyboard.type('echo "I am $(id -un)"\n');
  await page.locator('.xterm-rows').getByText('I am far').waitFor();
  expect(await page.locator('.pane-row').textContent()).toContain('ends with the connection');
  expect(await page.getByRole('button', { name: /^Tools$/ }).count()).toBe(0);
  await audit(page, 'hosts-plain');
});
