import { join } from 'node:path';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { timeUntil, withPage } from '../browser/page.ts';
import { signIn, startInstance } from '../browser/workspace.ts';
import { figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import type { Row } from './row.ts';

const ROUNDS = 7;

export const browserTasks: Row = {
  name: 'browser-tasks',

  async run({ paddock, scratch, quick }) {
    const count = quick ? 200 : 1000;
    await scratch.run(
      'sh',
      '-c',
      'git init -q && git -c user.name=B -c user.email=b@example.com commit -q --allow-empty -m Start',
    );
    const cli = await startInstance(paddock, scratch);
    const connection = await dialLocal({ socket: join(stateFolder(scratch), 'server.sock') } as Paths, 'the benchmark');
    if (!connection) throw new Error('The server has gone.');
    const { tasks, settings } = connection.api;
    await settings.set({ key: ['tasks', 'limit'], value: 0 });
    const titleOf = (index: number) => `Chore ${index}.`;
    const queue = (index: number) => tasks.create({ path: scratch.home, title: titleOf(index), args: ['true'] });
    for (let index = 0; index < count; index++) await queue(index);

    return withPage(scratch, { width: 1440, height: 900 }, async (page) => {
      await signIn(page, cli);
      const toggle = () => page.locator('.header [aria-label="Board"]').dispatchEvent('click');
      const card = (index: number) => page.locator(`.task-open[title="${titleOf(index)}"]`);
      const times = { opening: [] as number[], filtering: [] as number[], arriving: [] as number[] };
      for (let round = 1; round <= ROUNDS; round++) {
        times.opening.push(await timeUntil(card(0), toggle));
        await page.locator('.board-filter input').focus();
        times.filtering.push(
          await timeUntil(card(count - round), () => page.keyboard.insertText(titleOf(count - round))),
        );
        await page.locator('.board-filter input').fill('');
        const total = page.locator('.task-column h2', { hasText: (count + round).toLocaleString('en') });
        times.arriving.push(await timeUntil(total, () => queue(count + round)));
        await toggle();
      }
      const line = (what: string, samples: number[]) =>
        figure({ work: `Browser, ${count.toLocaleString('en')} tasks: ${what}`, unit: 'ms' }, { paddock: samples });
      return [
        line('opening the board', times.opening),
        line('filtering it', times.filtering),
        line('queueing one more, until it is counted', times.arriving),
      ];
    }).finally(() => connection.close());
  },
};
