import { expect } from 'vitest';
import { audit, button, cardOf, openWeb, PHONE, paneOn, test, watchPanes } from '../../rig/browser.ts';
import { standIn } from '../../rig/web-agents.ts';
import { inSight, messagesOn, withLogs } from './helpers.ts';

async function agentWithScrollback() {
  const { paddock, log } = withLogs();
  const panes = await watchPanes(paddock);
  const agent = await standIn(paddock, panes.client, 'worker');
  await agent.print(Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join(''));
  const announce = async ({ path, id }) => {
    await agent.print(`\x1b]1337;SetUserVar=log=${Buffer.from(path).toString('base64')}\x07`);
    await expect.poll(() => agent.now().conversation).toBe(id);
  };
  return { paddock, log, agent, announce };
}

test("scrolling up leads into an agent's conversation, and no key strays on the way back", async () => {
  const { paddock, log, agent, announce } = await agentWithScrollback();
  const page = await openWeb(paddock);
  const pane = paneOn(page, agent);
  const messages = messagesOn(pane.region);
  const read = async (open = () => page.keyboard.press('Shift+PageUp')) => {
    await open();
    await messages.and(page.locator(':focus')).waitFor();
  };
  const closed = () => messages.waitFor({ state: 'detached' });
  await pane.click();
  await pane.shows('line 199');
  await page.keyboard.press('Shift+PageUp');
  await expect.poll(pane.text).not.toContain('line 199');
  await page.keyboard.type('a');
  await pane.shows('line 199');
  const { cols, rows } = agent.now();

  const first = log().turns(50);
  await announce(first);
  await read(() => page.mouse.wheel(0, -100));
  first.reply('live');
  await expect.poll(() => inSight(pane.region)).toContain('live');
  await audit(page, 'pane-conversation');
  await announce(log().user('after a clear'));
  await expect.poll(() => inSight(pane.region)).toEqual(['after a clear']);
  await page.keyboard.type('Bc');
  await closed();

  for (const key of ['Escape', 'Enter', 'Backspace', 'Shift+PageDown']) {
    await read();
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press(key);
    await closed();
  }
  await read();
  await page.mouse.wheel(0, 100);
  await closed();
  await read();
  await page.evaluate(() => navigator.clipboard.writeText('pasted'));
  await page.keyboard.press('Control+Shift+V');
  await closed();
  await read();
  await page.keyboard.press('Control+c');
  await expect.poll(agent.received).toBe('aBc\x7f\x1b[200~pasted\x1b[201~\x03');

  await read();
  await page.keyboard.press('Control+Shift+E');
  await pane.region.getByText('Raw scrollback').waitFor();
  await expect.poll(pane.text).not.toContain('line 199');
  await read(() => page.keyboard.press('Control+Shift+E'));

  await agent.ask('rm -r build');
  await cardOf(page, agent).waitFor();
  await audit(page, 'pane-conversation-card');
  await page.keyboard.press('2');
  await pane.region.getByText('Not sent').waitFor();
  await read();
  await cardOf(page, agent)
    .getByRole('button', { name: /^Allow/ })
    .click();
  await expect.poll(agent.received).toBe('aBc\x7f\x1b[200~pasted\x1b[201~\x031');
  expect(agent.now()).toMatchObject({ cols, rows });
});

test('an agent that takes the mouse keeps the wheel, and a button leads to its conversation', async () => {
  const { paddock, log, agent, announce } = await agentWithScrollback();
  await announce(log().turns(3));
  await agent.print('\x1b[?1049h\x1b[?1000h\x1b[?1006hfull screen');
  const page = await openWeb(paddock);
  const pane = paneOn(page, agent);
  await pane.shows('full screen');
  await pane.click();
  await page.mouse.wheel(0, -100);
  await expect.poll(agent.received).toContain('\x1b[<64;');
  expect(await messagesOn(page).count()).toBe(0);
  await button(page, 'Conversation').click();
  await expect.poll(() => inSight(page)).toContain('reply 2');
});

test('on a phone, a swipe leads into the conversation and out again', async () => {
  const { paddock, log, agent, announce } = await agentWithScrollback();
  await announce(log().turns(2));
  const { cols, rows } = agent.now();
  const page = await openWeb(paddock, PHONE);
  const pane = paneOn(page, agent);
  await pane.row.click();
  await pane.shows('line 199');
  const devtools = await page.context().newCDPSession(page);
  const swipe = async (...heights) => {
    for (const [index, y] of heights.entries())
      await devtools.send('Input.dispatchTouchEvent', {
        type: index ? 'touchMove' : 'touchStart',
        touchPoints: [{ x: 150, y }],
      });
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  };
  await swipe(150, 250, 350, 450, 550);
  await expect.poll(() => inSight(page)).toContain('reply 1');
  await audit(page, 'pane-conversation-phone');
  await swipe(400, 340, 280);
  await messagesOn(page).waitFor({ state: 'detached' });
  expect([agent.received(), agent.now()]).toMatchObject(['', { cols, rows }]);
});
