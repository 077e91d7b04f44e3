import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { audit, button, openWeb, paneOn } from '../rig/browser.ts';
import { inSight, messagesOn } from '../web/history/helpers.ts';
import { startAgent } from './scenarios.ts';

const TAKES_MOUSE = { claude: false, codex: true };

for (const [id, takesMouse] of Object.entries(TAKES_MOUSE)) {
  agentTest(id)(`${id}: its pane leads into its conversation, which follows a turn, /compact and /clear`, async () => {
    const agent = await startAgent(id);
    const page = await openWeb(agent.instance);
    const pane = paneOn(page, agent.pane);
    const reads = (text) => expect.poll(() => inSight(page)).toContain(text);
    await agent.turn('the first');
    await pane.shows('Mock reply: the first');
    await pane.click();
    await page.keyboard.press('Shift+PageUp');
    await reads('Mock reply: the first');
    await audit(page, `${id}-conversation`);

    await page.keyboard.type('Second one');
    await pane.shows('Second one');
    // Codex takes quick typing for a paste, and Enter for a line of it, until another key ends that.
    for (const key of ['End', 'Enter']) await page.keyboard.press(key);
    await pane.shows('Mock reply: Second one');
    await (takesMouse ? button(page, 'Conversation').click() : page.mouse.wheel(0, -100));
    await reads('Mock reply: Second one');

    await page.getByRole('heading', { name: 'project' }).click();
    await agent.becomes({ control: null, state: expect.stringMatching(/idle|done/) });
    await agent.client.api.panes.seen({ pane: agent.pane.id });
    await agent.prompt('/compact');
    await messagesOn(page)
      .locator('.event', { hasText: /compacted/i })
      .first()
      .waitFor();
    await reads('Mock reply: the first');
    await agent.becomes({ state: expect.stringMatching(/idle|done/), draft: false });
    await agent.client.api.panes.seen({ pane: agent.pane.id });
    await agent.prompt('/clear');
    await agent.becomes({ state: 'idle', draft: false });
    await agent.turn('afresh');
    await reads('Mock reply: afresh');
    expect(await messagesOn(page).textContent()).not.toContain('Second one');
  });
}
