import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { audit, button, cardOf, openWeb, paneOn } from '../rig/browser.ts';
import { startAgent } from './scenarios.ts';

const test = agentTest('claude');

test('claude: the card allows, denies and picks an option with one key, and the footer tells the facts', async () => {
  const agent = await startAgent('claude');
  const page = await openWeb(agent.instance);
  const pane = paneOn(page, agent.pane);
  const card = cardOf(page, agent.pane);
  const answer = async (text, key) => {
    await card.filter({ hasText: text }).waitFor();
    await page.keyboard.press('Control+Shift+A');
    await card.filter({ hasText: text }).waitFor();
    await page.keyboard.press(key);
  };
  const type = async (prompt) => {
    await pane.click();
    await page.keyboard.type(prompt);
    await pane.shows(prompt);
    await page.keyboard.press('Enter');
  };

  await type('@@twice touch first ;; touch second');
  await answer('touch first', 'y');
  await card.filter({ hasText: 'touch second' }).waitFor();
  await audit(page, 'claude');
  await answer('touch second', 'n');
  await agent.becomes({ state: 'idle' });
  expect([agent.made('first'), agent.made('second')]).toEqual([true, false]);

  await type('@@question');
  await button(card, 'Blue A cool colour').waitFor();
  await audit(page, 'claude-question');
  await answer('Blue', '2');
  await pane.shows('you chose Blue');
  const facts = () => pane.region.locator('dl > :not([title^="Memory"]) dd').allTextContents();
  await expect
    .poll(facts)
    .toEqual([
      'Claude Code',
      expect.stringMatching(/\w/),
      expect.stringMatching(/\d/),
      expect.stringContaining('$'),
      '–',
      '–',
      '–',
      '–',
      'default',
      expect.stringMatching(/^[a-z]+$/),
    ]);
});

test('claude: continuing after a quota reset is offered, queued only when chosen, and can be cancelled', async () => {
  const agent = await startAgent('claude');
  const page = await openWeb(agent.instance);
  const queued = () => agent.client.api.prompts.list({});
  await agent.prompt('@@quota');
  await button(page, 'Continue then').waitFor();
  await audit(page, 'claude-quota');
  expect(await queued()).toEqual([]);
  await button(page, 'Continue then').click();
  await expect.poll(queued).toMatchObject([{ text: 'continue', notBefore: expect.any(String) }]);
  await button(page, /^Cancel the prompt for /).click();
  await button(page, 'Continue then').waitFor();
  expect(await queued()).toEqual([]);

  await page.keyboard.press('Control+Shift+L');
  const { models } = await agent.client.api.agents.models({ agent: 'claude' });
  const suggested = () => page.locator('datalist option').evaluateAll((all) => all.map(({ value }) => value));
  await expect.poll(suggested).toEqual(models.map(({ id }) => id));
});
