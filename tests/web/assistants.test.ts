import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { audit, button, DESKTOP, openWeb, PHONE, paneOn, runCommand, test } from '../rig/browser.ts';
import { withHermes } from '../rig/hermes.ts';

test('an assistant is switched on, used beside a workspace and without one, and switched off', async () => {
  const { paddock, hermes } = await withHermes('');
  const site = createServer((_, response) => response.end('<!doctype html><input aria-label="Draft">'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const page = await openWeb(paddock);
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const openSettings = async () => {
    await button(page, 'Settings').click();
    await button(settings, 'Assistants').click();
  };
  const row = (title) => page.getByRole('list', { name: 'Assistants' }).getByRole('button', { name: title });
  const heading = (name) => page.getByRole('heading', { level: 1, name }).waitFor();

  await openSettings();
  await settings.getByLabel('Show assistants').click();
  await settings.getByText('No Hermes service answers').waitFor();
  await audit(page, 'assistants-settings');
  await settings.getByLabel('Start the Hermes service').click();
  await settings.getByText('Connection: Connected').waitFor();
  await button(settings, 'Close settings').click();

  await page.keyboard.press('Control+Shift+L');
  await page.locator('option[value="custom:lab::small:8b"]').waitFor({ state: 'attached' });
  hermes.behave({ fails: 'model.options' });
  await button(page, 'Refresh the list of models').click();
  await page.getByText('told to fail').waitFor();
  await page.locator('option[value="custom:lab::small:8b"]').waitFor({ state: 'attached' });
  await audit(page, 'assistants-picker');
  await button(page, 'Close').click();

  hermes.behave({ fails: 'session.list' });
  await row('Research <b>desk</b>').click();
  await page.getByRole('alert').getByText('told to fail').waitFor();
  await button(page, 'Assistant settings').click();
  await page.getByLabel('Model', { exact: true }).selectOption('custom:lab::small:8b');
  await expect.poll(() => page.getByLabel('Model', { exact: true }).inputValue()).toBe('custom:lab::small:8b');
  await audit(page, 'assistants-failed');
  hermes.behave({});
  await button(page, 'Try again').click();
  const pane = paneOn(page, { name: 'scout' });
  await pane.shows('provider custom:lab, model small:8b');
  await pane.inControl();
  await pane.run('hello');
  await pane.shows('heard hello');
  for (const tool of ['Tools', 'Launch Shell']) expect(await button(page, tool).count()).toBe(0);

  await button(page, 'Browser').click();
  await page.getByLabel('Address').fill(`${site.address().port}`);
  await page.keyboard.press('Enter');
  const draft = page.frameLocator('iframe').getByLabel('Draft');
  await draft.fill('kept');
  await page.getByRole('separator', { name: 'Width of the side panel' }).press('ArrowRight');
  await button(page, 'project').click();
  await heading('project');
  await row('Research').click();
  await pane.shows('heard hello');
  expect(await draft.inputValue()).toBe('kept');
  expect((await page.getByRole('complementary', { name: 'Side panel of Research' }).boundingBox()).width).toBe(608);

  await button(page, 'Close project').click();
  await button(page, 'Open a workspace').click();
  await page.getByLabel('Project directory').fill('/no/such/folder');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await button(page, 'Cancel').click();
  await heading('Research');
  await pane.click();
  await pane.run('/ask');
  await row('Research').getByText('blocked').waitFor();
  await audit(page, 'assistants-open');

  await page.keyboard.press('Control+Shift+G');
  await page.locator('.preview').getByText('heard hello').waitFor();
  await page.keyboard.press('Control+Shift+G');

  const crowd = Array.from({ length: 24 }, (_, index) => ({
    name: `team-${index}-of-a-rather-long-winded-department`,
  }));
  hermes.behave({ profiles: [...hermes.profiles, ...crowd] });
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await row('team-23').waitFor();
  for (const navigation of ['rail', 'tabs']) {
    hermes.configure(
      `enabled = true\nstart_service = true\n[appearance]\nnavigation = "${navigation}"\ntheme = "light"`,
    );
    await page.locator(navigation === 'rail' ? '.rail' : '.workspace-tabs').waitFor();
    await row('Bookkeeper').click();
    await paneOn(page, { name: 'ledger' }).shows('profile ledger');
    await audit(page, `assistants-${navigation}`);
  }

  await paneOn(page, { name: 'ledger' }).click();
  await pane.run('/quit');
  await button(page, 'Start again').click();
  await paneOn(page, { name: 'ledger' }).inControl();
  await page.reload();
  await heading('Bookkeeper');
  await paneOn(page, { name: 'ledger' }).shows('profile ledger');
  const [popout] = await Promise.all([page.context().waitForEvent('page'), runCommand(page, 'Pop out')]);
  await paneOn(popout, { name: 'ledger' }).shows('profile ledger');
  await popout.close();

  await page.setViewportSize(PHONE.viewport);
  await button(page, 'Inbox and panes').click();
  await page.locator('.card').getByText('Research <b>desk</b>').waitFor();
  await audit(page, 'assistants-phone-home');
  await row('Research').click();
  await pane.shows('heard hello');
  await button(page, 'Assistant settings').click();
  await audit(page, 'assistants-phone');
  await page.setViewportSize(DESKTOP.viewport);

  await openSettings();
  await settings.getByLabel('Show assistants').click();
  await button(settings, 'Close settings').click();
  await page.getByRole('heading', { name: 'No workspace is open' }).waitFor();
  await expect.poll(paddock.panes).toEqual([]);
  expect(await row('Bookkeeper').count()).toBe(0);
});
