// The ways through the web workspace, so that a test names a place and not the buttons that lead there.

import { button } from './browser.ts';

const TOOLS = ['Files', 'Browser', 'Notes', 'Recipes'];

/** Chooses an item of the header's menus, as in `History`, `Files` or `Launch Codex`. */
export async function fromHeader(page, item) {
  await button(page.locator('header'), TOOLS.includes(item) ? 'Tools' : 'More').click();
  await page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).click();
}

/** Opens the New box, and sets the fields of these labels in this order. */
export async function fillNew(page, fields = {}) {
  await button(page.locator('header'), 'New').click();
  const form = page.getByRole('dialog', { name: 'New', exact: true });
  await setFields(form, fields);
  return form;
}

export async function setFields(form, fields) {
  for (const [label, value] of Object.entries(fields)) {
    const more = button(form, 'Branch and base');
    if (['Title', 'Branch', 'Base'].includes(label) && (await more.getAttribute('aria-expanded')) === 'false')
      await more.click();
    const isChoice = /^(Agent|Runs in|Workspace)/.test(label);
    if (isChoice) await form.getByRole('combobox', { name: label, exact: true }).selectOption(value);
    else await form.getByLabel(label, { exact: true }).fill(value);
  }
}
