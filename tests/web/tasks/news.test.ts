import { expect } from 'vitest';
import { audit, button, openWeb, test } from '../../rig/browser.ts';
import { COMMIT, createCheckedProject } from '../../rig/checked.ts';
import { commit } from '../../rig/git.ts';
import { standIn } from '../../rig/web-agents.ts';
import { reviewOn } from '../review/helpers.ts';

test('the inbox tells ready work from a failed check, sends that with one key, and keeps what has been seen', async () => {
  const paddock = await createCheckedProject('check = "seq 40; ! cat broken 2>/dev/null"');
  const { queue, becomes } = paddock;
  const mends = `if [ -z "$PADDOCK_REPLY" ]; then ${COMMIT('broken', 'Line 7 is wrong')}; else git mv broken fine; git commit -qm fine; fi`;
  const [good, bad] = [
    await queue('Add an export', COMMIT('export')),
    await queue('Speed up the cart', mends, { attempts: 0 }),
  ];
  await becomes(good, { status: 'review' });
  await becomes(bad, { status: 'failed' });
  const page = await openWeb(paddock);
  await button(page, 'Inbox').click();
  const card = (name) => page.getByRole('complementary', { name: 'Inbox' }).getByRole('article', { name });
  await card('Speed up the cart fails its check').getByText('Line 7 is wrong').waitFor();
  const endsInSight = (text) => {
    const range = new Range();
    range.selectNodeContents(text);
    return range.getBoundingClientRect().bottom <= text.getBoundingClientRect().bottom + 1;
  };
  expect(await card('Speed up the cart').locator('pre').evaluate(endsInSight)).toBe(true);
  const seen = button(card('Add an export is ready for review'), 'Seen');
  await seen.click();
  await seen.waitFor({ state: 'detached' });
  await audit(page, 'tasks-news');

  await expect.poll(() => card('Speed up the cart').getAttribute('data-ready')).toBe('true');
  await card('Speed up the cart').press('f');
  await card('Speed up the cart is ready for review').getByText('check passed').waitFor();
  expect(await card('is ready for review').count()).toBe(2);

  await button(card('Speed up the cart'), 'Review').click();
  await reviewOn(page).lists('fine');
  await expect.poll(paddock.news).toContain('Speed up the cart ready seen');

  const agent = await standIn(paddock, await paddock.client(), 'ada', { worktree: { branch: 'attended' } });
  await agent.become('working');
  commit(agent.cwd, { mine: '' });
  await agent.become('done');
  await button(page, 'Inbox').click();
  await button(card('is done'), 'Review').click();
  await reviewOn(page).lists('mine');
});
