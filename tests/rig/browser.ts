import { join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { atFileEnd } from './file-end.ts';
import { findProgram, testUnless } from './programs.ts';

const WHOLE_BROWSER = findProgram('chromium', 'chromium-browser', 'google-chrome');

/** The same engine, which opens a page for less, but shows no notifications. */
const HEADLESS_SHELL = findProgram('chromium-headless-shell') ?? WHOLE_BROWSER;

const DISABLED_FEATURES = [
  // Every new profile would start processes for these, which cost more than the page under test.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'SpareRendererForSitePerProcess',
  // This list replaces Playwright's, so it repeats those that change how a page loads or that use the network.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
];
const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  `--disable-features=${DISABLED_FEATURES}`,
];
const PATIENCE_MS = 20_000;

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const browserNeeds = WHOLE_BROWSER ? [] : ['chromium'];

/** Vitest's `test`, for tests that need Chromium. */
export const test = testUnless(browserNeeds);

const browsers = new Map();

/** The tests of a file share it. */
function browserAt(executablePath) {
  if (!browsers.has(executablePath)) {
    const launching = chromium.launch({ executablePath, args: FLAGS, ignoreDefaultArgs: ['--hide-scrollbars'] });
    browsers.set(executablePath, launching);
    atFileEnd.push(async () => {
      browsers.delete(executablePath);
      await (await launching).close();
    });
  }
  return browsers.get(executablePath);
}

/**
 * A blank page in a browser profile of its own. The test fails if the page throws or breaks the content security policy.
 * `options` are those of Playwright's `newContext`.
 */
export async function newPage(options = {}) {
  const browser = await browserAt(options.permissions?.includes('notifications') ? WHOLE_BROWSER : HEADLESS_SHELL);
  const context = await browser.newContext({
    ...DESKTOP,
    colorScheme: 'dark',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  // The shortcuts follow the platform, and tests press those of Linux.
  await context.addInitScript(() => Object.defineProperty(navigator, 'userAgent', { value: 'Linux' }));
  const errors = [];
  context.on('weberror', (event) => errors.push(event.error().stack));
  context.on('console', (message) => /Content Security Policy/i.test(message.text()) && errors.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return context.newPage();
}

export const signInLink = async (paddock) => (await paddock.json('web', '--no-open')).url;

/** Signs a new browser in to an instance, and shows the workspace of its project or, on a phone, the inbox. */
export async function openWeb(paddock, options, prepare = (_page) => {}) {
  const [page, link] = await Promise.all([newPage(options), signInLink(paddock)]);
  await prepare(page);
  await page.goto(link);
  await page.getByRole('heading', { name: options?.isMobile ? 'Inbox' : 'project' }).waitFor();
  return page;
}

/** Fails on what axe finds serious or critical. With PADDOCK_TEST_SCREENSHOTS, also saves the screen in that folder. */
export async function audit(page, name) {
  // Colours are judged once they have stopped changing.
  await expect.poll(() => page.locator('.card[data-ready="false"]').count()).toBe(0);
  await expect
    .poll(() =>
      page.evaluate(() => document.getAnimations().filter(({ effect }) => effect.getTiming().iterations === 1).length),
    )
    .toBe(0);
  const folder = process.env.PADDOCK_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  if (!(await page.evaluate(() => 'axe' in window))) {
    await page.evaluate(axe.source);
  }
  // A terminal's colours are its program's own.
  const { violations } = await page.evaluate(() =>
    window.axe.run({ exclude: ['.xterm-rows'] }, { preload: false, resultTypes: ['violations'] }),
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect
    .soft(
      serious.flatMap(({ id, nodes }) =>
        nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
      ),
      name,
    )
    .toEqual([]);
}

/** A new server answers on its socket before its web port is open. */
export async function killAndReload(paddock, page) {
  await paddock.kill();
  await expect.poll(async () => (await fetch(page.url(), { method: 'HEAD' })).status).toBeLessThan(500);
  await page.reload();
}

/** Headless Chromium shows every tab, so the page is told otherwise. */
export const setHidden = (page, hidden) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);

/** Runs the first match of the palette. */
export async function runCommand(page, query) {
  await page.keyboard.press('Control+Shift+K');
  await page.getByRole('dialog').getByRole('combobox').fill(query);
  await page.keyboard.press('Enter');
}

/** The card of a pane's inbox item, once it takes answers. */
export const cardOf = (scope, { name }) => scope.locator(`.card[data-ready="true"][data-name="${name}"]`);

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/** A pane as a page shows it. Headless Chromium has no GPU, so the terminal's text is in the DOM. */
export function paneOn(page, { name }) {
  const region = page.getByRole('region', { name: /^Pane / }).and(page.locator(`[data-name="${name}"]`));
  const named = { has: page.locator(`.pane-name[data-name="${name}"]`) };
  const pane = {
    region,
    row: page.locator('.pane-row', named),
    tab: page.locator('.dv-tab', named),

    async lines() {
      const rows = await region.locator('.xterm-rows > div').allTextContents();
      return rows.map((row) => row.replaceAll('\u00a0', ' ').trimEnd());
    },
    text: async () => (await pane.lines()).join('\n'),
    shows: (text) => expect.poll(pane.text).toContain(text),

    /** The point of the page at the middle of a cell. */
    async cell(column, row) {
      const { x, y, height } = await region.locator('.xterm-rows > div').nth(row).boundingBox();
      return [x + (column + 0.5) * 8, y + height / 2];
    },

    /** Returns once typing is enabled. */
    inControl: () => region.and(page.locator('[data-control="true"]')).waitFor(),

    async click() {
      await region.click();
      await pane.inControl();
    },

    /** Lets go only once the page shows where the tab would land, as a person does. */
    async dragOnto(other) {
      await pane.tab.hover();
      await page.mouse.down();
      const { x, y, width, height } = await other.region.boundingBox();
      let wiggle = 0;
      const showsTarget = async () => {
        await page.mouse.move(x + width / 2 + (wiggle++ % 2), y + height / 2);
        return page.locator('.dv-drop-target-center').first().isVisible();
      };
      await expect.poll(showsTarget).toBe(true);
      await page.mouse.up();
    },

    async run(line) {
      await page.keyboard.type(line);
      await page.keyboard.press('Enter');
    },
  };
  return pane;
}

/** The rig's client of an instance, as a function from a pane to its current record. */
export async function watchPanes(paddock) {
  const client = await paddock.client();
  return Object.assign(({ id }) => client.getSnapshot().state.panes[id], {
    client,
    all: () => Object.values(client.getSnapshot().state.panes),
  });
}
