import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { audit, button } from '../rig/browser.ts';
import { commit } from '../rig/git.ts';
import { fillNew } from '../rig/navigation.ts';
import { dialogOf } from '../web/review/helpers.ts';
import { cardIn, openBoard, summaryOn } from '../web/tasks/helpers.ts';
import { commits, createAgentTasks, RAN } from './tasks.ts';

agentTest('claude')('claude: a task from the form is approved in the inbox, and is handed its conflict', async () => {
  const { instance, context, model } = await createAgentTasks('bwrap', {
    env: { DOCKER_HOST: 'unix:///nowhere/docker.sock' },
  });
  const page = await openBoard(instance);
  const form = await fillNew(page, { Prompt: commits('one'), Agent: 'Claude Code', Title: 'Add the first file' });
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(8, 8);
    canvas.getContext('2d').fillRect(0, 0, 4, 4);
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  await form.getByLabel('Prompt').press('Control+V');
  await button(form, 'Leave out image.png').waitFor();
  await button(form, 'Start').click();
  await cardIn(page, 'Needs you', 'permission').waitFor();
  expect(JSON.stringify(model.requests)).toContain('"media_type":"image/png"');
  await button(page, 'Inbox').click();
  await page.locator('.card[data-ready="true"]', { hasText: 'git commit' }).getByTitle('Tool: Bash').waitFor();
  await audit(page, 'tasks-claude-board');
  await page
    .locator('.card[data-ready="true"]')
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  await button(page, 'Inbox').click();

  await cardIn(page, 'Ready', 'Add the first file').click();
  await summaryOn(page).getByText(RAN).waitFor();
  commit(instance.project, { one: 'mine\n' });
  await button(page, 'Merge').click();
  await button(dialogOf(page, 'Merge a task'), 'Merge').click();
  await button(dialogOf(page, 'Merge a task'), 'Have it fixed').click();
  await expect.poll(context, { timeout: 30_000 }).toContain('origin/main');
  await button(page, 'Agent').click();
  await page.locator('.pane').getByText('origin/main').first().waitFor();
  await audit(page, 'tasks-claude');
});
