import { expect } from 'vitest';
import { audit, openWeb, paneOn, runCommand, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

test('reverse video is readable in the light theme, and a font of symbols is fetched only for a symbol', async () => {
  const paddock = createInstance();
  const script = await paddock.script(
    String.raw`printf '\033[7mplain\033[0m \033[7;38;2;255;255;0myellow\033[0m\n'; read line; printf '⎿ ⏺ ✻ ⏵ ⠋ ↳ ╭▛ drawn\n'; sleep 600`,
  );
  const page = await openWeb(paddock, { colorScheme: 'light' });
  const pane = paneOn(page, script);
  const colourOf = (text) => pane.region.getByText(text).evaluate((span) => getComputedStyle(span).color);
  await expect.poll(() => colourOf('plain')).toBe('rgb(252, 252, 251)');
  expect(Number(/\d+/.exec(await colourOf('yellow')))).toBeLessThan(160);

  const fetched = () =>
    page.evaluate(
      () => [...document.fonts].filter(({ family, status }) => family === 'Symbols' && status === 'loaded').length,
    );
  expect(await fetched()).toBe(0);
  // As on a machine with no font that has them.
  await page.addStyleTag({ content: '.xterm-rows span { font-family: "JetBrains Mono", Symbols !important }' });
  await paddock.ok('keys', script.id, 'Enter');
  await expect.poll(fetched).toBe(5);
  expect(await (await fetch(new URL('/font-licences.txt', page.url()))).text()).toContain('SIL OPEN FONT LICENSE');
  await audit(page, 'symbols');
});

test('an error covers nothing, and goes by itself', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock, undefined, (page) => page.clock.install());
  await paneOn(page, recorder).click();
  await page.evaluate(() => {
    window.open = () => null;
  });
  await runCommand(page, 'pop out');
  const error = page.getByRole('alert').filter({ hasText: 'blocked the new window' });
  const overlap = async () => {
    const [pane, notice] = await Promise.all([paneOn(page, recorder).region.boundingBox(), error.boundingBox()]);
    return pane.y + pane.height - notice.y;
  };
  await expect.poll(overlap).toBeLessThanOrEqual(0);
  await audit(page, 'error');
  await page.clock.fastForward(60_000);
  await error.waitFor({ state: 'detached' });
});
