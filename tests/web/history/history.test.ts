import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, PHONE, paneOn, runCommand, setHidden, test, watchPanes } from '../../rig/browser.ts';
import { git, initRepository } from '../../rig/git.ts';
import { fromHeader } from '../../rig/navigation.ts';
import { installStandIns } from '../../rig/web-agents.ts';
import { inSight, messagesOn, piLog, rowOn, withLogs } from './helpers.ts';

const HOUR = 3600_000;
const titlesOn = (page) => page.locator('.history-title').allTextContents();

const REPLY = `## The cause

The retry loop in \`fetchPage\` **never backs off**. See [the guide](https://example.com/guide) or [this](javascript:alert(1)).

\`\`\`ts
const delay = (attempt: number) => 100 * 2 ** attempt; // capped below
\`\`\`

- [x] Add the delay
- [ ] Cap it

| Attempt | Wait |
|---|---|
| 1 | 200 ms |

<img src="x" onerror="alert(1)"> ![chart](https://example.com/chart.png)`;

test('the list follows the disk, and a conversation is styled for reading', async () => {
  const { paddock, log } = withLogs();
  installStandIns(paddock);
  const page = await openWeb(paddock);
  await fromHeader(page, 'History');
  await page.getByText('No conversations yet').waitFor();
  await audit(page, 'history-empty');

  initRepository(paddock.project);
  const worktree = join(paddock.root, 'linked');
  git(paddock.project, 'worktree', 'add', '-q', worktree, '-b', 'topic/retries');
  log(worktree, { at: Date.now() - 3 * HOUR }).user('Try it on a branch');
  log(paddock.home, { at: Date.now() - 50 * HOUR }).user('Somewhere else');
  const edit = {
    file_path: 'src/fetch.ts',
    old_string: 'const wait = 0;\nrun();',
    new_string: 'const wait = 100;\nrun();',
  };
  log()
    .user('Why does the sync hammer the API?')
    .reply('', { content: [{ type: 'thinking', thinking: 'Probably the retry loop.' }] })
    .tool('Bash', { command: 'grep -rn retry src' }, '\x1b[31msrc/fetch.ts:12\x1b[0m: retry()')
    .tool('Edit', edit, 'Updated.')
    .reply(REPLY)
    .title('Back off between retries');
  await expect.poll(() => titlesOn(page)).toEqual(['Back off between retries', 'Try it on a branch']);
  expect(await rowOn(page, 'on a branch').textContent()).toMatch(/3hClaude Codetopic\/retries$/);
  git(paddock.project, 'worktree', 'remove', worktree);
  await page.getByLabel('Scope').selectOption('all');
  await rowOn(page, 'Somewhere else').waitFor();
  await rowOn(page, 'topic/retries(removed)').waitFor();

  await rowOn(page, 'Back off').click();
  const messages = messagesOn(page);
  await messages.locator('.code .code-keyword', { hasText: 'const' }).waitFor();
  expect(await messages.locator('img').count()).toBe(0);
  expect(await messages.textContent()).toContain('<img src="x"');
  expect(await messages.getByRole('link').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
    'https://example.com/guide',
    'https://example.com/chart.png',
  ]);
  expect(await messages.textContent()).not.toContain('retry()');
  for (const name of [/^Bash/, /^Edit/]) await messages.getByRole('button', { name }).click();
  await messages.getByText('src/fetch.ts:12: retry()').waitFor();
  await messages.locator('[data-change="added"] .code-constant', { hasText: '100' }).waitFor();
  await page.getByLabel('Order').selectOption('agent');
  await audit(page, 'history-dark');
  await page.emulateMedia({ colorScheme: 'light' });
  await audit(page, 'history-light');
  await rowOn(page, 'Claude Code').click();
  expect(await titlesOn(page)).toEqual([]);

  const phone = await openWeb(paddock, PHONE);
  await fromHeader(phone, 'History');
  await rowOn(phone, 'Back off').waitFor();
  await audit(phone, 'history-phone');
  await rowOn(phone, 'Back off').click();
  await messagesOn(phone).getByText('The cause').waitFor();
  await audit(phone, 'conversation-phone');
  await phone.goBack();
  await rowOn(phone, 'on a branch').waitFor();
  await phone.goForward();
  await phone.reload();
  await messagesOn(phone).getByText('The cause').waitFor();
  await button(phone, 'Back to the list').click();
  await rowOn(phone, 'on a branch').waitFor();
});

test('a search opens a conversation at its match, and a pane with find', async () => {
  const { paddock, log } = withLogs();
  log(paddock.home)
    .turns(200)
    .reply(`${'Filler.\n\n'.repeat(3000)}Call parse_frame here.`)
    .turns(200);
  for (let index = 0; index < 120; index++)
    log(paddock.project, { at: Date.now() - index * HOUR }).user(`Task ${index}`);
  mkdirSync(join(paddock.home, '.codex'));
  symlinkSync('sessions', join(paddock.home, '.codex', 'sessions'));
  const shell = await paddock.script(
    'seq 300; echo "error in parse_frame"; seq 300; echo end; exec cat',
    '--name',
    'build',
  );
  await paddock.waitForText(shell, 'end');
  const page = await openWeb(paddock);
  await page.keyboard.press('Control+Shift+H');
  await expect.poll(() => page.getByLabel('Conversations found').textContent()).toBe('120');
  expect((await titlesOn(page)).length).toBeLessThan(40);
  await page.getByText("Some of Codex's conversations could not be read").waitFor();
  await audit(page, 'history-crowded');

  await page.keyboard.type('parse_fra');
  await expect.poll(() => page.locator('mark').allTextContents()).toEqual(['parse_fra', 'parse_fra']);
  await rowOn(page, 'here.').click();
  const markInSight = () =>
    page.evaluate(() =>
      [...(CSS.highlights.get('search-match') ?? [])].map((range) => {
        const { top } = range.getBoundingClientRect();
        return top > 0 && top < innerHeight && String(range);
      }),
    );
  await expect.poll(markInSight).toEqual(['parse_fra']);
  await audit(page, 'history-search');

  await rowOn(page, 'error in').click();
  await paneOn(page, shell).shows('error in parse_frame');
  await expect.poll(() => page.locator('.find input:focus').inputValue()).toBe('parse_fra');
});

test('a long conversation keeps its place as pages load and output arrives, and follows at its end', async () => {
  const { paddock, log } = withLogs();
  const long = log().turns(1000);
  const page = await openWeb(paddock);
  await runCommand(page, 'History');
  await rowOn(page, 'prompt 0').click();
  const last = async () => (await inSight(page)).at(-1);
  await expect.poll(last).toBe('reply 999');
  await setHidden(page, true);
  long.reply('live');
  await setHidden(page, false);
  await expect.poll(last).toBe('live');

  const height = () => messagesOn(page).evaluate(({ scrollHeight }) => scrollHeight);
  const before = await height();
  await messagesOn(page).evaluate((scroller) => scroller.scrollTo(0, 0));
  await expect.poll(height).toBeGreaterThan(before * 1.5);
  const place = await inSight(page);
  expect(place.slice(0, 2)).toContain('prompt 970');
  const grown = await height();
  long.reply(`${'> '.repeat(3900)}deep`).reply('unseen');
  await expect.poll(height).toBeGreaterThan(grown + 60);
  expect(await inSight(page)).toEqual(place);

  await button(page, 'Go to the start').click();
  await expect.poll(async () => (await inSight(page))[0]).toBe('prompt 0');
  await messagesOn(page).press('End');
  await expect.poll(last).toBe('unseen');
});

test('a conversation is resumed once, forked, and pinned, and its only copy goes only when confirmed', async () => {
  const { paddock, log } = withLogs({ config: '[agents.claude]\nvisible = false\n' });
  installStandIns(paddock);
  initRepository(paddock.project);
  const moved = log(join(paddock.project, 'gone')).user('Moved work');
  const kept = log().user('Kept work');
  const panes = await watchPanes(paddock);
  const page = await openWeb(paddock);
  const open = async (title) => {
    await fromHeader(page, 'History');
    await rowOn(page, title).click();
  };

  await open('Moved work');
  await button(page, 'Resume').click();
  await page.getByText(`goes on in ${paddock.project}`).waitFor();
  await expect.poll(panes.all).toMatchObject([{ conversation: moved.id }]);
  const [pane] = panes.all();
  await paneOn(page, pane).inControl();
  await open(`open in ${pane.name}`);
  await button(page, `Go to ${pane.name}`).click();
  await paneOn(page, pane).inControl();
  await open('Moved work');
  await button(page, 'Fork').click();
  await expect.poll(() => panes.all().map(({ command }) => command.includes('--fork-session'))).toEqual([false, true]);
  await paneOn(page, panes.all()[1]).inControl();

  await open('Kept work');
  await button(page, 'Pin').click();
  await rowOn(page, 'Kept work').getByLabel('Pinned').waitFor();
  rmSync(kept.path);
  await rowOn(page, 'copy only').waitFor();
  expect(await button(page, 'Resume').count()).toBe(0);
  await button(page, 'Unpin').click();
  await audit(page, 'history-unpin');
  expect(await paddock.json('history')).toHaveLength(2);
  await button(page, 'Unpin and delete').click();
  await expect.poll(() => titlesOn(page)).toEqual(['Moved work']);
});

test('a removed checkout is made again only when that is confirmed', async () => {
  const { paddock } = withLogs();
  installStandIns(paddock, ['pi']);
  initRepository(paddock.project);
  const worktree = join(paddock.root, 'linked');
  git(paddock.project, 'worktree', 'add', '-q', worktree, '-b', 'topic');
  piLog(paddock, worktree, 'Branch work');
  const page = await openWeb(paddock);
  await fromHeader(page, 'History');
  await rowOn(page, 'Branch work').click();
  rmSync(worktree, { recursive: true });
  await button(page, 'Resume').click();
  await page.getByRole('dialog').getByText('the branch topic').waitFor();
  expect([existsSync(worktree), await paddock.json('ls')]).toEqual([false, []]);
  await button(page, 'Check out and resume').click();
  await page.getByText('was checked out again from topic').waitFor();
  expect(await paddock.json('ls')).toMatchObject([{ cwd: worktree }]);
});
