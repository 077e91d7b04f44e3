import { expect } from 'vitest';
import { newPage, signInLink, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

const heading = (page, name) => page.getByRole('heading', { name }).waitFor();

test('a link signs one browser in, and leaves no token in the address and no cookie', async () => {
  const link = await signInLink(createInstance());
  const page = await newPage();
  await page.goto(link);
  await heading(page, 'project');
  expect(page.url()).toBe(link.replace(/token=[^&]+&/, ''));
  expect(await page.context().cookies()).toEqual([]);

  for (const address of [link, new URL(link).origin]) {
    const tab = await page.context().newPage();
    await tab.goto(address);
    await heading(tab, 'project');
  }

  const stranger = await newPage();
  await stranger.goto(link);
  await stranger.getByText('This link has been used').waitFor();
});

test('a page with no credential, or a bad one, says what to run, and takes a link pasted into it', async () => {
  const paddock = createInstance();
  const link = await signInLink(paddock);
  const page = await newPage();
  await page.goto(new URL(link).origin);
  await page.getByText('paddock web').waitFor();

  await page.evaluate(() => localStorage.setItem('paddock.credential', 'stale'));
  await page.reload();
  await page.getByText('This browser is signed out').waitFor();

  await page.evaluate((link) => location.assign(link), link);
  await heading(page, 'project');

  const { url } = await paddock.json('web', '--no-open', { cwd: paddock.home });
  await page.evaluate((link) => location.assign(link), url);
  await heading(page, 'home');
  expect(page.url()).not.toContain('token');
});
