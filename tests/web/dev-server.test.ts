import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, vi } from 'vitest';
import { newPage, paneOn, signInLink, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { CHECKOUT } from '../rig/package.ts';

test("the dev server passes its own page to the server, and vouches for no other origin's", async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const link = new URL(await signInLink(paddock));
  vi.stubEnv('PADDOCK_DEV_TARGET', link.origin);
  const vite = await createServer({
    configFile: join(CHECKOUT, 'vite.config.ts'),
    cacheDir: join(paddock.root, 'vite'),
    logLevel: 'silent',
    server: { port: 0, watch: null },
  });
  onTestFinished(() => vite.close());
  const { origin } = new URL((await vite.listen()).resolvedUrls.local[0]);

  const authorization = `Bearer ${new URLSearchParams(link.hash.slice(1)).get('token')}`;
  const foreign = await fetch(`${origin}/session`, { method: 'POST', headers: { authorization, origin: 'null' } });
  expect(foreign.status).toBe(403);

  const page = await newPage();
  // Vite bundles every dependency first.
  page.setDefaultTimeout(60_000);
  await page.goto(`${origin}/${link.hash}`);
  await paneOn(page, recorder).click();
  await page.keyboard.press('a');
  await expect.poll(recorder.received).toBe('a');
});
