import type { Page } from 'playwright-core';
import type { Paddock } from '../multiplexers/paddock.ts';
import type { Scratch } from '../rig/scratch.ts';

export const regionOf = (pane: string) => `[aria-label="Pane ${pane}"]`;

/** Starts an instance with no panes, and gives a way to run its CLI for JSON. */
export async function startInstance(paddock: Paddock, scratch: Scratch) {
  await paddock.openDetached(scratch, 0);
  return async (command: string, ...args: string[]) =>
    JSON.parse(await scratch.run(paddock.cli, command, '--json', ...args));
}

export async function signIn(page: Page, cli: Awaited<ReturnType<typeof startInstance>>): Promise<void> {
  await page.goto((await cli('web', '--no-open')).url);
  await page.locator('.shell[data-online="true"]').waitFor();
}
