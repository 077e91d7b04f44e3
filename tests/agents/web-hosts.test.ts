import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { audit, button, cardOf, openWeb, paneOn } from '../rig/browser.ts';
import { initRepository, write } from '../rig/git.ts';
import { addServed } from '../rig/served.ts';
import { createAgentInstance } from './scenarios.ts';

agentTest('claude')(
  'an agent is moved to another host from its menu, and answered there from the one inbox',
  async () => {
    const [{ instance }, { instance: far }] = await Promise.all([createAgentInstance(), createAgentInstance()]);
    initRepository(instance.project, { '.gitignore': '.env\n' });
    write(instance.project, { 'draft.txt': 'unsaved', '.env': 'secret' });
    const ada = await instance.json('new', '--agent', 'claude', '--name', 'ada');
    const [page] = await Promise.all([
      openWeb(instance),
      addServed(instance, far),
      instance.ok('prompt', 'ada', 'remember the wombat', '--wait'),
    ]);
    await expect.poll(() => instance.json('history', '--search', 'wombat')).toHaveLength(1);

    await button(page, 'Actions for ada').click();
    await page.getByRole('menuitem', { name: 'Move to another host' }).click();
    await page.getByLabel('Project directory there').fill(far.project);
    await button(page, 'Move').click();
    await page.getByText('Ignored files were not copied: .env').waitFor();
    await audit(page, 'hosts-moved');
    await button(page, 'Open it').click();
    expect(page.url()).toContain('host=far');
    await paneOn(page, ada).shows('remember the wombat');
    expect(readFileSync(join(far.project, 'draft.txt'), 'utf8')).toBe('unsaved');

    await paneOn(page, ada).row.first().click();
    await far.ok('prompt', 'ada', 'Go @@run touch made', '--wait');
    await button(page, 'Inbox').click();
    await button(cardOf(page.locator('.inbox'), ada), 'Allow').click();
    await expect.poll(() => readFileSync(join(far.project, 'made'), 'utf8')).toBe('');
  },
);
