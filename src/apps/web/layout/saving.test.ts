import { expect, onTestFinished, test, vi } from 'vitest';
import { shareLayout } from './saving.ts';

test("a window follows others' layouts, and never its own, however late the server is", () => {
  vi.useFakeTimers();
  vi.stubGlobal('document', { hasFocus: () => true });
  vi.stubGlobal('window', new EventTarget());
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const [saved, followed] = [[], []];
  const state = { panes: {}, workspaces: {} };
  let notify = () => {};
  const client = {
    online: true,
    getSnapshot: () => ({ state }),
    subscribe: (listener) => (notify = listener),
    api: { workspaces: { saveLayout: async ({ layout }) => saved.push(layout) } },
  };
  const hear = (layout) => {
    state.workspaces = { here: { layout } };
    notify();
  };
  const arrangement = { save: () => ({ dock: saved.length }), follow: (layout) => followed.push(layout) };
  shareLayout(arrangement, client, 'here');

  for (let count = 0; count < 3; count++) {
    arrangement.onChange('placed');
    vi.runAllTimers();
  }
  for (const layout of saved) hear(layout);
  expect([saved.length, followed]).toEqual([3, []]);
  hear({ dock: 'elsewhere', changes: 1 });
  expect(followed).toEqual([{ dock: 'elsewhere', changes: 1 }]);
});
