import { expect, onTestFinished, test, vi } from 'vitest';
import { plainItem } from '../../../features/inbox/inbox.ts';
import { EMPTY_STATE } from '../../../protocol/state.ts';
import { InboxOverlay } from './inbox.ts';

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
