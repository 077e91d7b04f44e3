import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { plainItem } from '../../../features/inbox/inbox.ts';
import { EMPTY_STATE } from '../../../protocol/state.ts';
import { Memory } from '../memory.ts';
import { InboxOverlay } from './inbox.ts';

test('an unfinished reply comes back for its item, and text for an item that takes none is refused', () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const item = (id, answers) => ({
    ...plainItem({ id, kind: 'question', text: id, since: id, where: null, answers }),
    pane: id,
  });
  const overview = { ...EMPTY_STATE, inbox: { a: item('a', ['text']), b: item('b', []) } };
  const refuseText = vi.fn();
  const typed = (keys) => {
    const inbox = new InboxOverlay({ overview, refuseText, memory: new Memory(join(folder, 'tui.json')) });
    for (const key of keys) inbox.key(key);
    inbox.closed();
    return inbox.page(overview, { cols: 80, rows: 20 }).footer.flat();
  };
  typed('rUse the');
  expect(typed('r blue')).toContain('Use the blue');
  expect(refuseText).not.toHaveBeenCalled();
  typed('jr');
  expect(refuseText).toHaveBeenCalledOnce();
});

test("an item that takes an answered one's place takes no key for half a second", () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const request = (id) => plainItem({ id, kind: 'permission', text: id, since: id, where: null, answers: ['allow'] });
  const answered = [];
  const host = {
    overview: { ...EMPTY_STATE, inbox: { a: request('a'), b: request('b') } },
    on: (id) => new Promise(() => answered.push(id)),
    attempt: (work) => work,
    tell() {},
  };
  const inbox = new InboxOverlay(host);
  const allow = () => {
    inbox.page(host.overview, { cols: 80, rows: 20 });
    inbox.key('y');
  };
  allow();
  host.overview = { ...EMPTY_STATE, inbox: { b: request('b') } };
  allow();
  vi.advanceTimersByTime(499);
  allow();
  expect(answered).toEqual(['a']);
  vi.advanceTimersByTime(1);
  allow();
  expect(answered).toEqual(['a', 'b']);
});
