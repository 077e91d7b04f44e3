import { expect, test, vi } from 'vitest';
import { PaneFolders } from './folders.ts';

vi.mock('../platform/system.ts', async (original) => ({ SYSTEM: (await original()).systemOf('darwin') }));

test("with no folder in memory, a private pane's output has nowhere to go, and its hooks still have", () => {
  const [folders, pane] = [new PaneFolders('/panes'), { id: 'a', private: true }];
  expect([folders.journal(pane), folders.exchange(pane)]).toEqual([null, '/panes/a']);
});
