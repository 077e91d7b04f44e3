import { expect, test } from 'vitest';
import { paneOf } from '../protocol/inbox.ts';
import { EMPTY_STATE } from '../protocol/state.ts';
import { mergedState, mergeHosts, splitKey } from './all-hosts.ts';

const hostOf = (host) => ({
  host,
  online: true,
  state: {
    ...EMPTY_STATE,
    workspaces: { w: { id: 'w', name: 'shop' } },
    panes: { p: { id: 'p', name: 'tansy', label: 'Fix the login', workspace: 'w' } },
    inbox: { i: { id: 'i', pane: 'p' } },
  },
});

test('hosts with the same ids stay apart, and each item leads to its own pane and workspace', () => {
  const state = mergedState(hostOf(null), [{ ...hostOf('Lab'), online: false }]);
  const rows = Object.values(state.inbox).map((item) => {
    const { label, workspace } = paneOf(item, state.panes);
    return [splitKey(item.id), label, state.workspaces[workspace].name, item.stale];
  });
  expect(rows).toEqual([
    [{ host: null, id: 'i' }, 'Fix the login', 'shop', false],
    [{ host: 'lab', id: 'i' }, 'Lab/Fix the login', 'Lab/shop', true],
  ]);
});

test('a record keeps its identity until it changes or its host goes offline', () => {
  const lab = hostOf('lab');
  const [first] = mergeHosts([lab], 'panes');
  expect(mergeHosts([lab], 'panes')[0]).toBe(first);
  lab.online = false;
  expect(mergeHosts([lab], 'panes')).toEqual([{ ...first, stale: true }]);
});
