import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Pane, Size } from '../../src/protocol/pane.ts';
import { timeKey, withPage } from '../browser/page.ts';
import { regionOf, signIn, startInstance } from '../browser/workspace.ts';
import { figure } from '../figure.ts';
import { type Scratch, withScratch } from '../rig/scratch.ts';
import { atMost } from '../targets.ts';
import { generate, OUTPUT_KINDS } from '../workloads/output.ts';
import { type Bench, pluck, type Row } from './row.ts';

const FLOODING = 8;
const PROMPT = 'ready>';

/** Room for all nine panes to be in sight. */
const VIEWPORT = { width: 2560, height: 1440 };

/** A slower answer counts as this, which flatters whoever is slow. */
const CAP_MS = 3000;

const commandsFor = (flood: string) => [
  ['/usr/bin/env', `PS1=${PROMPT}`, '/bin/sh'],
  ...Array(FLOODING).fill(['/bin/sh', '-c', `until [ -e go ]; do sleep 0.1; done; while :; do cat ${flood}; done`]),
];

/** The shell has the keyboard. The floods start here. */
async function measure(
  page: Page,
  scratch: Scratch,
  { shell, flood, keys }: { shell: string; flood: string; keys: string },
) {
  const rows = `${shell} .xterm-rows`;
  await page.locator(rows, { hasText: PROMPT }).waitFor();
  writeFileSync(scratch.path('go'), '');
  await sleep(1000);
  const times = { echoes: [] as number[], interrupts: [] as number[] };
  for (const [index, key] of [...keys].entries()) {
    await sleep(40);
    times.echoes.push(await timeKey(page, key, { rows, text: keys.slice(0, index + 1), capMs: CAP_MS }));
  }
  for (let round = 0; round < 3; round++) {
    await page.keyboard.press('Control+u');
    await page.keyboard.insertText(`while :; do cat ${flood}; done`);
    await page.keyboard.press('Enter');
    await sleep(1000);
    times.interrupts.push(await timeKey(page, 'Control+c', { rows, text: PROMPT, capMs: CAP_MS }));
  }
  return times;
}

function inPaddock({ paddock }: Bench, work: { flood: string; keys: string }) {
  return withScratch((scratch) =>
    withPage(scratch, VIEWPORT, async (page) => {
      const cli = await startInstance(paddock, scratch);
      await signIn(page, cli);
      for (const [index, command] of commandsFor(work.flood).entries()) {
        await cli('new', '--name', `p${index}`, '--', ...command);
        await page.locator(`${regionOf(`p${index}`)} .xterm-rows`).waitFor();
      }
      await page.locator(regionOf('p0')).click();
      await page.locator(`${regionOf('p0')}[data-control="true"]`).waitFor();
      await sleep(1000);
      const sizes = ((await cli('ls')) as Pane[]).map(({ cols, rows }) => ({ cols, rows }));
      return { sizes, ...(await measure(page, scratch, { ...work, shell: regionOf('p0') })) };
    }),
  );
}

function inRelay(sizes: Size[], work: { flood: string; keys: string }) {
  return withScratch((scratch) =>
    withPage(scratch, VIEWPORT, async (page) => {
      const panes = commandsFor(work.flood).map((command, index) => ({ command, ...sizes[index] }));
      const script = [
        '--import',
        import.meta.resolve('tsx'),
        join(import.meta.dirname, '../browser/relay.ts'),
        JSON.stringify(panes),
      ];
      const relay = spawn(process.execPath, script, {
        cwd: scratch.home,
        env: scratch.env,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      await page.goto(`${await once(relay.stdout, 'data')}`.trim());
      await page.locator('#pane-0').click();
      return measure(page, scratch, { ...work, shell: '#pane-0' });
    }),
  );
}

export const browserEcho: Row = {
  name: 'browser-echo',

  async run(bench) {
    const work = { flood: bench.scratch.path('flood'), keys: bench.quick ? 'abc' : 'abcdefghij' };
    writeFileSync(work.flood, generate(OUTPUT_KINDS.plain, 4e6, bench.seed));
    const results = {
      paddock: [] as Record<'echoes' | 'interrupts', number[]>[],
      relay: [] as Record<'echoes' | 'interrupts', number[]>[],
    };
    for (let round = 0; round < Math.min(bench.rounds, 2); round++) {
      const { sizes, ...times } = await inPaddock(bench, work);
      results.paddock.push(times);
      results.relay.push(await inRelay(sizes, work));
    }
    const line = (what: string) => ({
      work: `Browser: ${what} while ${FLOODING} panes in sight flood, p50`,
      unit: 'ms',
      target: atMost(0.5, 'relay'),
    });
    return [
      figure(line('key to painted echo'), pluck(results, 'echoes')),
      figure(line('Ctrl-C to prompt'), pluck(results, 'interrupts')),
    ];
  },
};
