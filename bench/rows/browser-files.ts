import { mkdirSync, writeFileSync } from 'node:fs';
import { timeUntil, withPage } from '../browser/page.ts';
import { signIn, startInstance } from '../browser/workspace.ts';
import { figure } from '../figure.ts';
import { Random } from '../workloads/random.ts';
import type { Row } from './row.ts';

const WORDS = ['account', 'billing', 'cache', 'draft', 'export', 'filter', 'gateway', 'header', 'import', 'journal'];
const LARGE_FOLDER = 20_000;

export const browserFiles: Row = {
  name: 'browser-files',

  async run({ paddock, scratch, seed, quick }) {
    const random = new Random(seed);
    const word = () => WORDS[random.below(WORDS.length)];
    const count = quick ? 25_000 : 100_000;
    const paths = Array.from({ length: count }, (_, index) =>
      index < LARGE_FOLDER ? `large/item-${index}.ts` : `src/${word()}/${word()}/${word()}/${word()}-${index}.ts`,
    );
    for (const folder of new Set(paths.map((path) => path.replace(/[^/]*$/, ''))))
      mkdirSync(scratch.path(folder), { recursive: true });
    for (const path of paths) writeFileSync(scratch.path(path), '');
    await scratch.run('sh', '-c', 'git init -q && git add large src && echo "/*/" > .git/info/exclude');
    const cli = await startInstance(paddock, scratch);

    return withPage(scratch, { width: 1440, height: 900 }, async (page) => {
      await signIn(page, cli);
      const item = (path: string) => page.locator(`[role="treeitem"][title="${path}"]`);
      await page.getByRole('button', { name: 'Tools', exact: true }).click();
      await page.getByRole('menuitem', { name: 'Files' }).click();
      await item('large').waitFor();
      const folder = await timeUntil(item('large/item-0.ts'), () => item('large').dispatchEvent('click'));
      const options = page.locator('[role="option"]');
      const first = await timeUntil(options, () => page.keyboard.press('Control+Shift+O'));
      const searches: number[] = [];
      for (let round = 0; round < 10; round++) {
        const name = paths[LARGE_FOLDER + random.below(count - LARGE_FOLDER)]?.split('/').at(-1) as string;
        await page.keyboard.press('Control+a');
        searches.push(
          await timeUntil(options.filter({ hasText: name }), () =>
            page.keyboard.insertText(name.replace(/(?<=^...).*-/, '')),
          ),
        );
      }
      const line = (what: string, samples: number[]) =>
        figure({ work: `Browser, ${count.toLocaleString('en')} files: ${what}`, unit: 'ms' }, { paddock: samples });
      return [
        line(`opening a folder of ${LARGE_FOLDER.toLocaleString('en')}`, [folder]),
        line('quick open to its first list', [first]),
        line('a search in quick open', searches),
      ];
    });
  },
};
