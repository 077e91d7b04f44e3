import { expect } from 'vitest';
import { button, openWeb } from '../../rig/browser.ts';

export const source = (count, changes = {}) =>
  Array.from(
    { length: count },
    (_, index) => `${changes[index + 1] ?? `export const value${index + 1} = compute('item', ${index + 1});`}\n`,
  ).join('');

export const dialogOf = (page, name) => page.getByRole('dialog', { name, exact: true });

export async function choose(scope, menu, item) {
  await button(scope, menu).click();
  await (scope.page?.() ?? scope).getByRole('menuitem', { name: item, exact: true }).click();
}

/** The changes on a page, or in one column of it. */
export function reviewOn(scope) {
  const options = scope.getByRole('listbox', { name: 'Changed files' }).getByRole('option');
  const review = {
    diff: scope.locator('.diff-rows'),
    pane: scope.locator('.file-pane'),
    file: (path) => options.and(scope.locator(`[title=${JSON.stringify(path)}]`)),
    lists: (...paths) => expect.poll(() => options.evaluateAll((all) => all.map(({ title }) => title))).toEqual(paths),
    shows: (text) => review.pane.getByText(text).first().waitFor(),
    scope: (label) => scope.getByLabel('Scope').selectOption({ label }),
    line: (number) => button(scope, `Comment on line ${number}`),
  };
  return review;
}

export async function openBoard(paddock, options) {
  const page = await openWeb(paddock, options);
  await button(page, 'Board').click();
  return page;
}

/** The changes of the main checkout, or of the task on that branch. */
export async function openReview(paddock, branch, options) {
  const page = await openBoard(paddock, options);
  if (branch === 'main') await button(page, 'Review main').click();
  else await choose(page, `Actions for ${branch}`, 'Review');
  return { page, review: reviewOn(page) };
}
