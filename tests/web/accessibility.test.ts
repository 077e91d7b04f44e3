import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  audit,
  button,
  cardOf,
  newPage,
  openWeb,
  PHONE,
  paneOn,
  runCommand,
  signInLink,
  test,
} from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { fromHeader } from '../rig/navigation.ts';
import { installStandIns, standIn } from '../rig/web-agents.ts';

const OUTPUT = `\x1b[1m> Make the retry logic back off\x1b[0m\n\n${'\x1b[32m●\x1b[0m Read(src/client/retry.ts)\n  ⎿ 84 lines\n\n'.repeat(3)}The delay never grows, since src/client/retry.ts:41 resets it on each try.\n`;

/** Agents in every state, in two workspaces. */
async function crowd() {
  const paddock = createInstance({ config: '[agents.claude]\nfavourite_models = ["opus", "sonnet"]' });
  installStandIns(paddock, ['claude', 'codex']);
  execFileSync('git', ['init', '-q', '-b', 'main', paddock.project], { env: paddock.env });
  const cwd = join(paddock.home, 'billing-api');
  mkdirSync(cwd);
  const client = await paddock.client();
  const agents = [];
  for (const [index, name] of ['ada', 'brook', 'cleo', 'dara', 'eli', 'fern'].entries()) {
    agents.push(await standIn(paddock, client, name, index > 2 ? { cwd } : {}));
    await agents[index].print(OUTPUT);
  }
  const [ada, brook, cleo, dara, eli] = agents;
  await ada.ask('npm test -- --run src/client/retry.test.ts');
  await brook.become('working');
  await cleo.finish('done', 'The retries now back off, and the tests pass.');
  await dara.become('blocked', { kind: 'question', message: 'Which database should the migration target?' });
  await eli.finish('error', 'API error: overloaded');
  await client.api.prompts.submit({ pane: brook.id, bytes: Buffer.from('Then update the changelog'), queue: true });
  await paddock.json('new', '--name', 'shell');
  return { paddock, ada };
}

for (const colorScheme of ['dark', 'light']) {
  test(`axe finds nothing serious on a desktop's screens, ${colorScheme}`, async () => {
    const { paddock, ada } = await crowd();
    const page = await openWeb(paddock, { colorScheme });
    const check = async (name, sign) => {
      await sign.first().waitFor();
      await audit(page, `${colorScheme}-${name}`);
    };
    await paneOn(page, ada).click();
    await check('workspace', cardOf(page, ada));
    await page.keyboard.press('Control+Shift+Y');
    await check('inbox', cardOf(page.getByRole('complementary'), ada));
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+Shift+K');
    await check('palette', page.getByRole('option'));
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+Shift+G');
    await page.getByLabel('Select ada').check();
    await page.getByLabel('Select fern').check();
    await check('fleet', page.locator('.tile').last().getByText('84 lines'));
    // The other screens are made of the same colours.
    if (colorScheme === 'light') return;

    await button(page, 'Prompt 2').click();
    await check('prompt', page.getByText('Send to 2'));
    await page.keyboard.press('Escape');
    await button(page, 'Cascade').click();
    await check('cascade', cardOf(page, ada));
    await page.keyboard.press('Control+Shift+G');
    for (const [name, command, sign] of [
      ['shortcuts', 'keyboard shortcuts', page.getByText('Every other key')],
      ['new', 'new', page.getByText('A task on its own branch')],
      ['folders', 'open a workspace', page.getByText('Up one folder')],
    ]) {
      await runCommand(page, command);
      await check(name, sign);
      await page.keyboard.press('Escape');
    }
    await button(page, 'Collapse the sidebar').click();
    await page.locator('.rail').waitFor();
    await paneOn(page, ada).tab.click({ button: 'right' });
    await check('rail-and-menu', page.getByRole('menu'));
    await page.keyboard.press('Escape');
    await runCommand(page, 'workspaces as tabs');
    await paneOn(page, ada).click();
    await page.keyboard.press('Control+Shift+Enter');
    await cardOf(page, ada).waitFor();
    await check('tabs-and-zoom', page.locator('.workspace-tabs'));
  }, 180_000);
}

test("axe finds nothing serious on a phone's screens, or on empty ones", async () => {
  const { paddock, ada } = await crowd();
  const phone = await openWeb(paddock, PHONE);
  await cardOf(phone, ada).waitFor();
  await audit(phone, 'phone-inbox');
  await paneOn(phone, ada).row.tap();
  await cardOf(phone, ada).waitFor();
  await audit(phone, 'phone-pane');
  await button(phone, 'Inbox and panes').tap();
  await fromHeader(phone, 'Fleet view');
  await phone.getByText('84 lines').first().waitFor();
  await audit(phone, 'phone-fleet');

  const page = await newPage();
  const link = await signInLink(createInstance());
  await page.goto(new URL(link).origin);
  await page.getByText('Sign in from your terminal').waitFor();
  await audit(page, 'signed-out');
  await page.goto(link);
  await page.getByText('No panes yet').waitFor();
  await audit(page, 'no-panes');
  await button(page, 'Close project').click();
  await page.getByText('No workspace is open').waitFor();
  await audit(page, 'no-workspace');
});

test('a screen reader hears of a request, and can read a terminal', async () => {
  const paddock = createInstance();
  const ada = await standIn(paddock, await paddock.client(), 'ada');
  const page = await openWeb(paddock);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(await button(page, 'Screen reader mode').getAttribute('aria-pressed')).toBe('true');
  await ada.print('words to be read');
  await paneOn(page, ada).region.getByRole('listitem').getByText('words to be read').waitFor({ state: 'attached' });
  await ada.ask('make');
  await expect
    .poll(() => page.locator('.notices [aria-live]').textContent())
    .toBe('ada needs permission · project. approve Bash: make');
});
