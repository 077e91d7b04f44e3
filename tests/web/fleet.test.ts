import { expect } from 'vitest';
import { button, cardOf, newPage, paneOn, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { standIn } from '../rig/web-agents.ts';

async function openFleet(options) {
  const paddock = createInstance(options);
  const client = await paddock.client();
  const agents = [
    await standIn(paddock, client, 'ada'),
    await standIn(paddock, client, 'brook', { cwd: paddock.home }),
  ];
  await paddock.json('new');
  const page = await newPage();
  await page.goto((await paddock.json('web', '--fleet', '--no-open')).url);
  await page.getByRole('heading', { name: 'Fleet' }).waitFor();
  return { paddock, page, agents, tile: ({ name }) => page.getByRole('listitem', { name, exact: true }) };
}

const groups = (page) => () =>
  page
    .locator('.fleet-groups section')
    .evaluateAll((groups) =>
      groups.map(
        (group) => `${group.ariaLabel}: ${[...group.querySelectorAll('.tile')].map((tile) => tile.ariaLabel)}`,
      ),
    );

test('tiles are live, size no pane, take an answer in place, and move only when asked', async () => {
  const config = '[[fleet.groups]]\nname = "Bees"\npane = "b*"';
  const {
    paddock,
    page,
    tile,
    agents: [ada, brook],
  } = await openFleet({ config });
  await expect.poll(groups(page)).toEqual(['home: brook', 'project: ada']);
  await page.getByLabel('Group by').selectOption('Directory');
  await expect.poll(groups(page)).toEqual([`${paddock.home}: brook`, `${paddock.project}: ada`]);
  await ada.print('fresh output');
  await tile(ada).getByText('fresh output').waitFor();
  // As a full-screen agent does, it keeps its prompt box and the cursor at the bottom.
  await ada.print('\x1b[999Hprompt box');
  await tile(ada).getByText('prompt box').waitFor();
  expect(await tile(ada).textContent()).toContain('fresh output');
  expect(ada.now()).toMatchObject({ cols: ada.cols, rows: ada.rows, control: null });

  await page.getByLabel('Group by').selectOption('My groups');
  await expect.poll(groups(page)).toEqual(['Bees: brook', 'Others: ada']);
  await page.getByLabel('Group by').selectOption('State');
  await brook.ask('make');
  await cardOf(page, brook).waitFor();
  await button(page, 'Rearrange (1 changed)').waitFor();
  expect(await groups(page)()).toEqual(['Idle: ada,brook']);
  await button(page, 'Rearrange (1 changed)').click();
  await expect.poll(groups(page)).toEqual(['Needs you: brook', 'Idle: ada']);

  await page.getByLabel('Keep sorted').check();
  await button(cardOf(page, brook), 'Allow').dblclick();
  await expect.poll(brook.received).toBe('1');
  await brook.become('working');
  await page.reload();
  await expect.poll(groups(page)).toEqual(['Working: brook', 'Idle: ada']);
  await page.getByTitle('Open ada').click();
  await paneOn(page, ada).inControl();
});

test('a selection gets one prompt, and is tiled or cascaded as terminals', async () => {
  const { page, tile, agents } = await openFleet();
  const [ada, brook] = agents;
  await brook.become('working');
  for (const agent of agents) await tile(agent).getByRole('checkbox').check();
  await button(page, 'Prompt 2').click();
  await page.keyboard.type('run the tests');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  await expect.poll(ada.received).toBe('\x1b[200~run the tests\x1b[201~\r');
  await ada.become('working');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await tile(brook).getByText('run the tests').count()).toBe(1);
  await button(page, 'Cancel the prompt for brook').click();

  const boxes = () => Promise.all(agents.map((agent) => paneOn(page, agent).region.boundingBox()));
  await button(page, 'Tile').click();
  const [left, right] = await boxes();
  expect(right.x).toBeGreaterThanOrEqual(left.x + left.width);
  await paneOn(page, brook).click();
  await page.keyboard.type('typed');
  await expect.poll(brook.received).toBe('typed');
  await button(page, 'Cascade').click();
  const [back, front] = await boxes();
  expect([front.x - back.x, front.y - back.y]).toEqual([34, 34]);
});
