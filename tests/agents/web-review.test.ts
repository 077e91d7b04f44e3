import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { audit, button } from '../rig/browser.ts';
import { git, initRepository, write } from '../rig/git.ts';
import { dialogOf, openReview } from '../web/review/helpers.ts';
import { startAgent } from './scenarios.ts';

agentTest('claude')(
  'claude: it gets the comments of a review as one prompt, and drafts the commit message',
  async () => {
    const { instance, model, becomes } = await startAgent('claude', {
      async prepare({ home, project }) {
        write(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
        initRepository(project, { 'login.ts': 'one\ntwo\n' });
      },
    });
    // Without a marker, the mock takes a request with no tools for one that names a session.
    write(instance.project, { 'login.ts': 'first\nsecond\n@@reply\n' });
    const { page, review } = await openReview(instance, 'main');
    for (const [index, text] of ['Why first?', 'Test the second'].entries()) {
      await review.line(index + 1).click();
      await page.getByLabel(`Comment on login.ts:${index + 1}`).fill(text);
      await page.keyboard.press('Enter');
      await review.diff.getByText(text).waitFor();
    }
    await button(page, 'Send 2 comments').click();
    await button(page, 'Send').click();
    await becomes({ state: 'done' });
    expect(model.requests.map(({ prompt }) => prompt)).toContainEqual(
      expect.stringContaining('1. login.ts:1\n> first\nWhy first?\n\n2. login.ts:2\n> second\nTest the second'),
    );

    await button(page, 'Commit').click();
    const form = dialogOf(page, 'Commit');
    await form.getByLabel('Draft it with').selectOption('claude');
    await form.getByLabel('Message').fill('Rename the steps');
    await button(form, 'Draft').click();
    const message = () => form.getByLabel('Message').inputValue();
    await expect.poll(message, { timeout: 45_000 }).toMatch(/^Rename the steps\n\nMock reply: Write a git commit/);
    expect(model.requests.at(-1).prompt).toContain('+second');
    await audit(page, 'commit');
    const edited = await message();
    await button(form, 'Commit').click();
    await page.getByText('Everything is committed.').waitFor();
    expect(git(instance.project, 'log', '-1', '--format=%B').trim()).toBe(edited);
  },
);
